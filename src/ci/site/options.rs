//! The options that say where the built sites are.

use std::path::PathBuf;

use anyhow::ensure;

use crate::analysis::model::address::SiteUrl;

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
    pub(crate) fn has_both_folders(&self) -> bool {
        self.head_site.is_some() && self.base_site.is_some()
    }

    pub(crate) fn needs_artifact(&self) -> bool {
        self.site_artifact.is_some() && !self.has_both_folders()
    }

    pub(crate) fn names_a_site(&self) -> bool {
        self.site_artifact.is_some() || self.head_site.is_some() || self.base_site.is_some()
    }

    /// The artifact that the base's run must hold, unless a folder has the base's site.
    pub(crate) fn artifact_of_base(&self) -> Option<&str> {
        if self.base_site.is_some() { None } else { self.site_artifact.as_deref() }
    }

    /// Checks that both sides have a site, or neither. `has_runs` says for the base and for the head whether its logs
    /// come from a run of GitHub Actions.
    pub(crate) fn validate(&self, has_runs: [bool; 2]) -> anyhow::Result<()> {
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
