//! What the action decides with a build missing: the base's, a skipped one, or any build at all.

use crate::mock::{GUIDE, INSTALL, README, SLUG, World, see};

const IN_ACTIONS: &[(&str, &str)] = &[("workflow", "docs.yml")];
const NO_BUILD: &[(&str, &str)] = &[("source", "none")];
const SCRIPT: &str = "scripts/setup.sh";

fn run(world: &World, commit: &str) -> usize {
    world.state().run_with(commit, &[("docs", "success")])
}

fn with_expired_baseline() -> World {
    let world = World::new();
    let base = run(&world, &world.main());
    world.state().actions.runs[base].expired = true;
    world
}

#[test]
fn without_a_baseline_prose_passes_and_what_the_change_breaks_fails() {
    let world = with_expired_baseline();
    run(&world, &world.push(GUIDE, "More words."));
    world.act(IN_ACTIONS).exits(0).notes("There is no baseline");
    run(&world, &world.push(GUIDE, &see("nowhere")));
    world.act(IN_ACTIONS).flags(&["nowhere"]);
    run(&world, &world.push_edit(INSTALL, |text| text.replace(".. _first-steps:", "")));
    world.act(IN_ACTIONS).flags(&["first-steps", "nowhere"]);
}

#[test]
fn the_advice_for_a_missing_baseline_works() {
    let world = with_expired_baseline();
    run(&world, &world.push("docs/conf.py", "exclude_patterns = ['drafts']"));
    world.act(IN_ACTIONS).exits(3).notes("`docs/conf.py`").notes("`workflow_dispatch`");
    let by_hand = run(&world, &world.main());
    world.state().actions.runs[by_hand].event = "workflow_dispatch";
    assert!(world.act_on(&world.workflow_dispatch(), IN_ACTIONS).exits(0).summary.contains("long-gone"));
    world.act(IN_ACTIONS).exits(0);
}

/// The README links to a script that the pull request deletes.
fn delete_a_linked_script(world: &World) -> String {
    world.commit(SCRIPT, "#!/bin/sh");
    world.build(&world.commit(README, &format!("Run [the script]({SCRIPT}).")));
    world.push_move(SCRIPT, None)
}

#[test]
fn a_skipped_build_has_its_links_checked_and_their_fix_acknowledged() {
    let world = World::new();
    let head = delete_a_linked_script(&world);
    world.state().skip_build(SLUG, &head);
    world.act(&[]).flags(&[SCRIPT]).notes("skipped on purpose");
    let head = world.push_edit(README, |_| "No script is needed.\n".to_owned());
    world.state().skip_build(SLUG, &head);
    world.act(&[]).exits(0);
    assert!(world.state().conversation.reviews[0].body.contains("review repaired"));
}

#[test]
fn a_broken_link_fails_a_skip_that_follows_a_cancelled_build() {
    let world = World::new();
    let first = delete_a_linked_script(&world);
    let build = world.state().start_build(SLUG, &first);
    world.state().readthedocs.builds[build].state = "cancelled";
    let head = world.push("src/widgets.py", "pass");
    world.state().skip_build(SLUG, &head);
    world.act(&[]).flags(&[SCRIPT]).notes("No build has checked");
}

#[test]
fn with_no_build_the_sources_decide_except_for_pages_that_must_be_built() {
    let world = World::new();
    world.commit(README, "# Widgets");
    world.push(README, "Read [the guide](docs/guide.rst).");
    world.act(NO_BUILD).exits(0).notes("Sphinx docs that `docs/conf.py` configures were not built");
    world.push(GUIDE, "More words.");
    world.act(NO_BUILD).exits(3).notes("Only a build can check");
    world.push(README, "Read [the manual](docs/manual.rst).");
    world.act(NO_BUILD).flags(&["docs/manual.rst"]);
}

#[test]
fn no_build_and_the_name_of_a_build_contradict_each_other() {
    let world = World::new();
    world.push(README, "Words.");
    assert!(world.act(&[("source", "none"), ("workflow", "docs.yml")]).exits(2).stdout.contains("remove one"));
}

#[test]
fn a_push_with_no_build_lists_the_branchs_dead_links() {
    let world = World::new();
    world.commit(README, "Read [the manual](docs/manual.rst).");
    assert!(world.act_on(&world.push_event(), NO_BUILD).exits(0).summary.contains("docs/manual.rst"));
}
