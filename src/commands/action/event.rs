//! The event that started the action, and what there is to do about it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::inputs::{Inputs, variable};
use super::pulls;
use crate::analysis::text::{paths, quote};
use crate::ci::{LogLocation, ProviderKind, Runner, project_of_context};
use crate::github::{Branch, CommitStatus, GitHub, Pull, RepositoryInfo, WorkflowRun};
use crate::pull_request::PullHead;

pub(super) enum EventTask {
    /// The job belongs to this commit, so its own result counts as a check.
    CheckAsJob(PullHead),
    /// The job belongs to the default branch, so only what it writes gates these pull requests. They share one head.
    CheckFromOutside(Vec<PullHead>),
    /// The job only lists the branch's broken references.
    Summarize(Branch),
    /// There is nothing to check, for this reason.
    Nothing(&'static str),
}

#[derive(Deserialize)]
struct PullEvent {
    pull_request: Pull,
}

#[derive(Deserialize)]
struct QueueEvent {
    merge_group: QueueEntry,
}

#[derive(Deserialize)]
struct QueueEntry {
    head_sha: String,
    head_ref: String,
    base_sha: String,
}

#[derive(Deserialize)]
struct RunEvent {
    workflow_run: WorkflowRun,
}

#[derive(Deserialize)]
struct StatusEvent {
    sha: String,
    #[serde(flatten)]
    status: CommitStatus,
}

#[derive(Deserialize)]
struct PushEvent {
    r#ref: String,
    after: String,
    #[serde(default)]
    deleted: bool,
    repository: Option<RepositoryInfo>,
}

#[derive(Deserialize)]
struct DispatchEvent {
    r#ref: String,
    repository: Option<RepositoryInfo>,
}

/// Whether the run builds a branch, which later serves as a baseline. The action must not fail such a run.
pub(super) fn is_of_branch() -> bool {
    matches!(name().as_str(), "push" | "workflow_dispatch")
}

fn name() -> String {
    variable("GITHUB_EVENT_NAME").unwrap_or_default()
}

/// Under `workflow_run`, this also settles where the logs are if no input says.
pub(super) async fn read(github: &GitHub, inputs: &mut Inputs) -> Result<(EventTask, Runner)> {
    let (name, mut runner) = (name(), runner());
    let task = match name.as_str() {
        "pull_request" | "pull_request_target" => {
            if name == "pull_request" {
                runner.test_merge = variable("GITHUB_SHA");
            }
            EventTask::CheckAsJob(PullHead::of(&payload::<PullEvent>()?.pull_request))
        }
        "merge_group" => {
            let QueueEntry { head_sha, head_ref, base_sha } = payload::<QueueEvent>()?.merge_group;
            let (number, _) = pulls::queue_branch(&head_ref).context("the queue's branch names no pull request")?;
            EventTask::CheckAsJob(PullHead { number, commit: head_sha, queue_base: Some(base_sha) })
        }
        "workflow_run" => {
            let run = payload::<RunEvent>()?.workflow_run;
            runner.workflow = run.path.as_deref().map(workflow_file);
            let task = of_run(github, inputs, &run).await?;
            runner.run = Some(run).filter(|run| run.event != "push");
            task
        }
        "status" => of_status(github, inputs, &payload()?).await?,
        "push" => of_push(payload()?),
        "workflow_dispatch" => of_dispatch(payload()?)?,
        other => bail!(
            "the event {} has nothing to check; run this step only on pull_request, pull_request_target, \
             merge_group, workflow_run, status, push or workflow_dispatch",
            quote(other)
        ),
    };
    if let (EventTask::CheckAsJob(head), Some(id)) = (&task, runner.own_run) {
        runner.run = Some(WorkflowRun { id, event: name, head_sha: head.commit.clone(), ..WorkflowRun::default() });
    }
    Ok((task, runner))
}

fn runner() -> Runner {
    Runner {
        workflow: variable("GITHUB_WORKFLOW_REF").as_deref().map(workflow_file),
        own_run: variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()),
        name: variable("RUNNER_NAME"),
        job_key: variable("GITHUB_JOB"),
        workspace: variable("GITHUB_WORKSPACE").map(PathBuf::from),
        ..Runner::default()
    }
}

fn payload<T: DeserializeOwned>() -> Result<T> {
    let path = variable("GITHUB_EVENT_PATH").context("`GITHUB_EVENT_PATH` is not set")?;
    serde_json::from_slice(&fs_err::read(path)?).context("cannot read the event")
}

/// From `owner/repo/.github/workflows/docs.yml@refs/heads/main`.
fn workflow_file(reference: &str) -> String {
    paths::file_name(reference.split('@').next().unwrap_or(reference)).to_owned()
}

fn of_push(push: PushEvent) -> EventTask {
    match push.r#ref.strip_prefix("refs/heads/") {
        Some(name) if !push.deleted => {
            EventTask::Summarize(Branch { name: name.to_owned(), sha: push.after, repo: push.repository })
        }
        _ => EventTask::Nothing("the push added no commit to a branch"),
    }
}

/// A run that is started by hand renews the branch's baseline, as a push does.
fn of_dispatch(DispatchEvent { r#ref, repository }: DispatchEvent) -> Result<EventTask> {
    let Some(name) = r#ref.strip_prefix("refs/heads/") else {
        return Ok(EventTask::Nothing("the run is not of a branch"));
    };
    let sha = variable("GITHUB_SHA").context("`GITHUB_SHA` is not set")?;
    Ok(EventTask::Summarize(Branch { name: name.to_owned(), sha, repo: repository }))
}

async fn of_run(github: &GitHub, inputs: &mut Inputs, run: &WorkflowRun) -> Result<EventTask> {
    let files = inputs.options.workflow.as_deref().map(paths::file_name).zip(run.path.as_deref().map(workflow_file));
    if files.is_some_and(|(wanted, started_by)| wanted != started_by) {
        return Ok(EventTask::Nothing("the run is of another workflow than `workflow` names"));
    }
    if !run.is_over() {
        return Ok(EventTask::Nothing("the run has not finished"));
    }
    let heads = match run.event.as_str() {
        "merge_group" => pulls::of_queue_run(github, run).await?,
        "pull_request" | "pull_request_target" | "push" => pulls::of_run(github, run).await?,
        _ => return Ok(EventTask::Nothing("the run was not started by a pull request")),
    };
    if let Some(head) = heads.first()
        && inputs.options.names_no_service()
        && !is_built_on_readthedocs(github, head).await?
    {
        inputs.options.source = ProviderKind::Actions;
    }
    Ok(EventTask::CheckFromOutside(heads))
}

async fn is_built_on_readthedocs(github: &GitHub, head: &PullHead) -> Result<bool> {
    // Read the Docs builds the pull request's own head, and never the queue's commit.
    let commit = if head.queue_base.is_some() { &github.pull(head.number).await?.head.sha } else { &head.commit };
    // A workflow that is written for an Actions build need not grant the permission to read statuses.
    let statuses = github.statuses(commit).await.unwrap_or_default();
    Ok(statuses.iter().any(|status| project_of_context(&status.context).is_some()))
}

async fn of_status(github: &GitHub, inputs: &Inputs, StatusEvent { sha, status }: &StatusEvent) -> Result<EventTask> {
    let options = &inputs.options;
    let is_wanted = |slug: &str| options.readthedocs_project.as_ref().is_none_or(|wanted| wanted == slug);
    let is_of_docs = match options.head_log {
        // Any service may have published the log, so the workflow's `if` must choose.
        Some(LogLocation::Url(_)) => !status.context.eq_ignore_ascii_case(&inputs.name),
        _ => options.kind() == ProviderKind::Readthedocs && project_of_context(&status.context).is_some_and(is_wanted),
    };
    if !is_of_docs {
        return Ok(EventTask::Nothing("the status is not that of the docs build"));
    }
    if status.state == "pending" {
        return Ok(EventTask::Nothing("the build has not finished"));
    }
    Ok(EventTask::CheckFromOutside(pulls::of_status(github, options, sha, status).await?))
}
