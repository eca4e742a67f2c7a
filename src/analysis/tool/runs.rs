//! The runs that a parser has read so far, for tools that announce each start.

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::Warning;

#[derive(Default)]
pub(super) struct Runs {
    earlier: Vec<Run>,
    /// The size of `earlier`, as [`Run::size_of`] counts it.
    earlier_size: usize,
    latest: Option<Run>,
}

impl Runs {
    /// The run counts as cut short until the parser reads its end.
    pub(super) fn start(&mut self) -> &mut Run {
        self.earlier_size += Run::size_of(&self.latest);
        self.earlier.extend(self.latest.take());
        self.latest.insert(Run { ending: Ending::CutShort, ..Run::default() })
    }

    /// The latest run. A quiet build announces no start, so its first message begins a run.
    pub(super) fn latest(&mut self) -> &mut Run {
        self.latest.get_or_insert_default()
    }

    /// Whether a run has started and not ended. A line that any program might print counts as the tool's only during a
    /// run.
    pub(super) fn is_running(&self) -> bool {
        self.latest.as_ref().is_some_and(|run| run.ending == Ending::CutShort)
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        self.latest().warnings.push(warning);
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.latest().ending = ending;
    }

    /// Ends the run at a broken reference. A crash report repeats the message, and the repeats are dropped.
    pub(super) fn stop_at(&mut self, warning: Warning) {
        if self.latest().ending != Ending::Stopped {
            self.warn(warning);
            self.end(Ending::Stopped);
        }
    }

    /// The broken reference at which the latest run stopped.
    pub(super) fn last_stop(&mut self) -> Option<&mut Warning> {
        self.latest.as_mut().filter(|run| run.ending == Ending::Stopped)?.warnings.last_mut()
    }

    pub(super) fn held(&self) -> usize {
        self.earlier_size + Run::size_of(&self.latest)
    }

    pub(super) fn finish(mut self) -> Vec<Run> {
        self.earlier.extend(self.latest);
        self.earlier
    }
}
