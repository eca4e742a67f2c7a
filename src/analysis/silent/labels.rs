//! Markdown links and footnotes whose label has no definition: `[text][label]`, `[^1]`.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::dialects::Dialects;
use super::fault::{Fault, Lack};
use super::label_habits::LabelHabits;
use super::label_uses::{LabelUse, footnotes, is_plainly_a_link, is_usual_shortcut, loose_key, unclosed_uses, uses};
use super::link_parts::is_address;
use crate::analysis::choice::near_miss;
use crate::analysis::language::included_names;
use crate::analysis::language::written::{Markup, definition_lines, is_list_of_definitions, label_key};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::site::role::is_news_fragment;
use crate::analysis::text::{paths, quote, regex};

/// The search for a similar label is quadratic, so it stops after so many in one file.
const MAX_GUESSES: usize = 200;

/// The link definitions of one side.
pub(super) struct Definitions<'d, 'a, V> {
    dialects: &'d Dialects<'a, V>,
    /// The files that define each label, with the offset of the definition. Few changes ever need this.
    by_label: OnceCell<HashMap<String, Vec<(&'a SourceFile<'a>, usize)>>>,
    /// The names of the files that each file includes.
    includers: OnceCell<Vec<(&'a str, HashSet<&'a str>)>>,
    lists: OnceCell<HashSet<&'a str>>,
}

impl<'d, 'a, V: Revision> Definitions<'d, 'a, V> {
    pub(super) fn new(dialects: &'d Dialects<'a, V>) -> Self {
        Self { dialects, by_label: OnceCell::new(), includers: OnceCell::new(), lists: OnceCell::new() }
    }

    /// The definition that a label in this file may get: its own, or that of a file which is joined to it.
    pub(super) fn find(&self, path: &str, label: &str) -> Option<(&'a SourceFile<'a>, usize)> {
        let holders = self.by_label().get(&label_key(label))?;
        let own = holders.iter().find(|(holder, _)| holder.path == path);
        own.or_else(|| holders.iter().find(|(holder, _)| self.may_be_joined(path, holder.path))).copied()
    }

    fn texts(&self) -> impl Iterator<Item = &'a SourceFile<'a>> + use<'a, V> {
        let tree = self.dialects.tree;
        tree.with_extensions(&["md", "mdx", "markdown", "txt", "inc", "html", "liquid"])
            .filter_map(|path| tree.source(path))
    }

    fn by_label(&self) -> &HashMap<String, Vec<(&'a SourceFile<'a>, usize)>> {
        self.by_label.get_or_init(|| {
            let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
            for source in self.texts().filter(|source| source.text().contains("]:")) {
                for (label, line) in definition_lines(source.text()) {
                    by_label.entry(label).or_default().push((source, line.start));
                }
            }
            by_label
        })
    }

    /// A list of definitions may be appended to any page by a setting or a layout. Other files meet by an include.
    fn may_be_joined(&self, path: &str, other: &str) -> bool {
        let lists = self.lists.get_or_init(|| {
            let holders: HashMap<_, _> = self.by_label().values().flatten().map(|(it, _)| (it.path, *it)).collect();
            holders.into_values().filter(|it| is_list_of_definitions(it.text())).map(|it| it.path).collect()
        });
        let includers = self.includers.get_or_init(|| {
            let all = self.texts().map(|source| (source.path, HashSet::from_iter(included_names(source.text()))));
            all.filter(|(_, names): &(_, HashSet<_>)| !names.is_empty()).collect()
        });
        let shows =
            |(page, names): &(&str, HashSet<&str>), file: &str| *page == file || names.contains(paths::file_name(file));
        lists.contains(other) || includers.iter().any(|page| shows(page, path) && shows(page, other))
    }

    /// `running` is the file's running text. `removed` holds the labels that the change may part from their definitions.
    pub(super) fn faults(&self, source: &SourceFile<'_>, running: &str, removed: &HashSet<String>) -> Vec<Fault> {
        if !running.contains('[') {
            return Vec::new();
        }
        let own: HashMap<_, _> = definition_lines(source.text()).collect();
        let unused = OnceCell::new();
        let unused = || -> &HashMap<_, _> { unused.get_or_init(|| unused_labels(source.text(), &own)) };
        let unclosed = unclosed_uses(running, |key| unused().contains_key(key)).into_iter();
        let unclosed = unclosed.map(|span| Fault::in_markup(span, "its closing `]` is missing", None));
        let mut faults: Vec<_> = unclosed.map(|fault| Fault { lack: Lack::LikelyDefinition, ..fault }).collect();
        let mut unlinked = uses(running);
        unlinked.extend(footnotes(running));
        let habits = OnceCell::new();
        let habits = || habits.get_or_init(|| LabelHabits::of(source, running, &unlinked, |key| own.contains_key(key)));
        for found in &unlinked {
            let label = source.slice(found.span.clone());
            let key = label_key(label);
            if let Some(line) = own.get(&key) {
                faults.extend(self.spoilt_definition(source, running, found, line));
                continue;
            }
            let is_path = is_address(label) && (label.contains(['/', '#']) || Markup::of(label).is_some());
            if found.text.is_some_and(|text| text != label) && is_path {
                let fix = format!("{}({label})", source.slice(found.whole.start..found.span.start - 1));
                let problem = "the address stands in square brackets instead of round ones";
                faults.extend(
                    self.is_undefined(source.path, label)
                        .then(|| Fault::in_markup(found.whole.clone(), problem, Some(fix))),
                );
                continue;
            }
            if found.text.is_none() && self.names_page(source, running, found) {
                let is_beside = paths::destination(source.path, label).is_some_and(|it| self.dialects.tree.has(&it));
                let fix = is_beside.then(|| format!("[{label}]({label})"));
                let fault = Fault::in_markup(found.whole.clone(), "it has no address", fix);
                faults.extend(self.is_undefined(source.path, label).then_some(fault));
                continue;
            }
            // `[Map](map.md)[`Name`][`"key"`]` is a type that starts with a link.
            if source.slice(0..found.whole.start).ends_with(')') {
                continue;
            }
            let is_plain = is_plainly_a_link(source, running, found)
                || is_usual_shortcut(source, running, found, &own)
                || self.names_rust_item_in_page(source, found);
            let is_heading =
                found.text.is_none() && source.slice(source.line_around(found.whole.start)).starts_with('#');
            let mut meant = unused().get(&loose_key(label)).map(String::as_str);
            let is_likely = meant.is_some() || !own.is_empty() && habits().include(source, running, found);
            if meant.is_none() && faults.len() < MAX_GUESSES && key.len() > 3 {
                let known: Vec<_> = if is_plain { own.keys().collect() } else { unused().values().collect() };
                meant = near_miss(&key, known.into_iter().map(String::as_str));
            }
            let is_sure = is_plain || meant.is_some() && found.text.is_some();
            let lack = match (is_sure, is_likely) {
                (true, _) => Lack::Definition,
                (false, true) => Lack::LikelyDefinition,
                (false, false) if removed.contains(&key) => Lack::FormerDefinition,
                (false, false) => continue,
            };
            if is_heading || !self.is_undefined(source.path, label) {
                continue;
            }
            faults.push(Fault {
                message: format!("The label {} has no definition, so the brackets are shown as text.", quote(label)),
                fix: meant.map(|meant| spelling(source, &own, meant)),
                lack,
                span: found.span.clone(),
            });
        }
        faults
    }

    /// `See [docs/setup.md].` At the start of a line or a title, such brackets are a tag that says what was changed.
    fn names_page(&self, source: &SourceFile<'_>, running: &str, found: &LabelUse<'_>) -> bool {
        let label = source.slice(found.span.clone());
        let front = found.front(source, running);
        let is_page = || !self.dialects.tree.ending_with(label.trim_start_matches(['.', '/'])).is_empty();
        Markup::of(label).is_some() && regex!(r"\b(?:[a-z]+|See) $").is_match(front) && is_page()
    }

    /// ``[`kiln::Shelf`]`` is a link only for rustdoc, and mdBook shows its brackets.
    fn names_rust_item_in_page(&self, source: &SourceFile<'_>, found: &LabelUse<'_>) -> bool {
        let is_path = regex!(r"^`\w+(?:::\w+)+(?:\(\))?`$").is_match(source.slice(found.span.clone()));
        is_path && self.dialects.of_page(source.path).any(|(_, dialect)| dialect.shows_unknown_labels)
    }

    fn is_undefined(&self, path: &str, label: &str) -> bool {
        // The changelog that a fragment ends up in may be a page, or hold the definition.
        !is_news_fragment(path)
            && !self.dialects.any_has(path, |dialect| dialect.resolves_labels)
            && self.find(path, label).is_none()
    }

    /// In CommonMark, a definition is ordinary text if it continues a paragraph or its address is malformed.
    fn spoilt_definition(
        &self,
        source: &SourceFile<'_>,
        running: &str,
        found: &LabelUse<'_>,
        line: &Range<usize>,
    ) -> Option<Fault> {
        let is_shown = running.get(line.clone())?.starts_with('[');
        // Definitions stand in a row, so the line that matters is the one above the first of them.
        let mut lines_above = source.slice(0..line.start).strip_suffix('\n')?.rsplit('\n').map(str::trim_start);
        let above = lines_above.find(|line| !regex!(r"^\[[^\]]+\]:").is_match(line)).unwrap_or_default();
        // A tool's own syntax may end the paragraph, or fill in the address.
        let is_in_template = above.starts_with([':', '{'])
            || above.starts_with('<') && source.path.ends_with(".mdx")
            || source.slice(line.clone()).contains('{');
        if !is_shown || is_in_template || found.text.is_none() || self.dialects.any_has(source.path, |it| it.is_lenient)
        {
            return None;
        }
        let (label, number) = (quote(source.slice(found.span.clone())), source.line_of(line.start));
        let message = format!(
            "The definition of {label} on line {number} is shown as text. A definition must follow a blank line \
             or another definition, and hold one valid address."
        );
        Some(Fault { span: found.span.clone(), message, fix: None, lack: Lack::Definition })
    }
}

/// A label that stands in brackets only once is used nowhere. The map's keys are the labels' loose keys.
fn unused_labels(text: &str, defined: &HashMap<String, Range<usize>>) -> HashMap<String, String> {
    if defined.is_empty() {
        return HashMap::new();
    }
    let mut counts: HashMap<_, usize> = HashMap::new();
    for in_brackets in regex!(r"\[[^\[\]]+\]").find_iter(text) {
        *counts.entry(label_key(in_brackets.as_str().trim_matches(['[', ']']))).or_default() += 1;
    }
    let unused = defined.keys().filter(|label| counts.get(*label) == Some(&1));
    unused.map(|label| (loose_key(label), label.clone())).collect()
}

/// A label as its definition writes it.
fn spelling(source: &SourceFile<'_>, defined: &HashMap<String, Range<usize>>, key: &str) -> String {
    let line = defined.get(key).map_or("", |line| source.slice(line.clone()));
    line.split_once('[').and_then(|(_, rest)| rest.split_once("]:")).map_or(key, |(label, _)| label).to_owned()
}
