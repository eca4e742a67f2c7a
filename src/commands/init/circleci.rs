//! The docs builds on CircleCI, whose logs the action cannot read. Their steps are copied.

use serde_json::{Value, json};

use super::candidate::BuildCandidate;
use super::job::Job;
use super::transplant;
use super::workflow::{checkout, set_up};
use crate::analysis::text::{group, regex};
use crate::analysis::tool::setup::is_about_docs;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::values::{entries, items, map_text, merged, strings, text};

pub(super) fn candidates(project: &ProjectFiles) -> Vec<BuildCandidate> {
    let Some(file) = project.file(".circleci", "config.yml") else { return Vec::new() };
    let config = file.data();
    let jobs = entries(&config["jobs"])
        .filter_map(|(name, job)| docs_job(project, &config, format!("the job `{name}` in {}", file.path), job));
    let mut found: Vec<_> = jobs.flat_map(|job| transplant::candidates(project, &job)).collect();
    found.sort_by_key(|candidate| !is_about_docs(&candidate.origin));
    found
}

/// The job as GitHub Actions would have it, if it builds docs.
fn docs_job(project: &ProjectFiles, config: &Value, origin: String, job: &Value) -> Option<Job> {
    // cimg/python:3.12-browsers
    let image = text(&job["docker"][0]["image"]);
    let language = regex!(r"(?<language>python|node):(?<version>[0-9]+(\.[0-9]+)?)").captures(&image);
    let mut steps = Vec::from_iter(language.map(|found| set_up(group(&found, "language"), group(&found, "version"))));
    let mut first_unknown = None;
    for step in items(&job["steps"]).flat_map(|step| inlined(config, step)) {
        match translated(project, step) {
            Ok(step) => steps.extend(step),
            Err(name) => first_unknown = first_unknown.or(Some((name, steps.len()))),
        }
    }
    let mut variables = merged([&job["environment"]]);
    // CircleCI's steps hand variables on through this file, which Bash reads by itself.
    variables.insert("BASH_ENV".to_owned(), "/tmp/bash-env".into());
    let yaml = json!({"env": variables, "defaults": {"run": {"shell": "bash"}}, "steps": steps});
    let yaml = map_text(&yaml, &|text| {
        regex!(r"(~|/home/circleci)/(project|repo)\b").replace_all(text, ".").replace("/home/circleci", "/home/runner")
    });

    let mut job = Job::new(project, origin, yaml, false);
    job.assume_tool(project);
    let with_tool = job.steps.iter().position(|step| !step.tools.is_empty());
    let build = with_tool.or(job.upload.as_ref().map(|upload| upload.step))?;
    if let Some((name, _)) = first_unknown.filter(|(_, position)| *position <= build) {
        job.doubts.push(format!(
            "CircleCI's step `{name}` could not be copied. Add a step before this one that does the same."
        ));
    }
    if job.steps.iter().take(build + 1).any(|step| regex!("CIRCLE_|/home/circleci").is_match(&step.commands)) {
        job.doubts
            .push("This job's scripts use CircleCI's variables or folders. Adapt them to GitHub Actions.".to_owned());
    }
    Some(job)
}

/// A step is a name, or a mapping with the name as its only key.
fn step_name(step: &Value) -> &str {
    step.as_str().or_else(|| entries(step).next().map(|(name, _)| name.as_str())).unwrap_or_default()
}

/// The steps of a command that the configuration defines, or else the step itself.
fn inlined<'a>(config: &'a Value, step: &'a Value) -> Vec<&'a Value> {
    config["commands"].get(step_name(step)).map_or(vec![step], |command| items(&command["steps"]).collect())
}

/// `Ok(None)` for a step that only serves CircleCI, and the step's name where it has no counterpart.
fn translated(project: &ProjectFiles, step: &Value) -> Result<Option<Value>, String> {
    let details = &step["run"];
    let script = strings(details.get("command").unwrap_or(details)).concat();
    match step_name(step) {
        "checkout" => Ok(Some(checkout(project))),
        "restore_cache" | "save_cache" | "store_artifacts" | "store_test_results" | "add_ssh_keys" => Ok(None),
        "run" if script.contains("circleci-agent") || script.contains("circleci step") => Ok(None),
        "run" if !script.contains("<< ") => {
            let (variables, folder) = (&details["environment"], &details["working_directory"]);
            Ok(Some(json!({"name": details["name"], "run": script, "env": variables, "working-directory": folder})))
        }
        name => Err(name.to_owned()),
    }
}
