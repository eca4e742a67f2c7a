//! The anchors that a page's sources define.

use std::collections::HashMap;

use super::lookup::LinkTarget;
use crate::analysis::language::written::Markup;
use crate::analysis::language::{Noun, titles};
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, regex};

/// The places in one page, in the order in which their ids are preferred.
#[derive(Default)]
pub(crate) struct Anchors {
    targets: Vec<LinkTarget>,
    by_id: HashMap<String, usize>,
}

impl Anchors {
    /// Adds a file's headings, labels, ids and API entries. `heading_ids` is told how many headings took its id before.
    pub(crate) fn add(
        &mut self,
        source: &SourceFile<'_>,
        heading_ids: impl Fn(&str, usize) -> Vec<String>,
        label_ids: impl Fn(&str) -> Vec<String>,
    ) {
        let mut define = |noun, at, ids: Vec<String>| {
            for name in ids.into_iter().filter(|id| !id.is_empty()) {
                self.by_id.entry(name.clone()).or_insert(self.targets.len());
                self.targets.push(LinkTarget {
                    path: source.path.to_owned(),
                    line: Some(source.line_of(at)),
                    noun,
                    name,
                    is_raw_html: source.slice(at..source.text().len()).starts_with('<'),
                });
            }
        };
        let mut uses: HashMap<_, usize> = HashMap::new();
        for (title, at) in headings(source) {
            let id = heading_ids(&title, 0).into_iter().next();
            let earlier = *uses.entry(id).and_modify(|count| *count += 1).or_default();
            define(Noun::Heading, at, heading_ids(&title, earlier));
        }
        for definition in source.definitions() {
            let name = &definition.name;
            let ids = match definition.noun {
                Noun::Label => label_ids(name),
                Noun::Id | Noun::Entry => vec![name.clone()],
                Noun::ModuleEntry => vec![name.clone(), format!("module-{name}")],
                Noun::GlossaryTerm => vec![format!("term-{}", name.replace(' ', "-"))],
                _ => continue,
            };
            define(definition.noun, definition.at, ids);
        }
        // Any id in raw HTML, with or without quotes, or in a list of attributes: `{ #+toc.title }`.
        let ids = regex!(r#"(?i)(?:<[a-z][^<>]*?\s(?:id|name)\s*=\s*["']?|\{:? *#)([^"'\s<>{}]+)"#);
        for found in ids.captures_iter(source.text()) {
            define(Noun::Id, found.get_match().start(), vec![found.extract::<1>().1[0].to_owned()]);
        }
    }

    pub(crate) fn get(&self, id: &str) -> Option<&LinkTarget> {
        self.targets.get(*self.by_id.get(id)?)
    }

    pub(crate) fn all(&self) -> &[LinkTarget] {
        &self.targets
    }
}

/// The title, as a reader sees it, and the offset of each heading that has no id of its own.
fn headings(source: &SourceFile<'_>) -> Vec<(String, usize)> {
    if Markup::of(source.path) == Some(Markup::Markdown) {
        let without_roles = |(title, at): (String, usize)| (regex!(r"\{[\w:]+\}~?").replace_all(&title, "").into(), at);
        return titles(source.text()).into_iter().map(without_roles).collect();
    }
    // In reST, ":mod:`kiln`" and "`Kiln <https://example.org>`_" both show as their text.
    let markup = regex!(r":[\w:]+:`~?|\s*<[^<>]*>`_*|`+_*|\*");
    // A title, and the line below it. `language` passes over a line of quotes, which may end a docstring.
    let underlined = regex!(r"(?mR)^[ \t\u{feff}]*(?<title>[^\s\u{feff}].*)\r?\n(?<line>[[:punct:]]{2,})[ \t]*$");
    let headings = underlined.captures_iter(source.text()).filter(|found| {
        let line = group(found, "line").as_bytes();
        line.iter().all(|sign| Some(sign) == line.first())
    });
    headings
        .map(|found| (markup.replace_all(group(&found, "title").trim(), "").into(), found.get_match().start()))
        .collect()
}
