//! Logs in files and at URLs.

use std::fs;

use tempfile::TempDir;

use crate::mock::{GUIDE, INSTALL, README, World, see};

fn log_of(world: &World, commit: &str) -> String {
    world.state().repository.sphinx_log(commit, "/build")
}

#[test]
fn a_url_is_tried_for_the_base_and_then_for_its_ancestors() {
    let world = World::new();
    let base = world.main();
    world.commit(README, "Never built.");
    for commit in [base, world.push(GUIDE, &see("nowhere"))] {
        let log = log_of(&world, &commit);
        world.state().storage.push((format!("/{commit}.log"), log.into()));
    }
    let url = format!("{}/{{sha}}.log?sig=secret", world.state().storage_url);
    world.act(&[("head-log", &url), ("base-log", &url)]).flags(&["nowhere"]).notes("is the baseline");
    world.push(README, "Not published.");
    world.act(&[("head-log", &url), ("base-log", &url), ("wait", "50ms")]).exits(3).notes("no sign of a log at");
}

#[test]
fn a_file_in_the_workspace_is_of_what_is_checked_out() {
    let world = World::new();
    world.build(&world.main());
    let head = world.push(GUIDE, &see("nowhere"));
    world.build(&head);
    world.build(&world.commit(INSTALL, &format!(".. _long-gone:\n\n{}", see("broken-on-main"))));
    let merge = world.state().repository.merge();
    for commit in [merge, head] {
        let workspace = TempDir::new().unwrap();
        fs::create_dir(workspace.path().join(".git")).unwrap();
        fs::write(workspace.path().join(".git/HEAD"), format!("{commit}\n")).unwrap();
        fs::write(workspace.path().join("build.log"), log_of(&world, &commit)).unwrap();
        let step = world.act_in(&workspace, &world.pull_request(), &[("head-log", "build.log")]);
        assert!(step.flags(&["nowhere"]).targets("fixed").is_empty());
    }
}

#[test]
fn a_missing_file_is_an_error_that_fails_the_check() {
    let world = World::with_broken_pull();
    world.act(&[("head-log", "build.log"), ("on-inconclusive", "pass")]).exits(2).notes("an earlier step");
    assert_eq!(super::conclusion(&world), "failure");
}

#[cfg(unix)]
#[test]
fn links_in_the_workspace_are_neither_read_nor_written_through() {
    let (world, workspace, outside) = (World::with_broken_pull(), TempDir::new().unwrap(), TempDir::new().unwrap());
    let file = outside.path().join("file");
    fs::write(&file, "kept").unwrap();
    for link in ["build.log", "xref-guard-report.json"] {
        std::os::unix::fs::symlink(&file, workspace.path().join(link)).unwrap();
    }
    world.act_in(&workspace, &world.pull_request(), &[("head-log", "build.log")]).exits(2).notes("leads outside");
    assert_eq!(fs::read_to_string(file).unwrap(), "kept");
}
