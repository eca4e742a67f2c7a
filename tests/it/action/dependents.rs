//! Other repositories that link into the docs.

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::mock::{CONFIG, GUIDE, INSTALL, Step, World, see};

const PAGE: &str = "docs/office-network.rst";

/// `acme/handbook` uses a label of these docs. Its listing has `unarchived` too, and its archive does not.
fn with_handbook(is_private: bool, unarchived: Option<&'static str>) -> World {
    let world = World::new();
    world.hook(move |_, seen| {
        let listed: Vec<_> = unarchived
            .into_iter()
            .chain([PAGE])
            .map(|path| json!({ "path": path, "sha": "0", "type": "blob" }))
            .collect();
        let answer = ResponseTemplate::new(200);
        Some(match seen.path().strip_prefix("/repos/acme/handbook")? {
            "" => answer.set_body_json(json!({ "id": 9, "default_branch": "trunk", "private": is_private })),
            "/commits/trunk" => answer.set_body_json(json!({ "sha": "c0ffee" })),
            "/git/trees/c0ffee" => answer.set_body_json(json!({ "tree": listed })),
            "/tarball/c0ffee" => answer.set_body_bytes(archive(&see("widgets:first-steps"))),
            _ => ResponseTemplate::new(404),
        })
    });
    world.commit("docs/index.rst", "Widgets\n=======\n");
    world.state().repository.commit_to_main(GUIDE, |_| "Guide\n=====\n".to_owned());
    world.build(&world.commit(CONFIG, "dependents: [acme/handbook]\n"));
    world
}

fn archive(text: &str) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    let mut header = tar::Header::new_gnu();
    header.set_size(text.len() as u64);
    archive.append_data(&mut header, format!("acme-handbook-c0ffee/{PAGE}"), text.as_bytes()).unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

fn replace_in_install(world: &World, old: &'static str, new: &'static str) -> Step {
    world.build(&world.push_edit(INSTALL, |text| text.replace(old, new)));
    world.act(&[])
}

#[test]
fn the_comment_on_the_cause_offers_to_keep_the_old_label() {
    let world = with_handbook(false, None);
    let step = replace_in_install(&world, "first-steps", "getting-started");
    step.flags(&["widgets:first-steps"]);
    assert!(step.summary.contains(&format!("/acme/handbook/blob/c0ffee/{PAGE}?plain=1#L1")), "{}", step.summary);
    let state = world.state();
    let [thread] = state.conversation.threads.as_slice() else { panic!("expected one comment") };
    assert!(thread.body.contains("```suggestion\n.. _first-steps:\n.. _getting-started:\n```"), "{}", thread.body);
}

#[test]
fn a_private_repository_is_only_named() {
    let step = replace_in_install(&with_handbook(true, None), "first-steps", "getting-started");
    step.flags(&["first-steps"]);
    assert!(step.summary.contains("acme/handbook") && !step.summary.contains("office-network"), "{}", step.summary);
}

#[test]
fn pages_that_the_archive_leaves_out_allow_no_pass() {
    let step = replace_in_install(&with_handbook(false, Some("docs/b.rst")), "Steps\n", "Start\n");
    assert!(
        step.summary.contains("could not be checked") && step.summary.contains("export-ignore"),
        "{}",
        step.summary
    );
}

#[test]
fn a_change_that_removes_nothing_asks_no_other_repository() {
    let step = replace_in_install(&with_handbook(false, None), "Two.", "Second.");
    step.exits(0);
    assert!(!step.requests.iter().any(|seen| seen.path().contains("handbook")));
}
