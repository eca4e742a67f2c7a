//! A push to a branch, which gets a summary and never fails.

use crate::mock::{INSTALL, OWN_JOB, SLUG, Step, World, refusal, see};

#[track_caller]
fn only_summary(step: Step) -> String {
    assert!(step.exits(0).wrote_nothing());
    step.summary
}

#[test]
fn the_summary_groups_what_the_branch_has_by_target() {
    let world = World::new();
    let commit = world.commit(INSTALL, &see("long-gone"));
    let run = world.state().run_with(&commit, &[("docs", "success"), (OWN_JOB, "in_progress")]);
    let summary = only_summary(world.act_on(&world.push_event().within(run), &[("job", "docs")]));
    assert!(summary.contains("2 × `long-gone`") && summary.contains(&format!("/blob/{commit}/{INSTALL}")), "{summary}");
}

#[test]
fn on_read_the_docs_the_inputs_name_the_project_and_its_build_is_waited_for() {
    let world = World::new();
    assert!(only_summary(world.act_on(&world.push_event(), &[])).contains("set `readthedocs-project`"));

    let (commit, url) = (world.main(), world.state().readthedocs.url.clone());
    world.after(1, "/v2/build/", move |state| {
        let build = state.start_build(SLUG, &commit);
        state.finish_build(build);
    });
    let step = world.act_on(&world.push_event(), &[("readthedocs-project", SLUG), ("readthedocs-url", &url)]);
    assert!(step.stderr.contains("to appear") && only_summary(step).contains("`long-gone`"));
}

#[test]
fn neither_a_dead_build_nor_a_refusal_nor_a_bad_input_fails_the_step() {
    let world = World::new();
    let commit = world.commit("docs/conf.py", "raise");
    world.state().run_with(&commit, &[("docs", "failure")]);
    let summary = || only_summary(world.act_on(&world.push_event(), &[("workflow", "docs.yml")]));
    assert!(summary().contains("failed before it finished"));
    world.hook(|_, seen| seen.path().contains("/actions/").then(|| refusal(403, "Resource not accessible")));
    assert!(summary().contains("`actions: read`"));
    assert!(world.act_on(&world.push_event(), &[("wait", "long")]).exits(0).stdout.starts_with("::warning::"));
}
