//! Where built sites come from: a folder that an earlier step wrote, or an artifact of the run that has the log.

mod archive;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{BuildQuery, HeadBuilds, Log, Result, Stop, short};
use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::finding::Side;
use crate::analysis::site::Site;
use crate::analysis::text::quote;
use crate::local;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Where the built sites are")]
pub(crate) struct SiteOptions {
    /// The name of an artifact that holds the built site, as files or as one tar file, compressed or not
    #[arg(long, value_name = "NAME")]
    pub(crate) site_artifact: Option<String>,
    /// A folder that holds the head's site
    #[arg(long, value_name = "DIR")]
    pub(crate) head_site: Option<PathBuf>,
    /// A folder that holds the base's site
    #[arg(long, value_name = "DIR")]
    pub(crate) base_site: Option<PathBuf>,
    /// Where the site is published [default: as the configuration, the docs tool or the site says]
    #[arg(long, value_name = "URL")]
    pub(crate) site_url: Option<SiteUrl>,
}

impl SiteOptions {
    pub(super) fn has_both_folders(&self) -> bool {
        self.head_site.is_some() && self.base_site.is_some()
    }

    pub(super) fn needs_artifact(&self) -> bool {
        self.site_artifact.is_some() && !self.has_both_folders()
    }

    pub(super) fn names_a_site(&self) -> bool {
        self.site_artifact.is_some() || self.head_site.is_some() || self.base_site.is_some()
    }

    /// The artifact that the base's run must hold, unless a folder has the base's site.
    pub(super) fn artifact_of_base(&self) -> Option<&str> {
        if self.base_site.is_some() { None } else { self.site_artifact.as_deref() }
    }

    /// Checks that both sides have a site, or neither. `has_runs` says for the base and for the head whether its logs
    /// come from a run of GitHub Actions.
    pub(super) fn validate(&self, has_runs: [bool; 2]) -> anyhow::Result<()> {
        let is_wanted = self.names_a_site();
        for ((side, folder), has_run) in
            [("base", &self.base_site), ("head", &self.head_site)].into_iter().zip(has_runs)
        {
            ensure!(
                !is_wanted || folder.is_some() || self.site_artifact.is_some() && has_run,
                "the {side} has no site: set `{side}-site`, or set `site-artifact` and take that side's log from GitHub Actions"
            );
        }
        Ok(())
    }
}

/// An empty log that stands for a build in an earlier step of this job, where no input names its log.
pub(super) fn without_log(query: &BuildQuery<'_>) -> Result<HeadBuilds> {
    let log = Log::read("head-site", query.head, io::empty(), query.config)?;
    let logs = vec![Log { is_test_merge: query.runner.test_merge.is_some(), ..log }];
    Ok(HeadBuilds { logs, ..HeadBuilds::default() })
}

/// The site of the build that wrote `logs`. `None` if no input names one.
pub(super) async fn of_side(query: &BuildQuery<'_>, side: Side, logs: &[Log]) -> Result<Option<Site>> {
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

async fn in_artifact(query: &BuildQuery<'_>, name: &str, side: Side, logs: &[Log]) -> Result<Site> {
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
