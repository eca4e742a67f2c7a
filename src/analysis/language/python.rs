//! Python: modules, classes, functions and attributes, and the references in their docstrings.

use super::definition::Definition;
use super::description::Language;
use super::mention::Mention;
use super::noun::Noun;
use super::offsets::{indentation, offset_in};
use super::{markdown, rst};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language {
    is_code: true,
    module,
    is_private: |part| part.starts_with('_'),
    hiding_tags: &[":meta private:"],
    ..Language::new(&["py", "pyi", "pyx"], mentions, definitions)
};

fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = rst::mentions(text);
    // Outside docstrings, `[a][b]` is an index.
    let documentation = statements(text).into_iter().flat_map(|statement| statement.string);
    for docstring in documentation {
        let start = offset_in(text, docstring);
        let links = markdown::links(docstring).into_iter().chain(types_in_fields(docstring));
        mentions.extend(links.map(|link| link.moved_by(start)));
    }
    mentions
}

/// The names in the fields that give a type, in any of the three usual styles of docstring.
fn types_in_fields(docstring: &str) -> impl Iterator<Item = Mention> {
    let fields = regex!(
        r"(?xmR) ^[\ \t]* (?: :(?:type|vartype|rtype)\b[^:\n]*: (.*)      # :type fuel: Log or Coal
        | :(?:param|parameter|arg|keyword|i?var)\ ([^:\n]+)\ [\w*\\]+:     # :param Log fuel:
        | :(?:raises?|except|exception)\ ([^:\n]+):                       # :raises Cracked:
        | [\w*]+\ \(([^\n]+?)\):                                          # fuel (Log, optional):
        | [\w*,\ ]+\ :\ (.+)                                              # fuel : Log
        | ([\w.]+(?:\[.*\])?) (?::\ |$) )                                 # Cracked: if it cools too fast"
    );
    let types = fields.captures_iter(docstring).filter_map(|found| found.iter().skip(1).flatten().next());
    let names =
        types.filter(|it| !it.as_str().contains('`')).flat_map(|it| regex!(r"\w+(?:\.\w+)*").find_iter(it.as_str()));
    names.map(|name| Mention::of(docstring, name.as_str(), Kind::Object))
}

fn module(path: &str) -> Option<String> {
    let path = paths::without_extension(path);
    let path = path.strip_suffix("/__init__").unwrap_or(path);
    let below_source_folder =
        paths::tails(path).find_map(|tail| tail.strip_prefix("src/").or(tail.strip_prefix("lib/")));
    Some(below_source_folder.unwrap_or(path).replace('/', "."))
}

fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions: Vec<Definition> = Vec::new();
    // The classes and functions around the statement: indentation, qualified name, and whether it is a class.
    let mut scopes: Vec<(usize, String, bool)> = Vec::new();
    let mut follows_definition = false;
    for statement in statements(text) {
        let start = offset_in(text, statement.text);
        let end = start + statement.text.len();
        if follows_definition && let Some((docstring, owner)) = statement.string.zip(definitions.last_mut()) {
            owner.docs = offset_in(text, docstring.trim_start())..end;
        }
        while scopes.pop_if(|(indent, ..)| *indent >= statement.indent).is_some() {}
        let opening = regex!(
            r"^(?:(?:async +)?(?<keyword>def|class) +(?<name>\w+)|(?<own>self\.)?(?<variable>\w+) *(?::[^=\n]+$|(?::[^=\n]+)?=[^=]))"
        );
        let found = opening
            .captures(statement.text)
            .filter(|found| !matches!(group(found, "variable"), "else" | "try" | "finally" | "except"));
        follows_definition = false;
        let Some(found) = found else { continue };
        let (keyword, is_own) = (group(&found, "keyword"), found.name("own").is_some());
        let parent = scopes.iter().rev().nth(usize::from(is_own));
        let name = if keyword.is_empty() { group(&found, "variable") } else { group(&found, "name") };
        let at = offset_in(text, name);
        let name = parent.map_or_else(|| name.to_owned(), |(_, parent, _)| format!("{parent}.{name}"));
        let is_local = parent.map_or(is_own, |(.., is_class)| !is_class);
        let noun = match (keyword, parent.is_some()) {
            ("class", _) => Noun::Class,
            ("def", true) => Noun::Method,
            ("def", false) => Noun::Function,
            (_, true) => Noun::Attribute,
            (_, false) => Noun::Variable,
        };
        // Python itself stops at 100 levels.
        if !keyword.is_empty() && scopes.len() < 100 {
            scopes.push((statement.indent, name.clone(), keyword == "class" && !is_local));
        }
        if !is_local {
            let before_value = if keyword.is_empty() { statement.text.find('=') } else { None };
            definitions.push(Definition {
                docs: statement.comment.unwrap_or(start)..start,
                signature: start..before_value.map_or(end, |length| start + length),
                ..Definition::new(Kind::Object, noun, name, at)
            });
            follows_definition = true;
        }
    }
    definitions.extend(
        rst::definitions(text).into_iter().filter(|definition| matches!(definition.kind, Kind::Label | Kind::Citation)),
    );
    definitions
}

/// A logical line.
struct LogicalLine<'a> {
    text: &'a str,
    indent: usize,
    /// The contents of the string, if the line is nothing but a string literal.
    string: Option<&'a str>,
    /// Where the `#:` comment above the line starts.
    comment: Option<usize>,
}

fn statements(text: &str) -> Vec<LogicalLine<'_>> {
    let tokens = regex!(
        r#"(?s)"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*|[(\[{]|[)\]}]|\\\r?\n|\n"#
    );
    let mut ends = Vec::new();
    let mut depth = 0_usize;
    for token in tokens.find_iter(text) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" if depth == 0 => ends.push(token.end()),
            _ => {}
        }
    }
    let starts = std::iter::once(0).chain(ends.iter().copied());
    let mut statements = Vec::new();
    let mut comment = None;
    for line in starts.zip(ends.iter().copied().chain([text.len()])).filter_map(|(start, end)| text.get(start..end)) {
        let code = line.trim();
        if code.starts_with("#:") {
            comment = comment.or(Some(offset_in(text, code)));
        } else if !code.is_empty() && !code.starts_with('#') {
            let literal = code.trim_start_matches(['r', 'u', 'R']);
            let string = literal.starts_with(['"', '\'']).then(|| literal.trim_matches(['"', '\'']));
            statements.push(LogicalLine { text: code, indent: indentation(line), string, comment: comment.take() });
        }
    }
    statements
}
