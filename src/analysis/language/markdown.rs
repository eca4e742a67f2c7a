//! Markdown, with what MyST, MkDocs and Docusaurus add to it.

use std::collections::HashSet;
use std::ops::Range;

use super::definition::{Definition, Members};
use super::description::Language;
use super::directive::{Directive, directive_definitions, kind_of_role, role_targets};
use super::flavour::MarkdownFlavour;
use super::front_matter::FrontMatter;
use super::ids::Outline;
use super::ids::slug::{self, Numbering};
use super::mention::{Mention, captured};
use super::noun::Noun;
use super::offsets::{is_within, lines_with_offsets, offset_in};
use super::written::{self, Markup};
use super::{comment_commands, rst, templating, typescript};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language =
    Language { is_page: true, ..Language::new(&["md", "mdx", "markdown", "myst", "qmd"], mentions, definitions) };

/// Links are scanned rather than parsed: admonitions and directives hold them in what CommonMark takes for code.
pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = links(text);
    drop_indented_samples(text, &mut mentions);
    // Where a template tag makes a link's address, the reference is inside the tag.
    mentions.retain(|link| !regex!(r"^\{(?:%|\{[<%])").is_match(text.get(link.span.clone()).unwrap_or_default()));
    // A cross-reference or a citation in Pandoc's style: `@fig-kiln`, `[@ada; @bo]`.
    mentions.extend(captured(regex!(r"(?:^|[\s\[(;-])@(\w(?:[\w:.-]*\w)?)"), text, Kind::Label));
    for found in regex!(r"\{(?<role>[\w:+.-]+)\}`(?<body>[^`]+)`").captures_iter(text) {
        mentions.extend(role_targets(text, group(&found, "body"), kind_of_role(group(&found, "role"))));
    }
    mentions.extend(captured(regex!(r"\[\^([^\]\s]+)\](?:[^:]|$)"), text, Kind::Footnote));
    // Pandoc's citations, as mkdocs-bibtex reads them: `[@moss; @fern]`.
    mentions.extend(captured(regex!(r"(?:\[-?|; *)@([\w:.-]*\w)"), text, Kind::Citation));
    mentions.extend(captured(regex!(r"\{\{ *(\w+)"), text, Kind::Substitution));
    // A wiki link: `[[wiring#fuses|the fuses]]`.
    mentions.extend(captured(regex!(r"\[\[([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]"), text, Kind::Any));
    mentions.extend(comment_commands::mentions(text));
    mentions.extend(typescript::tags(text));
    let (blocks, samples) = fences(text);
    mentions.retain(|mention| !is_within(&samples, mention.span.start));
    // Snippets are put in before Markdown is read, so they work in code samples too.
    mentions.extend(snippets(text));
    mentions.extend(templating::mentions(text));
    // `{% include "warning.md" %}`
    mentions.extend(captured(regex!(r#"\{%-?\s*include[\w-]*\s+["']([^"'\n]+)"#), text, Kind::File));
    for block in blocks {
        mentions.extend(block.mentions(text));
        if let Some(inner) = rst_in(&block, text) {
            mentions.extend(rst::mentions(inner).into_iter().map(|mention| mention.moved_by(offset_in(text, inner))));
        }
    }
    mentions
}

/// Drops a link in an indented code sample if the page's prose has a link to the same target. Other indented links
/// stay: if a log reports such a target, the tool must have read the indented text as prose.
fn drop_indented_samples(text: &str, links: &mut Vec<Mention>) {
    let is_indented = |line: &str| line.starts_with('\t') || line.contains("    ");
    let indented = lines_with_offsets(text).filter(|(_, line)| is_indented(line));
    let indented: Vec<_> = indented.map(|(at, line)| at..at + line.len()).collect();
    if !links.iter().any(|link| is_within(&indented, link.span.start)) {
        return;
    }
    let in_prose: HashSet<_> =
        written::links("", text, Some(Markup::Markdown), false).into_iter().map(|link| link.span).collect();
    let targets: HashSet<_> = in_prose.iter().map(|span| text.get(span.clone())).collect();
    links.retain(|link| {
        let is_sample = is_within(&indented, link.span.start) && !in_prose.contains(&link.span);
        !is_sample || !targets.contains(&text.get(link.span.clone()))
    });
}

fn rst_in<'a>(block: &Directive<'a>, text: &'a str) -> Option<&'a str> {
    if block.name != "eval-rst" {
        return None;
    }
    let (first, last) = (block.body.first()?, block.body.last()?);
    text.get(offset_in(text, first)..offset_in(text, last) + last.len())
}

/// The links and API references in Markdown text, which may be a page or a docstring.
pub(super) fn links(text: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let destinations = [
        // MkDocs allows spaces in a file's name without angle brackets.
        regex!(
            r#"(?x) \]\(\s* (?: <(?:project:|path:)? (?<angled>[^<>\n]+) > | (?<spaced>[^\s()"'<][^()"'\n]*\ [^()"'\n]*[^\s()"']) \)
            | (?:project:|path:)? (?<bare>(?:[^\s()]|\([^\s()]*\))+) )"#
        ),
        regex!(r"(?m)^[ \t]*\[[^\]^\n][^\]\n]*\]:[ \t]+(?:<(?<angled>[^<>\n]+)>|(?<bare>\S+))"),
        regex!(r#"<(?:project:|path:|inv:)(?<angled>[^<>\n]+)>|\b(?:href|src|to)=\{?["'](?<bare>[^"'\n]+)["']"#),
    ];
    for found in destinations.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let target = found.iter().skip(1).flatten().next().filter(|target| !target.as_str().contains("://"));
        mentions.extend(target.map(|target| Mention { span: target.range(), kind: Kind::Any }));
    }
    let quoted = regex!(r"``[^\n]+?``|`[^`\n]+`|<!--(?:[^<]|<[^!])*?-->").find_iter(text).map(|found| found.range());
    let quoted: Vec<_> = quoted.collect();
    mentions.retain(|mention| !is_within(&quoted, mention.span.start));
    let addresses = mentions.len();
    // The cross-references of mkdocstrings and rustdoc: `[title][target]`, `[target][]`, [`target`].
    mentions.extend(captured(regex!(r"\]\[`?([^\]\[`\n]+)`?\]"), text, Kind::Any));
    mentions.extend(captured(regex!(r"\[`?([^\]\[`\n]+)`?\]\[\]"), text, Kind::Any));
    mentions.extend(captured(regex!(r"(?:^|[^\]])\[`([^\]`\n]+)`\](?:[^(\[:]|$)"), text, Kind::Any));
    // A label that the text defines is no target: its definition holds the address.
    if mentions.len() > addresses {
        let defined: HashSet<_> = written::definition_lines(text).map(|(label, _)| label).collect();
        let is_defined = |label: &Mention| defined.contains(&written::label_key(&text[label.span.clone()]));
        let labels = mentions.split_off(addresses);
        mentions.extend(labels.into_iter().filter(|label| !is_defined(label)));
    }
    mentions.extend(captured(regex!(r"(?m)^[ \t]*(?:#+ *)?::: ?([\w.]+)[ \t\r]*$"), text, Kind::Documented));
    mentions
}

/// The files and sections of `--8<-- "file:section"`, and of the block that lists one on each line between two marks.
pub(crate) fn snippets(text: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut in_block = false;
    for line in text.lines().map(str::trim) {
        let mark = regex!(r#"^(?:> *)*-+8<-+(?:$|[ \t]+["'](?<entry>.+)["']$)"#).captures(line);
        let entry = match mark.map(|mark| group(&mark, "entry")) {
            Some("") => {
                in_block = !in_block;
                continue;
            }
            Some(entry) => entry,
            None if in_block && !line.is_empty() && !line.starts_with(';') => line,
            None => continue,
        };
        let (file, selection) = entry.split_once(':').unwrap_or((entry, ""));
        mentions.push(Mention::of(text, file, Kind::File));
        if selection.starts_with(char::is_alphabetic) {
            mentions.push(Mention::of(text, selection, Kind::Anchor));
        }
    }
    mentions
}

pub(super) fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let explicit = [
        (regex!(r"(?m)^[ \t]*\(([^()\s][^()\n]*)\)=[ \t\r]*$"), Kind::Label, Noun::Label),
        (regex!(r"\{:? *(?:\.[\w-]+ +)*#([\w:.-]+)[^{}\n]*\}"), Kind::Label, Noun::Id),
        (regex!(r"(?m)^#.*(?:\{/\*|<!--) *#([\w:.-]*\w) *(?:\*/\}|-->)"), Kind::Anchor, Noun::Id),
        (regex!(r#"<\w+ [^<>\n]*?\b(?:id|name)=["']([^"'\n]+)["']"#), Kind::Anchor, Noun::Id),
        (regex!(r"(?m)^(?:#|//|%%)\| *label: *([\w:.-]+)"), Kind::Label, Noun::Label),
        (regex!(r"(?m)^\[\^([^\]\s]+)\]:"), Kind::Footnote, Noun::Footnote),
        (regex!(r"\$\$ *\(([\w:.-]+)\)"), Kind::Equation, Noun::Equation),
        (regex!(r"(?m)^[ \t]*::: +(\w+(?:\.\w+)+)[ \t\r]*$"), Kind::Documented, Noun::Entry),
    ];
    for (pattern, kind, noun) in explicit {
        let names = pattern.captures_iter(text).filter_map(|found| found.get(1));
        definitions.extend(names.map(|name| Definition::new(kind, noun, name.as_str(), name.start())));
    }
    // mkdocstrings shows an object's members by default.
    definitions.iter_mut().filter(|it| it.noun == Noun::Entry).for_each(|entry| entry.members = Members::Described);
    definitions.extend(comment_commands::definitions(text));
    let (directives, samples) = fences(text);
    definitions.extend(directive_definitions(text, directives.into_iter()));
    if text.contains("{eval-rst}") {
        definitions.extend(rst::definitions(text).into_iter().filter(|definition| definition.kind != Kind::Anchor));
    }
    definitions.retain(|definition| !is_within(&samples, definition.at));
    headings(text).into_iter().chain(own_addresses(text)).chain(definitions).collect()
}

/// The `slug` and `id` in the front matter, which give a page another name than that of its file.
fn own_addresses(text: &str) -> impl Iterator<Item = Definition> {
    let settings = FrontMatter::of(text);
    [("slug", Noun::Slug), ("id", Noun::DocumentId)].into_iter().filter_map(move |(key, noun)| {
        Some(Definition::new(Kind::Page, noun, settings.text(key)?.trim_matches('/'), settings.offset_of(key)?))
    })
}

/// Defines each heading that has no explicit id, once for every id that the usual renderers may give it. These ids
/// serve only to match a log's broken link. A fix takes its id from the project's own settings.
fn headings(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let (mut in_github, mut in_python) = (Numbering::default(), Numbering::default());
    let outline = Outline::markdown(text, MarkdownFlavour::CommonMark);
    for heading in outline.headings.iter().filter(|heading| !heading.is_html && heading.explicit_id().is_none()) {
        let title = heading.text();
        let mut names = vec![in_github.with_hyphen(slug::github(&title))];
        let python = slug::python_markdown(&title, "-");
        if !python.is_empty() {
            names.push(in_python.with_underscore(python));
        }
        // An extension may show a picture for `:rocket:`, or take `{.wide}` for an attribute.
        if title.contains([':', '{']) {
            names.push(slug::python_markdown(&heading.text_with_gaps(), "-"));
        }
        let mut seen = HashSet::new();
        names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        definitions
            .extend(names.into_iter().map(|name| Definition::new(Kind::Anchor, Noun::Heading, name, heading.at)));
    }
    definitions
}

/// Those of `spans` that stand in no fenced sample.
pub(crate) fn outside_fences(text: &str, mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if !spans.is_empty() {
        let (_, samples) = fences(text);
        spans.retain(|span| !is_within(&samples, span.start));
    }
    spans
}

/// MyST's directives, and the ranges of code samples, in order.
fn fences(text: &str) -> (Vec<Directive<'_>>, Vec<Range<usize>>) {
    let (mut directives, mut samples) = (Vec::new(), Vec::new());
    let mut open: Vec<(&str, Directive<'_>)> = Vec::new();
    let mut sample: Option<(&str, usize)> = None;
    for (at, line) in lines_with_offsets(text) {
        let trimmed = line.trim();
        let sign = trimmed.chars().next().filter(|sign| "`~:".contains(*sign));
        let info = sign.map_or(trimmed, |sign| trimmed.trim_start_matches(sign));
        let fence = trimmed.strip_suffix(info).filter(|fence| fence.len() >= 3).unwrap_or_default();
        let closes = |opening: &str| info.is_empty() && fence.starts_with(opening);
        if let Some((opening, start)) = sample {
            if closes(opening) {
                samples.push(start..at);
                sample = None;
            }
        } else if let Some((_, directive)) = open.pop_if(|(opening, _)| closes(opening)) {
            directives.push(directive);
        } else if !fence.is_empty()
            && let Some((name, argument)) = info.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'))
        {
            open.push((fence, Directive { name, argument: argument.trim(), body: Vec::new(), depth: open.len() }));
        } else if fence.starts_with(['`', '~']) && !info.contains('`') {
            sample = Some((fence, at));
        } else if let Some((_, directive)) = open.last_mut() {
            directive.body.push(line);
        }
    }
    directives.extend(open.into_iter().map(|(_, directive)| directive));
    directives.sort_by_key(|directive| offset_in(text, directive.name));
    (directives, samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<&str> {
        mentions(text).into_iter().map(|mention| &text[mention.span]).collect()
    }

    fn names(text: &str) -> Vec<String> {
        definitions(text).into_iter().map(|definition| definition.name).collect()
    }

    #[test]
    fn links_in_code_and_comments_are_no_references() {
        let text = "[`a`](a.md 'A') ![](b c.png) `[x](no.md)` <!-- [x](no.md) -->\n```\n[x](no.md)\n```\n[d]: <d e.md>";
        assert_eq!(targets(text), ["a.md", "b c.png", "d e.md"]);
    }

    #[test]
    fn an_indented_sample_gives_way_to_the_same_link_in_prose() {
        let text = "Write:\n\n    [a](a.md) [b](b.md)\n\n!!! note\n\n    [a](a.md)\n";
        let starts: Vec<_> = mentions(text).into_iter().map(|mention| mention.span.start).collect();
        assert_eq!(starts, [text.find("b.md").unwrap(), text.rfind("a.md").unwrap()]);
    }

    #[test]
    fn snippets_are_found_in_both_forms_and_in_code() {
        let text = "```py\n--8<-- \"a.py:part\"\n```\n\n--8<--\nb.md:1:4\n; no.md\n\nc.md\n--8<--\nprose";
        assert_eq!(targets(text), ["a.py", "part", "b.md", "c.md"]);
    }

    #[test]
    fn a_heading_with_an_id_has_no_slug() {
        let text = "## A {#a1}\n## B {/* #b1 */}\n## C {: .wide #c1 }\n## D <!-- #d1 -->\n## E \\{#e1\\}";
        assert_eq!(names(text), ["a1", "c1", "e1", "b1", "d1"]);
    }

    #[test]
    fn a_code_sample_defines_nothing() {
        assert_eq!(names("(a)=\n```md\n(no)=\n# No\n::: no.no\n```"), ["a"]);
    }

    #[test]
    fn slugs_follow_each_tool() {
        assert_eq!(names("# Thé & `cake`\n# X\n# X"), ["thé--cake", "the-cake", "x", "x-1", "x_1"]);
        assert_eq!(names("# Hướng dẫn"), ["hướng-dẫn", "huong-dan"]);
    }
}
