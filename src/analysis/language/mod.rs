//! The languages that documentation is written in: how each writes a reference and a definition.
//!
//! They scan rather than parse, since they must cope with broken files and with the fragments that a patch shows.

pub(crate) mod asciidoc;
mod braces;
mod c;
mod comment_commands;
mod data;
mod definition;
mod description;
mod directive;
pub(crate) mod faulty_markup;
mod flavour;
mod front_matter;
pub(crate) mod ids;
mod includes;
mod java;
mod latex;
pub(crate) mod layout;
mod markdown;
mod mention;
mod notebook;
mod noun;
mod offsets;
mod python;
mod regions;
pub(crate) mod roles;
mod routes;
pub(crate) mod rst;
mod rust;
pub(crate) mod templating;
mod typescript;
pub(crate) mod written;

pub(crate) use self::definition::{Definition, Members};
pub(crate) use self::description::Language;
pub(crate) use self::flavour::MarkdownFlavour;
pub(crate) use self::front_matter::{FrontMatter, after_front_matter, has_front_matter};
pub(crate) use self::includes::included_names;
pub(crate) use self::markdown::{outside_fences, snippets};
pub(crate) use self::mention::Mention;
pub(crate) use self::noun::Noun;
pub(crate) use self::offsets::offset_in;
pub(crate) use self::regions::regions;
pub(crate) use self::routes::{route_of, without_sort_numbers};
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

impl Kind {
    /// How a name of this kind divides into parts.
    pub(crate) fn name(self, text: &str) -> Name {
        if self.is_object() { Name::object(text) } else { Name::path(text) }
    }

    /// A name of the kind `Any` is read both as a path and as an object, since `tally.inc` may be a file or a method.
    pub(crate) fn names(self, text: &str) -> impl Iterator<Item = Name> + use<> {
        [self.name(text)].into_iter().chain((self == Self::Any).then(|| Name::object(text)))
    }
}

impl Language {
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

fn without_template_ending(path: &str) -> &str {
    [".in", ".jinja", ".jinja2", ".j2", "_t"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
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
