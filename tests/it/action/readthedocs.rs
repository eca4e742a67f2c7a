//! Builds on Read the Docs: waiting, baselines and skips.

use super::conclusion;
use crate::mock::{GUIDE, INSTALL, README, SLUG, Service, World, refusal, see};

#[test]
fn a_new_reference_is_reviewed_once_and_its_repair_turns_the_check_green() {
    let world = World::with_broken_pull();
    let first = world.act(&[]);
    first.flags(&["nowhere"]);
    let files = "report=xref-guard-report.json\nadded-urls=xref-guard-added-urls.txt\n";
    assert_eq!(first.outputs, format!("verdict=fail\nnew=1\nfixed=0\n{files}"));
    assert!(
        first.summary.contains("nowhere")
            && first.summary.contains("/builds/0/")
            && first.summary.contains("/builds/1/")
    );
    assert_eq!(conclusion(&world), "failure");
    world.act(&[]).flags(&["nowhere"]);
    let posted = world.state().conversation.clone();
    assert_eq!((posted.reviews.len(), posted.threads.len()), (1, 1));
    assert_eq!((posted.threads[0].path.as_str(), posted.threads[0].line), (GUIDE, Some(14)));

    world.build(&world.push_edit(GUIDE, |text| text.replace("nowhere", "first-steps")));
    world.act(&[]).exits(0);
    assert_eq!(conclusion(&world), "success");
    assert_ne!(world.state().conversation.review_bodies(), posted.review_bodies());
}

/// `docs/architecture.md` gives the first two figures. The budget is 12 and 4.
#[test]
fn a_clean_pull_request_costs_few_requests_and_gets_no_review() {
    let world = World::new();
    world.build(&world.main());
    // New link markup may hold a typo that no log reports, so it costs the download of the sources.
    for (paragraph, requests) in [("More words.".to_owned(), [7, 3, 0]), (see("first-steps"), [9, 3, 1])] {
        world.build(&world.push(GUIDE, &paragraph));
        let step = world.act(&[]);
        step.exits(0);
        assert_eq!([Service::GitHub, Service::ReadTheDocs, Service::Storage].map(|it| step.count(it)), requests);
    }
    assert!(world.state().conversation.reviews.is_empty());

    world.build(&world.push(GUIDE, &see("nowhere")));
    let step = world.act(&[]);
    assert_eq!([Service::GitHub, Service::ReadTheDocs, Service::Storage].map(|service| step.count(service)), [9, 3, 1]);
}

#[test]
fn a_running_build_is_waited_for_by_asking_github_whether_anything_changed() {
    let world = World::new();
    world.build(&world.main());
    let head = world.push(GUIDE, &see("nowhere"));
    world.after(2, "/statuses", move |state| assert_eq!(state.start_build(SLUG, &head), 1));
    world.after(5, "/statuses", |state| state.finish_build(1));
    let step = world.act(&[]);
    step.flags(&["nowhere"]);
    assert!(step.stderr.contains("to appear") && step.stderr.contains("waiting for the build"), "{}", step.stderr);
    let mut polls = step.requests.iter().filter(|seen| seen.path().ends_with("/statuses")).skip(1);
    assert!(polls.all(|seen| seen.header("if-none-match").is_some()));
}

#[test]
fn a_build_that_never_comes_or_never_ends_is_inconclusive() {
    let world = World::new();
    let head = world.push(GUIDE, "Text.");
    world.act(&[("wait", "100ms")]).exits(3).notes("Turn on pull request builds");
    world.state().start_build(SLUG, &head);
    world.act(&[("wait", "100ms")]).exits(3).notes("raise `wait`");
    assert_eq!(conclusion(&world), "failure");
}

#[test]
fn a_build_cancelled_in_the_queue_is_noticed_although_its_status_stays_pending() {
    let world = World::new();
    let head = world.push(GUIDE, "Text.");
    world.state().start_build(SLUG, &head);
    world.after(3, "/statuses", |state| state.readthedocs.builds[0].state = "cancelled");
    world.act(&[]).exits(3).notes("was cancelled");
}

#[test]
fn a_rebuild_replaces_the_build_that_it_cancelled() {
    let world = World::new();
    world.build(&world.main());
    let head = world.push(GUIDE, &see("nowhere"));
    let first = world.state().start_build(SLUG, &head);
    world.build(&head);
    world.state().readthedocs.builds[first].state = "cancelled";
    world.state().readthedocs.post(first, "failure", "failed!");
    world.act(&[]).flags(&["nowhere"]);
}

#[test]
fn a_project_that_posts_no_status_is_found_by_its_name() {
    let world = World::with_broken_pull();
    world.state().readthedocs.statuses.clear();
    world.act(&[("readthedocs-project", SLUG), ("wait", "50ms")]).exits(3).notes("set `readthedocs-url` too");
    let url = world.state().readthedocs.url.clone();
    let step = world.act(&[("readthedocs-project", SLUG), ("readthedocs-url", &url), ("readthedocs-token", "secret")]);
    step.flags(&["nowhere"]);
    let mut requests = step.requests.iter().filter(|seen| seen.service == Service::ReadTheDocs);
    assert!(requests.all(|seen| seen.header("authorization") == Some("Token secret")));
}

#[test]
fn the_token_is_not_sent_to_a_site_that_only_a_status_names() {
    let step = World::with_broken_pull().act(&[("readthedocs-token", "secret")]);
    step.flags(&["nowhere"]);
    assert!(step.requests.iter().all(|seen| seen.header("authorization") != Some("Token secret")));
}

#[test]
fn a_head_without_the_output_of_its_html_step_does_not_pass() {
    let world = World::with_broken_pull();
    let latex = "Running Sphinx v9.0.4\nbuilding [latex]: all documents\nbuild succeeded.\n";
    world.state().readthedocs.builds[1].commands = vec![("python -m sphinx -b latex . out", latex.into(), 0)];
    world.act(&[]).exits(3).notes("HTML step");
    world.state().readthedocs.builds[1].commands.clear();
    world.act(&[]).exits(3).notes("has no log");
}

#[test]
fn each_of_several_projects_is_checked_against_its_own_baseline() {
    let world = World::new();
    world.build_as("manual", &world.main());
    world.build(&world.commit(README, "Words."));
    let head = world.push(GUIDE, &see("nowhere"));
    world.build_as("manual", &head);
    let clean = world.build(&head);
    let output = world.state().readthedocs.builds[1].commands.clone();
    world.state().readthedocs.builds[clean].commands = output;
    world.act(&[]).flags(&["nowhere"]).notes("is the baseline");
    world.act(&[("readthedocs-project", SLUG)]).exits(0);
}

#[test]
fn a_place_that_two_projects_report_is_one_finding() {
    let world = World::with_broken_pull();
    let head = world.state().repository.head.clone();
    world.build_as("widgets-fr", &world.main());
    world.build_as("widgets-fr", &head);
    world.act(&[]).flags(&["nowhere"]);
}

#[test]
fn breakage_from_between_a_stand_in_and_the_base_is_not_blamed_on_the_pull_request() {
    let world = World::new();
    world.build(&world.main());
    world.commit(INSTALL, &see("broken-on-main"));
    world.build(&world.push(GUIDE, "Text."));
    let step = world.act(&[]);
    step.exits(0).notes("is the baseline");
    assert_eq!(step.targets("uncertain"), ["broken-on-main"]);
    world.build(&world.push(GUIDE, &see("nowhere")));
    world.act(&[]).flags(&["nowhere"]);
}

#[test]
fn a_base_that_died_or_lost_its_log_gives_way_to_an_earlier_one() {
    let world = World::new();
    world.build(&world.main());
    let lost = world.build(&world.commit(README, "Words."));
    world.state().readthedocs.builds[lost].commands.clear();
    let died = world.build(&world.commit(README, "More words."));
    world.state().readthedocs.builds[died].commands[0].1 = "Running Sphinx v9.0.4\n".into();
    world.build(&world.push(GUIDE, &see("nowhere")));
    world.act(&[]).flags(&["nowhere"]).notes("failed before it finished its checks, so the earlier build of `a000a00`");
}

#[test]
fn a_base_build_that_does_not_know_its_commit_yet_is_waited_for() {
    let world = World::new();
    world.build(&world.main());
    let base = world.commit(INSTALL, &see("broken-on-main"));
    world.state().start_build(SLUG, &base);
    world.build(&world.push(GUIDE, "Text."));
    world.after(2, "/v2/build/1/", |state| state.finish_build(1));
    assert!(world.act(&[]).exits(0).targets("uncertain").is_empty());
}

#[test]
fn a_stacked_pull_request_stands_on_the_builds_of_the_one_below() {
    let world = World::new();
    let below = world.build(&world.commit(INSTALL, &see("broken-below")));
    world.state().readthedocs.builds[below].version = "6".into();
    world.commit(README, "Never built.");
    world.build(&world.push(GUIDE, &see("nowhere")));
    assert!(world.act(&[]).flags(&["nowhere"]).targets("uncertain").is_empty());
}

#[test]
fn without_a_baseline_the_pull_request_that_installs_the_check_is_told_what_will_happen() {
    let world = World::new();
    world.build(&world.push("docs/conf.py", "language = 'en'"));
    world.act(&[]).exits(3).notes("build the version for `main`");
    world.build(&world.push(".github/workflows/xref.yml", "on: pull_request"));
    world.act(&[]).exits(3).notes("once it is merged");
}

#[test]
fn the_older_api_finds_the_baseline_where_the_newer_is_refused() {
    let world = World::with_broken_pull();
    world.hook(|_, seen| seen.path().starts_with("/api/v3/").then(|| refusal(403, "")));
    world.act(&[]).flags(&["nowhere"]);
    world.hook(|_, seen| seen.path().starts_with("/api/v2/").then(|| refusal(403, "")));
    world.act(&[]).exits(3).notes("give a `readthedocs-token`").notes("on the `status` event");
}

#[test]
fn a_head_that_died_is_told_before_the_lack_of_a_baseline() {
    let world = World::new();
    world.build(&world.push("docs/conf.py", "raise"));
    let step = world.act(&[]);
    assert!(
        step.exits(3).notes("There is no baseline").report["notes"][0].as_str().unwrap().starts_with("The head build")
    );
}

#[test]
fn a_project_that_only_receives_uploads_is_ignored_unless_it_ran_a_docs_tool_before() {
    let upload = |world: &World, commit: &str| {
        let build = world.build_as("api", commit);
        world.state().readthedocs.builds[build].commands = vec![("unzip site.zip", String::new(), 0)];
    };
    let world = World::with_broken_pull();
    let head = world.state().repository.head.clone();
    upload(&world, &head);
    world.act(&[]).flags(&["nowhere"]);
    upload(&world, &world.main());
    world.act(&[]).flags(&["nowhere"]);
    world.build_as("api", &world.main());
    world.act(&[]).exits(3).notes("`api` shows no sign of a docs tool");
}

#[test]
fn every_request_names_the_repository_as_its_contact() {
    let step = World::with_broken_pull().act(&[]);
    let names_it = |agent: &str| agent.ends_with("(+https://github.test/acme/widgets)");
    assert!(step.flags(&["nowhere"]).requests.iter().all(|seen| seen.header("user-agent").is_some_and(names_it)));
}

#[test]
fn a_short_poll_interval_spends_no_more_searches_than_the_limit_allows() {
    let world = World::new();
    world.build(&world.main());
    let (head, url) = (world.push(GUIDE, "Text."), world.state().readthedocs.url.clone());
    world.after(1, "/v2/build/", move |state| {
        let build = state.start_build(SLUG, &head);
        state.finish_build(build);
    });
    let step = world.act(&[("readthedocs-project", SLUG), ("readthedocs-url", &url)]);
    assert_eq!(step.exits(0).requests.iter().filter(|seen| seen.path().starts_with("/api/v3/")).count(), 5);
}

#[test]
fn a_build_that_is_gone_or_a_runner_that_is_throttled_gets_its_own_remedy() {
    for (status, words) in [(404, "90 days after it closes"), (429, "give a `readthedocs-token`")] {
        let world = World::with_broken_pull();
        world.hook(move |_, seen| (seen.service == Service::ReadTheDocs).then(|| refusal(status, "")));
        world.act(&[]).exits(3).notes(words);
    }
}

#[test]
fn the_previews_inventory_decides_about_references_that_the_log_leaves_out() {
    use std::io::Write;

    for (published, status) in [("kiln.Shelf", 0), ("kiln.Rack", 1)] {
        let world = World::new();
        world.commit("docs/conf.py", "extensions = ['sphinx.ext.autodoc']");
        world.commit("docs/index.rst", "Widgets");
        world.commit(GUIDE, ".. automodule:: kiln\n   :members:\n\nUse a :class:`kiln.Shelf`.");
        world.build(&world.commit("kiln/__init__.py", "class Shelf:\n    \"\"\"Holds pots.\"\"\""));
        let build = world.build(&world.push_edit("kiln/__init__.py", |text| text.replace("Shelf", "Rack")));

        let header = b"# Sphinx inventory version 2\n# Project: Kiln\n# Version: \n# The rest is compressed.\n";
        let mut inventory = flate2::write::ZlibEncoder::new(header.to_vec(), flate2::Compression::fast());
        writeln!(inventory, "kiln py:module 0 api.html#module-$ -\n{published} py:class 1 api.html#$ -").unwrap();
        {
            let mut state = world.state();
            state.readthedocs.builds[build].docs_url = Some(format!("{}/en/7/", state.storage_url));
            state.storage.push(("/en/7/objects.inv".to_owned(), inventory.finish().unwrap()));
        }
        world.act(&[]).exits(status);
    }
}
