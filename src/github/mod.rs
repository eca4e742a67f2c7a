//! GitHub's API. Every route, query and JSON body is in this folder.

mod addresses;
mod changes;
mod checks;
mod client;
mod commits;
mod conversation;
mod pulls;
mod reviews;
mod runs;

pub(crate) use self::addresses::GitHubUrls;
pub(crate) use self::changes::CommitComparison;
pub(crate) use self::checks::{CheckRun, CommitStatus};
pub(crate) use self::client::{GitHub, permission_to_read};
pub(crate) use self::conversation::{Conversation, Post, Thread};
pub(crate) use self::pulls::{Branch, Pull, RepositoryInfo};
pub(crate) use self::reviews::{DiffPosition, DiffSide, NewComment};
pub(crate) use self::runs::{WorkflowJob, WorkflowRun};
pub(crate) use crate::net::{Error, ErrorKind, Result};

/// `None` where GitHub does not have the thing, or no longer has it. It answers 422 for some unknown commits.
pub(crate) fn found<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error { kind: ErrorKind::NotFound | ErrorKind::Gone | ErrorKind::Unprocessable(_), .. }) => Ok(None),
        result => result.map(Some),
    }
}
