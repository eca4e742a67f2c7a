//! A job in the form of GitHub Actions, whichever service it comes from, and what its steps come to.

use serde_json::{Value, json};

use super::candidate::tools_in;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::project::Project;
use crate::analysis::tool::setup::values::{entries, items, text};
use crate::analysis::tool::setup::{self, Setup};

pub(super) struct Job {
    /// As in "the job `docs` in .github/workflows/ci.yml".
    pub(super) origin: String,
    /// The job's mapping, with the workflow's `env` and `defaults` in it.
    pub(super) yaml: Value,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    pub(super) yaml: Value,
    /// All that it may run, one command a line.
    pub(super) commands: String,
    pub(super) tools: Vec<&'static Setup>,
}

pub(super) fn run(script: &str) -> Value {
    json!({"run": script})
}

impl Job {
    pub(super) fn new(project: &Project, origin: String, yaml: Value) -> Self {
        let steps = items(&yaml["steps"]).map(|step| Step::new(project, &yaml, step)).collect();
        Self { origin, yaml, steps }
    }

    pub(super) fn commands(&self) -> String {
        self.steps.iter().map(|step| step.commands.as_str()).collect()
    }

    /// Whether a script leaves the commit under test for a branch, before the docs are built.
    pub(super) fn switches_branch(&self) -> bool {
        let commands = self.commands();
        let switch = regex!(r"(?m)^git (checkout|switch)( -[fq]+)* (origin/)?(main|master|develop|trunk|stable)$");
        let later = switch.find(&commands).and_then(|found| commands.get(found.end()..));
        later.is_some_and(|later| !tools_in(later).is_empty())
    }

    /// Takes a task with a name such as `docs`, which could not be followed to a tool, to run the project's tool.
    /// Returns the doubt that this leaves.
    pub(super) fn assume_tool(&mut self, project: &Project) -> Option<String> {
        // `ninja docs`, `cmake --build out --target doc`, `scripts/build-docs.sh`, `org/ci/.github/workflows/docs.yml@v1`
        let task = regex!(
            r"(?xm) (^|[\s/])(make|tox|nox|just|invoke|run|yarn|pnpm|ninja|gradlew|spin|task|poe|--target|tox\ .*-e|nox\ .*-s)(\ -\S+)*
              \ (build[-_:]?)?(docs?|documentation|html)([-_:](build|html))?(\ -|$)
            | \b(build|make)[-_]?docs?\.\w+(\s|$) | /workflows/(build[-_])?docs?\.ya?ml@"
        );
        if self.steps.iter().any(|step| !step.tools.is_empty()) {
            return None;
        }
        let step = self.steps.iter_mut().find(|step| task.is_match(&step.commands))?;
        let (tool, config) = setup::configured(project).into_iter().next()?;
        step.tools.push(tool);
        Some(format!("make sure that this runs {} with {}; its command could not be followed", tool.name, config.path))
    }
}

impl Step {
    pub(super) fn new(project: &Project, job: &Value, step: &Value) -> Self {
        let mut follower = Follower::new(project);
        for (name, value) in entries(&job["env"]).chain(entries(&step["env"])) {
            follower.set(name, &text(value));
        }
        let folder = step.get("working-directory").unwrap_or(&job["defaults"]["run"]["working-directory"]);
        let folder = paths::normalise(&text(folder));
        let commands = follower.follow(&script(project, step), if folder.contains('$') { "" } else { &folder });
        Self { yaml: step.clone(), tools: tools_in(&commands), commands }
    }
}

/// What a step runs. An action is known by its name, unless it is the repository's own.
fn script(project: &Project, step: &Value) -> String {
    let own = |step: &Value| text(step.get("run").unwrap_or(&step["uses"]));
    let folder = step["uses"].as_str().and_then(local_path);
    let action = folder.and_then(|folder| project.file(folder, "action.yml").or(project.file(folder, "action.yaml")));
    match action {
        Some(action) => items(&action.data()["runs"]["steps"]).map(|step| own(step) + "\n").collect(),
        None => own(step),
    }
}

/// Whether a step checks out the repository itself, rather than another.
pub(super) fn is_own_checkout(step: &Value) -> bool {
    text(&step["uses"]).starts_with("actions/checkout@") && step["with"].get("repository").is_none()
}

/// The path after `uses:`, where that names something in the same repository.
pub(super) fn local_path(uses: &str) -> Option<&str> {
    uses.strip_prefix("./").or_else(|| uses.strip_prefix("$/"))
}
