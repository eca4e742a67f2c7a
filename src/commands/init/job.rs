//! A job in the form of GitHub Actions, whichever service it comes from, and what its steps come to.

use serde_json::{Value, json};

use super::candidate::tools_in;
use super::expression::{holds_on_push, varies_by_commit};
use super::upload::{self, Upload};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::project::{ProjectFiles, quoted};
use crate::analysis::tool::setup::values::{entries, items, text};
use crate::analysis::tool::setup::{self, Role, Setup};

pub(super) struct Job {
    /// As in "the job `docs` in .github/workflows/ci.yml".
    pub(super) origin: String,
    /// The job's mapping, with the workflow's `env` and `defaults` in it.
    pub(super) yaml: Value,
    pub(super) steps: Vec<Step>,
    /// The site that the job publishes or uploads.
    pub(super) upload: Option<Upload>,
    /// Sentences on what is unknown about the step that builds.
    pub(super) doubts: Vec<String>,
}

pub(super) struct Step {
    pub(super) yaml: Value,
    /// All that the step may run, one command a line.
    pub(super) commands: String,
    pub(super) tools: Vec<&'static Setup>,
}

pub(super) fn run(script: &str) -> Value {
    json!({"run": script})
}

impl Job {
    /// `is_for_site` says that something outside the job's steps shows it to be about a site, such as its name.
    pub(super) fn new(project: &ProjectFiles, origin: String, yaml: Value, is_for_site: bool) -> Self {
        let steps: Vec<_> = items(&yaml["steps"]).map(|step| Step::new(project, &yaml, step)).collect();
        // What is uploaded before the docs tool has run is something else.
        let build = steps.iter().position(|step| step.tools.iter().any(|tool| tool.role != Role::Api));
        let later = || steps.iter().enumerate().skip(build.unwrap_or_default());
        let published = later().filter_map(|(position, step)| {
            let folder = upload::published_folder(&step.yaml, &step.commands)?;
            Some((Upload { step: position, folder, artifact: None }, holds_on_push(&step.yaml["if"]) == Some(false)))
        });
        // A step that a push skips publishes a preview, so any other step comes first.
        let published = published.min_by_key(|(_, is_preview)| *is_preview).map(|(upload, _)| upload);
        let artifact = later().find_map(|(position, step)| upload::artifact(position, &step.yaml, is_for_site));
        // An artifact with a condition may be a preview, which is built for another address than the published site.
        let is_unconditional =
            |upload: &Upload| steps.get(upload.step).is_some_and(|step| !varies_by_commit(&step.yaml["if"]));
        let upload = match (published, artifact) {
            (Some(published), Some(artifact)) if published.folder == artifact.folder && is_unconditional(&artifact) => {
                Some(artifact)
            }
            (published, artifact) => published.or(artifact),
        };
        let mut job = Self { origin, yaml, steps, upload, doubts: Vec::new() };
        if job.uploads_only_sources(project) {
            job.upload = None;
        }
        job
    }

    pub(super) fn commands(&self) -> String {
        self.steps.iter().map(|step| step.commands.as_str()).collect()
    }

    pub(super) fn builds_docs(&self) -> bool {
        self.upload.is_some() || self.steps.iter().any(|step| !step.tools.is_empty())
    }

    /// Whether the uploaded folder is one of Markdown files in the repository, which the host or the browser renders.
    fn uploads_only_sources(&self, project: &ProjectFiles) -> bool {
        let Some(upload) = &self.upload else { return false };
        let count = |extension: &str| {
            let files = project.files().filter(|file| paths::extension(file.path) == Some(extension));
            files.filter(|file| upload.folder == "." || file.path.starts_with(&format!("{}/", upload.folder))).count()
        };
        self.steps.iter().all(|step| step.tools.is_empty()) && count("md") > count("html") && count("html") <= 2
    }

    /// The first step up to `last` that leaves the commit under test before the docs are built.
    pub(super) fn step_with_other_commit(&self, project: &ProjectFiles, last: usize) -> Option<usize> {
        let steps = || self.steps.iter().enumerate().take(last + 1);
        let has_tool = steps().any(|(_, step)| !tools_in(&step.commands).is_empty());
        let is_followed_by_build = |position: usize, rest_of_step: &str| {
            let later = steps().skip(position + 1).map(|(_, step)| step.commands.as_str());
            let later: String = [rest_of_step].into_iter().chain(later).collect();
            !has_tool || !tools_in(&later).is_empty()
        };
        let first_checkout = steps().position(|(_, step)| is_own_checkout(&step.yaml));
        let leaves_commit = |(position, step): &(usize, &Step)| {
            let inputs = &step.yaml["with"];
            let is_checked_out_again = is_own_checkout(&step.yaml)
                && Some(*position) != first_checkout
                && inputs.get("path").is_none()
                && names_fixed_ref(&step.yaml);
            let rest = if is_checked_out_again { Some("") } else { after_switch(project, &step.commands) };
            rest.is_some_and(|rest| is_followed_by_build(*position, rest))
                || setup::all().any(|tool| tool.builds_other_commits(project, &step.commands))
        };
        steps().find(leaves_commit).map(|(position, _)| position)
    }

    /// Takes a task with a name such as `docs`, which could not be followed to a tool, to run the project's tool.
    /// A job that uploads its site needs no such guess.
    pub(super) fn assume_tool(&mut self, project: &ProjectFiles) {
        // `ninja docs`, `cmake --build out --target doc`, `scripts/build-docs.sh`, `org/ci/.github/workflows/docs.yml@v1`
        let task = regex!(
            r"(?xm) (^|[\s/])(make|tox|nox|just|invoke|run|yarn|pnpm|ninja|gradlew|spin|task|poe|--target|tox\ .*-e|nox\ .*-s)(\ -\S+)*
              \ (build[-_:]?)?(docs?|documentation|html)([-_:](build|html))?(\ -|$)
            | \b(build|make)[-_]?docs?\.\w+(\s|$) | /workflows/(build[-_])?docs?\.ya?ml@"
        );
        if self.builds_docs() {
            return;
        }
        let Some(step) = self.steps.iter_mut().find(|step| task.is_match(&step.commands)) else { return };
        let Some((tool, config)) = setup::configured(project).into_iter().next() else { return };
        // The host builds such docs, so the task only prepares their pages.
        if tool.hosted_build(project, config).is_some() {
            return;
        }
        step.tools.push(tool);
        self.doubts.push(format!(
            "`init` could not see which program this runs. Make sure that it runs {} with {}.",
            tool.name, config.path
        ));
    }
}

/// The commands that come after the first one that puts another commit into the repository's own checkout.
fn after_switch<'a>(project: &ProjectFiles, commands: &'a str) -> Option<&'a str> {
    // A variable that is not known has left no word, so `git checkout` alone may name any commit.
    let switch = regex!(
        r"(?m)^cd (?<folder>.*)\n(?:\w+ )*git (?:checkout|switch|archive|reset --hard|worktree add(?: -\S+)* \S+)(?<words>(?: .*)?)$"
    );
    let is_switch = |found: &regex::Captures| {
        let words: Vec<_> = found["words"].split_whitespace().collect();
        let names: Vec<_> = words.iter().filter(|word| !word.starts_with('-')).collect();
        let makes_branch = words.iter().any(|word| ["-b", "-B", "-c", "-C", "--orphan"].contains(word));
        let stays = words.first() == Some(&"--")
            || makes_branch && names.len() <= 1
            || names.is_empty() && found[0].contains("reset")
            || regex!(r"[ /]gh-pages(?: |$)").is_match(&found[0])
            || names
                .first()
                .is_some_and(|name| ["HEAD", "."].contains(name) || name.contains('.') && project.has(name));
        // A folder that the repository does not have is a clone of something else, such as a theme.
        project.has(&found["folder"]) && !stays
    };
    let found = switch.captures_iter(commands).find(is_switch)?;
    commands.get(found.get(0)?.end()..)
}

impl Step {
    pub(super) fn new(project: &ProjectFiles, job: &Value, step: &Value) -> Self {
        let (follower, folder) = follower(project, job, step);
        let commands = follower.follow(&script(project, step), &folder);
        Self { yaml: step.clone(), tools: tools_in(&commands), commands }
    }
}

/// A follower that knows the step's variables, and the folder in which the step starts.
pub(super) fn follower<'a>(project: &'a ProjectFiles, job: &Value, step: &Value) -> (Follower<'a>, String) {
    let mut follower = Follower::new(project);
    for (name, value) in entries(&job["env"]).chain(entries(&step["env"])) {
        follower.set(name, &text(value));
    }
    let folder = step.get("working-directory").unwrap_or(&job["defaults"]["run"]["working-directory"]);
    let folder = follower.expanded(&text(folder));
    (follower, paths::join("", &folder))
}

/// What a step runs. An action is known by its name, unless it is the repository's own.
fn script(project: &ProjectFiles, step: &Value) -> String {
    let own = |step: &Value| text(step.get("run").unwrap_or(&step["uses"]));
    let folder = step["uses"].as_str().and_then(local_path);
    let action = folder.and_then(|folder| project.file(folder, "action.yml").or(project.file(folder, "action.yaml")));
    let in_its_folder = |step: &Value| {
        let folder = paths::join("", &text(&step["working-directory"]));
        format!("cd {}\n{}\ncd {}\n", quoted(&folder), own(step), quoted(&paths::relative_to(&folder, "")))
    };
    match action {
        Some(action) => items(&action.data()["runs"]["steps"]).map(in_its_folder).collect(),
        None => own(step),
    }
}

pub(super) fn is_checkout(step: &Value) -> bool {
    text(&step["uses"]).starts_with("actions/checkout@")
}

/// Whether a step checks out the repository itself, rather than another.
pub(super) fn is_own_checkout(step: &Value) -> bool {
    let is_own = |name: &Value| regex!(r"github\.repository\s*\}\}$|head\.repo\.full_name").is_match(&text(name));
    is_checkout(step) && step["with"].get("repository").is_none_or(is_own)
}

/// Whether a checkout takes the same branch or tag whatever the event is.
pub(super) fn names_fixed_ref(step: &Value) -> bool {
    let reference = text(&step["with"]["ref"]);
    !reference.is_empty()
        && !regex!(r"github\.(sha|ref|head_ref|event\.(number|pull_request\.(head|number|merge)))").is_match(&reference)
}

/// The path after `uses:`, where that names something in the same repository.
pub(super) fn local_path(uses: &str) -> Option<&str> {
    uses.strip_prefix("./").or_else(|| uses.strip_prefix("$/"))
}
