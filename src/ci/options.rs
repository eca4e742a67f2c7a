//! The settings that say where the logs are: flags of `pr`, and inputs of the action.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use secrecy::SecretString;
use url::Url;

use super::site::options::SiteOptions;
use crate::net::{self, Timing};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Where the logs are")]
pub(crate) struct Options {
    /// The service that built the docs
    #[arg(long, value_enum, default_value_t)]
    pub(crate) source: ProviderKind,
    /// The project's slug [default: every project that posted a status]
    #[arg(long, value_name = "SLUG")]
    pub(crate) readthedocs_project: Option<String>,
    /// The origin of the dashboard and API [default: that of the build's link]
    #[arg(long, value_name = "URL", value_parser = net::web_address)]
    pub(crate) readthedocs_url: Option<Url>,
    /// This is no flag, since other users of the machine can read a command line.
    #[arg(skip)]
    pub(crate) readthedocs_token: Option<SecretString>,
    /// The file name of the workflow that builds the docs
    #[arg(long, value_name = "FILE")]
    pub(crate) workflow: Option<String>,
    /// The name of the job that builds the docs; a glob, for matrices [default: every job]
    #[arg(long, value_name = "GLOB")]
    pub(crate) job: Option<String>,
    /// The name of an artifact that holds the log
    #[arg(long, value_name = "NAME")]
    pub(crate) artifact: Option<String>,
    /// The head's log: a file, or a URL in which {sha} stands for the commit
    #[arg(long, value_name = "FILE|URL")]
    pub(crate) head_log: Option<LogLocation>,
    /// The base's log: a file, or a URL in which {sha} stands for the commit
    #[arg(long, value_name = "FILE|URL")]
    pub(crate) base_log: Option<LogLocation>,
    /// How long to wait for a build that has not finished
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = Options::WAIT)]
    pub(crate) wait: Duration,
    /// How often to ask whether the build has finished
    #[arg(long, value_name = "TIME", value_parser = interval, default_value = Options::POLL_INTERVAL)]
    pub(crate) poll_interval: Duration,
    #[command(flatten)]
    pub(crate) site: SiteOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ProviderKind {
    /// As the other options imply, else Read the Docs
    #[default]
    Auto,
    /// A build on Read the Docs
    Readthedocs,
    /// The log of a GitHub Actions job
    Actions,
    /// An artifact of a GitHub Actions run
    Artifact,
    /// Files or URLs
    File,
    /// The docs have no build, and their sources are checked
    None,
}

#[derive(Clone, Debug)]
pub(crate) enum LogLocation {
    File(PathBuf),
    /// May hold `{sha}`.
    Url(String),
}

impl Options {
    pub(crate) const WAIT: &str = "60m";
    pub(crate) const POLL_INTERVAL: &str = "15s";

    /// The source that the options choose. It is never `Auto`.
    pub(crate) fn kind(&self) -> ProviderKind {
        match self.source {
            ProviderKind::None => ProviderKind::None,
            _ if self.head_log.is_some() && self.base_log.is_some() => ProviderKind::File,
            ProviderKind::Auto if self.artifact.is_some() => ProviderKind::Artifact,
            ProviderKind::Auto if self.workflow.is_some() || self.job.is_some() => ProviderKind::Actions,
            ProviderKind::Auto if self.site.needs_artifact() => ProviderKind::Actions,
            ProviderKind::Auto if self.site.has_both_folders() && !self.names_logs() => ProviderKind::File,
            ProviderKind::Auto => ProviderKind::Readthedocs,
            chosen => chosen,
        }
    }

    /// Whether any option says where a log is.
    pub(super) fn names_logs(&self) -> bool {
        self.source != ProviderKind::Auto || self.names_a_build()
    }

    /// Whether an option other than `source` says where a log is.
    fn names_a_build(&self) -> bool {
        let names = [&self.readthedocs_project, &self.workflow, &self.job, &self.artifact];
        names.iter().any(|name| name.is_some())
            || self.readthedocs_url.is_some()
            || self.head_log.is_some()
            || self.base_log.is_some()
    }

    pub(crate) fn head_is_on_readthedocs(&self) -> bool {
        self.kind() == ProviderKind::Readthedocs && self.head_log.is_none()
    }

    /// No option says where the logs are, so Read the Docs is only the default.
    pub(crate) fn names_no_service(&self) -> bool {
        let names_readthedocs = self.readthedocs_project.is_some() || self.readthedocs_url.is_some();
        self.source == ProviderKind::Auto && self.kind() == ProviderKind::Readthedocs && !names_readthedocs
    }

    pub(crate) fn timing(&self) -> Timing {
        Timing { wait: self.wait, poll_interval: self.poll_interval }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.source == ProviderKind::None {
            ensure!(
                !self.names_a_build() && !self.site.names_a_site(),
                "the source `none` means that the docs have no build, but another option names a build, a log or a \
                 site; remove one of the two"
            );
        }
        let is_in_actions = matches!(self.kind(), ProviderKind::Actions | ProviderKind::Artifact);
        self.site.validate([&self.base_log, &self.head_log].map(|log| is_in_actions && log.is_none()))?;
        match self.kind() {
            ProviderKind::File if self.names_logs() && (self.head_log.is_none() || self.base_log.is_none()) => {
                bail!("the source `file` needs both `head-log` and `base-log`")
            }
            ProviderKind::Artifact if self.artifact.is_none() => {
                bail!("the source `artifact` needs the name in `artifact`")
            }
            _ => Ok(()),
        }
    }
}

impl FromStr for LogLocation {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains("://") {
            return Ok(Self::File(text.into()));
        }
        net::web_address(&text.replace("{sha}", "a"))?;
        Ok(Self::Url(text.to_owned()))
    }
}

pub(crate) fn duration(text: &str) -> Result<Duration> {
    humantime::parse_duration(text).map_err(|_| anyhow!("expected a time with its unit, such as 30s, 10m or 1h"))
}

pub(crate) fn interval(text: &str) -> Result<Duration> {
    let interval = duration(text)?;
    ensure!(!interval.is_zero() && interval.as_secs() <= 3600, "expected a time above zero, and of at most an hour");
    Ok(interval)
}
