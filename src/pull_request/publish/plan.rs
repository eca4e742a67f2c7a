//! Compares what is posted with what is wanted, and lists the edits. If only some of the edits are sent, planning again
//! gives the rest.

use super::body::body;
use super::marker::{Markers, PostState};
use super::publication::Publication;
use super::wanted::{self, Wanted};
use crate::analysis::model::finding::Verdict;
use crate::analysis::repo::patch::Patch;
use crate::analysis::report::markdown::comment;
use crate::github::{Conversation, DiffPosition, NewComment, Post, Thread};

/// The limit over a pull request's whole life. More comments would bury the conversation and reach GitHub's rate limit.
const MAX_COMMENTS: usize = 30;
const REVIEW_KEY: &str = "review";

#[derive(Debug, Default)]
pub(super) struct ReviewPlan<'a> {
    pub(super) new_review: Option<String>,
    pub(super) rewritten_review: Option<(&'a Post, String)>,
    pub(super) new_comments: Vec<NewComment>,
    pub(super) edits: Vec<CommentEdit<'a>>,
}

#[derive(Debug)]
pub(super) struct CommentEdit<'a> {
    pub(super) thread: &'a Thread,
    pub(super) body: String,
    /// Set where the comment has to be folded (`Closed`) or unfolded (`Open`).
    pub(super) new_state: Option<PostState>,
}

/// A thread that this instance started, under this version of the marker.
struct OwnThread<'a> {
    thread: &'a Thread,
    key: &'a str,
    state: PostState,
    text: &'a str,
}

pub(super) fn plan<'a>(publication: &Publication, patch: &Patch, posted: &'a Conversation) -> ReviewPlan<'a> {
    let planner = Planner { publication, markers: Markers::new(publication.name) };
    let mut plan = ReviewPlan::default();
    if publication.report.verdict != Verdict::Inconclusive {
        planner.comments(&wanted::comments(publication.report, patch), &posted.threads, &mut plan);
    }
    planner.review(&posted.reviews, &mut plan);
    plan
}

struct Planner<'a> {
    publication: &'a Publication<'a>,
    markers: Markers,
}

impl Planner<'_> {
    fn review<'a>(&self, reviews: &'a [Post], plan: &mut ReviewPlan<'a>) {
        let earlier = reviews.iter().find_map(|review| Some((review, self.markers.read(&review.body)?)));
        let open = earlier.as_ref().filter(|(_, marked)| marked.about == Some((REVIEW_KEY, PostState::Open)));
        let (text, is_open) = body(self.publication, open.map(|(_, marked)| marked.text));
        let text = self.markers.mark(REVIEW_KEY, if is_open { PostState::Open } else { PostState::Closed }, &text);
        match earlier {
            Some((review, _)) => plan.rewritten_review = (text != review.body).then_some((review, text)),
            None => plan.new_review = is_open.then_some(text),
        }
    }

    fn comments<'a>(&self, all_wanted: &[Wanted], threads: &'a [Thread], plan: &mut ReviewPlan<'a>) {
        let context = self.publication.context;
        let marked = threads.iter().filter_map(|thread| Some((thread, self.markers.read(&thread.comment.body)?)));
        let mut room = MAX_COMMENTS.saturating_sub(marked.clone().count());
        let own = marked.filter_map(|(thread, marked)| {
            marked.about.map(|(key, state)| OwnThread { thread, key, state, text: marked.text })
        });
        let (matches, unmatched) = pair(all_wanted, own.collect());

        let mut without_open_thread = Vec::new();
        for (wanted, own) in all_wanted.iter().zip(matches) {
            if own.as_ref().is_none_or(|own| own.state != PostState::Open) {
                without_open_thread.push(wanted);
            }
            let body =
                |position| Some(self.markers.mark(&wanted.key, PostState::Open, &wanted.text(position, context)?));
            let serves =
                |own: &OwnThread| own.state == PostState::Open || own.can_reopen_at(wanted.position) || room == 0;
            if let Some(own) = own.filter(serves) {
                plan.edits.extend(body(own.thread.position).and_then(|body| own.edit(body, PostState::Open)));
            } else if wanted.needs_comment
                && room > 0
                && let (Some(position), Some(body)) = (wanted.position, body(wanted.position))
            {
                plan.new_comments.push(NewComment { path: wanted.path.to_owned(), position, body });
                room -= 1;
            }
        }

        for own in &unmatched {
            match own.state {
                PostState::Open if !self.publication.rechecks_earlier_findings() => {}
                PostState::Open => {
                    let has_moved = without_open_thread.iter().any(|wanted| wanted.continues(own.key, own.text));
                    let close = if has_moved { comment::moved } else { comment::repaired };
                    let body = self.markers.mark(own.key, PostState::Closed, &close(own.text, context));
                    plan.edits.extend(own.edit(body, PostState::Closed));
                }
                // The run that closed it was cut off before it had folded it.
                PostState::Closed if !own.thread.is_resolved && !own.thread.comment.is_minimized => {
                    let (thread, new_state) = (own.thread, Some(PostState::Closed));
                    plan.edits.push(CommentEdit { thread, body: thread.comment.body.clone(), new_state });
                }
                PostState::Closed => {}
            }
        }
    }
}

/// Returns each wanted comment's thread, and the threads that are left over. Where several references have the same
/// target, each keeps the thread on its own line.
fn pair<'a>(all_wanted: &[Wanted], mut free: Vec<OwnThread<'a>>) -> (Vec<Option<OwnThread<'a>>>, Vec<OwnThread<'a>>) {
    let preferences: [fn(&Wanted, &OwnThread) -> bool; 4] = [
        |wanted, own| {
            own.state == PostState::Open && wanted.position.is_some() && own.thread.position == wanted.position
        },
        |_, own| own.state == PostState::Open,
        |wanted, own| wanted.needs_comment && own.can_reopen_at(wanted.position),
        |wanted, _| wanted.needs_comment,
    ];
    let mut matches: Vec<_> = all_wanted.iter().map(|_| None).collect();
    for fits in preferences {
        for (wanted, found) in all_wanted.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            let is_match =
                |own: &OwnThread| own.key == wanted.key && own.thread.path == wanted.path && fits(wanted, own);
            *found = free.iter().position(is_match).map(|position| free.remove(position));
        }
    }
    (matches, free)
}

impl<'a> OwnThread<'a> {
    fn can_reopen_at(&self, position: Option<DiffPosition>) -> bool {
        self.thread.position == position && (!self.thread.is_resolved || self.thread.may_toggle)
    }

    fn edit(&self, body: String, state: PostState) -> Option<CommentEdit<'a>> {
        let new_state = (state != self.state).then_some(state);
        (body != self.thread.comment.body).then_some(CommentEdit { thread: self.thread, body, new_state })
    }
}
