//! Writing reviews and inline comments.

use http::Method;
use serde_json::{Value, json};

use super::client::GitHub;
use super::conversation::{Post, Thread};
use super::diff_position::DiffPosition;
use crate::net::Result;

#[derive(Debug)]
pub(crate) struct NewComment {
    pub(crate) path: String,
    pub(crate) position: DiffPosition,
    pub(crate) body: String,
}

impl GitHub {
    /// A review cannot hold a comment on a whole file.
    pub(crate) async fn create_review(
        &self,
        pull: u64,
        commit: &str,
        body: Option<&str>,
        comments: &[&NewComment],
    ) -> Result<()> {
        let comments: Vec<_> = comments.iter().map(|comment| comment.json()).collect();
        let mut review = json!({ "commit_id": commit, "event": "COMMENT", "comments": comments });
        if let Some(body) = body {
            review["body"] = json!(body);
        }
        self.write(Method::POST, &format!("pulls/{pull}/reviews"), &review).await
    }

    pub(crate) async fn edit_review(&self, pull: u64, review: &Post, body: &str) -> Result<()> {
        self.write(Method::PUT, &format!("pulls/{pull}/reviews/{}", review.rest_id), &json!({ "body": body })).await
    }

    pub(crate) async fn create_comment(&self, pull: u64, commit: &str, comment: &NewComment) -> Result<()> {
        let mut comment = comment.json();
        comment["commit_id"] = json!(commit);
        self.write(Method::POST, &format!("pulls/{pull}/comments"), &comment).await
    }

    pub(crate) async fn edit_comment(&self, comment: &Post, body: &str) -> Result<()> {
        self.write(Method::PATCH, &format!("pulls/comments/{}", comment.rest_id), &json!({ "body": body })).await
    }

    pub(crate) async fn set_resolved(&self, thread: &Thread, resolved: bool) -> Result<()> {
        let name = if resolved { "resolveReviewThread" } else { "unresolveReviewThread" };
        self.mutate(&mutation(name, "threadId: $id"), &thread.node_id).await
    }

    pub(crate) async fn set_minimized(&self, comment: &Post, minimized: bool) -> Result<()> {
        let mutation = if minimized {
            mutation("minimizeComment", "subjectId: $id, classifier: RESOLVED")
        } else {
            mutation("unminimizeComment", "subjectId: $id")
        };
        self.mutate(&mutation, &comment.node_id).await
    }
}

impl NewComment {
    fn json(&self) -> Value {
        let Self { path, position, body } = self;
        match position {
            DiffPosition::Line(side, line) => json!({ "path": path, "side": side, "line": line, "body": body }),
            DiffPosition::File => json!({ "path": path, "subject_type": "file", "body": body }),
        }
    }
}

fn mutation(name: &str, input: &str) -> String {
    format!("mutation($id: ID!) {{ {name}(input: {{{input}}}) {{ clientMutationId }} }}")
}
