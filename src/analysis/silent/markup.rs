//! Runs the scanners over the pages of each side, and tells the faults that the change made from the old ones.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::api::Objects;
use super::dialects::{Dialects, SideWithSite};
use super::fault::{Fault, Lack};
use super::labels::Definitions;
use super::markdown::{MarkdownFaults, links_in_html};
use super::targets::misshapen_targets;
use super::{includes, rst};
use crate::analysis::choice::only;
use crate::analysis::explain::Explainer;
use crate::analysis::language::written::{Markup, ScannedMarkup, definition_lines, label_key};
use crate::analysis::links::{Outcome, finding_at};
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::parallel;
use crate::analysis::repo::pairing::{Occurrence, partners};
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::site::Site;
use crate::analysis::site::role::is_readme;
use crate::analysis::text::{paths, quote, regex};

struct PlacedFault<'a> {
    place: Occurrence<'a>,
    fault: Fault,
}

/// So many files are scanned together. That keeps all cores busy, and holds little of their text in memory.
const FILES_AT_ONCE: usize = 512;

const MAX_MISSING_ROLES: usize = 10;

/// What a page shows by itself, so that many pages can be scanned at once.
struct ScannedPage {
    running: String,
    /// `None` for a page in reST.
    in_markdown: Option<MarkdownFaults>,
}

impl ScannedPage {
    /// `None` for a file of code.
    fn of(source: &SourceFile<'_>) -> Option<Self> {
        let running = source.markup()?.running_text(source.text());
        let is_markdown = Markup::of(source.path) == Some(Markup::Markdown);
        let in_markdown = is_markdown.then(|| MarkdownFaults::find(source, &running));
        Some(Self { running, in_markdown })
    }
}

/// The scanners of one side.
struct Scanners<'d, 'a, V> {
    dialects: &'d Dialects<'a, V>,
    definitions: Definitions<'d, 'a, V>,
    site: Option<&'a Site>,
    /// Tells which docstrings the docs show.
    objects: OnceCell<Option<Objects<'d, 'a, V>>>,
    /// The labels that the pages define for `:ref:`, in lower case.
    labels: OnceCell<HashSet<String>>,
    /// The labels that the change may part from their definitions.
    removed_labels: &'d HashSet<String>,
    files_by_lost_line: OnceCell<HashMap<&'a str, Vec<&'a str>>>,
}

pub(super) fn scan<'a>(side: SideWithSite<'_, 'a, Head>, explainer: &Explainer<'a>) -> Vec<Finding<Head>> {
    let (dialects, no_labels) = (side.0, HashSet::new());
    let mut faults = Scanners::new(side, &no_labels).faults_in(dialects.tree.all_paths());
    faults.retain(|placed| placed.is_certain(dialects.tree));
    faults.iter().map(|placed| placed.explained(explainer)).collect()
}

pub(super) fn compare<'a>(
    (base, base_site): SideWithSite<'_, 'a, MergeBase>,
    (head, head_site): SideWithSite<'_, 'a, Head>,
    explainer: &Explainer<'a>,
) -> Outcome {
    let removed_labels = head.tree.patch().map(removed_labels).unwrap_or_default();
    let (before, after) =
        (Scanners::new((base, base_site), &removed_labels), Scanners::new((head, head_site), &removed_labels));
    let mut new = after.faults_in(head.tree.all_paths());
    new.retain(|placed| {
        placed.fault.lack != Lack::FormerDefinition || before.former_definition(placed, head.tree).is_some()
    });
    new.retain(|placed| placed.is_certain(head.tree));
    // A file that the change leaves alone, and that is sound in the head, has nothing to pair.
    let with_faults: HashSet<_> = new.iter().map(|placed| placed.place.source.path).collect();
    let mut old =
        before.faults_in(base.tree.all_paths().filter(|it| with_faults.contains(it) || base.tree.change(it).is_some()));
    old.retain(|placed| placed.fault.lack != Lack::FormerDefinition);

    let (old_places, new_places): (Vec<_>, Vec<_>) =
        (old.iter().map(|it| &it.place).collect(), new.iter().map(|it| &it.place).collect());
    let mut is_still_broken = vec![false; old.len()];
    let mut outcome = Outcome::default();
    for (placed, partner) in new.iter().zip(partners((base.tree, &old_places), (head.tree, &new_places))) {
        if let Some(position) = partner.filter(|&position| placed.is_same_as(&old[position])) {
            is_still_broken[position] = true;
            outcome.unchanged.push(placed.finding());
            continue;
        }
        let mut finding = placed.explained(explainer);
        if let Some((holder, offset)) = before.former_definition(placed, head.tree) {
            if before.removes_line(holder, offset) {
                blame_definition(&mut finding, (holder, offset), placed, head.tree);
            } else {
                finding.message += &format!(" Copy its definition from {}.", quote(holder.path));
            }
        }
        outcome.new.push(finding);
    }
    let gone = old.iter().zip(is_still_broken).filter(|(_, is_broken)| !is_broken).map(|(placed, _)| placed);
    // An old name without an underscore may never have been meant as a link, and one without a role may have been one.
    outcome.fixed = gone
        .filter(|it| !matches!(it.fault.lack, Lack::Underscore(_) | Lack::Role))
        .map(PlacedFault::finding)
        .collect();
    outcome
}

/// For each removed line that has a square bracket, the files of the base that lose that line.
fn files_by_lost_line(patch: Option<&Patch>) -> HashMap<&str, Vec<&str>> {
    let mut files: HashMap<_, Vec<_>> = HashMap::new();
    for change in patch.into_iter().flat_map(Patch::files) {
        for row in change.rows.iter().filter(|row| row.edit == Edit::Removed && row.text.contains(['[', ']'])) {
            files.entry(row.text.trim()).or_default().extend(change.old_path.as_deref());
        }
    }
    files.values_mut().for_each(Vec::dedup);
    files
}

/// The labels on removed lines. A link loses its definition when either of the two leaves its file.
fn removed_labels(patch: &Patch) -> HashSet<String> {
    let rows = patch.files().iter().flat_map(|change| &change.rows);
    let removed = rows.filter(|row| row.edit == Edit::Removed && row.text.contains(']'));
    let in_brackets = removed.flat_map(|row| regex!(r"\[([^\[\]]+)\](?:[^(]|$)").captures_iter(&row.text));
    in_brackets.map(|found| label_key(found.extract::<1>().1[0])).collect()
}

/// Names the definition as the cause. If the change gave its address another label, that label is the fix.
fn blame_definition(
    finding: &mut Finding<Head>,
    (holder, offset): (&SourceFile<'_>, usize),
    placed: &PlacedFault<'_>,
    head: &Tree<'_, Head>,
) {
    let parts = |line: &str| {
        let (label, address) = line.split_once('[')?.1.split_once("]:")?;
        Some((label.to_owned(), address.split_whitespace().next()?.to_owned()))
    };
    let address = parts(holder.slice(holder.line_around(offset))).map(|(_, address)| address);
    let source = placed.place.source;
    let written = definition_lines(source.text()).map(|(_, line)| line);
    let written = written.filter(|line| head.is_touched(source.path, Line::new(source.line_of(line.start))));
    let successor =
        only(written.filter_map(|line| parts(source.slice(line))).filter(|(_, it)| Some(it) == address.as_ref()));
    let renamed_to = successor.map(|(label, _)| label);
    // In `[label]` and `[label][]`, the label is what the reader sees, so the new one has to be added.
    let is_second = source.slice(0..placed.place.span.start).ends_with("][");
    let is_shortcut = !source.slice(placed.place.span.end..source.text().len()).starts_with("][");
    finding.suggestion = renamed_to.clone().map(|label| {
        let replacement = match (is_second, is_shortcut) {
            (true, _) => Some(label.clone()),
            (false, true) => Some(format!("{}][{label}", placed.place.text())),
            (false, false) => None,
        };
        Suggestion {
            target: label,
            replacement: replacement.filter(|it| placed.can_be_replaced() && !it.contains('\n')),
        }
    });
    finding.cause = Some(Cause {
        path: holder.path.to_owned(),
        line: Some(Line::new(holder.line_of(offset))),
        noun: "link definition",
        name: placed.place.text().to_owned(),
        renamed_to,
    });
}

impl<'d, 'a, V: Revision> Scanners<'d, 'a, V> {
    fn new((dialects, site): SideWithSite<'d, 'a, V>, removed_labels: &'d HashSet<String>) -> Self {
        let definitions = Definitions::new(dialects);
        Self {
            dialects,
            definitions,
            site,
            objects: OnceCell::new(),
            labels: OnceCell::new(),
            removed_labels,
            files_by_lost_line: OnceCell::new(),
        }
    }

    fn faults_in(&self, paths: impl Iterator<Item = &'a str>) -> Vec<PlacedFault<'a>> {
        let mut all = Vec::new();
        let paths = paths.filter(|path| Markup::of(path).is_some() || self.may_show_docstrings(path));
        let sources: Vec<_> = paths.filter_map(|path| self.dialects.tree.source(path)).collect();
        let pages =
            sources.chunks(FILES_AT_ONCE).flat_map(|chunk| parallel::map(chunk, |source| ScannedPage::of(source)));
        for (&source, page) in sources.iter().zip(pages) {
            let mut faults = match page {
                Some(page) => self.faults(source, page),
                None => self.faults_in_docstrings(source),
            };
            if faults.is_empty() || !self.dialects.is_for_readers(source.path) {
                continue;
            }
            faults.sort_by_key(|fault| fault.span.start);
            faults.dedup_by(|later, earlier| later.span.start < earlier.span.end);
            all.extend(
                faults
                    .into_iter()
                    .map(|fault| PlacedFault { place: Occurrence { source, span: fault.span.clone() }, fault }),
            );
        }
        // Nobody makes the same slip so often. The project has a default role that its settings do not show.
        let lacks_role = |placed: &PlacedFault<'_>| placed.fault.lack == Lack::Role;
        if all.iter().filter(|placed| lacks_role(placed)).count() > MAX_MISSING_ROLES {
            all.retain(|placed| !lacks_role(placed));
        }
        all
    }

    fn objects(&self) -> Option<&Objects<'d, 'a, V>> {
        self.objects.get_or_init(|| Objects::of(self.dialects, self.site)).as_ref()
    }

    fn names_own_package(&self, name: &str) -> bool {
        self.objects().is_some_and(|objects| objects.starts_with_own_package(name))
    }

    fn faults_in_targets(&self, source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
        let mut faults = misshapen_targets(source, running, |name| self.names_own_package(name));
        faults.retain(|_| self.dialects.any_has(source.path, |dialect| dialect.objects.is_some()));
        faults
    }

    fn is_label(&self, name: &str) -> bool {
        let labels = self.labels.get_or_init(|| {
            let tree = self.dialects.tree;
            let pages = self.dialects.all.iter().flat_map(|(_, dialect)| &dialect.pages);
            pages.filter_map(|page| tree.source(page)).flat_map(SourceFile::labels).collect()
        });
        labels.contains(&name.to_lowercase())
    }

    /// There can be far more code than pages, so a comparison reads only the code that the change edits.
    fn may_show_docstrings(&self, path: &str) -> bool {
        let tree = self.dialects.tree;
        let is_of_interest = path.ends_with(".py") && (tree.patch().is_none() || tree.change(path).is_some());
        is_of_interest && self.dialects.all.iter().any(|(_, dialect)| dialect.objects.is_some())
    }

    fn faults_in_docstrings(&self, source: &SourceFile<'_>) -> Vec<Fault> {
        if !source.text().contains('`') {
            return Vec::new();
        }
        let running = ScannedMarkup::of(source.text(), Markup::Rst).running_text(source.text());
        let mut faults = rst::faults_in_roles(source, &running);
        faults.extend(misshapen_targets(source, &running, |name| self.names_own_package(name)));
        if self.dialects.all.iter().all(|(_, dialect)| !dialect.has_default_role) {
            faults.extend(rst::objects_without_role(&running));
        }
        faults.retain(|fault| {
            // A project that writes its docstrings in MyST means such a role.
            let is_myst = source.slice(fault.span.clone()).starts_with('{');
            !is_myst
                && self.objects().is_some_and(|objects| objects.docstring_around(source, fault.span.start).is_some())
        });
        faults
    }

    fn faults(&self, source: &SourceFile<'_>, ScannedPage { running, in_markdown }: ScannedPage) -> Vec<Fault> {
        let mut faults = includes::faults(source, self.dialects);
        if let Some(found) = in_markdown {
            faults.extend(found.in_dialects(source.path, self.dialects));
            faults.extend(self.definitions.faults(source, &running, self.removed_labels));
            if self.dialects.follows_commonmark(source) {
                faults.extend(links_in_html(source));
            }
            faults.extend(self.faults_in_targets(source, &running));
            return faults;
        }
        faults.extend(rst::faults(source, &running));
        faults.extend(rst::misshapen_directives(source, &running));
        faults.extend(self.faults_in_targets(source, &running));
        let mut names = rst::names_without_underscore(source, &running);
        if self.dialects.of_page(source.path).next().is_some() {
            names.extend(rst::objects_without_role(&running));
            names.extend(rst::labels_without_role(source, &running, |name| self.is_label(name)));
        }
        // Under a default role, such a name may be a link or code as it is.
        if !names.is_empty() && !self.dialects.any_has(source.path, |dialect| dialect.has_default_role) {
            faults.extend(names);
        }
        // Any other file may get its targets from a page that includes it. These two must work by themselves.
        let stands_alone = is_readme(source.path) || paths::file_name(source.path).starts_with("CONTRIBUTING");
        if stands_alone && self.dialects.of_page(source.path).next().is_none() {
            faults.extend(rst::undefined_names(source, &running));
        }
        faults
    }
}

impl<'a> Scanners<'_, 'a, MergeBase> {
    /// The definition that a label had in the base. The change took it away, or moved the link to another file.
    fn former_definition(
        &self,
        placed: &PlacedFault<'_>,
        head: &Tree<'_, Head>,
    ) -> Option<(&'a SourceFile<'a>, usize)> {
        let (path, label) = (placed.place.source.path, placed.place.text());
        let lacks_definition = matches!(placed.fault.lack, Lack::Definition | Lack::FormerDefinition);
        if !lacks_definition || !self.removed_labels.contains(&label_key(label)) {
            return None;
        }
        let old_path = head.change(path).map_or(Some(path), |change| change.old_path.as_deref());
        // The text may have moved here from another file.
        let line = placed.place.source.slice(placed.place.source.line_around(placed.place.span.start)).trim();
        let losing = self.files_by_lost_line.get_or_init(|| files_by_lost_line(self.dialects.tree.patch())).get(line);
        let mut former_holders = old_path.into_iter().chain(losing.into_iter().flatten().copied());
        let (holder, offset) = former_holders.find_map(|path| self.definitions.find(path, label))?;
        let is_parted = self.removes_line(holder, offset) || old_path != Some(holder.path);
        // A definition in a code sample never made a link.
        let is_in_fence =
            holder.slice(0..offset).lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1;
        (is_parted && !is_in_fence).then_some((holder, offset))
    }

    fn removes_line(&self, source: &SourceFile<'_>, offset: usize) -> bool {
        self.dialects.tree.is_touched(source.path, Line::new(source.line_of(offset)))
    }
}

impl<'a> PlacedFault<'a> {
    /// Editing the words or the address of markup that was broken before does not break it.
    fn is_same_as(&self, old: &Self) -> bool {
        match (self.fault.lack, old.fault.lack) {
            (Lack::Markup, Lack::Markup) | (Lack::Role, Lack::Role) => self.fault.message == old.fault.message,
            _ => label_key(self.place.text()) == label_key(old.place.text()),
        }
    }

    /// A name that lacks only its underscore is surely meant as a link if its target was written along with it.
    fn is_certain(&self, head: &Tree<'_, Head>) -> bool {
        let Lack::Underscore(target) = self.fault.lack else { return true };
        let source = self.place.source;
        [self.place.span.start, target].iter().all(|&at| head.is_touched(source.path, Line::new(source.line_of(at))))
    }

    fn can_be_replaced(&self) -> bool {
        !self.place.text().contains('\n') && self.place.source.excerpt(&self.place.span).is_some()
    }

    fn finding<V>(&self) -> Finding<V> {
        finding_at(self.place.source, &self.place.span, self.fault.noun(), self.fault.message.clone())
    }

    fn explained(&self, explainer: &Explainer<'a>) -> Finding<Head> {
        let (source, span) = (self.place.source, self.place.span.clone());
        if let Lack::Included(tool, kind) = self.fault.lack {
            let warning = Warning::broken(kind, self.place.text(), Origin::at(source.path, ""), "");
            let (cause, suggestion) = explainer.unlogged(tool, &warning, source, span);
            return Finding { cause, suggestion, ..self.finding() };
        }
        let suggestion = self
            .fault
            .fix
            .clone()
            .map(|fix| Suggestion { replacement: self.can_be_replaced().then(|| fix.clone()), target: fix });
        Finding { suggestion, ..self.finding() }
    }
}
