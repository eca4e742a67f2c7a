//! Chooses the workflow for a project, and what to tell its maintainer.

use anyhow::{Context, Result};
use serde_json::json;

use super::actions::{self, is_workflow};
use super::candidate::{Candidate, LogSource, OwnJob};
use super::job::run;
use super::workflow::{self, MARK, checkout};
use super::{WORKFLOW_PATH, services};
use crate::analysis::model::config::Config;
use crate::analysis::text::{regex, some_of};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::project::{File, Project};
use crate::analysis::tool::setup::{self, CONFIG_PATH, Role, Setup, docs_projects};

pub(super) struct Plan {
    /// None if a workflow already runs the action.
    pub(super) workflow: Option<String>,
    summary: String,
    /// Settings that hide broken references.
    advice: Vec<String>,
    next_steps: Vec<String>,
}

pub(super) fn make(project: &Project, default_branch: Option<&str>, action: &str) -> Result<Plan> {
    let config = project.file("", CONFIG_PATH).map(|file| Config::parse(file.text.as_bytes())).transpose();
    let config = config.with_context(|| format!("cannot use the configuration `{CONFIG_PATH}`"))?.unwrap_or_default();
    let configured = setup::configured(project);
    let build = choose(project, &configured, default_branch);
    let advice = build.as_ref().map(|build| advice(project, build, &config)).unwrap_or_default();
    if let Some(file) = project.files().find(|file| runs_action(*file, action)) {
        let summary = format!("Wrote nothing: {} already runs xref-guard.", file.path);
        return Ok(Plan { workflow: None, summary, advice, next_steps: Vec::new() });
    }
    let build = build.context(
        "found no docs here: no job that builds them, and no conf.py, mkdocs.yml, book.toml, Doxyfile or the like; \
         run `init` at the top of the repository, or copy a workflow from docs/workflows.md",
    )?;
    let branches = default_branch.map_or(vec!["main", "master"], |branch| vec![branch]);

    let mut summary = format!("Wrote {WORKFLOW_PATH}. It checks {}.", build.description);
    let unchecked = unchecked_docs(project, &configured, &build);
    if !unchecked.is_empty() {
        let named = some_of(unchecked.into_iter().map(String::from), 1);
        summary += &format!("\nIt was not seen to build {named}, whose pages may go unchecked.");
    }
    let mut next_steps = Vec::from_iter(build.doubt.iter().map(|doubt| format!("At the line marked {MARK}, {doubt}.")));
    if action.starts_with("OWNER/") {
        next_steps.push("Replace OWNER in the workflow with the account that hosts xref-guard.".to_owned());
    }
    next_steps.extend(build.edits.iter().chain(&build.next_steps).cloned());
    next_steps.extend(unchecked_site(project, &build));
    if matches!(build.source, LogSource::OwnJob(_)) {
        next_steps.push(format!(
            "Expect `inconclusive` on the pull request that adds the workflow. The first push to {} builds the baseline.",
            branches.join(" or ")
        ));
    }
    next_steps.push("Merge the workflow, then make the check `xref-guard` required on the base branch.".to_owned());
    let workflow = workflow::render(&build, &branches, action, config.waiver_label.is_some());
    Ok(Plan { workflow: Some(workflow), summary, advice, next_steps })
}

impl Plan {
    pub(super) fn describe(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        for (heading, items) in
            [("So that broken references reach the log:", &self.advice), ("Next:", &self.next_steps)]
        {
            if !items.is_empty() {
                lines.extend([String::new(), heading.to_owned()]);
                lines.extend(items.iter().map(|item| format!("  - {item}")));
            }
        }
        lines.join("\n") + "\n"
    }
}

fn runs_action(file: File, action: &str) -> bool {
    let repository = action.split('@').next();
    let mut used = regex!(r#"(?m)^[\s-]*uses:\s*["']?([^\s@]+)@"#).captures_iter(file.text);
    is_workflow(file) && used.any(|found| found[1].ends_with("/xref-guard") || Some(&found[1]) == repository)
}

/// The configurations of the manuals that a build leaves out. A manual may well hold what an API tool makes.
fn unchecked_docs<'a>(project: &Project<'a>, configured: &[(&Setup, File)], build: &Candidate) -> Vec<&'a str> {
    let used: Vec<_> = build.tools.iter().flat_map(|tool| tool.configs_used(project, &build.commands)).collect();
    let mut unchecked = Vec::new();
    for (tool, _) in configured.iter().filter(|(tool, _)| tool.role != Role::Api) {
        // One tool's files in one folder are variants of the same docs.
        let is_variant = |a: &File, b: &File| build.tools.contains(tool) && a.folder() == b.folder();
        let is_used = |config: &File| used.iter().any(|it| it.path == config.path || is_variant(it, config));
        unchecked.extend(tool.configs(project).iter().filter(|config| !is_used(config)).map(|config| config.path));
    }
    unchecked
}

/// What to do where the workflow reads only the log of a tool whose site shows more.
fn unchecked_site(project: &Project, build: &Candidate) -> Option<String> {
    if matches!(build.source, LogSource::OwnJob(OwnJob { site: Some(_), .. })) {
        return None;
    }
    let site_of = |tool: &Setup| tool.recipe(project, tool.config(project, &build.commands)?)?.site;
    let mut manuals = build.tools.iter().filter(|tool| tool.role == Role::Manual);
    let (name, site) = manuals.find_map(|tool| Some((tool.name, site_of(tool)?)))?;
    Some(format!(
        "{name} does not log every broken link. To check them all, upload the built site ({site}) as an artifact, \
         and name that in `site-artifact`."
    ))
}

/// The manual comes before API pages alone. Then a sure build comes before a doubtful one, the main docs before lesser
/// ones, and what works as it is before what must be edited. Among equals the first wins.
fn choose(project: &Project, configured: &[(&'static Setup, File)], default_branch: Option<&str>) -> Option<Candidate> {
    let mut found = Vec::from_iter(services::readthedocs(project));
    let (to_read, to_copy): (Vec<_>, Vec<_>) = actions::candidates(project, default_branch)
        .into_iter()
        .partition(|it| !matches!(it.source, LogSource::OwnJob(_)));
    found.extend([to_read, services::hosts(project), to_copy, services::circleci(project)].into_iter().flatten());
    found.extend(configured.first().and_then(|(tool, config)| usual(project, tool, *config)));

    let has_manual = configured.first().is_some_and(|(tool, _)| tool.role != Role::Api);
    let lacks_manual = |it: &Candidate| !it.tools.is_empty() && it.tools.iter().all(|tool| tool.role == Role::Api);
    let is_lesser = |it: &Candidate| {
        it.tools.iter().any(|tool| tool.role != Role::Api && tool.misses_main_docs(project, &it.commands))
    };
    found
        .into_iter()
        .min_by_key(|it| (has_manual && lacks_manual(it), it.doubt.is_some(), is_lesser(it), !it.edits.is_empty()))
}

/// The project's own task for the docs if it has one, and else the tool's usual command. No service is seen to run
/// either, so there is always a doubt.
fn usual(project: &Project, tool: &'static Setup, config: File) -> Option<Candidate> {
    let recipe = tool.recipe(project, config)?;
    let follow = |command: &str| Follower::new(project).follow(command, "");
    let task = docs_projects::own_tasks(project, tool, config).into_iter().min_by_key(|task| !task.installs);
    let task = task.map(|task| if task.installs { format!("pipx run {}", task.command) } else { task.command });
    let task = task.as_deref();
    let build = task.or(recipe.build.as_deref());
    // Tox and nox install for themselves.
    let install = if task.is_some_and(|task| task.starts_with("pipx")) { &[][..] } else { &recipe.install };

    let mut steps = vec![checkout(project)];
    steps.extend(install.iter().map(|command| run(command)));
    let (marked, doubt) = match build {
        None => (steps.len(), "write the command that builds the docs; until then the job fails"),
        Some(_) if !install.is_empty() && !recipe.is_install_known => {
            (1, "write what installs all that the docs need; the project does not list it")
        }
        Some(_) => {
            (steps.len(), "make sure that this is how the docs are built, and add any step that must come first")
        }
    };
    let build = build.unwrap_or("exit 1");
    steps.push(run(build));
    let commands = if task.is_some() { follow(build) } else { build.to_owned() };
    let job = OwnJob { settings: json!({"runs-on": "ubuntu-latest"}), steps, marked, site: recipe.site.clone() };
    let description = format!("its own {} build ({}), since no job could be read or copied", tool.name, config.path);
    let candidate = Candidate::new(LogSource::OwnJob(job), description, commands);
    Some(Candidate { tools: vec![tool], doubt: Some(doubt.to_owned()), ..candidate })
}

fn advice(project: &Project, build: &Candidate, config: &Config) -> Vec<String> {
    let tools: Vec<_> = setup::all().filter(|tool| build.tools.contains(tool)).collect();
    let mut advice: Vec<_> = tools.iter().flat_map(|tool| tool.advice(project, &build.commands)).collect();
    // With `quiet-build`, a job that ran no tool at all would pass. So the tool must be seen to run.
    let is_silent = |tool: &&Setup| tool.is_run_by(&build.commands) && tool.is_silent(project, &build.commands);
    if !config.quiet_build && !tools.is_empty() && tools.iter().all(is_silent) {
        advice.push(format!(
            "Set `quiet-build: true` in {CONFIG_PATH}. As this build is set up, it logs nothing when it is clean, \
             which is inconclusive."
        ));
    }
    advice
}

#[cfg(test)]
mod tests;
