//! Sources that do not come as one whole archive.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::mock::{GUIDE, INSTALL, README, Step, World, refusal, see};

fn without_archive() -> World {
    let world = World::new();
    world.hook(|_, seen| seen.path().contains("/tarball/").then(|| refusal(406, "Too large")));
    world.build(&world.commit("vendor/big/notes.rst", "Text."));
    world
}

fn rename_the_label(world: &World) -> Step {
    world.build(&world.push_edit(INSTALL, |text| text.replace("first-steps", "getting-started")));
    world.act(&[])
}

/// The fix takes the text of the changed file and of the one that the log names.
#[track_caller]
fn has_the_fix(step: &Step) {
    assert!(step.flags(&["first-steps"]).summary.contains(&format!("+{}", see("getting-started"))), "{}", step.summary);
}

#[test]
fn without_the_archive_only_the_files_that_matter_are_fetched() {
    let step = rename_the_label(&without_archive());
    has_the_fix(&step);
    assert!(!step.requests.iter().any(|seen| seen.path().contains("vendor")));
}

#[test]
fn files_that_the_archive_leaves_out_are_fetched_too() {
    let world = World::new();
    world.state().export_ignored = vec![GUIDE, INSTALL];
    world.build(&world.main());
    has_the_fix(&rename_the_label(&world));
}

#[test]
fn a_listing_that_is_cut_is_continued_folder_by_folder() {
    let world = without_archive();
    world.hook(|_, seen| {
        let blob = |path| json!({ "path": path, "sha": "0", "type": "blob" });
        let listing = match (seen.path().split_once("/git/trees/")?.1, seen.query("recursive")) {
            ("of-docs", _) => json!({ "tree": [blob("guide.rst"), blob("install.rst")] }),
            (_, Some(_)) => json!({ "tree": [], "truncated": true }),
            (_, None) => json!({ "tree": [{ "path": "docs", "sha": "of-docs", "type": "tree" }] }),
        };
        Some(ResponseTemplate::new(200).set_body_json(listing))
    });
    has_the_fix(&rename_the_label(&world));
}

#[test]
fn without_any_sources_a_failure_stands_and_a_pass_that_needs_them_does_not() {
    let world = without_archive();
    world.build(&world.push_edit(GUIDE, |text| text.replace("long-gone", "first-steps")));
    world.act(&[]).exits(0);
    world.hook(|_, seen| seen.path().contains("/contents/docs/").then(|| refusal(500, "")));
    world.act(&[]).exits(3).notes("The sources are needed");
    world.act(&[("on-inconclusive", "pass")]).exits(0);
    world.build(&world.push(GUIDE, &see("nowhere")));
    world.act(&[]).flags(&["nowhere"]).notes("sources could not be read");
}

#[test]
fn a_pass_does_not_stand_on_a_part_of_the_changed_files() {
    let world = without_archive();
    world
        .state()
        .repository
        .push_files(|files| files.extend((0..400).map(|n| (format!("docs/{n}.rst"), format!("{n}\n")))));
    world.build(&world.push_edit(GUIDE, |text| text.replace("long-gone", "first-steps")));
    world.act(&[]).exits(3).notes("than can be fetched one by one");
}

/// The pull request renames a heading of the README that `.github/CONTRIBUTING.md` links to.
fn rename_a_linked_heading(world: &World) {
    world.commit(README, "## Running the tests");
    world.build(&world.commit(".github/CONTRIBUTING.md", "[Test it](../README.md#running-the-tests)."));
    world.build(&world.push_edit(README, |text| text.replace("Running the tests", "Testing")));
}

#[test]
fn a_link_in_a_file_that_no_archive_supplies_is_found() {
    let with_a_part = World::new();
    with_a_part.state().export_ignored = vec![".github/CONTRIBUTING.md"];
    for world in [with_a_part, without_archive()] {
        rename_a_linked_heading(&world);
        world.act(&[]).flags(&["../README.md#running-the-tests"]);
    }
}

#[test]
fn a_new_link_is_checked_against_a_page_that_the_archive_leaves_out() {
    let world = World::new();
    world.state().export_ignored = vec![".github/SUPPORT.md"];
    world.commit(README, "Widgets.");
    world.build(&world.commit(".github/SUPPORT.md", "## Asking"));
    world.build(&world.push(README, "[Ask](.github/SUPPORT.md#asking) or [pay](.github/SUPPORT.md#paying)."));
    world.act(&[]).flags(&[".github/SUPPORT.md#paying"]);
}

#[test]
fn only_a_removal_needs_every_file_that_may_link_to_it() {
    let world = without_archive();
    for number in 0..301 {
        world.commit(&format!("notes/{number}.md"), "Text.");
    }
    world.build(&world.commit(README, "## Old heading"));
    world.build(&world.push(README, "Read [the guide](docs/guide.rst)."));
    world.act(&[]).exits(0);
    world.build(&world.push_edit(README, |text| text.replace("Old heading", "New heading")));
    let step = world.act(&[]);
    step.exits(3).notes("could not be checked").notes("archive could not be read");
    assert!(!step.requests.iter().any(|seen| seen.path().contains("/notes/")));
}

#[test]
fn a_new_url_of_the_repository_is_dead_only_if_the_base_branch_will_lack_its_target() {
    const BLOBS: &str = "https://github.test/acme/widgets/blob/main";
    let world = World::new();
    world.commit("OLD.md", "# Old");
    world.build(&world.commit(README, "# Widgets"));
    world.push_move("OLD.md", None);
    let targets = ["NEWS.md#first-release", "NEWS.md#second-release", "OLD.md"].map(|path| format!("{BLOBS}/{path}"));
    world.build(&world.push(README, &targets.each_ref().map(|url| format!("[Read]({url})")).join("\n")));
    world.act(&[]).flags(&[&targets[0], &targets[1], &targets[2]]);
    world.commit("NEWS.md", "# First release");
    world.act(&[]).flags(&[&targets[1], &targets[2]]);
}
