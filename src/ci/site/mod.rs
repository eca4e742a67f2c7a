//! Where built sites come from: a folder that an earlier step wrote, or an artifact of the run that has the log.

mod archive;
pub(super) mod options;

use std::io;
use std::path::Path;

use anyhow::Context;

use super::log::Log;
use super::provider::HeadBuilds;
use super::query::{BuildQuery, short};
use super::stop::{Stop, StopResult};
use crate::analysis::model::finding::Side;
use crate::analysis::site::Site;
use crate::analysis::text::quote;
use crate::local;

/// An empty log that stands for a build in an earlier step of this job, where no input names its log.
pub(super) fn without_log(query: &BuildQuery<'_>) -> StopResult<HeadBuilds> {
    let log = Log::read("head-site", query.head, io::empty(), query.config)?;
    let logs = vec![Log { is_test_merge: query.runner.test_merge.is_some(), ..log }];
    Ok(HeadBuilds { logs, ..HeadBuilds::default() })
}

/// The site of the build that wrote `logs`. `None` if no input names one.
pub(super) async fn of_side(query: &BuildQuery<'_>, side: Side, logs: &[Log]) -> StopResult<Option<Site>> {
    let options = &query.options.site;
    let folder = if side == Side::Head { &options.head_site } else { &options.base_site };
    match (folder, &options.site_artifact) {
        _ if !query.config.links => Ok(None),
        (Some(folder), _) => Ok(Some(in_folder(query, folder)?)),
        (None, Some(name)) => in_artifact(query, name, side, logs).await.map(Some),
        (None, None) => Ok(None),
    }
}

fn in_folder(query: &BuildQuery<'_>, folder: &Path) -> anyhow::Result<Site> {
    let advice = "cannot read a site; an earlier step of the same job must build it";
    local::site::read(&query.runner.in_workspace(folder).context(advice)?)
}

async fn in_artifact(query: &BuildQuery<'_>, name: &str, side: Side, logs: &[Log]) -> StopResult<Site> {
    let remedy = match side {
        Side::Head => "Check that the docs build succeeds and uploads it, then run the build again.",
        Side::Base => "Run the docs build of the base branch again, then run this check again.",
    };
    let commit = logs.first().map_or(query.head, |log| &log.commit);
    let lacking = |fate: &str| {
        Stop::Inconclusive(format!(
            "The site of commit {}, the artifact {}, {fate}. {remedy}",
            short(commit),
            quote(name)
        ))
    };
    let run = logs.iter().find_map(|log| log.run).ok_or_else(|| lacking("has no run"))?;
    let artifact = query.github.artifact(run, name).await?.ok_or_else(|| lacking("is missing from its run"))?;
    tracing::info!("reading the site in the artifact {} of run {run}", quote(name));
    let bytes = query.github.artifact_content(&artifact).await?.ok_or_else(|| lacking("has expired or was deleted"))?;
    archive::read(&bytes).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => {
            anyhow::Error::new(error).context(format!("cannot read the artifact {}", quote(name))).into()
        }
        _ => lacking(&format!("is damaged: {}", quote(&error.to_string()))),
    })
}
