//! Whether a run made an optional check, such as Sphinx's `nitpicky`. The log, the command or a file may say.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Check;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, Tree};

/// One side's settings files.
pub(super) struct Switches<'a> {
    files: &'a dyn Files,
    changed: Vec<&'a str>,
    /// What the files say, by the check's subject. Many runs ask about the same check.
    found: RefCell<HashMap<&'static str, InFiles>>,
}

/// Whether a check is on according to the changed settings files, and according to all of them.
#[derive(Clone, Copy)]
struct InFiles {
    changed: Option<bool>,
    any: Option<bool>,
}

impl<'a> Switches<'a> {
    pub(super) fn of<V: Revision>(tree: &'a Tree<'a, V>) -> Self {
        Self { files: tree, changed: tree.changed_paths().collect(), found: RefCell::default() }
    }

    /// `None` where neither the log nor the sources say. The default holds only if both command and files are known.
    pub(super) fn ran(&self, run: &Run, check: &Check) -> Option<bool> {
        let by_default = || (self.files.is_whole() && run.command.text.is_some()).then_some(check.by_default);
        in_log(run, check).or_else(|| self.in_files(check).any).or_else(by_default)
    }

    /// Whether `run` left out a check that `other` made. It did not, unless something shows that the two were set up
    /// differently: most logs say nothing of a check that found nothing.
    pub(super) fn skipped(&self, run: &Run, check: &Check, (other, other_switches): (&Run, &Self)) -> bool {
        if let Some(ran) = in_log(run, check) {
            return !ran;
        }
        let InFiles { changed, any } = self.in_files(check);
        let commands_differ = run.command.text.is_some() && in_command(other, check).is_some();
        let files_differ = other_switches.in_files(check).changed != changed;
        (commands_differ || files_differ) && !changed.or(any).unwrap_or(check.by_default)
    }

    fn in_files(&self, check: &Check) -> InFiles {
        let among = |paths: &[&str]| {
            let settings = paths.iter().filter(|path| check.files.iter().any(|ending| path.ends_with(ending)));
            settings.filter_map(|path| self.files.text(path)?.lines().rev().find_map(check.switch)).max()
        };
        let find = || InFiles { changed: among(&self.changed), any: among(self.files.paths()) };
        *self.found.borrow_mut().entry(check.subject).or_insert_with(find)
    }
}

/// Whether the log shows that the run made the check. A warning from that check proves that it did.
fn in_log(run: &Run, check: &Check) -> Option<bool> {
    let has_warning = run.warnings.iter().any(|warning| warning.check == Some(check));
    let stated = run.checks.iter().find(|(stated, _)| *stated == check).map(|(_, ran)| *ran);
    has_warning.then_some(true).or(stated).or_else(|| in_command(run, check))
}

fn in_command(run: &Run, check: &Check) -> Option<bool> {
    run.command.text.as_deref()?.lines().find_map(check.switch)
}
