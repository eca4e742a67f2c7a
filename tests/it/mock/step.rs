//! Runs the built command against the mock services, as the Actions runner or a person would.

use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{OWN_JOB, PULL, Seen, Service, TOKEN, World};

pub(crate) struct Event {
    name: &'static str,
    payload: Value,
    sha: String,
    /// The run of `docs.yml` that the action is part of.
    within: Option<usize>,
}

/// A finished run.
pub(crate) struct Step {
    exit: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) outputs: String,
    pub(crate) summary: String,
    /// `null` if none was written.
    pub(crate) report: Value,
    pub(crate) requests: Vec<Seen>,
}

impl Event {
    pub(crate) fn other(name: &'static str, payload: Value) -> Self {
        Self { name, payload, sha: String::new(), within: None }
    }

    pub(crate) fn of_pull(mut self, number: u64) -> Self {
        self.payload["pull_request"]["number"] = json!(number);
        self
    }

    pub(crate) fn within(self, run: usize) -> Self {
        Self { within: Some(run), ..self }
    }
}

impl World {
    pub(crate) fn pull_request(&self) -> Event {
        let mut state = self.state();
        Event {
            sha: state.repository.merge(),
            ..Event::other("pull_request", json!({ "pull_request": state.pull_json() }))
        }
    }

    pub(crate) fn workflow_run(&self, run: usize) -> Event {
        Event::other("workflow_run", json!({ "workflow_run": self.state().run_json(run) }))
    }

    /// For the newest status that Read the Docs has posted.
    pub(crate) fn status(&self) -> Event {
        let (commit, mut status) = self.state().readthedocs.statuses.last().unwrap().clone();
        status["sha"] = json!(commit);
        Event::other("status", status)
    }

    /// For the tip of the base branch.
    pub(crate) fn push_event(&self) -> Event {
        Event::other("push", json!({ "ref": "refs/heads/main", "after": self.main(), "repository": { "id": 1 } }))
    }

    /// A run of the base branch that is started by hand.
    pub(crate) fn workflow_dispatch(&self) -> Event {
        let payload = json!({ "ref": "refs/heads/main", "repository": { "id": 1 } });
        Event { sha: self.main(), ..Event::other("workflow_dispatch", payload) }
    }

    /// Puts the pull request in the queue. Gives the queue's commit and branch too.
    pub(crate) fn merge_group(&self) -> (Event, String, String) {
        let mut state = self.state();
        let (sha, base) = (state.repository.merge(), &state.repository.main);
        let branch = format!("gh-readonly-queue/main/pr-{PULL}-{base}");
        let group = json!({ "head_sha": sha, "head_ref": format!("refs/heads/{branch}"), "base_sha": base });
        (Event::other("merge_group", json!({ "merge_group": group })), sha, branch)
    }

    /// The action under `pull_request`, in a workflow of its own.
    pub(crate) fn act(&self, inputs: &[(&str, &str)]) -> Step {
        self.act_on(&self.pull_request(), inputs)
    }

    pub(crate) fn act_on(&self, event: &Event, inputs: &[(&str, &str)]) -> Step {
        self.act_in(&TempDir::new().unwrap(), event, inputs)
    }

    pub(crate) fn act_in(&self, workspace: &TempDir, event: &Event, inputs: &[(&str, &str)]) -> Step {
        self.finished(workspace, self.action(workspace, event, inputs).output().unwrap())
    }

    pub(crate) fn action(&self, workspace: &TempDir, event: &Event, inputs: &[(&str, &str)]) -> Command {
        let folder = workspace.path();
        fs::write(folder.join("event.json"), event.payload.to_string()).unwrap();
        let workflow = if event.within.is_some() { "docs.yml" } else { "xref.yml" };
        let mut command = self.command(&["action"]);
        command.current_dir(folder).env("GITHUB_WORKSPACE", folder).env("GITHUB_EVENT_PATH", folder.join("event.json"));
        command.env("GITHUB_OUTPUT", folder.join("outputs")).env("GITHUB_STEP_SUMMARY", folder.join("summary"));
        command.envs([
            ("GITHUB_REPOSITORY", "acme/widgets"),
            ("GITHUB_EVENT_NAME", event.name),
            ("GITHUB_SHA", &event.sha),
            ("GITHUB_RUN_ID", &event.within.unwrap_or(999).to_string()),
            ("GITHUB_WORKFLOW_REF", &format!("acme/widgets/.github/workflows/{workflow}@refs/heads/main")),
            ("GITHUB_JOB", "gate"),
            ("RUNNER_NAME", &format!("machine of {OWN_JOB}")),
        ]);
        let usual = [("github-token", TOKEN), ("wait", "30s"), ("poll-interval", "20ms")];
        command.envs(usual.iter().chain(inputs).map(|(name, value)| (format!("INPUT_{}", name.to_uppercase()), value)));
        command
    }

    /// With no token, and no proxy of the machine's.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut state = self.state();
        state.requests.clear();
        let mut command = Command::new(env!("CARGO_BIN_EXE_xref-guard"));
        command.args(arguments).env_clear().stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("GITHUB_API_URL", &state.github_url).env("GITHUB_SERVER_URL", "https://github.test");
        command.env("GITHUB_GRAPHQL_URL", format!("{}/graphql", state.github_url));
        command
    }

    /// Every run is held to the rules on secrets.
    pub(crate) fn finished(&self, workspace: &TempDir, output: Output) -> Step {
        let read = |name: &str| fs::read_to_string(workspace.path().join(name)).unwrap_or_default();
        let outputs = read("outputs");
        let report = outputs.lines().find_map(|line| line.strip_prefix("report=")).map(read);
        let step = Step {
            exit: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            summary: read("summary"),
            report: report.map_or(Value::Null, |json| serde_json::from_str(&json).unwrap()),
            outputs,
            requests: self.state().requests.clone(),
        };
        for text in [&step.stdout, &step.stderr, &step.summary, &step.report.to_string()] {
            assert!(!text.contains("secret"), "a token or a signature was printed: {text}");
        }
        for seen in step.requests.iter().filter(|seen| seen.service != Service::GitHub) {
            assert!(
                !seen.header("authorization").unwrap_or_default().contains(TOKEN),
                "the token left GitHub: {seen:?}"
            );
        }
        step
    }
}

impl Step {
    #[track_caller]
    pub(crate) fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.exit, Some(status), "{}\n{}", self.stderr, self.stdout);
        self
    }

    /// The gate fails for exactly these targets.
    #[track_caller]
    pub(crate) fn flags(&self, targets: &[&str]) -> &Self {
        self.exits(1);
        assert_eq!(self.targets("new"), targets, "{}\n{}", self.stderr, self.stdout);
        self
    }

    /// A note holds the words.
    #[track_caller]
    pub(crate) fn notes(&self, words: &str) -> &Self {
        assert!(self.report["notes"].to_string().contains(words), "no `{words}` in {}", self.report["notes"]);
        self
    }

    pub(crate) fn targets(&self, list: &str) -> Vec<&str> {
        self.report[list].as_array().unwrap().iter().filter_map(|finding| finding["target"].as_str()).collect()
    }

    pub(crate) fn count(&self, service: Service) -> usize {
        self.requests.iter().filter(|seen| seen.service == service).count()
    }

    pub(crate) fn wrote_nothing(&self) -> bool {
        !self.requests.iter().any(Seen::is_write)
    }
}
