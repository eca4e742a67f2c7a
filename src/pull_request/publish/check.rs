//! The check on the head commit: a check run or a commit status.

use std::collections::HashSet;
use std::time::SystemTime;

use super::attempts::{MAX_ATTEMPTS, PAUSE_AFTER_LOST_ANSWER};
use super::publication::Publication;
use crate::analysis::model::finding::Verdict;
use crate::analysis::report::{annotations, markdown, wording};
use crate::analysis::text::{digest, group, regex};
use crate::github::{CheckRun, CommitStatus, ErrorKind, GitHub, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckKind {
    CheckRun,
    /// A commit status. It has no annotations, and never gets stuck at "Expected" when a workflow is run again.
    Status,
}

impl Publication<'_> {
    /// Writes the preferred kind of check or, where the token may not, the other kind. Says which it wrote.
    pub(crate) async fn check(&self, github: &GitHub, preferred: CheckKind) -> Result<CheckKind> {
        let write = async |kind| match kind {
            // Under the events that prefer a status, every pull request of the commit has just been checked.
            CheckKind::CheckRun => self.check_run(github, preferred == CheckKind::CheckRun).await.map(|()| kind),
            CheckKind::Status => self.status(github).await.map(|()| kind),
        };
        match write(preferred).await {
            Err(error) if matches!(error.kind, ErrorKind::Forbidden | ErrorKind::NotFound) => {
                write(if preferred == CheckKind::Status { CheckKind::CheckRun } else { CheckKind::Status }).await
            }
            result => result,
        }
    }

    async fn check_run(&self, github: &GitHub, considers_other_pulls: bool) -> Result<()> {
        let result = if self.passes { "passes" } else { "fails" };
        let unique = digest(&[self.name, &format!("{:?}", SystemTime::now())]);
        let mut run = CheckRun {
            name: self.name,
            commit: &self.context.head,
            external_id: format!("xref-guard-{}-{result}-{unique}", self.number),
            conclusion: match (self.passes, self.report.verdict) {
                (false, _) => "failure",
                (true, Verdict::Pass) => "success",
                (true, _) => "neutral",
            },
            title: wording::headline(self.report),
            summary: markdown::report(self.report, self.context),
            annotations: annotations::for_check_run(self.report, self.passes),
        };
        if self.passes
            && considers_other_pulls
            && let Some(other) = self.failing_pull(github).await?
        {
            run.conclusion = "failure";
            run.title = format!("This commit also heads pull request {other}, whose check fails");
            run.summary = format!("**{}.** The result for this one follows.\n\n{}", run.title, run.summary);
        }
        let mut attempt = 1;
        loop {
            let Err(error) = github.create_check_run(&run).await else { return Ok(()) };
            match error.kind {
                _ if attempt == MAX_ATTEMPTS => return Err(error),
                ErrorKind::Lost => {
                    tokio::time::sleep(PAUSE_AFTER_LOST_ANSWER * attempt).await;
                    // If this look-up fails too, the check is sent again: a duplicate is better than no check.
                    if github.check_run_ids(run.commit, run.name).await.is_ok_and(|ids| ids.contains(&run.external_id))
                    {
                        return Ok(());
                    }
                }
                ErrorKind::Unprocessable(_) if !run.annotations.is_empty() => run.annotations.clear(),
                _ => return Err(error),
            }
            attempt += 1;
        }
    }

    /// Another open pull request with the same head, whose own last result fails. A commit has only one check.
    async fn failing_pull(&self, github: &GitHub) -> Result<Option<u64>> {
        let (commit, mut seen) = (&self.context.head, HashSet::from([self.number]));
        for id in github.check_run_ids(commit, self.name).await? {
            // xref-guard-12-fails-0a1b2c3d4e5f6a7b
            let Some(found) = regex!(r"^xref-guard-(?<pull>[0-9]+)-(?<result>passes|fails)-").captures(&id) else {
                continue;
            };
            let Ok(number) = group(&found, "pull").parse() else { continue };
            if seen.insert(number)
                && group(&found, "result") == "fails"
                && github.pull(number).await?.is_headed_by(commit)
            {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    async fn status(&self, github: &GitHub) -> Result<()> {
        let state = match (self.passes, self.report.verdict) {
            (true, _) => "success",
            (false, Verdict::Inconclusive) => "error",
            (false, _) => "failure",
        };
        let status = CommitStatus {
            context: self.name.to_owned(),
            state: state.to_owned(),
            description: Some(wording::headline(self.report)),
            target_url: self.context.run_url.clone(),
        };
        let mut attempt = 1;
        loop {
            match github.create_status(&self.context.head, &status).await {
                // GitHub shows only the latest status of a name, so a repeat needs no looking up.
                Err(error) if error.kind == ErrorKind::Lost && attempt < MAX_ATTEMPTS => {
                    tokio::time::sleep(PAUSE_AFTER_LOST_ANSWER * attempt).await;
                }
                result => return result,
            }
            attempt += 1;
        }
    }
}
