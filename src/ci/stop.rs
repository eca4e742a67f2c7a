//! Why a run ends before there are two sides to compare.

use std::io;

use crate::github;
use crate::net::{self, ErrorKind};

pub(crate) type StopResult<T> = std::result::Result<T, Stop>;

#[derive(Debug)]
pub(crate) enum Stop {
    /// A note with the reason and the remedy.
    Inconclusive(String),
    /// The docs build was skipped, and no earlier build speaks for the pull request's docs. With a note, as above.
    SkippedUnchecked(String),
    /// A wrong setting or an input beyond a limit, which fails the check despite `on-inconclusive` or a waiver.
    Error(anyhow::Error),
}

impl Stop {
    pub(crate) fn note(&self) -> String {
        match self {
            Self::Inconclusive(note) | Self::SkippedUnchecked(note) => note.clone(),
            Self::Error(error) => format!("The check could not run: {error:#}."),
        }
    }

    /// For a service other than GitHub, whose refusal says nothing about the workflow's token.
    pub(super) fn elsewhere(error: net::Error, remedy: &str) -> Self {
        if matches!(error.kind, ErrorKind::Unreachable | ErrorKind::TooLarge) {
            return error.into();
        }
        let retry = if error.is_transient() { " Run the check again later." } else { "" };
        Self::Inconclusive(format!("The build log could not be read: {error}.{retry} {remedy}"))
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Error(error.into())
    }
}

impl From<net::Error> for Stop {
    fn from(error: net::Error) -> Self {
        match error.kind {
            ErrorKind::TooLarge => Self::Error(error.into()),
            ErrorKind::Unauthorized => Self::Error(anyhow::anyhow!("{error}; give a valid GitHub token")),
            ErrorKind::Forbidden => {
                let permission = github::permission_to_read(&error.path);
                Self::Error(anyhow::anyhow!("{error}; give a token that has `{permission}: read`"))
            }
            ErrorKind::Throttled(_) => Self::Inconclusive(format!(
                "A rate limit lasted longer than the check may wait: {error}. \
                 Run the check again later, or with a token that has a higher limit."
            )),
            ErrorKind::NotFound => Self::Inconclusive(format!(
                "Something that the check needs was not found: {error}. \
                 Check that it exists and that the token can see it."
            )),
            _ => Self::Inconclusive(format!(
                "A service could not be used: {error}. Run the check again when it is back."
            )),
        }
    }
}
