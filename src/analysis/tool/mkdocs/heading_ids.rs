//! The ids that Python-Markdown gives a page's headings, under a project's extensions.

use super::settings::Settings;
use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::slug::{self, LetterCase, Numbering, Pymdownx};
use crate::analysis::language::ids::{Certainty, Heading, Outline, PageIds};
use crate::analysis::repo::SourceFile;
use crate::analysis::settings::{Value, ValueKind};
use crate::analysis::text::regex;

/// The settings that bear on ids.
#[derive(Clone, Debug)]
pub(super) struct MkDocsIds {
    pub(super) slugify: Slugify,
    pub(super) separator: String,
    /// `attr_list` reads `{#id}`.
    pub(super) has_attributes: bool,
    /// `pymdownx.emoji` turns `:rocket:` into a picture.
    pub(super) has_emoji: bool,
    /// `smarty` or `pymdownx.smartsymbols` turns `--` and `(c)` into single signs.
    pub(super) has_symbols: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slugify {
    Ascii,
    Unicode,
    Pymdownx(Pymdownx),
    /// A function of the project's own, or one whose settings cannot be read.
    Unknown,
}

impl Slugify {
    /// YAML names the function in a tag, and TOML in a string or under the key `object`.
    fn of(setting: &Value) -> Self {
        let (function, call) = match &setting.content {
            ValueKind::Call(tag, call) => (Some(tag.as_str()), &**call),
            _ => (setting.text().or(setting.get("object").text()), setting),
        };
        let argument = |name: &str| match &call.get("kwds").get(name).content {
            ValueKind::Null => None,
            ValueKind::Text(text) => Some(text.as_str()),
            ValueKind::Bool(true) => Some("true"),
            _ => Some("false"),
        };
        function.map_or(Self::Unknown, |function| Self::named(function, argument))
    }

    /// `function` ends in the Python name of the `slugify` setting, and `argument` gives its keyword arguments.
    pub(super) fn named<'a>(function: &str, argument: impl Fn(&str) -> Option<&'a str>) -> Self {
        let with_case = |case| Self::Pymdownx(Pymdownx { case, ..Pymdownx::default() });
        match function.rsplit(':').next().unwrap_or_default() {
            "markdown.extensions.toc.slugify" => Self::Ascii,
            "markdown.extensions.toc.slugify_unicode" => Self::Unicode,
            "pymdownx.slugs.uslugify" | "pymdownx.slugs.uslugify_encoded" => with_case(LetterCase::Lower),
            "pymdownx.slugs.uslugify_cased" | "pymdownx.slugs.uslugify_cased_encoded" => with_case(LetterCase::Kept),
            "pymdownx.slugs.gfm" | "pymdownx.slugs.gfm_encoded" => with_case(LetterCase::LowerAscii),
            "pymdownx.slugs.slugify" => {
                let case = match argument("case") {
                    None | Some("none") => LetterCase::Kept,
                    Some("lower") => LetterCase::Lower,
                    Some("lower-ascii") => LetterCase::LowerAscii,
                    Some(_) => return Self::Unknown,
                };
                let decomposes = match argument("normalize") {
                    None | Some("NFC") => false,
                    Some("NFD") => true,
                    Some(_) => return Self::Unknown,
                };
                let keeps_marks = argument("keep_marks").is_some_and(|value| value.eq_ignore_ascii_case("true"));
                Self::Pymdownx(Pymdownx { case, decomposes, keeps_marks })
            }
            _ => Self::Unknown,
        }
    }
}

/// The icons that the themes add to the emoji.
const ICON_SETS: &[&str] = &["material-", "fontawesome-", "octicons-", "simple-", "lucide-"];

impl MkDocsIds {
    pub(super) fn from_settings(settings: &Settings, is_zensical: bool) -> Self {
        let extensions = settings.get("markdown_extensions");
        let option = |name: &str| settings.extension("toc").map(|toc| toc.get(name)).filter(|value| !value.is_null());
        let separator = option("separator").map_or(Some("-"), Value::text);
        let slugify = match separator {
            Some(_) if !extensions.is_unknown() => option("slugify").map_or(Slugify::Ascii, Slugify::of),
            _ => Slugify::Unknown,
        };
        // Zensical has a list of its own for a project that names no extensions.
        let has = |name: &str| settings.extension(name).is_some() || is_zensical && extensions.is_null();
        Self {
            slugify,
            separator: separator.unwrap_or("-").to_owned(),
            has_attributes: has("attr_list") || has("extra") || has("pymdownx.extra"),
            has_emoji: has("pymdownx.emoji"),
            has_symbols: has("smarty") || has("pymdownx.smartsymbols"),
        }
    }

    pub(super) fn of(&self, source: &SourceFile<'_>) -> PageIds {
        if source.path.ends_with(".ipynb") {
            return PageIds { is_incomplete: true, ..PageIds::default() };
        }
        let outline = Outline::markdown(source.text(), MarkdownFlavour::PythonMarkdown);
        let mut page = PageIds::default();
        // A plugin can turn `attr_list` on, so an id that the author wrote is never taken to be missing.
        let of_attribute = if self.has_attributes { Certainty::Certain } else { Certainty::Likely };
        let headings = || outline.headings.iter().filter(|heading| !heading.is_html);
        for heading in headings() {
            if let Some(id) = attribute_id(heading) {
                page.add(Noun::Id, heading.at, id, of_attribute);
            }
        }
        page.add_attribute_ids(&outline, of_attribute);

        let mut numbering = Numbering::default();
        for id in page.ids.iter().filter(|id| id.certainty == Certainty::Certain) {
            numbering.reserve(&id.name);
        }
        for heading in headings() {
            match split_attributes(heading) {
                Some(_) if self.has_attributes && attribute_id(heading).is_some() => {}
                Some(title) if self.has_attributes => self.add_slug(&title, &mut numbering, &mut page),
                _ => self.add_slug(heading, &mut numbering, &mut page),
            }
        }
        // `md_in_html` gives an id to an HTML heading that is marked as Markdown.
        for heading in outline.headings.iter().filter(|heading| heading.is_html) {
            page.add_heading(heading, self.slug(&heading.text()).unwrap_or_default(), Certainty::Possible);
        }
        page.ids.extend(PageIds::from_html(&outline).ids);
        if source.text().contains("::: ") {
            for entry in source.definitions().iter().filter(|definition| definition.noun == Noun::Entry) {
                page.add(Noun::Entry, entry.at, entry.name.as_str(), Certainty::Certain);
            }
        }
        page
    }

    fn add_slug(&self, heading: &Heading, numbering: &mut Numbering, page: &mut PageIds) {
        let title = heading.text_with(|text| self.without_emoji(text));
        let Some(slug) = self.slug(&title) else {
            page.is_incomplete = true;
            return;
        };
        let is_unclear = heading.has_template() || heading.prose().any(|text| self.may_be_rewritten(text));
        let certainty = if is_unclear { Certainty::Likely } else { Certainty::Certain };
        page.add_heading(heading, numbering.with_underscore(slug), certainty);
        if is_unclear {
            let title = heading.text_with_gaps();
            page.add_unclear(&regex!(r"\((?:c|r|tm)\)|c/o").replace_all(&title, "*"));
        }
    }

    fn slug(&self, title: &str) -> Option<String> {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        match self.slugify {
            Slugify::Ascii => Some(slug::python_markdown(&title, &self.separator)),
            Slugify::Unicode => Some(slug::python_markdown_unicode(&title, &self.separator)),
            Slugify::Pymdownx(options) => Some(slug::pymdownx(&title, &self.separator, options)),
            Slugify::Unknown => None,
        }
    }

    fn without_emoji(&self, text: &str) -> String {
        if !self.has_emoji || !text.contains(':') {
            return text.to_owned();
        }
        let shown = |found: &regex::Captures<'_>| {
            let (written, [name]) = found.extract();
            let is_picture =
                emojis::get_by_shortcode(name).is_some() || ICON_SETS.iter().any(|set| name.starts_with(set));
            if is_picture { String::new() } else { written.to_owned() }
        };
        regex!(":([-+_0-9A-Za-z]+):").replace_all(text, shown).into_owned()
    }

    /// Whether an extension or a plugin may show other words: for a link to a name, a key, a formula or a rare emoji.
    fn may_be_rewritten(&self, text: &str) -> bool {
        let has_pair = |mark: &str| text.matches(mark).count() > 1;
        let has_rare_emoji = || regex!(":[-+_0-9A-Za-z]+:").is_match(&self.without_emoji(text));
        let has_symbol = || regex!(r"--|\((?:c|r|tm)\)|[0-9]/[0-9]|c/o|\+/-").is_match(text);
        text.contains("][")
            || has_pair("++")
            || has_pair("$")
            || self.has_emoji && has_pair(":") && has_rare_emoji()
            || self.has_symbols && has_symbol()
    }
}

/// The heading without the list of attributes that ends it. A space must stand before the list.
fn split_attributes(heading: &Heading) -> Option<Heading> {
    let (title, attributes) = heading.split_braces()?;
    let is_list = !attributes.trim().is_empty() && !attributes.starts_with('%');
    (is_list && title.prose().last()?.ends_with(' ')).then_some(title)
}

fn attribute_id(heading: &Heading) -> Option<&str> {
    split_attributes(heading)?;
    heading.explicit_id()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(settings: &str, text: &str) -> PageIds {
        let settings =
            Settings::read("mkdocs.yml", &crate::analysis::testing::TextFiles::new(&[("mkdocs.yml", settings)]));
        MkDocsIds::from_settings(&settings, false).of(&SourceFile::whole("a.md", text.into()))
    }

    fn certain(settings: &str, text: &str) -> Vec<String> {
        let ids = ids(settings, text).ids.into_iter();
        ids.filter(|id| id.certainty == Certainty::Certain).map(|id| id.name).collect()
    }

    #[test]
    fn ids_follow_the_extensions() {
        let text = "# :rocket: Go\n# A {#go_1}\n# Go\n# B {.wide}";
        assert_eq!(certain("", text), ["rocket-go", "a-go_1", "go", "b-wide"]);
        assert_eq!(certain("markdown_extensions: [attr_list, pymdownx.emoji]", text), ["go_1", "go", "go_2", "b"]);
    }

    #[test]
    fn ids_follow_the_settings_of_toc() {
        let with =
            |setting: &str| certain(&format!("markdown_extensions:\n  - toc:\n      {setting}"), "# Größe ändern");
        assert_eq!(with("separator: _"), ["groe_andern"]);
        assert_eq!(with("slugify: !!python/name:markdown.extensions.toc.slugify_unicode"), ["größe-ändern"]);
        assert_eq!(with("slugify: !!python/object/apply:pymdownx.slugs.slugify {}"), ["Größe-ändern"]);
        assert_eq!(
            with("slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}"),
            ["größe-ändern"]
        );
    }

    #[test]
    fn an_unknown_slugify_gives_unknown_ids() {
        let page = ids("markdown_extensions:\n  - toc:\n      slugify: !!python/name:hooks.slug", "# Go");
        assert!(page.is_incomplete && page.ids.is_empty());
    }
}
