//! Files that are no pages but hold references: navigation in YAML, tables in CSV, and translation catalogues.

use super::description::Language;
use super::mention::{Mention, captured};
use super::offsets::lines_with_offsets;
use super::{markdown, rst};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::regex;

pub(super) static YAML: Language = data(&["yml", "yaml", "pages"], values);
pub(super) static TABLE: Language = data(&["csv", "tsv"], |text| in_lines(text, |_| true));
pub(super) static CATALOGUE: Language = data(&["po"], translations);

const fn data(extensions: &'static [&'static str], mentions: fn(&str) -> Vec<Mention>) -> Language {
    Language { is_data: true, ..Language::new(extensions, mentions, |_| Vec::new()) }
}

/// Each value that stands alone after a dash or a key: `- Title: "page.md" # comment`.
fn values(text: &str) -> Vec<Mention> {
    let values = regex!(
        r#"(?mRx) ^[\ \t]* (?: (?:-[\ \t]+)? [^\#\s] .* :[\ \t]+ | -[\ \t]+ )
        ["']? ( [^\s"'\#] (?:[^"'\r\n]*? [^\s"':])?? ) ["']? (?:[\ \t]+\#.*)? [\ \t]* $"#
    );
    captured(values, text, Kind::Page).collect()
}

/// Only the text after `msgstr` is built. The text after `msgid` is a copy of the original page.
fn translations(text: &str) -> Vec<Mention> {
    let mut is_translation = false;
    in_lines(text, |line| {
        is_translation = line.starts_with("msgstr") || is_translation && line.starts_with('"');
        is_translation
    })
}

/// The text has the markup of the page that shows it, which may be reST or Markdown.
fn in_lines(text: &str, mut is_wanted: impl FnMut(&str) -> bool) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (start, line) in lines_with_offsets(text).filter(|(_, line)| is_wanted(line) && line.contains(['`', ']'])) {
        let found = rst::mentions(line).into_iter().chain(markdown::links(line));
        mentions.extend(found.map(|mention| mention.moved_by(start)));
    }
    mentions
}

#[cfg(test)]
mod tests {
    use super::super::testing::mentioned;
    use super::*;

    #[test]
    fn values_are_found_without_their_titles_quotes_and_comments() {
        let text = "nav:\r\n  - a.md\r\n  - Guide:\r\n    - 'Step: one': \"b c.md\" # old\r\n# - d.md\r\nstart_page: x::e.adoc";
        assert_eq!(mentioned(&YAML, text), ["a.md", "b c.md", "x::e.adoc"]);
    }

    #[test]
    fn a_catalogue_holds_the_references_of_its_translations_only() {
        let text = "msgid \"See :ref:`a`.\"\nmsgstr \"\"\n\"Siehe :ref:`b`.\"\n\nmsgid \"\"\n\"[c](c.md)\"";
        assert_eq!(mentioned(&CATALOGUE, text), ["b"]);
    }
}
