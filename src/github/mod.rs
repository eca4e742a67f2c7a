//! GitHub's API. Every route, query and JSON body is in this folder.

mod addresses;
mod changes;
mod checks;
mod client;
mod commits;
mod conversation;
mod diff_position;
mod pulls;
mod reviews;
mod runs;

pub(crate) use self::addresses::GitHubUrls;
pub(crate) use self::changes::CommitComparison;
pub(crate) use self::checks::{CheckRun, CommitStatus};
pub(crate) use self::client::{GitHub, found, permission_to_read};
pub(crate) use self::conversation::{Conversation, Post, Thread};
pub(crate) use self::diff_position::{DiffPosition, DiffSide};
pub(crate) use self::pulls::{Branch, Pull, RepositoryInfo};
pub(crate) use self::reviews::NewComment;
pub(crate) use self::runs::{WorkflowJob, WorkflowRun};
pub(crate) use crate::net::{Error, ErrorKind, Result};
