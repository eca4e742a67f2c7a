//! Whether finding nothing new proves that nothing broke. Every doubt gives its reason and its remedy.

use super::Checked;
use super::gap::page_of;
use super::health::{BuildRole, GO_ON, unfinished};
use crate::analysis::build::{Build, runs, runs_by_build};
use crate::analysis::explain::Explainer;
use crate::analysis::model::run::{Ending, Pages, Run, Scope};
use crate::analysis::model::warning::Warning;
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::Tool;

const WITHOUT_CACHE: &str = "Build without the cache, then run this check again.";

/// What a `pass` would rest on.
pub(crate) struct Proof<'a> {
    pub(crate) base: &'a Checked<'a>,
    pub(crate) head: &'a Checked<'a>,
    pub(crate) patch: Option<&'a Patch>,
    pub(crate) explainer: &'a Explainer<'a>,
}

impl Proof<'_> {
    /// The reason why the report cannot pass. `None` only if the head checked all that the change can have broken.
    pub(crate) fn doubt(&self) -> Option<String> {
        let of_head = |build: &Build| {
            front_dropped(build)
                .or_else(|| self.unit_left_out(build))
                .or_else(|| may_have_died(BuildRole::Head, build))
                .or_else(|| self.tool_gone_missing(build))
        };
        (self.head.builds.iter().find_map(of_head))
            .or_else(|| self.base.builds.iter().find_map(|build| may_have_died(BuildRole::Base, build)))
            .or_else(|| only_read(self.head.builds))
            .or_else(|| self.removal_not_rechecked())
            .or_else(|| self.edit_not_reread())
    }

    /// The note on a head run that stopped at a warning which is not the change's doing. `is_to_blame` decides that
    /// from the run's id and its last warning.
    pub(crate) fn unexplained_stop(&self, is_to_blame: impl Fn(usize, &Warning) -> bool) -> Option<String> {
        let (_, (build, run)) = runs_by_build(self.head.builds).enumerate().find(|(id, (_, run))| {
            run.ending == Ending::Stopped && !run.warnings.last().is_some_and(|last| is_to_blame(*id, last))
        })?;
        Some(unfinished(BuildRole::Head, build, run))
    }

    /// A cached build does not look again at the pages that point at something which the change removes.
    pub(crate) fn removal_not_rechecked(&self) -> Option<String> {
        let run = *self.head.cached_runs().first()?;
        let what = match self.explainer.removal_in_use() {
            Some(name) => format!("removes {}", quote(name)),
            None => {
                let is_hidden_edit = |change: &&FileChange| change.opaque && change.old_path.is_some();
                let path = self.changes().filter(is_hidden_edit).find_map(|change| source_path(change, run))?;
                format!("may remove a target from {}, whose diff is not shown", quote(path))
            }
        };
        Some(format!(
            "The change {what}, and the head build reused a cache, so it did not recheck the pages that may refer to that. \
             {WITHOUT_CACHE}"
        ))
    }

    /// A checkout can give an edited file a time stamp older than the cache, and the tool then skips it.
    fn edit_not_reread(&self) -> Option<String> {
        let run = *self.head.cached_runs().iter().find(|run| matches!(run.scope, Scope::Cached { .. }))?;
        let read_by = |side: &Checked<'_>| -> Pages {
            let same_tool = runs(side.builds).filter(|other| other.tool == run.tool);
            same_tool.filter_map(|run| run.scope.read()).flatten().cloned().collect()
        };
        let (reread, mut known) = (read_by(self.head), read_by(self.base));
        known.extend(reread.iter().cloned());
        // A file that no log names may be an included text, but a change to one makes the tool read some page again.
        // Without a baseline, no log names the pages that the head skipped.
        let may_lack_pages = reread.is_empty() || self.base.builds.is_empty();
        let may_be_page = |path: &str| may_lack_pages && self.is_below_settings(path, run);
        let was_skipped = |path: &&str| match page_of(path, &known) {
            Some(page) => !reread.contains(page) && self.is_in_docs_folder(path, page, &known),
            None => may_be_page(path),
        };
        let edits = self.changes().filter(|change| change.opaque || !change.rows.is_empty());
        let path = edits.filter_map(|change| source_path(change, run)).find(was_skipped)?;
        Some(format!(
            "The change edits {}, and the head build reused a cache and did not read it again. {WITHOUT_CACHE}",
            quote(path)
        ))
    }

    /// Tells the page `docs/usage.rst` from `src/usage.py` and `examples/usage.rst`: its folder holds the other pages.
    fn is_in_docs_folder(&self, path: &str, page: &str, known: &Pages) -> bool {
        let folder = paths::without_extension(path).strip_suffix(page).unwrap_or_default();
        let below =
            self.head.files.paths().iter().filter_map(|path| paths::without_extension(path).strip_prefix(folder));
        is_page_file(path)
            && (!self.head.files.is_whole() || 2 * below.filter(|name| known.contains(*name)).count() > known.len())
    }

    /// Whether a file is a page below a folder that holds the tool's settings. The top of the repository does not
    /// count.
    fn is_below_settings(&self, path: &str, run: &Run) -> bool {
        let settings = Tool::of(run).advised.iter().filter_map(|check| check.files.first());
        let mut folders = settings.flat_map(|name| self.head.files.ending_with(name)).map(paths::folder);
        is_page_file(path) && folders.any(|folder| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
    }

    /// A tool that the base ran must be in the head too, unless the head is known to have left it out on purpose.
    fn tool_gone_missing(&self, build: &Build) -> Option<String> {
        if !build.shows_docs_tool() || build.is_known_to_have_succeeded() {
            return None;
        }
        let is_missing = |run: &&Run| self.head.runs_of(None, &run.tool).is_empty() && !self.only_typesets(run);
        let mut missing = self.expected_runs(build).filter(is_missing);
        let name = BuildRole::Head.name(build);
        if build.failed {
            return Some(format!(
                "{name} failed before it ran {}. {}",
                quote(&missing.next()?.tool),
                BuildRole::Head.remedy()
            ));
        }
        // A tool that prints only warnings is silent once they are fixed.
        let run = missing.find(|run| run.ending != Ending::Unknown)?;
        (!self.may_drop(run)).then(|| {
            format!(
                "{name} shows no run of {}, which the base ran, and nothing shows that it was left out on purpose. \
                 Give the whole log of a build that ran every tool.",
                quote(&run.tool)
            )
        })
    }

    /// Whether a run turns another tool's print output into a PDF. Services leave both out for pull requests.
    fn only_typesets(&self, run: &Run) -> bool {
        run.is_print && runs(self.base.builds).any(|other| other.is_print && other.tool != run.tool)
    }

    /// Whether the change removes a line or a file that names the run's tool, as it would to stop using it.
    fn may_drop(&self, run: &Run) -> bool {
        self.changes().any(|change| {
            let removed = change.rows.iter().filter(|row| row.edit == Edit::Removed).map(|row| &*row.text);
            let deleted = if change.new_path.is_none() { change.old_path.as_deref() } else { None };
            removed.chain(deleted).any(|text| text.to_lowercase().contains(&*run.tool))
        })
    }

    fn unit_left_out(&self, build: &Build) -> Option<String> {
        let unit = build.runs.iter().filter(|run| run.units.has_halted).find_map(|run| {
            let mut expected = self.expected_runs(build).filter(|other| other.tool == run.tool);
            expected.find_map(|other| run.units.left_out(&other.units))
        })?;
        Some(format!("{} stopped at a warning before it checked {}. {GO_ON}", BuildRole::Head.name(build), quote(unit)))
    }

    /// The base's runs in the same job as a build of the head, or all of them if it has no such job.
    fn expected_runs<'s>(&'s self, head: &'s Build) -> impl Iterator<Item = &'s Run> {
        let has_job = self.base.builds.iter().any(|base| base.name == head.name);
        self.base.builds.iter().filter(move |base| !has_job || base.name == head.name).flat_map(|base| &base.runs)
    }

    fn changes(&self) -> impl Iterator<Item = &FileChange> {
        self.patch.into_iter().flat_map(Patch::files)
    }
}

/// The changed file's path in the head, if the run's tool reads files of that type.
fn source_path<'c>(change: &'c FileChange, run: &Run) -> Option<&'c str> {
    let path = change.new_path.as_deref()?;
    Tool::of(run).sources.contains(&paths::extension(path)?).then_some(path)
}

fn is_page_file(path: &str) -> bool {
    crate::analysis::language::Language::of(path).is_some_and(|language| language.is_page)
}

fn front_dropped(head: &Build) -> Option<String> {
    head.runs.iter().any(|run| run.command.front_dropped).then(|| {
        format!(
            "{} printed so much that the front of its output was dropped, with any warnings in it. \
             Make the build print less, for example with `-q`.",
            BuildRole::Head.name(head)
        )
    })
}

fn may_have_died(role: BuildRole, build: &Build) -> Option<String> {
    let run = build.runs.iter().find(|run| run.ending == Ending::Unknown && (run.command.failed || build.failed))?;
    let (name, tool, remedy) = (role.name(build), quote(&run.tool), role.remedy());
    Some(format!("{name} failed, and {tool} printed only warnings, so its log cannot show that it finished. {remedy}"))
}

fn only_read(head: &[Build]) -> Option<String> {
    if !runs(head).all(|run| run.only_reads) {
        return None;
    }
    let (build, run) = runs_by_build(head).next()?;
    Some(format!(
        "{} ran only the {} builder, which resolves no references. Give the log of the build that writes the pages.",
        BuildRole::Head.name(build),
        quote(run.builder.as_deref()?)
    ))
}
