//! Builds that are skipped on purpose. None turns red into green.

use super::conclusion;
use crate::mock::{CONFIG, GUIDE, README, SLUG, World, refusal, see};

const PATHS: &str = "paths: ['docs/**']";

fn push_skipped(world: &World) {
    let head = world.push(README, "Words.");
    world.state().skip_build(SLUG, &head);
}

/// The next push starts anew from the base branch.
fn force_push(world: &World) {
    world.state().repository.head.clear();
}

#[test]
fn a_skipped_build_follows_on_skipped() {
    let world = World::new();
    let head = world.push(README, "Words.");
    world.state().skip_build(SLUG, &head);
    world.act(&[]).exits(0).notes("skipped on purpose");
    world.act(&[("on-skipped", "fail")]).exits(1);
    assert_eq!(conclusion(&world), "failure");
    assert!(world.state().conversation.reviews.is_empty());
}

#[test]
fn a_skipped_push_after_a_broken_one_stays_red() {
    let world = World::with_broken_pull();
    world.push(README, "Never built.");
    for _ in 0..2 {
        push_skipped(&world);
    }
    world.act(&[]).flags(&["nowhere"]).notes("so the build of commit");
}

#[test]
fn a_project_that_skips_a_push_stays_red_beside_one_that_builds_it() {
    let world = World::with_broken_pull();
    world.build_as("manual", &world.main());
    let head = world.push(README, "Words.");
    world.state().skip_build(SLUG, &head);
    let clean = world.build_as("manual", &head);
    let output = world.state().readthedocs.builds[2].commands.clone();
    world.state().readthedocs.builds[clean].commands = output;
    world.act(&[]).flags(&["nowhere"]);
}

#[test]
fn paths_say_when_no_build_is_to_be_expected() {
    let world = World::new();
    world.build(&world.commit(CONFIG, PATHS));
    world.push(README, "Words.");
    let at_once = world.act(&[]);
    at_once.exits(0).notes("skipped on purpose");
    assert!(!at_once.stderr.contains("waiting"));

    let docs = world.push(GUIDE, &see("nowhere"));
    world.push(README, "More words.");
    world.act(&[("wait", "100ms")]).exits(3).notes("no sign of");
    world.build(&docs);
    world.act(&[]).flags(&["nowhere"]).notes("Nothing under `paths` has changed");
}

#[test]
fn a_skip_after_a_cancelled_build_is_inconclusive_while_the_pull_request_touches_the_docs() {
    for (config, path, status) in [("", GUIDE, 3), (PATHS, GUIDE, 3), (PATHS, README, 0)] {
        let world = World::new();
        world.build(&world.commit(CONFIG, config));
        let head = world.push(path, "Words.");
        let build = world.state().start_build(SLUG, &head);
        world.state().readthedocs.builds[build].state = "cancelled";
        push_skipped(&world);
        world.act(&[]).exits(status);
    }
}

#[test]
fn a_skip_after_a_force_push_passes_only_if_the_dropped_build_did() {
    for (paragraph, status, words) in
        [(see("nowhere"), 3, "a force-push has dropped"), (see("first-steps"), 0, "counts")]
    {
        let world = World::new();
        world.build(&world.main());
        world.build(&world.push(GUIDE, &paragraph));
        force_push(&world);
        world.push(GUIDE, &paragraph);
        push_skipped(&world);
        world.act(&[]).exits(status).notes(words);
        world.hook(|_, seen| seen.path().starts_with("/api/v3/").then(|| refusal(403, "")));
        world.act(&[]).exits(status).notes(words);
    }
}

#[test]
fn a_dropped_run_in_actions_outranks_an_older_one_that_is_still_in_the_history() {
    let world = World::new();
    let run = |commit: String, docs| world.state().run_with(&commit, &[("docs", docs)]);
    run(world.main(), "success");
    let kept = world.push(GUIDE, "Text.");
    run(kept.clone(), "success");
    run(world.push(GUIDE, &see("nowhere")), "success");
    world.state().repository.head = kept;
    run(world.push(GUIDE, &see("nowhere")), "skipped");
    world.act(&[("workflow", "docs.yml"), ("job", "docs")]).exits(3).notes("a force-push has dropped");
}

#[test]
fn a_force_push_that_leaves_the_docs_alone_forgets_the_failure() {
    let world = World::new();
    world.build(&world.commit(CONFIG, PATHS));
    world.build(&world.push(GUIDE, &see("nowhere")));
    force_push(&world);
    push_skipped(&world);
    world.act(&[]).exits(0).notes("skipped on purpose");
}

#[test]
fn beside_a_job_that_was_built_a_cancelled_run_matters_only_if_it_began_the_skipped_job() {
    for (earlier, status) in [("skipped", 0), ("cancelled", 3)] {
        let world = World::new();
        let run =
            |commit: String, html, api| world.state().run_with(&commit, &[("docs of the api", api), ("docs", html)]);
        run(world.main(), "success", "success");
        run(world.push(GUIDE, "One."), "cancelled", earlier);
        world.state().actions.jobs.iter_mut().skip(2).for_each(|job| job.log.clear());
        run(world.push(GUIDE, "Two."), "success", "skipped");
        world.act(&[("workflow", "docs.yml"), ("job", "docs*")]).exits(status);
    }
}

#[test]
fn a_skipped_job_that_the_pull_request_added_is_not_missed_in_its_earlier_runs() {
    let world = World::new();
    let run = |commit: String, jobs: &[_]| world.state().run_with(&commit, jobs);
    run(world.main(), &[("docs", "success")]);
    run(world.push(GUIDE, "One."), &[("docs", "success"), ("tests", "failure")]);
    run(world.push(GUIDE, "Two."), &[("docs", "success"), ("docs for print", "skipped")]);
    world.act(&[("workflow", "docs.yml"), ("job", "docs*")]).exits(0).notes("not checked: `docs for print`");
}

#[test]
fn an_earlier_run_that_went_wrong_matters_only_if_that_is_why_the_docs_were_skipped() {
    const DOCS: (&str, &str) = ("docs", "skipped");
    for inputs in [&[("workflow", "docs.yml"), ("job", "docs")][..], &[("workflow", "docs.yml")]] {
        for tests in [("tests", "cancelled"), ("tests", "failure")] {
            for (jobs, status) in [([DOCS, tests], 0), ([tests, DOCS], 3)] {
                let world = World::new();
                let run = |commit: String, jobs: &[_]| world.state().run_with(&commit, jobs);
                run(world.main(), &[("docs", "success")]);
                run(world.push(README, "One."), &jobs);
                run(world.push(README, "Two."), &[DOCS, ("tests", "success")]);
                world.act(inputs).exits(status);
            }
        }
    }
}
