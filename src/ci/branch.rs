//! The builds of a commit that was pushed to a branch. They are looked up in the same way as a baseline.

use super::actions::Actions;
use super::explicit::Explicit;
use super::log::unnamed_builds;
use super::options::{LogLocation, ProviderKind};
use super::provider::{Provider, Unusable};
use super::query::{BuildQuery, short};
use super::readthedocs::ReadTheDocs;
use super::site;
use super::stop::{Stop, StopResult};
use super::waiting::Awaited;
use crate::analysis::build::Build;
use crate::analysis::model::finding::Side;
use crate::analysis::site::Site;

const WHICH_INPUTS: &str = "Read the Docs posts no status for a branch: set `readthedocs-project`, and on Read the Docs \
                            Business `readthedocs-url` too. For a build in GitHub Actions, set `workflow`, `job` or `artifact`.";

/// The logs of all jobs as one build, and the site if an input names one.
pub(crate) async fn build_of_branch(query: &BuildQuery<'_>) -> StopResult<(Option<Build>, Option<Site>)> {
    let options = query.options;
    match (&options.head_log, &options.base_log, options.kind()) {
        (.., ProviderKind::None) => Ok((None, None)),
        _ if options.site.head_site.is_some() && !options.names_logs() => {
            Ok((None, site::of_side(query, Side::Head, &[]).await?))
        }
        // A file in `head-log` was written by this job, and so is of the pushed commit.
        (Some(log @ LogLocation::File(_)), ..) | (_, Some(log), _) => find(query, &Explicit::new(query, log)).await,
        (.., ProviderKind::Actions | ProviderKind::Artifact) => find(query, &Actions::new(query)?).await,
        _ if options.readthedocs_project.is_some() => find(query, &ReadTheDocs::new(query)).await,
        _ => Err(Stop::Inconclusive(format!("The docs build of this commit was not found. {WHICH_INPUTS}"))),
    }
}

async fn find(query: &BuildQuery<'_>, provider: &impl Provider) -> StopResult<(Option<Build>, Option<Site>)> {
    let commit = short(query.head);
    let mut logs = Vec::new();
    for group in provider.groups(&[]).await? {
        logs.extend(loop {
            match provider.of_base(&group, query.head).await? {
                Ok(logs) => break logs,
                Err(Unusable::NeverBuilt) => {
                    let what = format!("a docs build of commit {commit}");
                    query.waiter.pause_for_absent(&Awaited { what, remedy: WHICH_INPUTS.to_owned() }).await?;
                }
                Err(why) => return Err(Stop::Inconclusive(format!("Commit {commit} {}.", why.text()))),
            }
        });
    }
    let site = site::of_side(query, Side::Head, &logs).await?;
    let joined = unnamed_builds(logs).into_iter().reduce(|mut all, next| {
        all.runs.extend(next.runs);
        all
    });
    Ok((Some(joined.unwrap_or_default()), site))
}
