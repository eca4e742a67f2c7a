//! What the languages with braces share: comments, nested scopes, and the documentation above a declaration.

use std::ops::Range;

use regex::Regex;

use super::definition::Definition;
use super::mention::Mention;
use super::noun::Noun;
use super::offsets::offset_in;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

/// A scope with a longer qualified name is skipped, because the name is copied into each of its members.
const MAX_SCOPE_NAME_BYTES: usize = 400;

pub(super) struct BraceSyntax {
    /// Matches comments and literals. Where it has a group `literal`, the rest of the match is only context.
    pub(super) opaque: fn() -> &'static Regex,
    /// Matches what may surround a declaration without being part of it, such as attributes.
    pub(super) decoration: fn() -> &'static Regex,
    /// Whether a line break between this character and the rest of the code ends a statement.
    pub(super) ends_at_line_break: fn(before: u8, after: &str) -> bool,
    pub(super) declare: for<'a> fn(&BraceStatement<'a>) -> Option<Declaration<'a>>,
}

/// Code up to a brace or a separator, with comments, literals and decoration blanked out.
pub(super) struct BraceStatement<'a> {
    pub(super) text: &'a str,
    pub(super) opens_block: bool,
    /// The sort of the enclosing declaration, or [`Noun::File`] at the top level.
    pub(super) within: Noun,
    /// The unqualified name of the enclosing declaration.
    pub(super) parent: &'a str,
    /// The statement is an item of a [`BlockKind::List`].
    pub(super) is_listed: bool,
}

pub(super) struct Declaration<'a> {
    /// A slice of the statement. Empty for a block that adds nothing to its members' names.
    pub(super) name: &'a str,
    pub(super) noun: Noun,
    pub(super) block: BlockKind,
    /// `false` for a block that adds members to something defined elsewhere.
    pub(super) defines: bool,
    pub(super) parameters: Option<String>,
    /// The other variables that the statement declares, as slices of it: `b` in `int a, b`.
    pub(super) further_names: Vec<&'a str>,
}

/// What the braces after a declaration hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BlockKind {
    Members,
    /// Members separated by commas, up to the first semicolon.
    List,
    /// Nothing that documentation can point at.
    Code,
}

impl<'a> Declaration<'a> {
    pub(super) fn new(name: &'a str, noun: Noun, block: BlockKind) -> Self {
        Self { name, noun, block, defines: !name.is_empty(), parameters: None, further_names: Vec::new() }
    }
}

impl BraceSyntax {
    /// The mentions that `find` sees in each comment. Adjacent line comments count as one.
    pub(super) fn in_comments(&self, text: &str, find: fn(&str) -> Vec<Mention>) -> Vec<Mention> {
        let mut comments: Vec<Range<usize>> = Vec::new();
        for comment in (self.opaque)().find_iter(text).filter(|token| token.as_str().starts_with('/')) {
            let adjoins =
                |last: &Range<usize>| text.get(last.end..comment.start()).is_some_and(|gap| gap.trim().is_empty());
            match comments.last_mut() {
                Some(last) if adjoins(last) => last.end = comment.end(),
                _ => comments.push(comment.range()),
            }
        }
        let mut mentions = Vec::new();
        for comment in comments {
            let found = find(text.get(comment.clone()).unwrap_or_default());
            mentions.extend(found.into_iter().map(|mention| mention.moved_by(comment.start)));
        }
        mentions
    }

    pub(super) fn definitions(&self, text: &str) -> Vec<Definition> {
        let (code, docs) = self.blank_out(text);
        let mut walk = Walk { syntax: self, code: &code, docs: &docs, start: 0, scopes: Vec::new(), found: Vec::new() };
        walk.run();
        walk.found
    }

    /// Returns the text with comments, literals and decoration blanked out, and the offset of each documentation
    /// comment.
    fn blank_out(&self, text: &str) -> (String, Vec<usize>) {
        let tokens = (self.opaque)().captures_iter(text).filter_map(|found| found.name("literal").or(found.get(0)));
        let tokens: Vec<_> = tokens.collect();
        let is_doc = |token: &str| ["/**", "/*!", "///"].iter().any(|opening| token.starts_with(opening));
        let docs = tokens.iter().filter(|token| is_doc(token.as_str())).map(|token| token.start()).collect();
        let byte_order_mark = 0..text.len() - text.trim_start_matches('\u{feff}').len();
        let code = blanked(text, [byte_order_mark].into_iter().chain(tokens.iter().map(|token| token.range())));
        (blanked(&code, (self.decoration)().find_iter(&code).map(|found| found.range())), docs)
    }
}

/// Replaces each range by spaces and keeps its line breaks. A quoted literal leaves one `"` at its end, so that a
/// statement which ends in a literal does not look unfinished.
fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        let token = bytes.get_mut(range).unwrap_or_default();
        let is_quoted = matches!(token, [b'"' | b'\'' | b'`' | b'/', ..]) && !matches!(token, [b'/', b'/' | b'*', ..]);
        token.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        if is_quoted && let Some(last) = token.last_mut() {
            *last = b'"';
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Blanks out everything between angle brackets, such as the `<T>` of `List<T>`.
pub(super) fn without_type_arguments(text: &str) -> String {
    let mut depth = 0_usize;
    let mut previous = b' ';
    let bytes = text.bytes().map(|byte| {
        let is_arrow = matches!(std::mem::replace(&mut previous, byte), b'-' | b'=');
        depth += usize::from(byte == b'<');
        let shown = if depth > 0 { b' ' } else { byte };
        depth = depth.saturating_sub(usize::from(byte == b'>' && !is_arrow));
        shown
    });
    String::from_utf8(bytes.collect()).unwrap_or_default()
}

/// The variables after the first that a statement declares: `b` in `int a, b`. A statement with `(` or `:` yields none,
/// because its commas may separate something else.
pub(super) fn further_names(statement: &str) -> Vec<&str> {
    let plain = without_type_arguments(statement);
    if plain.contains(['(', ':']) {
        return Vec::new();
    }
    let names = regex!(r",[\s*&]*([A-Za-z_]\w*)\s*(?:\[[^\[\]]*\]|=[^,]*)?").captures_iter(&plain);
    names.filter_map(|found| statement.get(found.get(1)?.range())).collect()
}

/// The names after `extends` and `implements` in a type's signature.
pub(super) fn supertypes(signature: &str) -> Vec<String> {
    let plain = without_type_arguments(signature);
    let lists = regex!(r"\b(?:extends|implements)\s+(?<names>[\w$.]+(?:\s*,\s*[\w$.]+)*)").captures_iter(&plain);
    lists.flat_map(|list| group(&list, "names").split(',')).map(|name| name.trim().to_owned()).collect()
}

/// The types in the parameter list at the start of `text`, which begins after its opening parenthesis.
pub(super) fn parameter_types(text: &str) -> String {
    let mut depth = 0_usize;
    let mut ends_parameter = |character| {
        let is_outermost = depth == 0;
        depth += usize::from("(<[{".contains(character));
        depth = depth.saturating_sub(usize::from(")>]}".contains(character)));
        is_outermost && matches!(character, ',' | ')')
    };
    let mut types = Vec::new();
    for parameter in text.split_inclusive(&mut ends_parameter) {
        let declared = parameter.strip_suffix([',', ')']).unwrap_or(parameter).split('=').next().unwrap_or_default();
        let declared = declared.split_whitespace().filter(|word| *word != "final").collect::<Vec<_>>().join(" ");
        let named = regex!(r"^(?<type>.*[^\w:])(?<name>\w+)$").captures(&declared).filter(|found| {
            // In C a parameter need not have a name.
            let is_whole_type = !matches!(group(found, "type"), "const " | "struct " | "enum ");
            is_whole_type && !matches!(group(found, "name"), "int" | "char" | "long" | "short" | "double" | "const")
        });
        types.push(named.map_or(declared.as_str(), |found| group(&found, "type").trim_end()).to_owned());
        if parameter.ends_with(')') {
            break;
        }
    }
    types.join(", ")
}

struct OpenScope {
    /// The qualified name of the declaration that opened the scope.
    name: String,
    noun: Noun,
    block: BlockKind,
}

struct Walk<'a> {
    syntax: &'a BraceSyntax,
    code: &'a str,
    /// The starts of the documentation comments that no statement has passed yet.
    docs: &'a [usize],
    /// Where the current statement starts.
    start: usize,
    scopes: Vec<OpenScope>,
    found: Vec<Definition>,
}

impl Walk<'_> {
    fn run(&mut self) {
        let mut brackets = 0_usize;
        let (mut last_visible, mut line_break) = (b';', None);
        for (at, byte) in self.code.bytes().enumerate() {
            if byte.is_ascii_whitespace() {
                line_break = line_break.or((byte == b'\n').then_some(at));
                continue;
            }
            let ends_here = || (self.syntax.ends_at_line_break)(last_visible, self.code.get(at..).unwrap_or_default());
            if let Some(end) = line_break.take()
                && brackets == 0
                && ends_here()
            {
                self.end_statement(end, false);
            }
            last_visible = byte;
            match byte {
                b'(' | b'[' if self.block() != BlockKind::Code => brackets += 1,
                b')' | b']' => brackets = brackets.saturating_sub(1),
                _ if brackets > 0 => {}
                _ => self.punctuation(at, byte),
            }
        }
        self.end_statement(self.code.len(), false);
    }

    fn block(&self) -> BlockKind {
        self.scopes.last().map_or(BlockKind::Members, |scope| scope.block)
    }

    fn punctuation(&mut self, at: usize, byte: u8) {
        match byte {
            b'{' => {
                let scope = self.end_statement(at, true).filter(|scope| scope.name.len() <= MAX_SCOPE_NAME_BYTES);
                self.scopes.push(scope.unwrap_or(OpenScope {
                    name: String::new(),
                    noun: Noun::Function,
                    block: BlockKind::Code,
                }));
            }
            b'}' => {
                self.end_statement(at, false);
                self.scopes.pop();
            }
            b';' => {
                self.end_statement(at, false);
                if let Some(scope) = self.scopes.last_mut().filter(|scope| scope.block == BlockKind::List) {
                    scope.block = BlockKind::Members;
                }
            }
            b',' if self.block() == BlockKind::List => drop(self.end_statement(at, false)),
            _ => {}
        }
    }

    /// Records what the statement defines, and returns the scope that it would open.
    fn end_statement(&mut self, end: usize, opens_block: bool) -> Option<OpenScope> {
        let text = self.code.get(std::mem::replace(&mut self.start, end + 1)..end)?.trim();
        let (passed, ahead) = self.docs.split_at(self.docs.partition_point(|&start| start < end));
        self.docs = ahead;
        if text.is_empty() || self.block() == BlockKind::Code {
            return None;
        }
        let (outer, within) = self.scopes.last().map_or(("", Noun::File), |scope| (scope.name.as_str(), scope.noun));
        let parent = outer.rsplit('.').next().unwrap_or_default();
        let statement =
            BraceStatement { text, opens_block, within, parent, is_listed: self.block() == BlockKind::List };
        let Declaration { name: own, noun, block, defines, parameters, further_names } =
            (self.syntax.declare)(&statement)?;
        let qualified = |own: &str| {
            let dot = if outer.is_empty() || own.is_empty() { "" } else { "." };
            format!("{outer}{dot}{}", own.replace("::", "."))
        };
        let start = offset_in(self.code, text);
        let docs = passed.first().map_or(start, |&comment| comment.min(start))..start;
        self.found.extend(defines.then_some(own).into_iter().chain(further_names).map(|own| Definition {
            parameters: parameters.clone(),
            docs: docs.clone(),
            signature: start..end,
            ..Definition::new(Kind::Object, noun, qualified(own), offset_in(self.code, own))
        }));
        Some(OpenScope { name: qualified(own), noun, block })
    }
}
