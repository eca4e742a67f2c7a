//! Makes a side's warnings comparable: paths from the top of the repository, and each place once however many runs
//! report it.

mod checkout;
mod entry;
mod gist;
mod places;

use std::borrow::Cow;
use std::collections::HashMap;

use self::checkout::FileNames;
pub(crate) use self::checkout::files_in_stated_checkout;
pub(crate) use self::entry::{Entry, Key, Reporter};
use self::gist::gist;
use self::places::ReportedPlaces;
use crate::analysis::build::{Build, runs};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Warning;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::tool::Tool;

/// The builds and the files of the base or of the head.
pub(crate) struct LogSide<'a, V> {
    pub(crate) builds: &'a [Build],
    pub(crate) tree: &'a Tree<'a, V>,
    /// Leads from the head to the test merge, where that is what was built.
    pub(crate) to_test_merge: Option<&'a Patch>,
    reporters: Vec<Reporter<'a>>,
}

/// The sides are made together, since the paths in one side's log can show where the other was checked out.
pub(crate) fn sides<'a>(
    (base, base_tree): (&'a [Build], &'a Tree<'a, MergeBase>),
    (head, head_tree): (&'a [Build], &'a Tree<'a, Head>),
    to_test_merge: Option<&'a Patch>,
) -> (LogSide<'a, MergeBase>, LogSide<'a, Head>) {
    let (mut base_roots, mut head_roots) = (checkout::roots(base, base_tree), checkout::roots(head, head_tree));
    checkout::align([(base, &mut base_roots), (head, &mut head_roots)]);
    (
        LogSide::new(base, base_tree, &base_roots, to_test_merge),
        LogSide::new(head, head_tree, &head_roots, to_test_merge),
    )
}

impl<'a, V: Revision> LogSide<'a, V> {
    fn new(
        builds: &'a [Build],
        tree: &'a Tree<'a, V>,
        roots: &[Option<String>],
        to_test_merge: Option<&'a Patch>,
    ) -> Self {
        let mut by_other_tools: HashMap<&str, Vec<&Warning>> = HashMap::new();
        let all =
            builds.iter().zip(roots).flat_map(|(build, root)| build.runs.iter().map(move |run| (build, root, run)));
        let reporters = all.enumerate().map(|(id, (build, root, run))| {
            let (tool, mut warnings) = (Tool::of(run), Cow::Borrowed(run.warnings.as_slice()));
            if let Some(drop_echoes) = tool.drop_echoes
                && !warnings.is_empty()
            {
                let others = runs(builds).filter(|other| other.tool != run.tool).flat_map(|other| &other.warnings);
                drop_echoes(warnings.to_mut(), by_other_tools.entry(&run.tool).or_insert_with(|| others.collect()));
            }
            if let Some(resolve) = tool.resolve
                && !warnings.is_empty()
            {
                resolve(run, warnings.to_mut(), tree);
            }
            Reporter { id, build, run, root: root.clone(), warnings }
        });
        Self { builds, tree, to_test_merge, reporters: reporters.collect() }
    }

    /// Calls `look` for each warning of each run, with its entry and whether an earlier run has reported that place. No
    /// entry is kept, since few entries of a huge log are needed again.
    pub(crate) fn survey(&'a self, mut look: impl FnMut(&Entry<'a>, bool)) {
        self.walk(|_| true, |entry, first_report| look(&entry, first_report.is_some()));
    }

    /// One entry for each place. `is_wanted` gets a warning's position in the survey, and must give the same answer for
    /// all warnings with the same key.
    pub(crate) fn entries(&'a self, is_wanted: impl Fn(usize) -> bool) -> Vec<Entry<'a>> {
        let mut entries: Vec<Entry<'a>> = Vec::new();
        self.walk(is_wanted, |entry, first_report| match first_report.and_then(|first| entries.get_mut(first)) {
            Some(first) => first.other_reporters.push(entry.reporter),
            None => entries.push(entry),
        });
        entries
    }

    fn walk(&'a self, is_wanted: impl Fn(usize) -> bool, mut take: impl FnMut(Entry<'a>, Option<usize>)) {
        let mut places = (self.reporters.len() > 1).then(ReportedPlaces::default);
        let mut positions = 0..;
        for reporter in &self.reporters {
            let mut names = FileNames::new(&reporter.warnings, reporter.root.as_deref(), self.tree, self.to_test_merge);
            for (warning, _) in reporter.warnings.iter().zip(&mut positions).filter(|&(_, at)| is_wanted(at)) {
                let (kind, text) = match &warning.reference {
                    Some(reference) => (Some(reference.kind), names.without_root(reference.identity())),
                    None => (None, gist(&warning.message).into()),
                };
                let key = Key { tool: &reporter.run.tool, kind, text };
                let file = warning.origin.file.as_deref().map(|file| names.get(file));
                let entry = Entry { key, warning, file, reporter, other_reporters: Vec::new() };
                let first_report = places.as_mut().and_then(|places| places.first_report(&entry, reporter.id));
                take(entry, first_report);
            }
        }
    }
}
