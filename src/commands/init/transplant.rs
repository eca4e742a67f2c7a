//! Copies the steps that build the docs into the new workflow, without those that publish or hold a secret.

use serde_json::Value;

use super::candidate::{BuildCandidate, BuildSource, Doubt, OwnJob, names};
use super::expression::holds_on_push;
use super::job::{Job, Step, is_checkout, is_own_checkout, names_fixed_ref, run};
use super::node_site::{NodeSite, SAVED_SITE};
use super::publishing::{self, CutScript, has_secret, script_needs_secret, without_secrets};
use super::workflow::{FOUND_SITE, find_site, reads_pages_settings};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::values::{merged, text};
use crate::analysis::tool::setup::{self, Recipe, Role, Setup};

const LEFT_OUT: &str =
    "A step that uses a secret was left out here. If the build needs that step, add it without the secret.";
const LACKS_VALUE: &str = "This step uses a value that only the original workflow has. Replace that value.";
const MAY_PUBLISH: &str = "This step may also publish the docs. Make sure that it only builds them.";
pub(super) const OTHER_COMMIT: &str = "The next step builds another commit, so it would not check the pull request. \
                            Make it build the files that are checked out.";
const OTHER_JOB: &str = "The original job downloads files that another job made. Add the steps that make those files.";
const OTHER_BRANCH: &str = "The original job builds another branch, and this one builds the pull request. \
                            Make sure that this branch has the sources of the docs.";
const OTHER_REPOSITORY: &str = "The original job checks out only other repositories. Make it build this repository.";
pub(super) const UNKNOWN_SITE: &str = "`init` could not tell where the build writes the site, so the next step looks for it. \
     If you know the folder, delete that step and give the folder as `path` of the upload.";

/// The ways to copy a job. The first goes up to the job's upload, since the steps after the docs tool may put the site
/// together. The second ends with the docs tool, which helps where those steps cannot be copied.
pub(super) fn candidates(project: &ProjectFiles, job: &Job) -> Vec<BuildCandidate> {
    if job.yaml.get("uses").is_some() {
        return Vec::new();
    }
    let builder = builder(project, job);
    let mut found = Vec::new();
    if let Some(upload) = &job.upload {
        let mut copy = JobCopy::new(project, job, builder, upload.step);
        copy.site = Some(upload.folder.clone());
        found.push(BuildCandidate { published: Some(upload.folder.clone()), ..copy.into_candidate() });
    }
    if let Some(builder) = builder {
        found.push(JobCopy::new(project, job, Some(builder), builder.step).into_candidate());
    }
    found
}

/// Copies a job that shows neither a docs tool nor a folder, up to the step that sends something away.
pub(super) fn before_publishing(project: &ProjectFiles, job: &Job) -> Option<BuildCandidate> {
    let sends = |step: &Step| {
        publishing::cut_script(project, &job.yaml, &step.yaml).is_some()
            || publishing::is_publishing_action(&step.yaml)
            || may_publish(&step.commands)
            || regex!(r"(?m)^make (push|upload)$").is_match(&step.commands)
            || has_secret(&step.yaml) && regex!("(?i)^deploy").is_match(&text(&step.yaml["name"]))
    };
    let first_run = job.steps.iter().position(|step| step.yaml.get("run").is_some() && !sends(step))?;
    let (end, _) = job.steps.iter().enumerate().skip(first_run).find(|(_, step)| sends(step))?;
    Some(BuildCandidate { is_guess: true, ..JobCopy::new(project, job, None, end.checked_sub(1)?).into_candidate() })
}

/// The step that runs the job's main docs tool.
#[derive(Clone, Copy)]
struct Builder {
    step: usize,
    tool: &'static Setup,
}

fn builder(project: &ProjectFiles, job: &Job) -> Option<Builder> {
    let end = job.upload.as_ref().map_or(job.steps.len(), |upload| upload.step + 1);
    let steps = || job.steps.iter().enumerate().take(end);
    let tool = *steps().flat_map(|(_, step)| &step.tools).min_by_key(|tool| tool.role == Role::Api)?;
    let only_builds = |step: &Step| {
        !publishing::is_publishing_action(&step.yaml)
            && publishing::cut_script(project, &job.yaml, &step.yaml).is_none()
    };
    let runs_on_push = |step: &Step| holds_on_push(&step.yaml["if"]) != Some(false);
    let builders = steps().filter(|(_, step)| step.tools.contains(&tool));
    let (step, _) = builders.max_by_key(|(_, step)| (only_builds(step), runs_on_push(step)))?;
    Some(Builder { step, tool })
}

/// The copy of a job, as it grows step by step.
struct JobCopy<'a> {
    project: &'a ProjectFiles<'a>,
    job: &'a Job,
    builder: Option<Builder>,
    /// The position of the last step that is copied.
    last: usize,
    steps: Vec<Value>,
    doubts: Vec<Doubt>,
    site: Option<String>,
}

impl<'a> JobCopy<'a> {
    fn new(project: &'a ProjectFiles<'a>, job: &'a Job, builder: Option<Builder>, last: usize) -> Self {
        let mut copy = Self { project, job, builder, last, steps: Vec::new(), doubts: Vec::new(), site: None };
        let checkouts: Vec<_> = copy.originals().filter(|step| is_checkout(&step.yaml)).collect();
        if !checkouts.is_empty() && !checkouts.iter().any(|step| is_own_checkout(&step.yaml)) {
            copy.stop(OTHER_REPOSITORY);
        }
        let with_other_commit = job.step_with_other_commit(project, last);
        for (position, step) in copy.originals().enumerate() {
            if with_other_commit == Some(position) {
                copy.stop(OTHER_COMMIT);
            }
            match builder {
                Some(builder) if builder.step == position => copy.add_build(step, builder.tool),
                _ => copy.add_other(position, step),
            }
        }
        copy
    }

    fn originals(&self) -> impl Iterator<Item = &'a Step> + use<'a> {
        self.job.steps.iter().take(self.last + 1)
    }

    /// Notes a doubt about the step that is added next.
    fn doubt(&mut self, text: impl Into<String>) {
        self.doubts.push(Doubt::new(self.steps.len(), text));
    }

    fn stop(&mut self, text: &str) {
        if self.doubts.iter().all(|doubt| doubt.text != text) {
            self.doubts.push(Doubt::stopping(self.steps.len(), text));
        }
    }

    fn push(&mut self, step: Value) {
        let mut outputs = regex!(r"\bsteps\.(?<id>[\w-]+)\.")
            .captures_iter(&step.to_string())
            .map(|it| it["id"].to_owned())
            .collect::<Vec<_>>();
        outputs.retain(|id| self.steps.iter().all(|earlier| earlier["id"] != *id));
        if !outputs.is_empty() || needs_its_workflow(&step) || script_needs_secret(&self.job.yaml, &step) {
            self.doubt(LACKS_VALUE);
        }
        self.steps.push(step);
    }

    fn add_build(&mut self, original: &Step, tool: &Setup) {
        for text in &self.job.doubts {
            self.doubt(text);
        }
        let mut step = without_secrets(&original.yaml);
        remove(&mut step, &["if", "continue-on-error"]);
        if let Some(build) = tool.as_build_only(&step) {
            self.site = Some(build.site);
            return self.push(build.step);
        }
        if let Some(cut) = publishing::cut_script(self.project, &self.job.yaml, &step) {
            step = self.without_publishing(step, cut, original, tool);
        } else if publishing::is_publishing_action(&step) {
            step = self.usual_build(original, tool);
        } else if may_publish(&original.commands) {
            self.doubt(MAY_PUBLISH);
        }
        self.site = self.site_of(&step, tool);
        self.push(step);
    }

    fn recipe(&self, original: &Step, tool: &Setup) -> Option<Recipe> {
        tool.recipe(self.project, tool.config(self.project, &original.commands)?)
    }

    /// The script up to the command that publishes. If that command was also the build, the usual one takes its place.
    fn without_publishing(&mut self, mut step: Value, cut: CutScript, original: &Step, tool: &Setup) -> Value {
        let front = cut.front.clone().unwrap_or_default();
        step["run"] = front.as_str().into();
        if Step::new(self.project, &self.job.yaml, &step).tools.contains(&tool) {
            return step;
        }
        let Some(build) = self.recipe(original, tool).and_then(|recipe| recipe.build) else {
            return self.usual_build(original, tool);
        };
        if cut.front.is_none() || !tool.is_run_by(&cut.command) {
            self.doubt(usual_command_doubt(tool));
        }
        // The usual command starts at the top of the repository.
        let front = front.replace("cd ", "pushd ");
        let back = if front.contains("pushd ") || step.get("working-directory").is_some() {
            "cd \"$GITHUB_WORKSPACE\"\n"
        } else {
            ""
        };
        if front.is_empty() {
            remove(&mut step, &["working-directory"]);
            step["run"] = format!("{}{build}", cut.runner).into();
        } else {
            step["run"] = format!("{front}\n{back}{}{build}", cut.runner).into();
        }
        remove(&mut step, &["name"]);
        self.at_top(step)
    }

    /// The step that stands in for an action that both builds and publishes.
    fn usual_build(&mut self, original: &Step, tool: &Setup) -> Value {
        self.doubt(usual_command_doubt(tool));
        let recipe = self.recipe(original, tool);
        let script = recipe.and_then(|recipe| Some([recipe.install, vec![recipe.build?]].concat().join("\n")));
        self.at_top(run(script.as_deref().unwrap_or("exit 1")))
    }

    fn at_top(&self, mut step: Value) -> Value {
        if self.job.yaml["defaults"]["run"].get("working-directory").is_some() {
            step["working-directory"] = ".".into();
        }
        step
    }

    /// Where a step leaves the tool's site. That is unknown if the step moves files, or the checkout is in a folder.
    fn site_of(&self, step: &Value, tool: &Setup) -> Option<String> {
        let moves_files = regex!(r"(?m)(^|&&|;)\s*mv\s").is_match(&text(&step["run"]));
        let is_in_folder =
            self.steps.iter().find(|it| is_own_checkout(it)).is_some_and(|it| it["with"].get("path").is_some());
        if moves_files || is_in_folder {
            return None;
        }
        let commands = Step::new(self.project, &self.job.yaml, step).commands;
        tool.site(self.project, tool.config(self.project, &commands)?, &commands)
    }

    fn add_other(&mut self, position: usize, original: &Step) {
        let Some(mut step) = self.on_every_event(original) else { return };
        let is_upload = self.job.upload.as_ref().is_some_and(|upload| upload.step == position);
        let action = text(&step["uses"]);
        if action.contains("download-artifact") {
            return self.stop(OTHER_JOB);
        }
        // GitHub fails a job that uses these versions, and a build works without its cache.
        if regex!(r"^actions/cache@v[12]\b").is_match(&action) {
            return;
        }
        // The step prepares a commit with what a step for publishing has brought, such as a key.
        let script = text(&step["run"]);
        if only_names_author(&script) && self.without_lost_outputs(&script) != script {
            return;
        }
        if is_checkout(&step) {
            self.adapt_checkout(&mut step);
        } else if reads_pages_settings(&step) {
            // The step gives the site its base path. With these two inputs it would also change the repository's settings.
            if let Some(inputs) = step.get_mut("with") {
                remove(inputs, &["enablement", "token"]);
            }
        } else if publishing::is_publishing_action(&step)
            || is_upload && !action.is_empty()
            || self.restores_site(&step)
        {
            return;
        } else if let Some(cut) = publishing::cut_script(self.project, &self.job.yaml, &step) {
            // Where no docs tool is in sight, the commands before the one that publishes may be the build.
            let front = cut.front.unwrap_or_default();
            if self.builder.is_some() || !is_upload {
                return;
            }
            if !publishes_only(&cut.command, &original.commands) {
                self.doubt("The original job builds and publishes with one command. Add a step here that only builds.");
            }
            if front.is_empty() {
                return;
            }
            step["run"] = front.into();
        } else if may_publish(&original.commands) || releases_with_secret(&step) {
            self.doubt(MAY_PUBLISH);
        }
        // An action that turns a secret into outputs for later steps cannot do without it.
        let passes_secret_on = !action.is_empty() && step.get("id").is_some() && has_secret(&step["env"]);
        if passes_secret_on || script_needs_secret(&self.job.yaml, &step) {
            return self.doubt(LEFT_OUT);
        }
        let step = without_secrets(&step);
        if !has_secret(&step) {
            self.push(step);
        }
    }

    /// The step without a condition on the event. It is `None` for a step that a push to the default branch skips.
    fn on_every_event(&self, original: &Step) -> Option<Value> {
        let mut step = original.yaml.clone();
        let condition = &original.yaml["if"];
        // The build and the upload lose their conditions, and so must the steps that prepare them under the same ones.
        let deciding = [self.builder.map(|builder| builder.step), Some(self.last)].into_iter().flatten();
        let is_shared =
            deciding.filter_map(|position| self.job.steps.get(position)).any(|it| it.yaml["if"] == *condition);
        let condition = self.without_lost_outputs(&text(condition));
        match holds_on_push(&condition.as_str().into()) {
            Some(false) if !is_shared => return None,
            None if !is_shared && !condition.is_empty() => *step.get_mut("if")? = condition.into(),
            _ => remove(&mut step, &["if"]),
        }
        Some(step)
    }

    /// In a condition, the output of a step that was left out is empty, as it is for GitHub.
    fn without_lost_outputs(&self, condition: &str) -> String {
        let kept = |found: &regex::Captures| {
            let is_kept = self.steps.iter().any(|step| step["id"] == found["id"]);
            if is_kept { found[0].to_owned() } else { "''".to_owned() }
        };
        regex!(r"\bsteps\.(?<id>[\w-]+)\.[\w.-]+").replace_all(condition, kept).into_owned()
    }

    /// With a `ref`, every pull request would get a build of that branch. A further checkout keeps its `ref`.
    fn adapt_checkout(&mut self, step: &mut Value) {
        let is_further = self.steps.iter().any(is_own_checkout);
        let is_main = is_own_checkout(step) && !is_further;
        let is_usual_branch =
            regex!(r"^(refs/heads/)?(main|master|dev|develop|trunk)$|\$").is_match(&text(&step["with"]["ref"]));
        if is_main && names_fixed_ref(step) && !is_usual_branch {
            match self.builder {
                Some(builder) if builder.tool.config(self.project, "").is_some() => {}
                Some(_) => self.stop(OTHER_BRANCH),
                None => self.doubt(OTHER_BRANCH),
            }
        }
        if let Some(inputs) = step.get_mut("with").and_then(Value::as_object_mut) {
            let names_commit = |key: &str| ["ref", "repository"].contains(&key);
            inputs.retain(|key, value| !(is_main && names_commit(key) || key == "token" || has_secret(value)));
        }
    }

    /// Whether a step restores an earlier build's site from a cache. Its old pages would hide a page that has moved.
    fn restores_site(&self, step: &Value) -> bool {
        let Some(upload) = &self.job.upload else { return false };
        let holds_site =
            |path: &str| format!("{}/", upload.folder).starts_with(&format!("{}/", paths::normalise(path.trim())));
        text(&step["uses"]).starts_with("actions/cache") && text(&step["with"]["path"]).lines().any(holds_site)
    }

    /// The step that saves the site's pages, where the job publishes a server.
    fn saving_step(&self) -> Option<Value> {
        let folder = self.site.as_deref().filter(|_| self.builder.is_none())?;
        let site = NodeSite::find(self.project, self.project.nearest(folder, "package.json"))?;
        if site.has_server_in(folder) { site.saving_step() } else { None }
    }

    fn into_candidate(mut self) -> BuildCandidate {
        let settings = settings(&self.job.yaml);
        if needs_its_workflow(&settings) {
            let text = "The job's settings above use a value that only the original workflow has. Replace that value.";
            self.doubts.push(Doubt::new(0, text));
        }
        if self.builder.is_none() {
            let last_step = self.steps.len().saturating_sub(1);
            self.doubts.extend(self.job.doubts.iter().map(|text| Doubt::new(last_step, text)));
        }
        if self.site.as_deref().is_some_and(|site| needs_its_workflow(&site.into())) {
            self.doubt(LACKS_VALUE);
        }
        if let Some(step) = self.saving_step() {
            self.steps.push(step);
            self.site = Some(SAVED_SITE.to_owned());
        }
        if self.site.is_none() && self.builder.is_none_or(|builder| builder.tool.role == Role::Generator) {
            self.doubt(UNKNOWN_SITE);
            self.steps.push(find_site());
            self.site = Some(FOUND_SITE.to_owned());
        }
        let is_run = |tool: &&Setup| self.originals().any(|step| step.tools.contains(tool));
        let tools: Vec<_> = setup::all().filter(is_run).collect();
        let what = if tools.is_empty() { "site".to_owned() } else { format!("{} docs", names(&tools)) };
        let description = format!("the {what}, which it builds with steps copied from {}", self.job.origin);
        let commands = self.originals().map(|step| step.commands.as_str()).collect();
        let source = BuildSource::OwnJob(OwnJob { settings, steps: self.steps, site: self.site });
        BuildCandidate {
            tools,
            doubts: self.doubts,
            origin: self.job.origin.clone(),
            ..BuildCandidate::new(source, description, commands)
        }
    }
}

/// Whether a command publishes by itself, rather than through a task that may also build.
fn publishes_only(command: &str, followed: &str) -> bool {
    super::upload::published_folder(&Value::Null, command).is_some() || !followed.contains("build")
}

/// Whether a step is given a secret to run a task with a name such as `Release`.
fn releases_with_secret(step: &Value) -> bool {
    has_secret(&step["env"]) && regex!(r"(?i)\s(release|publish|deploy)\b").is_match(&text(&step["run"]))
}

fn only_names_author(script: &str) -> bool {
    let sets_author = |line: &str| regex!(r"^\s*git config (?:--\w+ )*(?:user|commit|tag|gpg)\.").is_match(line);
    !script.trim().is_empty() && script.lines().all(|line| line.trim().is_empty() || sets_author(line))
}

fn may_publish(commands: &str) -> bool {
    regex!(r"\bgit push\b|gh-deploy|ghp-import|\bgh-pages -|\bmike deploy\b").is_match(commands)
}

fn usual_command_doubt(tool: &Setup) -> String {
    format!(
        "The original step also publishes the docs, so this is {}'s usual command instead. Make sure that it builds all the docs.",
        tool.name
    )
}

fn remove(mapping: &mut Value, keys: &[&str]) {
    if let Some(entries) = mapping.as_object_mut() {
        entries.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

fn needs_its_workflow(yaml: &Value) -> bool {
    let context = regex!(r#"(\$\{\{[^}]*|"if":"[^"]*)\b(matrix|needs|inputs|workflow_run|release|client_payload)\.\w"#);
    has_secret(yaml) || context.is_match(&yaml.to_string())
}

fn settings(job: &Value) -> Value {
    let job = without_secrets(job);
    let mut settings = merged([&job]);
    settings.retain(|key, _| ["container", "defaults", "env", "services"].contains(&key.as_str()));
    // A project's own runners are not for a stranger's pull request.
    let hosted = regex!(r"(?i)^(ubuntu-(latest|2[2-9]\.04)|(macos|windows)-(latest|[0-9]+)(-intel)?)$");
    let runner = job["runs-on"].as_str().filter(|name| hosted.is_match(name));
    settings.insert("runs-on".to_owned(), runner.unwrap_or("ubuntu-latest").into());
    settings.into()
}
