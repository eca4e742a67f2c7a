//! Workflow runs, their jobs and their artifacts.

use std::collections::HashMap;

use serde::Deserialize;

use super::client::{GitHub, found};
use super::pulls::RepositoryInfo;
use crate::net::{Result, encoded};

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct WorkflowRun {
    pub(crate) id: u64,
    pub(crate) event: String,
    /// For a pull request this is its head, although the jobs usually build the test merge.
    pub(crate) head_sha: String,
    pub(crate) head_branch: Option<String>,
    pub(crate) head_repository: Option<RepositoryInfo>,
    /// The workflow's file, perhaps followed by `@` and a ref.
    pub(crate) path: Option<String>,
    pub(crate) created_at: Option<String>,
    pub(crate) status: Option<String>,
    pub(crate) conclusion: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct WorkflowJob {
    pub(crate) id: u64,
    /// The name that GitHub shows: `build (3.12)` in a matrix, `caller / callee` in a reusable workflow.
    pub(crate) name: String,
    status: String,
    conclusion: Option<String>,
    run_attempt: Option<u32>,
    /// In ISO 8601, which sorts as text.
    pub(crate) completed_at: Option<String>,
    pub(crate) runner_name: Option<String>,
    pub(crate) html_url: Option<String>,
    steps: Option<Vec<JobStep>>,
}

#[derive(Clone, Debug, Deserialize)]
struct JobStep {
    name: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Artifact {
    id: u64,
    name: String,
    #[serde(default)]
    pub(crate) expired: bool,
}

impl WorkflowRun {
    pub(crate) fn awaits_approval(&self) -> bool {
        [&self.status, &self.conclusion].iter().any(|state| state.as_deref() == Some("action_required"))
    }

    pub(crate) fn is_over(&self) -> bool {
        self.status.as_deref() == Some("completed") && !self.awaits_approval()
    }
}

impl WorkflowJob {
    pub(crate) fn is_over(&self) -> bool {
        self.status == "completed"
    }

    pub(crate) fn is_running(&self) -> bool {
        self.status == "in_progress"
    }

    pub(crate) fn is_rerun(&self) -> bool {
        self.run_attempt > Some(1)
    }

    pub(crate) fn was_skipped(&self) -> bool {
        self.conclusion.as_deref() == Some("skipped")
    }

    pub(crate) fn was_cancelled(&self) -> bool {
        self.conclusion.as_deref() == Some("cancelled")
    }

    pub(crate) fn failed(&self) -> bool {
        self.conclusion.as_deref().is_some_and(|conclusion| !matches!(conclusion, "success" | "skipped" | "neutral"))
    }

    /// `word` is in lower case.
    pub(crate) fn has_step_named(&self, word: &str) -> bool {
        self.steps.iter().flatten().any(|step| step.name.to_lowercase().contains(word))
    }
}

impl GitHub {
    pub(crate) async fn run(&self, id: u64) -> Result<WorkflowRun> {
        self.get(&format!("actions/runs/{id}")).await
    }

    pub(crate) fn run_url(&self, id: u64) -> String {
        format!("{}/actions/runs/{id}", self.repository_url)
    }

    pub(crate) async fn runs_of_commit(&self, workflow: &str, commit: &str) -> Result<Vec<WorkflowRun>> {
        self.runs(workflow, "head_sha", commit).await
    }

    pub(crate) async fn runs_of_branch(&self, workflow: &str, branch: &str) -> Result<Vec<WorkflowRun>> {
        self.runs(workflow, "branch", branch).await
    }

    /// The newest hundred runs, newest first. GitHub answers 404 for a new workflow until it first runs.
    async fn runs(&self, workflow: &str, filter: &str, value: &str) -> Result<Vec<WorkflowRun>> {
        #[derive(Deserialize)]
        struct RunsPage {
            workflow_runs: Vec<WorkflowRun>,
        }
        let route = format!("actions/workflows/{}/runs?{filter}={}&per_page=100", encoded(workflow), encoded(value));
        let mut runs = found(self.get::<RunsPage>(&route).await)?.map(|page| page.workflow_runs).unwrap_or_default();
        runs.sort_by_key(|run| std::cmp::Reverse(run.id));
        Ok(runs)
    }

    /// Each job in its last attempt. A re-run may repeat only some of them.
    pub(crate) async fn jobs(&self, run: u64) -> Result<Vec<WorkflowJob>> {
        #[derive(Deserialize)]
        struct JobsPage {
            jobs: Vec<WorkflowJob>,
        }
        let mut jobs =
            self.get_pages(&format!("actions/runs/{run}/jobs?filter=all"), |page: JobsPage| page.jobs).await?;
        let mut last_attempts = HashMap::new();
        for job in &jobs {
            let last = last_attempts.entry(job.name.clone()).or_insert(job.run_attempt);
            *last = job.run_attempt.max(*last);
        }
        jobs.retain(|job| last_attempts.get(&job.name) == Some(&job.run_attempt));
        Ok(jobs)
    }

    pub(crate) async fn job_log(&self, job: &WorkflowJob) -> Result<Vec<u8>> {
        self.download(&format!("actions/jobs/{}/logs", job.id)).await
    }

    /// A zip, or the one file of an artifact that is stored unzipped. `None` if it has expired.
    pub(crate) async fn artifact_content(&self, artifact: &Artifact) -> Result<Option<Vec<u8>>> {
        if artifact.expired {
            return Ok(None);
        }
        found(self.download(&format!("actions/artifacts/{}/zip", artifact.id)).await)
    }

    /// The newest artifact of that name, since each attempt at a run can upload one.
    pub(crate) async fn artifact(&self, run: u64, name: &str) -> Result<Option<Artifact>> {
        #[derive(Deserialize)]
        struct ArtifactsPage {
            artifacts: Vec<Artifact>,
        }
        let route = format!("actions/runs/{run}/artifacts?name={}", encoded(name));
        let artifacts = self.get_pages(&route, |page: ArtifactsPage| page.artifacts).await?;
        Ok(artifacts.into_iter().filter(|artifact| artifact.name == name).max_by_key(|artifact| artifact.id))
    }
}
