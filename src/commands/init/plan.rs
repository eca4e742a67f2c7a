//! The workflow for a project, and what to tell its maintainer.

use anyhow::{Context, Result};

use super::candidate::{BuildCandidate, BuildSource, OwnJob, names};
use super::workflow::{self, MARK, WORKFLOW_PATH};
use super::{choose, guess};
use crate::analysis::model::config::Config;
use crate::analysis::text::{regex, some_of};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{self, CONFIG_PATH, Role, Setup, docs_projects};

/// The most docs projects that a message names.
const MAX_NAMED_PROJECTS: usize = 3;

pub(super) struct PlanOptions<'a> {
    /// Without it the workflow names the usual default branches.
    pub(super) default_branch: Option<&'a str>,
    /// The action, as the workflow names it after `uses:`.
    pub(super) action: &'a str,
    /// Whether the user says that the docs have no build.
    pub(super) no_build: bool,
}

pub(super) struct InitPlan {
    /// `None` if a workflow already runs the action.
    pub(super) workflow: Option<String>,
    summary: String,
    /// Settings that hide broken references.
    advice: Vec<String>,
    next_steps: Vec<String>,
}

pub(super) fn make(project: &ProjectFiles, options: &PlanOptions) -> Result<InitPlan> {
    let config = project.file("", CONFIG_PATH).map(|file| Config::parse(file.text.as_bytes())).transpose();
    let config = config.with_context(|| format!("cannot use the configuration `{CONFIG_PATH}`"))?.unwrap_or_default();
    let build = if options.no_build {
        Some(guess::no_build("on GitHub"))
    } else {
        choose::best(project, options.default_branch)
    };
    let advice = build.as_ref().map(|build| advice(project, build, &config)).unwrap_or_default();
    if let Some(file) = project.files().find(|file| runs_action(*file, options.action)) {
        let mut summary = format!("Wrote nothing, because {} already runs xref-guard.", file.path);
        if advice.is_empty() {
            summary += "\nFound no setting that hides broken references.";
        }
        return Ok(InitPlan { workflow: None, summary, advice, next_steps: Vec::new() });
    }
    let build = build.context(
        "found no docs here: no Markdown or reST file, no docs tool's configuration, and no job that builds a site; \
         run `xref-guard init` at the top of the repository",
    )?;
    let branches = options.default_branch.map_or(vec!["main", "master"], |branch| vec![branch]);

    let mut summary = format!("Wrote {WORKFLOW_PATH}.\nThe workflow checks {}.", build.description);
    let unchecked = unchecked_docs(project, &build);
    if !unchecked.is_empty() {
        let named = some_of(unchecked.into_iter().map(String::from), MAX_NAMED_PROJECTS);
        summary += &format!("\nThe repository has other docs that this workflow does not seem to check: {named}.");
    }
    let next_steps = next_steps(project, &build, &branches, options.action);
    let workflow = workflow::render(&build, &branches, options.action, config.waiver_label.is_some());
    Ok(InitPlan { workflow: Some(workflow), summary, advice, next_steps })
}

impl InitPlan {
    pub(super) fn describe(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        let sections = [
            ("Some settings hide broken links from the build's log:", &self.advice),
            ("Next steps:", &self.next_steps),
        ];
        for (heading, items) in sections {
            if !items.is_empty() {
                lines.extend([String::new(), heading.to_owned()]);
                lines.extend(items.iter().map(|item| format!("  - {item}")));
            }
        }
        // The names of jobs and folders come from the repository, and must not steer the terminal.
        lines.join("\n").replace(|character: char| character.is_control() && character != '\n', " ") + "\n"
    }
}

fn next_steps(project: &ProjectFiles, build: &BuildCandidate, branches: &[&str], action: &str) -> Vec<String> {
    let mut steps: Vec<_> = build
        .doubts
        .iter()
        .map(|doubt| format!("At the comment {MARK} in the workflow: {}", doubt.full_text()))
        .collect();
    if action.starts_with("OWNER/") {
        steps.push("Replace OWNER in the workflow with the account that hosts xref-guard.".to_owned());
    }
    steps.extend(build.edits.iter().chain(&build.next_steps).cloned());
    if choose::misses_site(project, build) {
        steps.push(format!(
            "The {} log leaves out some broken links, which only the built site shows. To check those too, upload the \
             site with actions/upload-artifact in the job that builds it, and give the artifact's name as `site-artifact`.",
            names(&build.tools)
        ));
    }
    if matches!(build.source, BuildSource::OwnJob(_)) {
        steps.push(format!(
            "Open a pull request with the workflow. Its check may be `inconclusive`, because {} has no build to compare \
             with until the workflow is merged.",
            branches.join(" or ")
        ));
    }
    steps.push(
        "Merge the workflow. Then make the check `xref-guard` required in the repository's branch rules.".to_owned(),
    );
    steps
}

fn runs_action(file: ProjectFile, action: &str) -> bool {
    let repository = action.split('@').next();
    let mut used = regex!(r#"(?m)^[\s-]*uses:\s*["']?([^\s@]+)@"#).captures_iter(file.text);
    file.is_workflow() && used.any(|found| found[1].ends_with("/xref-guard") || Some(&found[1]) == repository)
}

/// The configurations of the manuals that a build leaves out. API docs are not named, since a manual often holds them.
fn unchecked_docs<'a>(project: &ProjectFiles<'a>, build: &BuildCandidate) -> Vec<&'a str> {
    let mut manuals = docs_projects::configurations(project);
    manuals.retain(|(tool, _)| tool.role != Role::Api);
    if build.tools.is_empty() && manuals.first().is_some_and(|(_, config)| choose::may_build_manual(build, *config)) {
        manuals.remove(0);
    }
    let is_built = |tool: &Setup, config: ProjectFile| {
        let used = tool.configs_used(project, &build.commands);
        let is_run = build.tools.contains(&tool) && used.iter().any(|used| used.root() == config.root());
        // A generator's pages are checked only if they are in the site that the workflow hands over.
        let is_left_out = match (&build.source, tool.site(project, config, &build.commands)) {
            (BuildSource::OwnJob(OwnJob { site: Some(uploaded), .. }), Some(site)) => {
                build.published.is_none() && *uploaded != site
            }
            _ => false,
        };
        is_run && !(tool.role == Role::Generator && is_left_out)
    };
    manuals.into_iter().filter(|(tool, config)| !is_built(tool, *config)).map(|(_, config)| config.path).collect()
}

fn advice(project: &ProjectFiles, build: &BuildCandidate, config: &Config) -> Vec<String> {
    let tools: Vec<_> = setup::all().filter(|tool| build.tools.contains(tool)).collect();
    let mut advice: Vec<_> = tools.iter().flat_map(|tool| tool.advice(project, &build.commands)).collect();
    // With `quiet-build`, a job that ran no tool at all would pass. So the tool must be seen to run.
    let is_silent = |tool: &&Setup| tool.is_run_by(&build.commands) && tool.is_silent(project, &build.commands);
    let has_artifact = build.hands_over_site() && !matches!(build.source, BuildSource::ReadTheDocs);
    if !config.quiet_build && !has_artifact && !tools.is_empty() && tools.iter().all(is_silent) {
        advice.push(format!(
            "Set `quiet-build: true` in {CONFIG_PATH}. This build prints nothing when all links work, and without \
             that setting an empty log is `inconclusive`."
        ));
    }
    advice
}

#[cfg(test)]
mod tests;
