//! Builds in GitHub Actions: job logs and artifacts.

use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;

use crate::mock::{GUIDE, INSTALL, OWN_JOB, README, World, refusal, see, zipped};

const BUILT: &[(&str, &str)] = &[("docs", "success"), ("tests", "success")];
const WORKFLOW: (&str, &str) = ("workflow", "docs.yml");
const JOB: (&str, &str) = ("job", "docs");
const ARTIFACT: (&str, &str) = ("artifact", "log");

fn run(world: &World, commit: &str, jobs: &[(&'static str, &'static str)]) -> usize {
    world.state().run_with(commit, jobs)
}

/// The base is built, and the pull request breaks `nowhere`.
fn broken_head() -> (World, String) {
    let world = World::new();
    run(&world, &world.main(), BUILT);
    let head = world.push(GUIDE, &see("nowhere"));
    (world, head)
}

fn upload(world: &World, commit: &str, pack: impl Fn(&str) -> Vec<u8>) -> usize {
    let mut state = world.state();
    let run = state.run_with(commit, &[("build", "success")]);
    let bytes = pack(&state.log_of(run));
    state.actions.artifacts.push((run, "log", bytes));
    run
}

fn in_zip(log: &str) -> Vec<u8> {
    zipped(&[("index.html", "<!DOCTYPE html>"), ("sphinx.log", log)])
}

#[test]
fn the_action_waits_neither_for_itself_nor_for_a_job_that_waits_for_it() {
    let (world, head) = broken_head();
    let jobs = [("docs", "in_progress"), (OWN_JOB, "in_progress"), ("deploy", "queued")];
    let own = run(&world, &head, &jobs);
    world.after(8, "/jobs", |state| state.actions.jobs[2].state = "success");
    let step = world.act_on(&world.pull_request().within(own), &[("source", "actions")]);
    step.flags(&["nowhere"]).notes("had not started, and were not read: `deploy`");
}

#[test]
fn a_rerun_replaces_only_the_jobs_that_it_repeats() {
    let (world, head) = broken_head();
    let id = run(&world, &head, &[("docs", "failure"), ("docs (pdf)", "success")]);
    world.state().actions.jobs[2].log = "The network was down.".into();
    world.act(&[WORKFLOW, ("job", "docs*")]).exits(3);
    world.state().actions.runs[id].attempt = 2;
    world.state().add_job(id, "docs", "success");
    let step = world.act(&[WORKFLOW, ("job", "docs*")]);
    step.flags(&["nowhere"]);
    assert!(step.stderr.contains("`docs (pdf)`"));
}

#[test]
fn a_job_that_the_change_renames_is_compared_with_its_forerunner() {
    let (world, head) = broken_head();
    run(&world, &head, &[("docs (3.13)", "success"), ("tests", "success")]);
    assert!(world.act(&[WORKFLOW]).flags(&["nowhere"]).targets("uncertain").is_empty());
}

#[test]
fn a_name_that_matches_no_job_is_answered_with_those_that_exist() {
    let (world, head) = broken_head();
    run(&world, &head, BUILT);
    world.act(&[WORKFLOW, ("job", "sphinx")]).exits(3).notes("`docs`, `tests`");
    world.act(&[("workflow", "doc.yml"), ("wait", "50ms")]).exits(3).notes("a run of `doc.yml`");
}

#[test]
fn a_log_that_comes_after_its_job_has_ended_is_asked_for_again() {
    let (world, head) = broken_head();
    run(&world, &head, BUILT);
    let mut is_first = true;
    world.hook(move |_, seen| {
        (seen.path().ends_with("/logs") && std::mem::take(&mut is_first)).then(|| refusal(404, ""))
    });
    world.act(&[WORKFLOW, JOB]).flags(&["nowhere"]);
}

#[test]
fn the_baseline_of_a_test_merge_is_its_first_parent_and_lines_are_the_heads() {
    for inputs in [[WORKFLOW, JOB], [WORKFLOW, ARTIFACT]] {
        let world = World::new();
        let head = world.push(GUIDE, &see("nowhere"));
        let both = |commit: &str| {
            let run = upload(&world, commit, in_zip);
            world.state().add_job(run, "docs", "success");
            run
        };
        world.commit(INSTALL, &see("broken-on-main"));
        let parent = world.state().repository.commit_to_main(GUIDE, |text| text.replace("=\n\n", "=\n\nNews.\n\n"));
        both(&parent);
        let built = both(&head);
        both(&world.commit(INSTALL, ".. _broken-on-main:"));
        let step = world.act_on(&world.workflow_run(built), &inputs);
        step.flags(&["nowhere"]);
        assert_eq!((&step.report["new"][0]["line"], &step.report["unchanged"]), (&14.into(), &2.into()));
    }
}

#[test]
fn a_job_that_checks_out_the_head_itself_is_compared_with_the_merge_base() {
    let (world, head) = broken_head();
    run(&world, &world.commit(INSTALL, ".. _long-gone:"), BUILT);
    let id = world.state().start_run(&head);
    world.state().actions.runs[id].built = head;
    world.state().add_job(id, "docs", "success");
    world.act(&[WORKFLOW]).flags(&["nowhere"]);
}

#[test]
fn a_log_cannot_name_a_baseline_off_the_base_branch() {
    let (world, first) = broken_head();
    let decoy = run(&world, &first, BUILT);
    world.state().actions.runs[decoy].event = "push";
    let tip = world.commit(README, "Words.");
    run(&world, &tip, BUILT);
    run(&world, &world.push(README, "Words."), &[("docs", "success")]);
    let merge = world.state().repository.merge();
    let mut state = world.state();
    let log = &mut state.actions.jobs.last_mut().unwrap().log;
    *log = log.replace(&tip, &first).replace(&merge, &first);
    drop(state);
    world.act(&[WORKFLOW]).flags(&["nowhere"]);
}

#[test]
fn a_forks_run_on_a_branch_of_the_same_name_is_no_baseline() {
    let world = World::new();
    let base = run(&world, &world.main(), BUILT);
    world.state().actions.runs[base].from_fork = true;
    run(&world, &world.push("docs/conf.py", "language = 'en'"), BUILT);
    world.act(&[WORKFLOW]).exits(3).notes("run `docs.yml` on `main`");
}

#[test]
fn a_running_base_is_waited_for_and_a_skipped_or_expired_one_passed_over() {
    let world = World::new();
    run(&world, &world.main(), &[("docs", "in_progress")]);
    let expired = run(&world, &world.commit(README, "One."), BUILT);
    world.state().actions.runs[expired].expired = true;
    run(&world, &world.commit(README, "Two."), &[("docs", "skipped"), ("tests", "success")]);
    run(&world, &world.push(GUIDE, &see("nowhere")), BUILT);
    world.after(2, "/runs/0/jobs", |state| state.actions.jobs[0].state = "success");
    world.act(&[WORKFLOW]).flags(&["nowhere"]).notes("build of `a000a00` is the baseline");
}

#[test]
fn a_skipped_docs_job_keeps_the_last_result_unless_something_failed() {
    for inputs in [&[WORKFLOW, JOB][..], &[WORKFLOW]] {
        let world = World::new();
        run(&world, &world.main(), BUILT);
        run(&world, &world.push(README, "One."), &[("docs", "skipped"), ("tests", "success")]);
        world.act(inputs).exits(0).notes("skipped on purpose");
        run(&world, &world.push(GUIDE, &see("nowhere")), BUILT);
        run(&world, &world.push(README, "Code."), &[("docs", "skipped"), ("tests", "success")]);
        world.act(inputs).flags(&["nowhere"]);
        run(&world, &world.push(README, "Two."), &[("docs", "cancelled"), ("tests", "cancelled")]);
        world.state().actions.jobs.iter_mut().rev().take(2).for_each(|job| job.log.clear());
        world.act(inputs).exits(3).notes("was cancelled");
        run(&world, &world.push(README, "Three."), &[("docs", "skipped"), ("tests", "success")]);
        world.act(inputs).exits(3).notes("No build has checked the latest change");
        run(&world, &world.push(README, "Four."), &[("docs", "skipped"), ("tests", "failure")]);
        world.act(inputs).exits(3).notes("`tests` failed");
    }
}

#[test]
fn a_docs_job_that_is_skipped_beside_one_that_runs_stays_red() {
    let (world, head) = broken_head();
    run(&world, &head, &[("docs", "success"), ("docs of the api", "skipped"), ("deploy", "skipped")]);
    let id = run(&world, &world.push(README, "Words."), &[]);
    let clean = world.state().actions.jobs[0].log.clone();
    let api = world.state().add_job(id, "docs of the api", "success");
    world.state().actions.jobs[api].log = clean;
    world.state().add_job(id, "docs", "skipped");
    world.act(&[WORKFLOW]).flags(&["nowhere"]);
}

#[test]
fn a_run_that_skips_the_docs_for_a_new_label_does_not_turn_the_check_green() {
    let (world, head) = broken_head();
    run(&world, &head, &[("docs", "success"), (OWN_JOB, "failure")]);
    let own = run(&world, &head, &[("docs", "skipped"), (OWN_JOB, "in_progress")]);
    world.act_on(&world.pull_request().within(own), &[JOB]).flags(&["nowhere"]);
}

#[test]
fn a_skipped_job_that_never_builds_docs_is_no_reason_to_pass() {
    let world = World::new();
    run(&world, &world.main(), &[("tests", "success"), ("deploy", "success")]);
    run(&world, &world.push(GUIDE, &see("nowhere")), &[("tests", "success"), ("deploy", "skipped")]);
    world.act(&[WORKFLOW]).exits(3).notes("Set `job`");
    world.act(&[WORKFLOW, ARTIFACT]).exits(3);
}

#[test]
fn an_artifact_is_read_zipped_or_not() {
    let world = World::new();
    upload(&world, &world.main(), in_zip);
    let head = upload(&world, &world.push(GUIDE, &see("nowhere")), |log| log.into());
    world.act(&[WORKFLOW, ARTIFACT]).flags(&["nowhere"]);
    world.act(&[WORKFLOW, ("artifact", "logs")]).exits(3).notes("no artifact named `logs`");
    world.state().actions.runs[head].expired = true;
    world.act(&[WORKFLOW, ARTIFACT]).exits(3).notes("has expired");
}

#[test]
fn the_artifact_of_a_rerun_is_waited_for() {
    let world = World::new();
    upload(&world, &world.main(), in_zip);
    let id = upload(&world, &world.push(GUIDE, &see("nowhere")), |_| in_zip("The network was down."));
    world.state().actions.runs[id].attempt = 2;
    let job = world.state().add_job(id, "build", "in_progress");
    world.after(2, "/jobs", move |state| {
        state.actions.artifacts.push((id, "log", in_zip(&state.log_of(id))));
        state.actions.jobs[job].state = "success";
    });
    world.act(&[WORKFLOW, ARTIFACT]).flags(&["nowhere"]);
}

#[test]
fn a_zip_that_unpacks_to_more_than_the_limit_or_than_it_says_never_passes() {
    const SIZE_IN_DIRECTORY_ENTRY: usize = 24;
    for (size, status, words) in [(4_000_000_000_u32, 2, "larger than the limit of 1024 MiB"), (30, 3, "is damaged")] {
        let world = World::new();
        upload(&world, &world.main(), in_zip);
        upload(&world, &world.push(GUIDE, "Text."), |log| {
            let mut zip = zipped(&[("sphinx.log", log)]);
            let entry = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
            zip[entry + SIZE_IN_DIRECTORY_ENTRY..][..4].copy_from_slice(&size.to_le_bytes());
            zip
        });
        world.act(&[WORKFLOW, ARTIFACT]).exits(status).notes(words);
        assert_eq!(super::conclusion(&world), "failure");
    }
}

#[test]
fn a_damaged_artifact_is_inconclusive_on_the_head_and_passed_over_on_the_base() {
    let (world, cut_short) = (World::new(), |log: &str| in_zip(log)[..100].to_vec());
    upload(&world, &world.main(), in_zip);
    upload(&world, &world.commit(README, "Words."), cut_short);
    upload(&world, &world.push(GUIDE, &see("nowhere")), in_zip);
    world.act(&[WORKFLOW, ARTIFACT]).flags(&["nowhere"]).notes("has a damaged artifact");
    upload(&world, &world.push(README, "Words."), cut_short);
    world.act(&[WORKFLOW, ARTIFACT]).exits(3).notes("could not be unpacked");
}

#[test]
fn no_file_beside_a_good_log_is_ignored_in_silence() {
    let world = World::new();
    upload(&world, &world.main(), in_zip);
    upload(&world, &world.push(GUIDE, "Text."), in_zip);
    world.act(&[WORKFLOW, ARTIFACT]).exits(0).notes("were not read: `log/index.html`");
    upload(&world, &world.push(GUIDE, "Text."), |log| {
        zipped(&[
            ("sphinx.log", log.as_bytes()),
            ("doxygen.log.xz", b"\xfd7zXZ\0\0\x04\xe6\xd6\xb4F\x02\0!\x01\x16\0\0\0"),
        ])
    });
    world.act(&[WORKFLOW, ARTIFACT]).exits(3).notes("`log/doxygen.log.xz` has no log");
}

#[test]
fn a_gzipped_log_in_an_artifact_is_read() {
    let world = World::new();
    upload(&world, &world.main(), in_zip);
    upload(&world, &world.push(GUIDE, &see("nowhere")), |log| {
        let mut packed = Vec::new();
        GzEncoder::new(log.as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
        zipped(&[("sphinx.log.gz", packed)])
    });
    world.act(&[WORKFLOW, ARTIFACT]).flags(&["nowhere"]);
}
