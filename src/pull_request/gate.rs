//! From a verdict to whether the check passes.

use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::{FailOn, Report, Verdict};
use crate::analysis::text::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Policy {
    Pass,
    Fail,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckGate {
    pub(crate) fail_on: FailOn,
    pub(crate) on_inconclusive: Policy,
    pub(crate) on_skipped: Policy,
}

pub(crate) struct Decision {
    pub(crate) exit: Exit,
    /// Why the check passes although the verdict is not `pass`.
    pub(crate) remark: Option<String>,
}

impl Default for CheckGate {
    fn default() -> Self {
        Self { fail_on: FailOn::default(), on_inconclusive: Policy::Fail, on_skipped: Policy::Pass }
    }
}

impl CheckGate {
    pub(super) fn decide(self, report: &Report) -> Decision {
        match (report.verdict, Exit::of(report)) {
            (Verdict::Fail, Exit::Pass) => Decision::passing("of `fail-on: never`"),
            (Verdict::Inconclusive, _) if self.on_inconclusive == Policy::Pass => {
                Decision::passing("of `on-inconclusive: pass`")
            }
            (_, exit) => Decision { exit, remark: None },
        }
    }
}

impl Decision {
    pub(super) fn waived(label: &str) -> Self {
        Self::passing(&format!("the pull request has the label {}", quote(label)))
    }

    fn passing(because: &str) -> Self {
        Self { exit: Exit::Pass, remark: Some(format!("The check passes anyway, because {because}.")) }
    }
}
