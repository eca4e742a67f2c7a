//! What is posted plus what is wanted gives the edits. Planning again after any part of them gives the rest.

use super::Publication;
use super::body::body;
use super::marker::{Markers, State};
use super::wanted::{self, Wanted};
use crate::analysis::model::finding::Verdict;
use crate::analysis::repo::patch::Patch;
use crate::analysis::report::markdown::comment;
use crate::github::{Conversation, NewComment, Position, Post, Thread};

/// Over a pull request's whole life. More would bury the conversation, and meet GitHub's limit on abuse.
const MOST_COMMENTS: usize = 30;
const REVIEW_KEY: &str = "review";

#[derive(Debug, Default)]
pub(super) struct Plan<'a> {
    pub(super) new_review: Option<String>,
    pub(super) rewritten_review: Option<(&'a Post, String)>,
    pub(super) new_comments: Vec<NewComment>,
    pub(super) edits: Vec<Edit<'a>>,
}

#[derive(Debug)]
pub(super) struct Edit<'a> {
    pub(super) thread: &'a Thread,
    pub(super) body: String,
    /// The state to fold or unfold the comment for, where it is not yet.
    pub(super) new_state: Option<State>,
}

/// A thread that this instance started, under this version of the marker.
struct OwnThread<'a> {
    thread: &'a Thread,
    key: &'a str,
    state: State,
    text: &'a str,
}

pub(super) fn plan<'a>(publication: &Publication, patch: &Patch, posted: &'a Conversation) -> Plan<'a> {
    let planner = Planner { publication, markers: Markers::new(publication.name) };
    let mut plan = Plan::default();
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
    fn review<'a>(&self, reviews: &'a [Post], plan: &mut Plan<'a>) {
        let earlier = reviews.iter().find_map(|review| Some((review, self.markers.read(&review.body)?)));
        let open = earlier.as_ref().filter(|(_, marked)| marked.about == Some((REVIEW_KEY, State::Open)));
        let (text, is_open) = body(self.publication, open.map(|(_, marked)| marked.text));
        let text = self.markers.mark(REVIEW_KEY, if is_open { State::Open } else { State::Closed }, &text);
        match earlier {
            Some((review, _)) => plan.rewritten_review = (text != review.body).then_some((review, text)),
            None => plan.new_review = is_open.then_some(text),
        }
    }

    fn comments<'a>(&self, all_wanted: &[Wanted], threads: &'a [Thread], plan: &mut Plan<'a>) {
        let context = self.publication.context;
        let marked = threads.iter().filter_map(|thread| Some((thread, self.markers.read(&thread.comment.body)?)));
        let mut room = MOST_COMMENTS.saturating_sub(marked.clone().count());
        let own = marked.filter_map(|(thread, marked)| {
            marked.about.map(|(key, state)| OwnThread { thread, key, state, text: marked.text })
        });
        let (matches, unmatched) = pair(all_wanted, own.collect());

        let mut without_open_thread = Vec::new();
        for (wanted, own) in all_wanted.iter().zip(matches) {
            if own.as_ref().is_none_or(|own| own.state != State::Open) {
                without_open_thread.push(wanted);
            }
            let body = |position| Some(self.markers.mark(&wanted.key, State::Open, &wanted.text(position, context)?));
            let serves = |own: &OwnThread| own.state == State::Open || own.can_reopen_at(wanted.position) || room == 0;
            if let Some(own) = own.filter(serves) {
                plan.edits.extend(body(own.thread.position).and_then(|body| own.edit(body, State::Open)));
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
                State::Open if !self.publication.rechecks_earlier_findings() => {}
                State::Open => {
                    let has_moved = without_open_thread.iter().any(|wanted| wanted.continues(own.key, own.text));
                    let close = if has_moved { comment::moved } else { comment::repaired };
                    let body = self.markers.mark(own.key, State::Closed, &close(own.text, context));
                    plan.edits.extend(own.edit(body, State::Closed));
                }
                // The run that closed it was cut off before it had folded it.
                State::Closed if !own.thread.is_resolved && !own.thread.comment.is_minimized => {
                    let (thread, new_state) = (own.thread, Some(State::Closed));
                    plan.edits.push(Edit { thread, body: thread.comment.body.clone(), new_state });
                }
                State::Closed => {}
            }
        }
    }
}

/// Each wanted comment's thread, and the threads that are left over. Of like references, each keeps the thread on its line.
fn pair<'a>(all_wanted: &[Wanted], mut free: Vec<OwnThread<'a>>) -> (Vec<Option<OwnThread<'a>>>, Vec<OwnThread<'a>>) {
    let preferences: [fn(&Wanted, &OwnThread) -> bool; 4] = [
        |wanted, own| own.state == State::Open && wanted.position.is_some() && own.thread.position == wanted.position,
        |_, own| own.state == State::Open,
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
    fn can_reopen_at(&self, position: Option<Position>) -> bool {
        self.thread.position == position && (!self.thread.is_resolved || self.thread.may_toggle)
    }

    fn edit(&self, body: String, state: State) -> Option<Edit<'a>> {
        let new_state = (state != self.state).then_some(state);
        (body != self.thread.comment.body).then_some(Edit { thread: self.thread, body, new_state })
    }
}
