//! AsciiDoc, with Antora's resource ids.

use std::collections::HashMap;

use super::definition::Definition;
use super::description::Language;
use super::mention::{Mention, captured};
use super::noun::Noun;
use super::offsets::{lines_with_offsets, offset_in};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language::new(&["adoc", "asciidoc", "asc", "ad"], mentions, definitions);

fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (line, is_prose) in lines(text) {
        // Includes are read before blocks are, so they work in listings too.
        if let Some(include) = regex!(r"^include::(?<file>[^\[]+)\[(?<attributes>.*)\]").captures(line) {
            mentions.push(Mention::of(text, group(&include, "file"), Kind::File));
            let tags =
                regex!(r#"\btags?=(?:"(?<quoted>[^"]*)"|(?<bare>[^,]*))"#).captures(group(&include, "attributes"));
            let tags = tags.and_then(|tags| tags.name("quoted").or(tags.name("bare"))).map(|tags| tags.as_str());
            let tags = tags.into_iter().flat_map(|tags| tags.split([';', ',']));
            mentions.extend(tags.map(|tag| Mention::of(text, tag.trim().trim_start_matches('!'), Kind::Anchor)));
        } else if is_prose {
            mentions.extend(inline_references(line).map(|(target, kind)| Mention::of(text, target, kind)));
        }
    }
    mentions
}

fn inline_references(line: &str) -> impl Iterator<Item = (&str, Kind)> {
    let references = regex!(
        r#"(?x) \\(?:<<|xref:) | `\+ [^`]* \+`
        | <<\#? (?<xref>[\w/.:{][^,<>]*) (?:,|>>|$) | \bxref:\#? (?<macro>[^\s\[]+) \[ | \bxref="?\#? (?<attribute>[^\s,"\]]+)
        | \bimage::? (?<image>[^\s:\[] [^\[]*) \[ | \bfootnote: (?<footnote>[\w-]+) \[\]"#
    );
    references.captures_iter(line).filter_map(|found| {
        let kinds = [
            ("xref", Kind::Any),
            ("macro", Kind::Any),
            ("attribute", Kind::Any),
            ("image", Kind::File),
            ("footnote", Kind::Footnote),
        ];
        kinds.into_iter().find_map(|(name, kind)| Some((found.name(name)?.as_str(), kind)))
    })
}

fn definitions(text: &str) -> Vec<Definition> {
    definitions_with_ids(text, "_", "_")
}

/// `prefix` and `separator` are what the attributes `idprefix` and `idseparator` hold before the text sets them.
pub(crate) fn definitions_with_ids(text: &str, prefix: &str, separator: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut ids = SectionIds { prefix, separator, uses: HashMap::new() };
    let mut has_own_id = false;
    for line in lines(text).filter(|(_, is_prose)| *is_prose).map(|(line, _)| line) {
        let at = offset_in(text, line);
        let explicit = regex!(
            r#"\[\[\[?([\w:][\w:.-]*)[,\]]|\[[\w.%-]*#([\w:-]+)|\banchor:([\w:.-]+)\[|^\[(?:.*,\s*)?id="?([\w:.-]+)"#
        );
        let named = explicit.captures_iter(line).filter_map(|found| found.iter().skip(1).flatten().next());
        let before = definitions.len();
        definitions.extend(named.map(|id| Definition::new(Kind::Label, Noun::Id, id.as_str(), at)));
        let names_id = definitions.len() > before;
        if let Some(heading) = regex!(r"^(?:={2,6}|#{2,6})[ \t]+(?<title>.*\S)").captures(line) {
            let title = group(&heading, "title");
            if !has_own_id && !names_id {
                definitions.push(Definition::new(Kind::Label, Noun::Heading, ids.next(title), at));
            }
            // A reference may also name a section by its title, if the title has a space or a capital letter.
            if title.contains(|character: char| character == ' ' || character.is_uppercase()) {
                definitions.push(Definition::new(Kind::Label, Noun::SectionTitle, title, at));
            }
        }
        ids.read_setting(line);
        has_own_id = line.starts_with('[') && (has_own_id || names_id) || line.is_empty() && has_own_id;
    }
    let footnotes = captured(regex!(r"\bfootnote:([\w-]+)\[[^\]]"), text, Kind::Footnote);
    let footnotes = footnotes.filter_map(|found| Some((text.get(found.span.clone())?, found.span.start)));
    definitions.extend(footnotes.map(|(name, at)| Definition::new(Kind::Footnote, Noun::Footnote, name, at)));
    definitions
}

/// Makes the ids of sections that have none of their own.
struct SectionIds<'a> {
    prefix: &'a str,
    separator: &'a str,
    uses: HashMap<String, usize>,
}

impl<'a> SectionIds<'a> {
    fn read_setting(&mut self, line: &'a str) {
        if let Some(prefix) = line.strip_prefix(":idprefix:") {
            self.prefix = prefix.trim();
        } else if let Some(separator) = line.strip_prefix(":idseparator:") {
            self.separator = separator.trim();
        }
    }

    fn next(&mut self, title: &str) -> String {
        let kept = regex!(r"[^\w .-]").replace_all(title, "").to_lowercase();
        let is_break = |character| " .-".contains(character) || self.separator.contains(character);
        let words: Vec<_> = kept.split(is_break).filter(|word| !word.is_empty()).collect();
        let id = format!("{}{}", self.prefix, words.join(self.separator));
        match *self.uses.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => id,
            count => format!("{id}{}{count}", self.separator),
        }
    }
}

/// The lines outside comments, and whether each is prose rather than part of a listing.
fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut fence: Option<&str> = None;
    lines_with_offsets(text).filter_map(move |(_, line)| {
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let delimiter = regex!(r"^(?:-{4,}$|\.{4,}$|/{4,}$|\+{4,}$|```)").find(line).map(|found| found.as_str());
        match fence {
            Some(opening) if delimiter == Some(opening) => fence = None,
            Some(opening) => return (!opening.starts_with('/')).then_some((line, false)),
            None if delimiter.is_some() => fence = delimiter,
            None => return (!line.starts_with("//")).then_some((line, true)),
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_in_comments_and_listings_do_not_count_but_includes_in_listings_do() {
        let text = "<<a>> <<b,title>> xref:m:c.adoc#d[] \\<<no>>\n// <<no>>\n----\n<<no>>\ninclude::e.py[tags=f;!g]\n----\n\
                    image::h.png[xref=i.adoc] x.footnote:j[]\n////\ninclude::no[]\n////";
        let targets: Vec<_> = mentions(text).into_iter().map(|mention| &text[mention.span]).collect();
        assert_eq!(targets, ["a", "b", "m:c.adoc#d", "e.py", "f", "g", "h.png", "i.adoc", "j"]);
    }

    #[test]
    fn a_section_has_its_own_id_or_a_generated_one() {
        let text = "[#a.role]\n== one\n\n== Two & a half\n[[b,B]]\ntext\n:idprefix:\n:idseparator: -\n== x.y\n== x.y";
        let names: Vec<_> = definitions(text).into_iter().map(|definition| definition.name).collect();
        assert_eq!(names, ["a", "_two_a_half", "Two & a half", "b", "x-y", "x-y-2"]);
    }
}
