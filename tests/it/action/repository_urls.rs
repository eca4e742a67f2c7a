//! URLs of the repository's own files, which depend on what GitHub says about the branches.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::mock::{README, Step, World};

fn link_to(world: &World, path: &str) -> Step {
    world.push(README, &format!("Read [this](https://github.test/acme/widgets/blob/{path})."));
    world.act(&[("source", "none")])
}

#[test]
fn head_and_a_missing_master_lead_to_the_default_branch() {
    for branch in ["main", "HEAD", "master"] {
        link_to(&World::new(), &format!("{branch}/docs/manual.rst")).exits(1);
    }
}

#[test]
fn a_master_that_exists_is_another_branch() {
    let world = World::new();
    let reference = json!({ "ref": "refs/heads/master" });
    world.hook(move |_, seen| {
        seen.path().ends_with("/git/ref/heads/master").then(|| ResponseTemplate::new(200).set_body_json(&reference))
    });
    link_to(&world, "master/docs/manual.rst").exits(0);
}

#[test]
fn a_url_may_name_what_the_base_branch_has_gained_since() {
    let world = World::new();
    world.push(README, "Words.");
    world.commit("NEWS.md", "# News");
    link_to(&world, "main/NEWS.md#news").exits(0);
    link_to(&world, "main/NEWS.md#olds").exits(1);
}

#[test]
fn github_is_asked_how_a_tag_is_spelled() {
    for (existing, status) in [(&["tags/v1.2.0"][..], 1), (&["tags/v1.2.0", "heads/1.2.0"], 0), (&[], 0)] {
        let world = World::new();
        world.hook(move |_, seen| {
            let exists = existing.iter().any(|name| seen.path().ends_with(&format!("/git/ref/{name}")));
            exists.then(|| ResponseTemplate::new(200).set_body_json(json!({})))
        });
        link_to(&world, "1.2.0/README.md").exits(status);
    }
}
