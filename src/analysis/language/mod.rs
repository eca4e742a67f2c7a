//! The languages that documentation is written in: how each writes a reference and a definition.
//!
//! They scan rather than parse, since they must cope with broken files and with the fragments that a patch shows.

pub(crate) mod asciidoc;
mod braces;
mod c;
mod data;
mod directive;
mod doxygen;
pub(crate) mod faulty_markup;
mod front_matter;
pub(crate) mod ids;
mod java;
mod latex;
pub(crate) mod layout;
mod markdown;
mod notebook;
mod noun;
mod python;
mod regions;
pub(crate) mod rst;
mod rust;
pub(crate) mod templating;
mod typescript;
pub(crate) mod written;

use std::ops::Range;

pub(crate) use self::front_matter::{FrontMatter, after_front_matter, has_front_matter};
pub(crate) use self::markdown::{outside_fences, route_of, snippets, without_sort_numbers};
pub(crate) use self::noun::Noun;
pub(crate) use self::regions::regions;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::paths;

static LANGUAGES: &[&Language] = &[
    &rst::LANGUAGE,
    &markdown::LANGUAGE,
    &notebook::LANGUAGE,
    &python::LANGUAGE,
    &latex::LANGUAGE,
    &latex::BIBTEX,
    &asciidoc::LANGUAGE,
    &data::YAML,
    &data::TABLE,
    &data::CATALOGUE,
    &c::LANGUAGE,
    &rust::LANGUAGE,
    &java::LANGUAGE,
    &typescript::LANGUAGE,
    // One line a language.
];

pub(crate) struct Language {
    pub(crate) extensions: &'static [&'static str],
    /// Everything in a file that is written like a reference. Where none fits a warning, its target is searched as
    /// plain text, so a language need only list what would otherwise be confused with prose or code.
    pub(crate) mentions: fn(text: &str) -> Vec<Mention>,
    /// Everything in a file that a reference can point at.
    pub(crate) definitions: fn(text: &str) -> Vec<Definition>,
    /// The qualified name of the module that a file is, which prefixes the objects in it. Parts are joined by `.`.
    pub(crate) module: fn(path: &str) -> Option<String>,
    /// Whether a part of a name keeps the object out of the docs, unless an entry names it.
    pub(crate) is_private: fn(part: &str) -> bool,
    /// Whether the words before an object's name, such as `private final int`, keep it out of the docs.
    pub(crate) is_internal: fn(Noun, front: &str) -> bool,
    /// Words in an object's documentation that keep it out of the docs.
    pub(crate) hiding_tags: &'static [&'static str],
    /// Whether a file can use the short name of what another defines, without importing it.
    pub(crate) sees: fn(path: &str, other: &str) -> bool,
    /// Whether any file can reach the type with this signature by the name that its definition has.
    pub(crate) is_global: Option<fn(signature: &str) -> bool>,
    /// The types whose members a reference can reach through the type with this signature.
    pub(crate) supertypes: Option<fn(signature: &str) -> Vec<String>>,
    /// A file is a page of its own, so a path in a link starts from its folder.
    pub(crate) is_page: bool,
    /// A file is a program. There can be far more of that than of pages, so it is parsed only where a search leads.
    pub(crate) is_code: bool,
    /// A file is read on behalf of a page, and a tool reports its references under that page's name.
    pub(crate) is_data: bool,
    /// Turns the line that a tool prints into a line of the file, where the two differ.
    pub(crate) file_line: fn(text: &str, printed: u32) -> u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    /// The bytes of the target alone, without its title or any sigil. A fix replaces these.
    pub(crate) span: Range<usize>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) kind: Kind,
    pub(crate) noun: Noun,
    /// What a reference has to say. For an object: qualified within the file, without parameters, parts joined by `.`.
    pub(crate) name: String,
    /// The types that tell overloads apart, as a reference writes them between its parentheses.
    pub(crate) parameters: Option<String>,
    /// The offset of an object's own name. For anything else, it is that of any byte on the line that gives the name.
    pub(crate) at: usize,
    /// The bytes of an object's documentation, from where a tool counts its lines. Empty for anything else.
    pub(crate) docs: Range<usize>,
    /// The bytes that declare an object, without its body or value. Empty for anything else.
    pub(crate) signature: Range<usize>,
    /// Which members an API entry puts into the docs with its object.
    pub(crate) members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Members {
    None,
    /// The public ones that have documentation.
    Described,
    Public,
}

impl Kind {
    /// How a name of this kind divides into parts.
    pub(crate) fn name(self, text: &str) -> Name {
        if self.is_object() { Name::object(text) } else { Name::path(text) }
    }

    /// A link of any kind is read both ways, since `tally.inc` may be a file or a method.
    pub(crate) fn names(self, text: &str) -> impl Iterator<Item = Name> + use<> {
        [self.name(text)].into_iter().chain((self == Self::Any).then(|| Name::object(text)))
    }
}

impl Language {
    /// The defaults, for `Language { module: …, ..Language::new(…) }`.
    pub(crate) const fn new(
        extensions: &'static [&'static str],
        mentions: fn(&str) -> Vec<Mention>,
        definitions: fn(&str) -> Vec<Definition>,
    ) -> Self {
        Self {
            extensions,
            mentions,
            definitions,
            module: |_| None,
            is_private: |_| false,
            is_internal: |_, _| false,
            hiding_tags: &[],
            sees: |_, _| true,
            is_global: None,
            supertypes: None,
            is_page: false,
            is_data: false,
            is_code: false,
            file_line: |_, printed| printed,
        }
    }

    /// Whether a tool whose sources have these extensions may read the file: as a source, a template of one, or data.
    pub(crate) fn is_read_with(extensions: &[&str], path: &str) -> bool {
        let is_listed = paths::extension(without_template_ending(path)).is_some_and(|own| extensions.contains(&own));
        is_listed || Self::of(path).is_some_and(|language| language.is_data)
    }

    /// A template, such as `_toc.yml.in`, is in the language of what it becomes.
    pub(crate) fn of(path: &str) -> Option<&'static Self> {
        let (_, extension) = without_template_ending(path).rsplit_once('.')?;
        LANGUAGES.iter().copied().find(|language| language.extensions.contains(&extension))
    }
}

impl Mention {
    /// `target` is a slice of `text`.
    fn of(text: &str, target: &str, kind: Kind) -> Self {
        let start = offset_in(text, target);
        Self { span: start..start + target.len(), kind }
    }

    /// From a part of a text to the whole.
    fn moved_by(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }
}

impl Definition {
    pub(crate) fn new(kind: Kind, noun: Noun, name: impl Into<String>, at: usize) -> Self {
        Self {
            kind,
            noun,
            name: name.into(),
            parameters: None,
            at,
            docs: at..at,
            signature: at..at,
            members: Members::None,
        }
    }

    /// The documentation and the signature together, in whichever order the language has them.
    pub(crate) fn extent(&self) -> Range<usize> {
        self.docs.start.min(self.signature.start)..self.docs.end.max(self.signature.end)
    }
}

fn without_template_ending(path: &str) -> &str {
    [".in", ".jinja", ".jinja2", ".j2", "_t"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

/// Each line without its ending, with the offset at which it starts.
fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line.trim_end_matches(['\n', '\r'])))
    })
}

/// Group 1 of every match of `pattern`, as mentions of one kind.
fn captured<'a>(pattern: &'a regex::Regex, text: &'a str, kind: Kind) -> impl Iterator<Item = Mention> + 'a {
    pattern.captures_iter(text).filter_map(move |found| Some(Mention { span: found.get(1)?.range(), kind }))
}

/// `ranges` are in order and do not overlap.
fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).is_some_and(|range| range.contains(&offset))
}

/// Where a slice of `text` starts.
pub(crate) fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod testing {
    use super::Language;

    /// Each definition as `noun name`.
    pub(super) fn defined(language: &Language, text: &str) -> Vec<String> {
        (language.definitions)(text).iter().map(|found| format!("{} {}", found.noun.word(), found.name)).collect()
    }

    pub(super) fn mentioned<'a>(language: &Language, text: &'a str) -> Vec<&'a str> {
        let mut mentions = (language.mentions)(text);
        mentions.sort_by_key(|mention| mention.span.start);
        mentions.into_iter().map(|mention| &text[mention.span]).collect()
    }
}
