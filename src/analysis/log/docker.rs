//! The envelope of `docker build`, which prints the last lines of a failed step a second time, between two rules.

use crate::analysis::text::regex;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum DockerEnvelope {
    #[default]
    Building,
    StepFailed,
    Repeating,
}

impl DockerEnvelope {
    pub(super) fn is_repeat(&mut self, line: &str) -> bool {
        *self = match (*self, line) {
            (Self::StepFailed, "------") => Self::Repeating,
            (Self::Repeating, "------") => Self::Building,
            // #8 ERROR: process "/bin/sh -c make html" did not complete successfully: exit code: 2
            (Self::Building, _) if line.starts_with('#') && regex!("^#[0-9]+ ERROR: ").is_match(line) => {
                Self::StepFailed
            }
            (unchanged, _) => unchanged,
        };
        *self == Self::Repeating
    }
}
