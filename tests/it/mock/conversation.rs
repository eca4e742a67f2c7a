//! The part of the mock GitHub that remembers what is posted: reviews, inline comments, check runs and statuses.

use serde_json::{Value, json};

/// Smaller than GitHub's, so that tests meet a second page.
const PAGE: usize = 20;
const MAX_BODY_LENGTH: usize = 65_535;

type Answer = (u16, Value);

#[derive(Clone, Debug, Default)]
pub(crate) struct Conversation {
    /// The pull request's head.
    pub(crate) head: String,
    pub(crate) reviews: Vec<Review>,
    pub(crate) threads: Vec<Thread>,
    /// As they were sent.
    pub(crate) checks: Vec<Value>,
    pub(crate) statuses: Vec<Value>,
    /// What the token may not write: "pull-requests", "checks", "statuses", or "contents", which resolving takes.
    pub(crate) denied: Vec<&'static str>,
    /// Files on which no comment can be placed.
    pub(crate) unplaceable: Vec<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Review {
    pub(crate) body: String,
    pub(crate) by_stranger: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Thread {
    pub(crate) body: String,
    pub(crate) by_stranger: bool,
    pub(crate) path: String,
    /// `None` for a whole file. It does not follow pushes by itself.
    pub(crate) line: Option<u64>,
    pub(crate) on_left: bool,
    pub(crate) outdated: bool,
    pub(crate) replies: usize,
    pub(crate) resolved: bool,
    pub(crate) minimized: bool,
}

impl Conversation {
    /// `route` is relative to the repository, or `graphql`. `None` where it is none of the conversation's.
    pub(crate) fn answer(&mut self, method: &str, route: &str, body: &Value) -> Option<Answer> {
        let parts: Vec<_> = route.split('?').next()?.split('/').collect();
        let (scope, write): (_, fn(&mut Self, usize, &Value) -> Answer) = match (method, parts.as_slice()) {
            ("POST", ["graphql"]) => return Some((200, self.graphql(body))),
            ("GET", ["commits", _, "check-runs"]) => {
                let runs = self
                    .checks
                    .iter()
                    .enumerate()
                    .map(|(id, run)| json!({ "id": id, "external_id": run["external_id"] }));
                return Some((200, json!({ "check_runs": Vec::from_iter(runs) })));
            }
            ("POST", ["pulls", _, "reviews"]) => ("pull-requests", |this, _, sent| this.add_review(sent)),
            ("POST", ["pulls", _, "comments"]) => {
                ("pull-requests", |this, _, sent| this.add_review(&json!({ "comments": [sent] })))
            }
            ("PUT", ["pulls", _, "reviews", _]) => {
                ("pull-requests", |this, id, sent| set(&mut this.reviews[id].body, sent))
            }
            ("PATCH", ["pulls", "comments", _]) => {
                ("pull-requests", |this, id, sent| set(&mut this.threads[id].body, sent))
            }
            ("POST", ["check-runs"]) => ("checks", |this, _, sent| keep(&mut this.checks, sent)),
            ("POST", ["statuses", _]) => ("statuses", |this, _, sent| keep(&mut this.statuses, sent)),
            _ => return None,
        };
        Some(if self.denied.contains(&scope) {
            (403, json!({ "message": "Resource not accessible by integration" }))
        } else if [&body["body"], &body["output"]["summary"]].iter().any(|body| text(body).len() > MAX_BODY_LENGTH) {
            unprocessable("Body is too long")
        } else {
            write(self, parts.last()?.parse().unwrap_or_default(), body)
        })
    }

    /// The action's reviews that have a body.
    pub(crate) fn review_bodies(&self) -> Vec<&str> {
        let own = self.reviews.iter().filter(|review| !review.by_stranger && !review.body.is_empty());
        own.map(|review| review.body.as_str()).collect()
    }

    fn add_review(&mut self, sent: &Value) -> Answer {
        let comments = sent["comments"].as_array().cloned().unwrap_or_default();
        if comments.iter().any(|comment| self.unplaceable.contains(&text(&comment["path"]))) {
            return unprocessable("Line could not be resolved");
        }
        self.reviews.push(Review { body: text(&sent["body"]).to_owned(), by_stranger: false });
        self.threads.extend(comments.iter().map(|comment| Thread {
            body: text(&comment["body"]).to_owned(),
            path: text(&comment["path"]).to_owned(),
            line: comment["line"].as_u64(),
            on_left: comment["side"] == "LEFT",
            ..Thread::default()
        }));
        (200, json!({}))
    }

    fn graphql(&mut self, sent: &Value) -> Value {
        let (query, variables) = (text(&sent["query"]), &sent["variables"]);
        if !query.starts_with("mutation") {
            let repository = json!({ "pullRequest": self.pull_request(variables) });
            return json!({ "data": { "viewer": { "login": "github-actions[bot]" }, "repository": repository } });
        }
        let resolves = query.contains("resolveReviewThread");
        if self.denied.contains(&"pull-requests") || (resolves && self.denied.contains(&"contents")) {
            return json!({ "errors": [{ "type": "FORBIDDEN", "message": "Resource not accessible by integration" }] });
        }
        let id = text(&variables["id"]).strip_prefix(if resolves { "thread-" } else { "comment-" });
        let thread = id.and_then(|id| self.threads.get_mut(id.parse::<usize>().ok()?)).expect("a known id");
        *(if resolves { &mut thread.resolved } else { &mut thread.minimized }) = !query.contains("{ un");
        json!({ "data": {} })
    }

    fn pull_request(&self, cursors: &Value) -> Value {
        let post = |id: usize, body: &str, by_stranger: bool, minimized: bool| {
            json!({
                "id": format!("comment-{id}"), "fullDatabaseId": id.to_string(), "body": body,
                "viewerDidAuthor": !by_stranger, "isMinimized": minimized,
                "author": { "__typename": if by_stranger { "User" } else { "Bot" }, "login": "github-actions" },
            })
        };
        let may_resolve = !self.denied.contains(&"contents");
        let reviews = self.reviews.iter().enumerate().map(|(id, it)| post(id, &it.body, it.by_stranger, false));
        let threads = self.threads.iter().enumerate().map(|(id, it)| {
            json!({
                "id": format!("thread-{id}"), "path": it.path, "line": if it.outdated { None } else { it.line },
                "diffSide": if it.on_left { "LEFT" } else { "RIGHT" },
                "subjectType": if it.line.is_some() { "LINE" } else { "FILE" },
                "isOutdated": it.outdated, "isResolved": it.resolved,
                "viewerCanResolve": may_resolve && !it.resolved, "viewerCanUnresolve": may_resolve && it.resolved,
                "comments": { "totalCount": 1 + it.replies, "nodes": [post(id, &it.body, it.by_stranger, it.minimized)] },
            })
        });
        json!({
            "headRefOid": self.head,
            "reviews": page(reviews, &cursors["reviews"]),
            "reviewThreads": page(threads, &cursors["threads"]),
        })
    }
}

fn page(all: impl ExactSizeIterator<Item = Value>, after: &Value) -> Value {
    let (start, total) = (text(after).parse().unwrap_or(0), all.len());
    let nodes: Vec<_> = all.skip(start).take(PAGE).collect();
    let end = start + nodes.len();
    let cursor = (!nodes.is_empty()).then(|| end.to_string());
    json!({ "nodes": nodes, "pageInfo": { "hasNextPage": end < total, "endCursor": cursor } })
}

fn set(body: &mut String, sent: &Value) -> Answer {
    *body = text(&sent["body"]).to_owned();
    (200, json!({}))
}

fn keep(list: &mut Vec<Value>, sent: &Value) -> Answer {
    list.push(sent.clone());
    (201, json!({}))
}

fn unprocessable(reason: &str) -> Answer {
    (422, json!({ "message": "Unprocessable Entity", "errors": [reason] }))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
