//! What every provider is told, and the notes and links that it leaves for the report.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::log::Log;
use super::options::Options;
use super::waiting::Waiter;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{BuildLink, Report, Side};
use crate::analysis::repo::patch::Patch;
use crate::analysis::text::{quote, some_of};
use crate::github::{Branch, CommitComparison, GitHub, Pull, WorkflowRun};

/// Which commit's builds are wanted, and where to look for them.
pub(crate) struct BuildQuery<'a> {
    pub(crate) github: &'a GitHub,
    pub(crate) options: &'a Options,
    pub(crate) runner: &'a Runner,
    pub(crate) config: &'a Config,
    /// `None` for a push, whose commit is looked up like a baseline.
    pub(crate) pull: Option<&'a Pull>,
    pub(crate) base: &'a Branch,
    /// The commit to check, which a push may have overtaken or the merge queue may have made.
    pub(crate) head: &'a str,
    /// From the base branch to `head`.
    pub(crate) comparison: &'a CommitComparison,
    pub(crate) patch: &'a Patch,
    pub(crate) waiter: &'a Waiter,
    pub(crate) notes: &'a Notes,
}

/// What the action knows from running inside a workflow. In a terminal, every field is empty.
#[derive(Debug, Default)]
pub(crate) struct Runner {
    /// The file name of the current workflow, or of the one that triggered it.
    pub(crate) workflow: Option<String>,
    /// The run of `workflow` for the head, where the event names it.
    pub(crate) run: Option<WorkflowRun>,
    pub(crate) own_run: Option<u64>,
    /// The machine's name, by which the action finds its own job.
    pub(crate) name: Option<String>,
    /// The own job's key in the workflow file.
    pub(crate) job_key: Option<String>,
    /// The head's test merge, under `pull_request`.
    pub(crate) test_merge: Option<String>,
    pub(crate) workspace: Option<PathBuf>,
}

/// Sentences and links to builds, which go into the report however the check ends.
#[derive(Default)]
pub(crate) struct Notes {
    sentences: RefCell<Vec<String>>,
    links: RefCell<Vec<BuildLink>>,
}

impl Runner {
    /// The pull request may have put a symbolic link in the workspace, which must not lead out of it.
    pub(super) fn in_workspace(&self, path: &Path) -> anyhow::Result<PathBuf> {
        let Some(workspace) = &self.workspace else { return Ok(path.to_owned()) };
        let path = workspace.join(path);
        let real = fs_err::canonicalize(&path)?;
        let escapes = path.starts_with(workspace) && !real.starts_with(fs_err::canonicalize(workspace)?);
        anyhow::ensure!(!escapes, "{} leads outside the workspace", quote(&path.to_string_lossy()));
        Ok(real)
    }
}

impl Notes {
    pub(crate) fn add(&self, note: String) {
        let mut sentences = self.sentences.borrow_mut();
        if !sentences.contains(&note) {
            sentences.push(note);
        }
    }

    pub(crate) fn move_to(self, report: &mut Report) {
        report.notes.extend(self.sentences.into_inner());
        report.builds = self.links.into_inner();
    }
}

impl BuildQuery<'_> {
    pub(crate) fn base_tip(&self) -> &str {
        &self.comparison.base_commit.sha
    }

    pub(crate) fn merge_base(&self) -> &str {
        &self.comparison.merge_base_commit.sha
    }

    pub(super) fn change_touches_docs(&self) -> bool {
        self.change_touches(|path| self.config.docs_read(path))
    }

    pub(super) fn change_touches(&self, matters: impl Fn(&str) -> bool) -> bool {
        self.patch.files().iter().flat_map(|file| file.old_path.iter().chain(&file.new_path)).any(|path| matters(path))
    }

    /// Adds links to the report: to the logs that show a docs tool, or to all logs if none does.
    pub(super) fn link(&self, side: Side, logs: &[Log]) {
        let any_shows_one = logs.iter().any(Log::shows_docs_tool);
        for log in logs.iter().filter(|log| log.shows_docs_tool() || !any_shows_one) {
            let (name, commit, url) = (log.name.clone(), log.commit.clone(), log.url.clone());
            self.notes.links.borrow_mut().push(BuildLink { side, name, commit, url });
        }
    }
}

/// A commit's short hash, quoted for a note.
pub(crate) fn short(commit: &str) -> String {
    quote(commit.get(..7).unwrap_or(commit))
}

/// "`a`, `b`", for a note.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MAX_NAMES: usize = 8;
    some_of(names.into_iter().map(|name| quote(name)), MAX_NAMES)
}
