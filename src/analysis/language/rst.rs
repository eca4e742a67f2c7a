//! reStructuredText.

use std::ops::Range;

use super::definition::Definition;
use super::description::Language;
use super::directive::{Directive, directive_definitions, kind_of_role, role_targets};
use super::ids::Outline;
use super::ids::titles::{self, Title};
use super::mention::{Mention, captured};
use super::noun::Noun;
use super::offsets::{indentation, is_within, lines_with_offsets, offset_in};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language =
    Language { is_page: true, ..Language::new(&["rst", "rest", "inc", "txt"], mentions, definitions) };

pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    // ``literal``, :role:`body`, `body`_
    let inline = regex!(r"(?s)``.+?``+|(?::(?<role>[\w:+.-]+):)?`(?<body>(?:\\.|[^`\\])+)`(?<link>_\b)?");
    for paragraph in regex!(r"(?m)(?:^[^\S\n]*\S.*\n?)+").find_iter(text) {
        for found in inline.captures_iter(paragraph.as_str()).filter(|found| found.name("body").is_some()) {
            let kind = if found.name("link").is_some() { Kind::Anchor } else { kind_of_role(group(&found, "role")) };
            mentions.extend(role_targets(text, group(&found, "body"), kind));
        }
    }
    // [citation]_, word_, |substitution|
    mentions.extend(captured(regex!(r"\[#?([\w.-]+)\]_"), text, Kind::Any));
    mentions.extend(captured(regex!(r"(?m)(?:^|[\s(])([^\W_][\w.-]*)_(?:[\s.,;:!?)]|$)"), text, Kind::Anchor));
    mentions.extend(captured(regex!(r"\|([^\s|](?:[^|\n]*[^\s|])?)\|"), text, Kind::Substitution));
    for directive in directives(text) {
        mentions.extend(directive.mentions(text));
    }
    let samples = samples(text);
    mentions.retain(|mention| !is_within(&samples, mention.span.start));
    mentions
}

pub(super) fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    // `.. _label:`, `.. _name: https://example.org`, `.. [note]`, `.. |substitution|`
    let explicit = regex!(
        r"(?m)^[ \t\u{feff}]*\.\. +(?:_`?(?<label>[^`\n]+?)`?:(?<url>[ \t]+\S.*)?[ \t\r]*$|\[(?<note>[^\]\n]+)\]|\|(?<substitution>[^|\n]+)\|)"
    );
    for found in explicit.captures_iter(text) {
        let (kind, noun, name) = match ["label", "note", "substitution"].map(|name| group(&found, name)) {
            [label, "", ""] if found.name("url").is_some() => (Kind::Anchor, Noun::LinkTarget, label),
            [label, "", ""] => (Kind::Label, Noun::Label, label),
            ["", note, ""] if note.starts_with('#') => (Kind::Footnote, Noun::Footnote, note.trim_start_matches('#')),
            ["", note, ""] => (Kind::Citation, Noun::Citation, note),
            [.., substitution] => (Kind::Substitution, Noun::Substitution, substitution),
        };
        definitions.push(Definition::new(kind, noun, name, offset_in(text, name)));
    }
    let samples = samples(text);
    for title in titles::outside(text, &samples) {
        definitions.push(Definition::new(Kind::Anchor, Noun::Heading, title.written.replace('`', ""), title.at));
    }
    definitions.retain(|definition| !is_within(&samples, definition.at));
    let directives = directives(text).filter(|directive| !is_within(&samples, offset_in(text, directive.name)));
    definitions.extend(directive_definitions(text, directives));
    definitions
}

pub(crate) fn titles(text: &str) -> Vec<Title<'_>> {
    titles::outside(text, &samples(text))
}

/// What the `.. raw:: html` directives define.
pub(crate) fn raw_html(text: &str) -> Outline {
    let mut outline = Outline::default();
    if !text.contains("raw::") {
        return outline;
    }
    let samples = samples(text);
    for directive in directives(text).filter(|directive| directive.name == "raw" && directive.argument == "html") {
        let (Some(first), Some(last)) = (directive.body.first(), directive.body.last()) else { continue };
        let block = offset_in(text, first)..offset_in(text, last) + last.len();
        if !is_within(&samples, block.start) {
            outline.add_html(text, block);
        }
    }
    outline
}

/// The spans of code samples and comments, in which markup has no effect: the text that is indented below `Like
/// this::`, `.. code-block:: rst` or `.. a comment`.
fn samples(text: &str) -> Vec<Range<usize>> {
    let mut samples = Vec::new();
    // Where the sample starts, and the indentation of the line that opened it.
    let mut open: Option<(usize, usize)> = None;
    for (at, line) in lines_with_offsets(text).filter(|(_, line)| !line.trim().is_empty()) {
        samples.extend(open.take_if(|(_, outer)| indentation(line) <= *outer).map(|(start, _)| start..at));
        let code = line.trim();
        // In `- Like this::`, the paragraph starts after the bullet.
        let bullet = || regex!(r"^(?:[-*+]|[#\d]+\.) +").find(code).map_or(0, |bullet| bullet.len());
        open = open.or_else(|| match code.strip_prefix(".. ") {
            Some(markup) if regex!(r"^ *(?:code|code-block|sourcecode)::").is_match(markup) => {
                // Its options, such as `:name:`, are no part of the sample.
                let options = regex!(r"^(?:\r?\n[ \t]+:.*)*").find(text.get(at + line.len()..)?)?;
                Some((at + line.len() + options.len(), indentation(line)))
            }
            Some(markup) => {
                let is_comment = !markup.contains("::") && !markup.trim_start().starts_with(['_', '[', '|']);
                is_comment.then(|| (at, indentation(line)))
            }
            None => (code == "::" || code.ends_with("::") && !code.contains(".. ") && !code.starts_with(':'))
                .then(|| (at + line.len(), indentation(line) + bullet())),
        });
    }
    samples.extend(open.map(|(start, _)| start..text.len()));
    samples
}

fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    // `.. name:: argument`, `.. |substitution| name:: argument`
    let opening = regex!(r"(?m)^(?<indent>[ \t]*)\.\. +(?:\|[^|\n]+\| +)?(?<name>[\w:.-]+?)::(?<argument>.*)");
    let mut openings = opening.captures_iter(text).peekable();
    std::iter::from_fn(move || {
        let found = openings.next()?;
        let next = openings.peek().and_then(|next| next.get(0)).map_or(text.len(), |next| next.start());
        let name = group(&found, "name");
        // Only a glossary is read past a directive inside it, which keeps the work linear.
        let rest = text.get(found.get(0)?.end()..if name == "glossary" { text.len() } else { next })?;
        let indent = group(&found, "indent").len();
        let body = rest
            .lines()
            .skip(1)
            .take_while(|line| line.trim().is_empty() || indentation(line) > indent && !line.contains("glossary::"));
        Some(Directive { name, argument: group(&found, "argument").trim(), body: body.collect(), depth: indent })
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{defined, mentioned};
    use super::*;

    #[test]
    fn samples_and_comments_neither_define_nor_refer() {
        let text = "Write::\n\n   .. _no:\n\n- Or::\n\n    :ref:`no`\n\n  See :ref:`a`.\n\n\
                    .. code-block:: rst\n   :name: b\n\n   .. function:: no()\n\n.. Was :ref:`no`\n\n\
                    ::\n\n   :ref:`no`\n\n\
                    .. note::\n\n   .. _c:\n\n   :ref:`d`";
        assert_eq!(defined(&LANGUAGE, text), ["label c", "label b"]);
        assert_eq!(mentioned(&LANGUAGE, text), ["a", "d"]);
    }
}
