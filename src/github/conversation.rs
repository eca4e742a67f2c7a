//! What the token's owner has already posted on a pull request. Anyone can copy a marker, so other authors' posts
//! are dropped here.
//!
//! GraphQL tells the head, the author and the state of each thread in one request; REST does not tell the last two.

use serde::Deserialize;
use serde_json::json;

use super::client::{GitHub, MAX_PAGES};
use super::diff_position::{DiffPosition, DiffSide};
use crate::net::Result;

const QUERY: &str = "
query($owner: String!, $name: String!, $number: Int!, $reviews: String, $threads: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      headRefOid
      reviews(first: 100, after: $reviews) {
        pageInfo { hasNextPage endCursor }
        nodes { id fullDatabaseId body viewerDidAuthor author { __typename login } isMinimized state }
      }
      reviewThreads(first: 100, after: $threads) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id path line diffSide subjectType isOutdated isResolved viewerCanResolve viewerCanUnresolve
          comments(first: 1) {
            totalCount
            nodes { id fullDatabaseId body viewerDidAuthor author { __typename login } isMinimized }
          }
        }
      }
    }
  }
}";

#[derive(Debug, Default)]
pub(crate) struct Conversation {
    /// The pull request's head right now.
    pub(crate) head: String,
    /// Oldest first, as are the threads.
    pub(crate) reviews: Vec<Post>,
    pub(crate) threads: Vec<Thread>,
}

/// A review or an inline comment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Post {
    #[serde(rename = "id")]
    pub(super) node_id: String,
    #[serde(rename = "fullDatabaseId")]
    pub(super) rest_id: String,
    pub(crate) body: String,
    pub(crate) is_minimized: bool,
    viewer_did_author: bool,
    author: Option<Author>,
    state: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Thread {
    pub(crate) node_id: String,
    pub(crate) comment: Post,
    pub(crate) path: String,
    /// `None` once its line has changed.
    pub(crate) position: Option<DiffPosition>,
    pub(crate) has_replies: bool,
    pub(crate) is_resolved: bool,
    /// Whether the token may resolve the thread or, if it is resolved, reopen it.
    pub(crate) may_toggle: bool,
}

impl GitHub {
    pub(crate) async fn conversation(&self, number: u64) -> Result<Conversation> {
        let (owner, name) = self.repository.split_once('/').unwrap_or_default();
        let mut posted = Conversation::default();
        let (mut last_review, mut last_thread) = (None, None);
        for _ in 0..MAX_PAGES {
            let variables = json!({ "owner": owner, "name": name, "number": number, "reviews": last_review, "threads": last_thread });
            let Data { viewer, repository } = self.graphql(QUERY, variables).await?;
            let PullRequest { head_ref_oid, reviews, review_threads: threads } = repository.pull_request;
            posted.head = head_ref_oid;
            posted
                .reviews
                .extend(reviews.nodes.into_iter().flatten().filter_map(|review| review.if_written_by(&viewer)));
            posted
                .threads
                .extend(threads.nodes.into_iter().flatten().filter_map(|thread| thread.if_written_by(&viewer)));
            if !reviews.page_info.has_next_page && !threads.page_info.has_next_page {
                break;
            }
            // A list that has ended gives no cursor. It keeps its last one, so that it is not read again from the
            // start.
            last_review = reviews.page_info.end_cursor.or(last_review);
            last_thread = threads.page_info.end_cursor.or(last_thread);
        }
        Ok(posted)
    }
}

impl Post {
    fn if_written_by(self, viewer: &Author) -> Option<Self> {
        // An App is called `name[bot]` as the viewer, but `name` as an author. A person can have that name too.
        let is_app = |author: &Author| author.kind == "Bot" && viewer.login.trim_end_matches("[bot]") == author.login;
        let is_author = self.viewer_did_author || self.author.as_ref().is_some_and(is_app);
        let is_own = is_author && self.state.as_deref() != Some("PENDING");
        // A body that was edited in a browser comes back with CRLF.
        is_own.then(|| Self { body: self.body.replace("\r\n", "\n"), ..self })
    }
}

impl ThreadNode {
    fn if_written_by(self, viewer: &Author) -> Option<Thread> {
        let on_line =
            if self.is_outdated { None } else { self.line.map(|line| DiffPosition::Line(self.diff_side, line)) };
        Some(Thread {
            comment: self.comments.nodes.into_iter().next()??.if_written_by(viewer)?,
            node_id: self.id,
            path: self.path,
            position: if self.subject_type == "FILE" { Some(DiffPosition::File) } else { on_line },
            has_replies: self.comments.total_count > 1,
            is_resolved: self.is_resolved,
            may_toggle: if self.is_resolved { self.viewer_can_unresolve } else { self.viewer_can_resolve },
        })
    }
}

#[derive(Deserialize)]
struct Data {
    viewer: Author,
    repository: RepositoryNode,
}

#[derive(Clone, Debug, Deserialize)]
struct Author {
    login: String,
    #[serde(default, rename = "__typename")]
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RepositoryNode {
    pull_request: PullRequest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    head_ref_oid: String,
    reviews: Connection<Post>,
    review_threads: Connection<ThreadNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    page_info: PageInfo,
    nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadNode {
    id: String,
    path: String,
    line: Option<u32>,
    diff_side: DiffSide,
    subject_type: String,
    is_outdated: bool,
    is_resolved: bool,
    viewer_can_resolve: bool,
    viewer_can_unresolve: bool,
    comments: Comments,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Comments {
    total_count: usize,
    nodes: Vec<Option<Post>>,
}
