//! Markdown, with what MyST, MkDocs and Docusaurus add to it.

use std::collections::HashMap;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::directive::{Directive, directive_definitions, kind_of_role, role_targets};
use super::{Definition, Language, Mention, captured, lines_with_offsets, offset_in, rst};
use crate::text::{group, regex};
use crate::warning::Kind;

pub(super) static LANGUAGE: Language = Language::new(&["md", "mdx", "markdown", "myst"], mentions, definitions);

/// Links are scanned rather than parsed: admonitions and directives hold them in what CommonMark takes for code.
pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = links(text);
    for found in regex!(r"\{(?<role>[\w:+.-]+)\}`(?<body>[^`]+)`").captures_iter(text) {
        mentions.extend(role_targets(text, group(&found, "body"), kind_of_role(group(&found, "role"))));
    }
    mentions.extend(captured(regex!(r"\[\^([^\]\s]+)\](?:[^:]|$)"), text, Kind::Footnote));
    mentions.extend(captured(regex!(r#"--8<-- +["']([^"'\n]+)["']"#), text, Kind::Any));
    let (blocks, samples) = fences(text);
    mentions.retain(|mention| {
        let last_before = samples.partition_point(|sample| sample.start <= mention.span.start).checked_sub(1);
        !last_before
            .and_then(|position| samples.get(position))
            .is_some_and(|sample| sample.contains(&mention.span.start))
    });
    for block in blocks {
        mentions.extend(block.mentions(text));
    }
    if text.contains("{eval-rst}") {
        mentions.extend(rst::mentions(text).into_iter().filter(|mention| mention.kind != Kind::Any));
    }
    mentions
}

/// What docstrings in Markdown hold too.
pub(super) fn links(text: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let destinations = [
        regex!(
            r"\]\(\s*(?:<(?:project:|path:)?(?<angled>[^<>\n]+)>|(?:project:|path:)?(?<bare>(?:[^\s()]|\([^\s()]*\))+))"
        ),
        regex!(r"(?m)^[ \t]*\[[^\]^\n][^\]\n]*\]:[ \t]+(?:<(?<angled>[^<>\n]+)>|(?<bare>\S+))"),
        regex!(r#"<(?:project:|path:|inv:)(?<angled>[^<>\n]+)>|\b(?:href|src|to)=["'](?<bare>[^"'\n]+)["']"#),
    ];
    for found in destinations.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let target = found.name("angled").or(found.name("bare")).filter(|target| !target.as_str().contains("://"));
        mentions.extend(target.map(|target| Mention { span: target.range(), kind: Kind::Any }));
    }
    // The cross-references of mkdocstrings and rustdoc: `[title][target]`, `[target][]`, [`target`].
    mentions.extend(captured(regex!(r"\]\[`?([^\]\[`\n]+)`?\]"), text, Kind::Any));
    mentions.extend(captured(regex!(r"\[`?([^\]\[`\n]+)`?\]\[\]"), text, Kind::Any));
    mentions.extend(captured(regex!(r"(?:^|[^\]])\[`([^\]`\n]+)`\](?:[^(\[:]|$)"), text, Kind::Any));
    mentions.extend(captured(regex!(r"(?m)^[ \t]*::: +([\w.]+)[ \t\r]*$"), text, Kind::Any));
    mentions
}

pub(super) fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = headings(text);
    let explicit = [
        (regex!(r"(?m)^[ \t]*\(([^()\s][^()\n]*)\)=[ \t\r]*$"), Kind::Label, "label"),
        (regex!(r"\{:? *#([\w:.-]+)[^{}\n]*\}"), Kind::Label, "id"),
        (regex!(r#"<\w+ [^<>\n]*?\b(?:id|name)=["']([^"'\n]+)["']"#), Kind::Anchor, "id"),
        (regex!(r"(?m)^\[\^([^\]\s]+)\]:"), Kind::Footnote, "footnote"),
        (regex!(r"\$\$ *\(([\w:.-]+)\)"), Kind::Equation, "equation"),
        (regex!(r"--8<-- \[start:([\w-]+)\]"), Kind::Anchor, "snippet section"),
        (regex!(r"(?m)^[ \t]*::: +(\w+(?:\.\w+)+)[ \t\r]*$"), Kind::Documented, "API entry"),
    ];
    for (pattern, kind, noun) in explicit {
        let names = pattern.captures_iter(text).filter_map(|found| found.get(1));
        definitions.extend(names.map(|name| Definition::new(kind, noun, name.as_str(), name.start())));
    }
    definitions.extend(directive_definitions(text, fences(text).0.into_iter()));
    if text.contains("{eval-rst}") {
        definitions.extend(rst::definitions(text).into_iter().filter(|definition| definition.kind != Kind::Anchor));
    }
    definitions
}

/// Each heading without an id of its own, under the slug that GitHub, MyST and Docusaurus give it, and under MkDocs'
/// where that differs.
fn headings(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut title: Option<String> = None;
    let options = Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let body = text.trim_start_matches('\u{feff}');
    for (event, range) in Parser::new_ext(body, options).into_offset_iter() {
        match (event, &mut title) {
            (Event::Start(Tag::Heading { id: None, .. }), _) => title = Some(String::new()),
            (Event::Text(words) | Event::Code(words), Some(title)) => title.push_str(&words),
            (Event::End(TagEnd::Heading(_)), Some(words)) => {
                let kept = |character: &char| character.is_alphanumeric() || "-_ ".contains(*character);
                let slug = words.trim().to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-");
                let collapsed = regex!("-+").replace_all(slug.trim_matches('-'), "-").into_owned();
                let earlier = *uses.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
                let mut names = if earlier > 0 {
                    vec![format!("{slug}-{earlier}"), format!("{collapsed}_{earlier}")]
                } else {
                    vec![slug, collapsed]
                };
                names.dedup();
                let at = offset_in(text, body) + range.start;
                definitions.extend(names.into_iter().map(|name| Definition::new(Kind::Anchor, "heading", name, at)));
                title = None;
            }
            _ => {}
        }
    }
    definitions
}

/// MyST's directives, and the ranges of code samples, in order.
fn fences(text: &str) -> (Vec<Directive<'_>>, Vec<std::ops::Range<usize>>) {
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
        } else if let Some((name, argument)) =
            info.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}')).filter(|_| !fence.is_empty())
        {
            open.push((fence, Directive { name, argument: argument.trim(), body: Vec::new() }));
        } else if fence.starts_with(['`', '~']) && !info.contains('`') {
            sample = Some((fence, at));
        } else if let Some((_, directive)) = open.last_mut() {
            directive.body.push(line);
        }
    }
    directives.extend(open.into_iter().map(|(_, directive)| directive));
    (directives, samples)
}
