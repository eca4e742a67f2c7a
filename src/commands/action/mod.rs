//! `xref-guard action`: the container's entry point. See `docs/action.md`.

mod event;
mod inputs;
mod outputs;
mod pulls;

use anyhow::{Context, Result, bail};

use self::event::EventTask;
use self::inputs::{Inputs, variable};
use super::output::{print, print_report};
use crate::analysis::model::exit::Exit;
use crate::analysis::report::{self, Format, RenderContext};
use crate::github::{Branch, Error, ErrorKind, GitHub, GitHubUrls};
use crate::net;
use crate::pull_request::publish::CheckKind;
use crate::pull_request::{Evaluator, PullHead, PullOutcome};

pub(crate) fn run() -> Result<Exit> {
    let repository = variable("GITHUB_REPOSITORY")
        .context("`action` runs only inside GitHub Actions; in a terminal, use `xref-guard pr OWNER/REPO#N`")?;
    // As an annotation, an error shows on the run's page and not only deep in its log.
    net::until_interrupted(act(&repository)).or_else(|error| {
        let (level, exit) = match error.downcast_ref::<Error>() {
            _ if event::is_of_branch() => ("warning", Exit::Pass),
            Some(error) if error.is_transient() => ("error", Exit::Inconclusive),
            _ => ("error", Exit::Error),
        };
        print(&format!("::{level}::{}\n", report::escape::command_message(&format!("{error:#}"))))?;
        Ok(exit)
    })
}

async fn act(repository: &str) -> Result<Exit> {
    let mut inputs = Inputs::read()?;
    let github =
        &GitHub::new(GitHubUrls::from_environment()?, repository, inputs.token.as_ref(), inputs.options.timing())?;
    let (task, runner) = event::read(github, &mut inputs).await?;
    let Inputs { options, config, gate, .. } = &inputs;
    let evaluator = &Evaluator { github, options, runner: &runner, config, gate: *gate, expects_builds: true };
    match task {
        EventTask::CheckAsJob(head) => check(evaluator, &inputs, &[head], CheckKind::CheckRun).await,
        EventTask::CheckFromOutside(heads) => check(evaluator, &inputs, &heads, CheckKind::Status).await,
        EventTask::Summarize(branch) => summarize(evaluator, &branch).await,
        EventTask::Nothing(reason) => Ok(nothing_to_check(reason)),
    }
}

/// Each pull request gets its own review. Their commit gets one check, with the worst of their results.
async fn check(evaluator: &Evaluator<'_>, inputs: &Inputs, heads: &[PullHead], kind: CheckKind) -> Result<Exit> {
    let github = evaluator.github;
    let mut outcomes = Vec::new();
    for head in heads {
        let outcome = evaluator.evaluate(head).await;
        let wants_review = inputs.review && head.queue_base.is_none();
        if wants_review
            && let Err(error) = outcome.publication(&inputs.name).review(github, outcome.patch.as_ref()).await
        {
            explain_failed_write("review", "pull-requests", &error);
        }
        outcomes.push(outcome);
    }
    let Some(mut outcome) = outcomes.into_iter().min_by_key(|outcome| outcome.exit == Exit::Pass) else {
        return Ok(nothing_to_check("the commit is not the head of an open pull request"));
    };
    if heads.len() > 1 {
        let note = format!(
            "This commit is the head of {} pull requests. This is the result of number {}.",
            heads.len(),
            outcome.number
        );
        outcome.report.notes.push(note);
    }
    write_result(&outcome, &inputs.name)?;

    let written = outcome.publication(&inputs.name).check(github, kind).await;
    // A check run has annotations of its own, and GitHub would show each twice.
    if !matches!(written, Ok(CheckKind::CheckRun)) {
        print(&report::annotations::workflow_commands(&outcome.report, outcome.exit == Exit::Pass))?;
    }
    match written {
        Err(error) if kind == CheckKind::Status => bail!(
            "no check was written, and under this event nothing else gates the pull request: {error}; \
             the token needs `statuses: write`"
        ),
        Err(error) => explain_failed_write("check", "checks", &error),
        Ok(_) => {}
    }
    outcome.error.map_or(Ok(outcome.exit), Err)
}

/// Writes the result to the step's outputs, summary and log.
fn write_result(outcome: &PullOutcome, name: &str) -> Result<()> {
    outputs::write(outcome, name)?;
    print_report(&outcome.report, Format::Text, &outcome.context)?;
    if let Some(remark) = &outcome.context.remark {
        tracing::info!("{remark}");
    }
    Ok(())
}

async fn summarize(evaluator: &Evaluator<'_>, branch: &Branch) -> Result<Exit> {
    let scan = evaluator.scan(branch).await;
    let repository_url = Some(evaluator.github.repository_url.clone());
    let context = RenderContext { repository_url, head: branch.sha.clone(), ..RenderContext::default() };
    outputs::write_summary(&report::markdown::scan::summary(&scan, &context))?;
    print(&report::render_scan(&scan, report::ScanFormat::Text))?;
    Ok(Exit::Pass)
}

fn nothing_to_check(reason: &str) -> Exit {
    tracing::info!("nothing to check: {reason}");
    Exit::Pass
}

fn explain_failed_write(what: &str, permission: &str, error: &Error) {
    match error.kind {
        ErrorKind::Forbidden | ErrorKind::NotFound => tracing::info!(
            "no {what} was written: the token lacks `{permission}: write`, as a fork's always does; see the job summary"
        ),
        _ => tracing::warn!("no {what} was written: {error}; see the job summary"),
    }
}
