//! Docs builds on services other than GitHub Actions. The action reads Read the Docs; the others' commands are copied.

use serde_json::{Value, json};

use super::actions::is_workflow;
use super::candidate::{Candidate, LogSource};
use super::job::{Job, run};
use super::transplant;
use super::workflow::{checkout, set_up};
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::install::{gems, node_packages};
use crate::analysis::tool::setup::project::{File, Project, in_folder};
use crate::analysis::tool::setup::values::{entries, items, map_text, merged, strings, text};
use crate::analysis::tool::setup::{self, Role, Setup, is_about_docs};

pub(super) fn readthedocs(project: &Project) -> Option<Candidate> {
    let is_settings = |file: &File| regex!(r"^\.?readthedocs\.ya?ml$").is_match(file.name()) && !is_workflow(*file);
    let file = project.files().filter(is_settings).min_by_key(|file| file.depth())?;
    // Each line is a setting, such as `sphinx:`, or a command in a list.
    let commands = Follower::new(project).follow(file.text, "");
    let description = format!("the log of the Read the Docs build ({})", file.path);
    let mut candidate = Candidate::new(LogSource::ReadTheDocs, description, commands);
    if candidate.tools.is_empty() {
        candidate.tools.extend(setup::configured(project).first().map(|(tool, _)| *tool));
    }
    let is_generated = !candidate.tools.is_empty() && candidate.tools.iter().all(|tool| tool.role == Role::Generator);
    candidate.next_steps.push("In the Read the Docs project's settings, turn on pull request builds.".to_owned());
    (!is_generated).then_some(candidate)
}

/// The builds of Netlify and Vercel, which install what the folder's manifests list and then run one command.
pub(super) fn hosts(project: &Project) -> Vec<Candidate> {
    let mut files: Vec<_> =
        project.files().filter(|file| matches!(file.name(), "netlify.toml" | "vercel.json")).collect();
    files.sort_by_key(|file| file.depth());
    files.into_iter().filter_map(|file| host(project, file)).collect()
}

fn host(project: &Project, file: File) -> Option<Candidate> {
    let data = file.data();
    let (usual, preview) = (&data["build"], &data["context"]["deploy-preview"]);
    let setting =
        |netlify: &str, vercel: &str| preview[netlify].as_str().or(usual[netlify].as_str()).or(data[vercel].as_str());
    let base = setting("base", "").map_or(file.folder().to_owned(), |base| paths::join("", base));
    let site = setting("publish", "outputDirectory").map(|folder| match paths::join("", folder) {
        from_top if !base.is_empty() && from_top.starts_with(&format!("{base}/")) => from_top,
        _ => paths::join(&base, folder),
    });
    // A preview's address is not known here, and the site's root serves as well.
    let address = regex!(r"\$\{?(DEPLOY_PRIME_URL|DEPLOY_URL|URL)\b\}?/?");
    let command = address.replace_all(setting("command", "buildCommand")?, "/");
    let mut variables = merged([&usual["environment"], &preview["environment"]]);
    variables.retain(|name, value| !name.starts_with("NETLIFY") && !text(value).starts_with("/opt/"));

    let job = |steps: &[Value]| Job::new(project, file.path.to_owned(), json!({"env": variables, "steps": steps}));
    let build = run(&in_folder(&base, &command));
    let seen = job(std::slice::from_ref(&build)).steps.pop()?.tools;
    let tool = seen.first().copied().or_else(|| tool_behind(project, site.as_deref().unwrap_or(&base)))?;

    let mut steps = vec![checkout(project)];
    let mut install = Vec::new();
    if project.file(&base, "package.json").is_some() {
        let pinned = project.nearest(&base, ".nvmrc").or_else(|| project.nearest(&base, ".node-version"));
        let version = variables.get("NODE_VERSION").map(text).or(pinned.map(|file| file.text.trim().to_owned()));
        steps.push(set_up("node", version.as_deref().unwrap_or("lts/*")));
        install.push(node_packages(project, &base));
    }
    steps.extend(variables.get("PYTHON_VERSION").map(|version| set_up("python", &text(version))));
    install
        .extend(project.file(&base, "requirements.txt").map(|_| in_folder(&base, "pip install -r requirements.txt")));
    install.extend(project.file(&base, "Gemfile").map(|_| gems(&base)));
    let recipe = tool.config(project, "").filter(|_| tool.is_on_hosts).and_then(|config| tool.recipe(project, config));
    for command in recipe.into_iter().flat_map(|recipe| recipe.install) {
        if !install.contains(&command) {
            install.push(command);
        }
    }
    steps.extend(install.iter().map(|command| run(command)).chain([build]));

    let mut job = job(&steps);
    job.steps.last_mut()?.tools = if seen.is_empty() { vec![tool] } else { seen };
    transplant::candidate(project, &job, site, None)
}

/// The tool that writes a published folder: the one whose configuration lies nearest above it.
fn tool_behind(project: &Project, site: &str) -> Option<&'static Setup> {
    let configured = setup::configured(project).into_iter().filter(|(tool, _)| tool.role != Role::Api);
    let above = configured.filter(|(_, config)| site.starts_with(config.folder()));
    above.max_by_key(|(_, config)| config.depth()).map(|(tool, _)| tool)
}

pub(super) fn circleci(project: &Project) -> Vec<Candidate> {
    let Some(file) = project.file(".circleci", "config.yml") else { return Vec::new() };
    let config = file.data();
    let candidate = |(name, job): (&String, &Value)| {
        let mut steps = Vec::new();
        // cimg/python:3.12-browsers
        let image = text(&job["docker"][0]["image"]);
        let language = regex!(r"(?<language>python|node):(?<version>[0-9]+(\.[0-9]+)?)").captures(&image);
        steps.extend(language.map(|found| set_up(group(&found, "language"), group(&found, "version"))));
        let mut unknown = None;
        for step in items(&job["steps"]).flat_map(|step| inlined(&config, step)) {
            match circleci_step(project, step) {
                Ok(step) => steps.extend(step),
                Err(name) => unknown = unknown.or(Some((name, steps.len()))),
            }
        }
        let mut variables = merged([&job["environment"]]);
        // CircleCI's steps hand variables on through this file, which Bash reads by itself.
        variables.insert("BASH_ENV".to_owned(), "/tmp/bash-env".into());
        let job = json!({"env": variables, "defaults": {"run": {"shell": "bash"}}, "steps": steps});
        let job = map_text(&job, &|text| {
            regex!(r"(~|/home/circleci)/(project|repo)\b")
                .replace_all(text, ".")
                .replace("/home/circleci", "/home/runner")
        });
        let mut job = Job::new(project, format!("the job `{name}` in {}", file.path), job);
        let assumed = job.assume_tool(project);
        let build = job.steps.iter().position(|step| !step.tools.is_empty())?;
        let lacking = unknown.filter(|(_, position)| *position <= build);
        let lacking = lacking.map(|(name, _)| format!("add before this what CircleCI's step `{name}` does"));
        let is_tied =
            job.steps.iter().take(build + 1).any(|step| regex!("CIRCLE_|/home/circleci").is_match(&step.commands));
        let tied =
            is_tied.then(|| "adapt this job's scripts, which rely on CircleCI's variables or folders".to_owned());
        transplant::candidate(project, &job, None, assumed.or(lacking).or(tied))
    };
    let mut found: Vec<_> = entries(&config["jobs"]).filter_map(candidate).collect();
    found.sort_by_key(|candidate| !is_about_docs(&candidate.description));
    found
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
fn circleci_step(project: &Project, step: &Value) -> Result<Option<Value>, String> {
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
