//! The plan, push after push. Sending is tested end to end, in `tests/it/review.rs`.

use super::marker::PostState;
use super::plan::{ReviewPlan, plan};
use super::publication::Publication;
use crate::analysis::model::finding::{FailOn, Finding, Report};
use crate::analysis::model::lines::Head;
use crate::analysis::repo::patch::{FileChange, Patch};
use crate::analysis::report::samples::{self, broken, inconclusive, misspelt, orphaned, report};
use crate::github::{Conversation, DiffPosition, DiffSide, Post, Thread};

/// `new.rst` is added, with 40 lines. `install.rst` loses its third line.
fn patch() -> Patch {
    let added = format!("@@ -0,0 +1,40 @@\n{}", "+old or old\n".repeat(40));
    Patch::new(vec![
        FileChange::from_hunks(None, Some("new.rst".into()), &added),
        FileChange::from_hunks(Some("install.rst".into()), Some("setup.rst".into()), "@@ -2,2 +2 @@\n a\n-label"),
    ])
}

fn planned<'a>(posted: &'a Conversation, report: &Report) -> ReviewPlan<'a> {
    plan(
        &Publication {
            name: "docs",
            number: 7,
            report,
            context: &samples::context(),
            passes: false,
            was_never_built: false,
        },
        &patch(),
        posted,
    )
}

fn post(body: &str) -> Post {
    let mut post = Post::default();
    post.body = body.to_owned();
    post
}

/// What is posted once the plan is carried out. A second plan must then find nothing left to do.
fn after(posted: &Conversation, report: &Report) -> Conversation {
    let ReviewPlan { new_review, rewritten_review, new_comments, edits } = planned(posted, report);
    let review = new_review.or(rewritten_review.map(|(_, body)| body));
    let reviews = review.map_or(posted.reviews.clone(), |body| vec![post(&body)]);
    let mut threads = posted.threads.clone();
    for edit in edits {
        let index = posted.threads.iter().position(|thread| std::ptr::eq(thread, edit.thread)).unwrap();
        threads[index].comment = post(&edit.body);
        threads[index].is_resolved = edit.new_state == Some(PostState::Closed);
    }
    threads.extend(new_comments.into_iter().map(|new| Thread {
        comment: post(&new.body),
        path: new.path,
        position: Some(new.position),
        may_toggle: true,
        ..Thread::default()
    }));
    let posted = Conversation { head: String::new(), reviews, threads };
    assert_eq!(format!("{:?}", planned(&posted, report)), format!("{:?}", ReviewPlan::default()));
    posted
}

fn first_run(new: Vec<Finding<Head>>) -> Conversation {
    after(&Conversation::default(), &report(new))
}

fn on(line: u32) -> Option<DiffPosition> {
    Some(DiffPosition::Line(DiffSide::Right, line))
}

/// The places of the comments that are not called repaired.
fn open(posted: &Conversation) -> Vec<Option<DiffPosition>> {
    posted
        .threads
        .iter()
        .filter(|thread| !thread.comment.body.contains("Repaired"))
        .map(|thread| thread.position)
        .collect()
}

#[test]
fn only_what_the_gate_counts_starts_a_review() {
    let mut found = report(vec![Finding { target: None, ..broken("", "new.rst", 1) }]);
    found.uncertain.push(broken("x", "new.rst", 2));
    for quiet in [&found, &inconclusive()] {
        let posted = after(&Conversation::default(), quiet);
        assert!(posted.reviews.is_empty() && posted.threads.is_empty());
    }
    let posted = after(&Conversation::default(), &Report { fail_on: FailOn::NewWarnings, ..found });
    assert_eq!((posted.reviews.len(), open(&posted)), (1, vec![on(1)]));
}

#[test]
fn a_cause_gets_one_comment_for_what_it_broke_outside_the_diff() {
    assert_eq!(open(&first_run(vec![orphaned("x", "new.rst", 1)])), [on(1)]);
    let posted = first_run(vec![orphaned("x", "a.rst", 1), orphaned("x", "b.rst", 2)]);
    let [thread] = posted.threads.as_slice() else { panic!("{posted:?}") };
    assert_eq!((thread.path.as_str(), thread.position), ("setup.rst", Some(DiffPosition::Line(DiffSide::Left, 3))));
    assert!(thread.comment.body.contains("a.rst:1") && thread.comment.body.contains("b.rst:2"));

    let posted = after(&posted, &report(vec![orphaned("x", "b.rst", 2)]));
    assert_eq!(open(&posted).len(), 1);
    assert!(!posted.threads[0].comment.body.contains("a.rst:1"));
}

#[test]
fn a_cause_without_a_line_is_commented_as_a_file() {
    let mut finding = orphaned("x", "a.rst", 1);
    finding.cause.as_mut().unwrap().line = None;
    assert_eq!(open(&first_run(vec![finding])), [Some(DiffPosition::File)]);
}

#[test]
fn a_suggestion_corrects_its_whole_line_and_only_a_line_that_it_has_seen() {
    let posted = first_run(misspelt("new.rst", "old or old\nanother old\n", "old", "new"));
    let suggests = |thread: &Thread| thread.comment.body.contains("```suggestion\nnew or new\n```");
    assert_eq!(posted.threads.iter().map(suggests).collect::<Vec<_>>(), [true, true, false]);
    assert!(!posted.threads[2].comment.body.contains("suggestion"));
}

#[test]
fn a_reworded_line_keeps_its_comment_but_not_the_suggestion() {
    let findings = || misspelt("new.rst", "old or old\n", "or", "and");
    let mut posted = first_run(findings());
    posted.threads[0].position = None;
    let posted = after(&posted, &report(findings()));
    assert_eq!(open(&posted), [None]);
    assert!(!posted.threads[0].comment.body.contains("```suggestion"));
}

#[test]
fn like_references_keep_their_own_comments() {
    let like = |lines: &[u32]| report(lines.iter().map(|line| broken("x", "new.rst", *line)).collect());
    let posted = after(&after(&Conversation::default(), &like(&[5])), &like(&[2, 5]));
    assert_eq!(open(&posted), [on(5), on(2)]);
    assert_eq!(open(&after(&posted, &like(&[5]))), [on(5)]);
    assert_eq!(open(&after(&posted, &like(&[2]))), [on(2)]);
}

#[test]
fn a_reference_that_comes_back_reopens_its_comment_where_it_can() {
    let back = report(vec![broken("x", "new.rst", 5)]);
    let mut repaired = after(&after(&Conversation::default(), &back), &report(Vec::new()));
    assert!(open(&repaired).is_empty() && !repaired.reviews[0].body.contains("`x`"));
    let reopened = after(&repaired, &back);
    assert_eq!((reopened.threads.len(), open(&reopened)), (1, vec![on(5)]));

    repaired.threads[0].may_toggle = false;
    let anew = after(&repaired, &back);
    assert_eq!((anew.threads.len(), open(&anew)), (2, vec![on(5)]));
}

#[test]
fn what_was_not_rechecked_is_not_called_repaired() {
    let mut posted = first_run(vec![broken("x", "new.rst", 5)]);
    for unchecked in [inconclusive(), Report { partial: true, ..report(Vec::new()) }, inconclusive()] {
        posted = after(&posted, &unchecked);
        assert_eq!(open(&posted), [on(5)]);
        let body = &posted.reviews[0].body;
        assert_eq!((body.matches("not rechecked").count(), body.matches("`x`").count()), (1, 1), "{body}");
    }
    let uncertain = Report { uncertain: vec![broken("x", "new.rst", 5)], ..report(Vec::new()) };
    assert_eq!(open(&after(&posted, &uncertain)), [on(5)]);
}

#[test]
fn a_pull_request_gets_thirty_comments_in_all() {
    let many = |target| report((1..=20).map(|line| broken(target, "new.rst", line)).collect());
    let posted = after(&after(&Conversation::default(), &many("x")), &many("y"));
    assert_eq!((posted.threads.len(), open(&posted).len()), (30, 10));
    assert!(posted.reviews[0].body.contains("new.rst?plain=1#L20"));
}

#[test]
fn partial_runs_keep_each_earlier_finding_once_until_a_whole_run_replaces_them() {
    let partial = |target, line| Report { partial: true, ..report(vec![broken(target, "new.rst", line)]) };
    let listed = |posted: &Conversation| ["`x`", "`y`", "`z`"].map(|name| posted.reviews[0].body.matches(name).count());
    let mut posted = first_run(vec![broken("x", "new.rst", 1)]);
    for (target, line, expected) in [("y", 2, [1, 1, 0]), ("z", 3, [1, 1, 1]), ("x", 1, [1, 1, 1])] {
        posted = after(&posted, &partial(target, line));
        assert_eq!(listed(&posted), expected);
    }
    assert_eq!(listed(&after(&posted, &report(vec![broken("y", "new.rst", 2)]))), [0, 1, 0]);
}

#[test]
fn earlier_findings_never_outgrow_the_body() {
    let mut posted = Conversation::default();
    for run in 0..8 {
        let findings = (1..400).map(|line| broken(&"x".repeat(50), "a.rst", 400 * run + line));
        posted = after(&posted, &Report { partial: true, ..report(findings.collect()) });
        assert!(posted.reviews[0].body.len() <= 65_535);
    }
    assert!(posted.reviews[0].body.contains("There is no room for more."));
}

#[test]
fn a_comment_on_a_cause_is_not_called_repaired_while_its_reference_is_broken() {
    let posted = after(&first_run(vec![orphaned("x", "a.rst", 1)]), &report(vec![broken("x", "a.rst", 1)]));
    assert!(posted.threads[0].comment.body.contains("still broken"));
}
