//! Built sites in artifacts and in the workspace.

use std::fs;

use tempfile::TempDir;

use crate::mock::{OWN_JOB, README, Service, World, refusal, zipped};

const INPUTS: &[(&str, &str)] = &[("workflow", "docs.yml"), ("site-artifact", "site")];
const SOUND: &str = "<p id=start><a href=#start>Start</a>";
const BROKEN: &str = "<p id=begin><a href=#start>Start</a>";

/// A run whose log shows no known tool.
fn build(world: &World, commit: &str, result: &'static str, page: Option<&str>) {
    let mut state = world.state();
    let run = state.run_with(commit, &[("build", result)]);
    state.actions.jobs.last_mut().unwrap().log = "Start building sites\nTotal in 31 ms\n".into();
    state.actions.artifacts.extend(page.map(|page| (run, "site", zipped(&[("index.html", page)]))));
}

#[test]
fn a_site_in_an_artifact_decides_only_if_its_job_succeeded() {
    let world = World::new();
    build(&world, &world.main(), "success", Some(SOUND));
    build(&world, &world.push(README, "One."), "success", Some(BROKEN));
    world.act(INPUTS).flags(&["#start"]);
    build(&world, &world.push(README, "Two."), "failure", Some(SOUND));
    world.act(INPUTS).exits(3);
    build(&world, &world.push(README, "Three."), "success", Some(SOUND));
    world.act(INPUTS).exits(0);
}

#[test]
fn a_base_without_its_site_is_no_baseline() {
    let world = World::new();
    build(&world, &world.main(), "success", None);
    build(&world, &world.push("layouts/page.html", "<p>"), "success", Some(BROKEN));
    world.act(INPUTS).exits(3).notes("did not upload the site");
}

#[test]
fn a_later_run_of_the_base_commit_supplies_the_site_that_the_first_lacks() {
    let world = World::new();
    build(&world, &world.main(), "success", None);
    build(&world, &world.main(), "success", Some(SOUND));
    world.state().actions.runs[1].event = "workflow_dispatch";
    build(&world, &world.push(README, "One."), "success", Some(BROKEN));
    world.act(INPUTS).flags(&["#start"]);
}

#[test]
fn a_refusal_from_the_storage_is_tried_again_and_is_no_fault_of_the_token() {
    for (refusals, status) in [(1, 0), (usize::MAX, 3)] {
        let world = World::new();
        build(&world, &world.main(), "success", Some(SOUND));
        build(&world, &world.push(README, "One."), "success", Some(SOUND));
        let mut answers = std::iter::repeat_n(refusal(403, ""), refusals);
        world.hook(move |_, seen| if seen.service == Service::Storage { answers.next() } else { None });
        assert!(!world.act(INPUTS).exits(status).summary.contains("token"));
    }
}

#[test]
fn a_folder_stands_for_either_side_and_needs_no_log() {
    let world = World::new();
    build(&world, &world.main(), "success", Some(SOUND));
    let head = world.push(README, "One.");
    let own = world.state().run_with(&head, &[(OWN_JOB, "in_progress")]);
    let workspace = TempDir::new().unwrap();
    for (folder, page) in [("old", SOUND), ("new", BROKEN)] {
        fs::create_dir(workspace.path().join(folder)).unwrap();
        fs::write(workspace.path().join(folder).join("index.html"), page).unwrap();
    }
    for base in [("base-site", "old"), ("site-artifact", "site")] {
        world.act_in(&workspace, &world.pull_request().within(own), &[("head-site", "new"), base]).flags(&["#start"]);
    }
    assert!(world.act(&[("head-site", "new")]).exits(2).stdout.contains("the base has no site"));
}
