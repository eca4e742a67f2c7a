//! `xref-guard pr`.

use serde_json::Value;
use tempfile::TempDir;

use crate::mock::{GUIDE, Step, TOKEN, World};

fn pr(world: &World, token: &str, arguments: &[&str]) -> Step {
    let output = world.command(&["pr"]).args(arguments).env("GH_TOKEN", token).output().unwrap();
    world.finished(&TempDir::new().unwrap(), output)
}

#[test]
fn it_gives_the_actions_answer_and_writes_only_with_post() {
    let world = World::with_broken_pull();
    let step = pr(&world, TOKEN, &["acme/widgets#7", "--format", "json"]);
    assert!(step.exits(1).wrote_nothing());
    assert_eq!(serde_json::from_str::<Value>(&step.stdout).unwrap(), world.act(&[("review", "false")]).report);

    pr(&world, TOKEN, &["https://github.test/acme/widgets/pull/7/files", "--post"]).exits(1);
    assert_eq!(world.state().conversation.review_bodies().len(), 1);
    assert_eq!(world.state().conversation.checks.len(), 2);
}

#[test]
fn a_merged_pull_request_is_compared_with_the_base_of_its_day_without_a_token() {
    let world = World::with_broken_pull();
    let merge = world.state().repository.merge();
    world.state().repository.main = merge;
    world.state().is_closed = true;
    assert!(pr(&world, "", &["acme/widgets#7"]).exits(1).stdout.contains("See :ref:`nowhere` for more."));
}

#[test]
fn a_local_configuration_can_be_tried_out() {
    let (world, config) = (World::with_broken_pull(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&config, "ignore: [{ target: nowhere }]").unwrap();
    pr(&world, "", &["acme/widgets#7", "--config", config.path().to_str().unwrap()]).exits(0);
}

#[test]
fn it_does_not_wait_for_a_build_that_has_not_begun() {
    let world = World::new();
    world.push(GUIDE, "Never built.");
    assert!(!pr(&world, "", &["acme/widgets#7"]).exits(3).stderr.contains("waiting"));
}

#[test]
fn the_token_does_not_follow_a_pasted_address_to_another_site() {
    let world = World::with_broken_pull();
    let address = format!("{}/acme/widgets/pull/7", world.state().storage_url);
    let step = pr(&world, TOKEN, &[&address]);
    assert!(step.exits(2).stderr.contains("GITHUB_SERVER_URL"));
    assert_eq!(step.requests[0].path(), "/api/v3/repos/acme/widgets/pulls/7");
}

#[test]
fn mistakes_are_answered_with_what_to_do() {
    let world = World::with_broken_pull();
    let cases: [(_, &[_], _); 4] = [
        ("", &["acme/widgets"], "expected OWNER/REPO#N"),
        ("", &["acme/widgets#8"], "no pull request acme/widgets#8"),
        ("", &["acme/widgets#7", "--post"], "set GH_TOKEN"),
        (TOKEN, &["acme/widgets#7", "--job", "docs"], "--workflow"),
    ];
    for (token, arguments, words) in cases {
        let step = pr(&world, token, arguments);
        assert!(step.exits(2).stderr.contains(words), "{}", step.stderr);
    }
}
