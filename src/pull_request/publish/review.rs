//! Sends the planned edits. A submitted review can never be deleted, so after any doubt the plan is made anew.

use super::attempts::{MAX_ATTEMPTS, PAUSE_AFTER_LOST_ANSWER};
use super::marker::PostState;
use super::plan::{self, CommentEdit, ReviewPlan};
use super::publication::Publication;
use crate::analysis::repo::patch::Patch;
use crate::github::{DiffPosition, ErrorKind, GitHub, Result, Thread};

impl Publication<'_> {
    /// Brings the review and its comments up to date. `patch` must be GitHub's own diff of the pull request.
    pub(crate) async fn review(&self, github: &GitHub, patch: Option<&Patch>) -> Result<()> {
        let (number, no_patch) = (self.number, Patch::default());
        let mut sender = Sender { github, number, commit: &self.context.head, one_by_one: false };
        let mut attempt = 1;
        loop {
            let posted = github.conversation(number).await?;
            if posted.head != self.context.head {
                tracing::info!("a newer push has overtaken this run, so it leaves the review alone");
                return Ok(());
            }
            let Err(error) = sender.send(&plan::plan(self, patch.unwrap_or(&no_patch), &posted)).await else {
                return Ok(());
            };
            match error.kind {
                _ if attempt == MAX_ATTEMPTS => return Err(error),
                // A review with many comments can be too slow for GitHub, however often it is sent.
                ErrorKind::Lost => {
                    sender.one_by_one |= attempt > 1;
                    tokio::time::sleep(PAUSE_AFTER_LOST_ANSWER * attempt).await;
                }
                // One bad anchor fails a whole review, and the answer does not say which.
                ErrorKind::Unprocessable(_) if !sender.one_by_one => sender.one_by_one = true,
                _ => return Err(error),
            }
            tracing::info!("{error}; looking at what was posted before trying again");
            attempt += 1;
        }
    }
}

struct Sender<'a> {
    github: &'a GitHub,
    number: u64,
    commit: &'a str,
    /// Whether each comment is posted by itself. Otherwise they go into one review, which notifies people once.
    one_by_one: bool,
}

impl Sender<'_> {
    async fn send(&self, plan: &ReviewPlan<'_>) -> Result<()> {
        let Self { github, number, commit, one_by_one } = *self;
        if let Some((review, body)) = &plan.rewritten_review {
            github.edit_review(number, review, body).await?;
        }
        let (alone, together): (Vec<_>, Vec<_>) =
            plan.new_comments.iter().partition(|comment| one_by_one || comment.position == DiffPosition::File);
        if plan.new_review.is_some() || !together.is_empty() {
            github.create_review(number, commit, plan.new_review.as_deref(), &together).await?;
        }
        for comment in alone {
            forgive_refusal(github.create_comment(number, commit, comment).await)?;
        }
        for edit in &plan.edits {
            self.edit(edit).await?;
        }
        Ok(())
    }

    /// In this order, a run that is cut off never leaves an open comment hidden.
    async fn edit(&self, CommentEdit { thread, body, new_state }: &CommentEdit<'_>) -> Result<()> {
        if *new_state == Some(PostState::Open) {
            self.unfold(thread).await;
        }
        if *body != thread.comment.body {
            forgive_refusal(self.github.edit_comment(&thread.comment, body).await)?;
        }
        if *new_state == Some(PostState::Closed) {
            self.fold(thread).await;
        }
        Ok(())
    }

    /// Resolving would fold people's replies too, so a thread with replies is theirs to resolve.
    async fn fold(&self, thread: &Thread) {
        let may_resolve = thread.may_toggle && !thread.has_replies;
        let is_resolved = thread.is_resolved || (may_resolve && worked(self.github.set_resolved(thread, true).await));
        if !is_resolved && !thread.comment.is_minimized {
            worked(self.github.set_minimized(&thread.comment, true).await);
        }
    }

    async fn unfold(&self, thread: &Thread) {
        if thread.is_resolved && thread.may_toggle {
            worked(self.github.set_resolved(thread, false).await);
        }
        if thread.comment.is_minimized {
            worked(self.github.set_minimized(&thread.comment, false).await);
        }
    }
}

/// Folding may fail, since the comment's text tells its state either way.
fn worked(folding: Result<()>) -> bool {
    folding.inspect_err(|error| tracing::info!("a comment was not folded or unfolded: {error}")).is_ok()
}

/// A comment that is refused, or was just deleted, is no error, since the review's body lists its finding too.
fn forgive_refusal(comment: Result<()>) -> Result<()> {
    match comment {
        Err(error) if matches!(error.kind, ErrorKind::Unprocessable(_) | ErrorKind::NotFound) => {
            tracing::warn!("an inline comment was left out: {error}");
            Ok(())
        }
        result => result,
    }
}
