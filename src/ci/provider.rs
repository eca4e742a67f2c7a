//! What every service that builds docs is asked, and what it can answer.

use std::collections::HashSet;

use super::log::Log;
use super::stop::StopResult;
use super::waiting::Awaited;
use crate::analysis::model::config::Config;
use crate::github::Pull;

pub(super) trait Provider {
    /// Looks once, without waiting, for the builds of a commit of the pull request. `held` names the jobs or projects
    /// whose logs the caller has already.
    async fn of_pull(&self, commit: &str, held: &[String]) -> StopResult<BuildLookup>;

    /// The commits that were built for the pull request, newest first. Unlike its history, this outlasts a force-push.
    async fn pushed_commits(&self, _pull: &Pull) -> StopResult<Vec<String>> {
        Ok(Vec::new())
    }

    /// Divides the head's logs into those that share a baseline.
    async fn groups<'a>(&self, head: &'a [Log]) -> StopResult<Vec<BuildGroup<'a>>> {
        Ok(vec![BuildGroup::of(head)])
    }

    /// The builds of a commit of the base branch. Waits for those that are running.
    async fn of_base(&self, group: &BuildGroup<'_>, commit: &str) -> StopResult<BaseLogs>;

    /// Recent commits of the base branch that have a build, if the service can list them.
    async fn built_commits(&self, group: &BuildGroup<'_>) -> StopResult<HashSet<String>>;

    /// A sentence on how to get the base branch built.
    fn baseline_remedy(&self) -> String;
}

pub(super) type BaseLogs = std::result::Result<Vec<Log>, Unusable>;

pub(super) enum BuildLookup {
    /// No build has appeared.
    Missing(Awaited),
    Pending(Awaited),
    /// The build was cancelled. The note says so, and what to do.
    Cancelled(String),
    Done(HeadBuilds),
}

#[derive(Default)]
pub(super) struct HeadBuilds {
    pub(super) logs: Vec<Log>,
    /// The projects or jobs that were skipped on purpose.
    pub(super) skipped: Vec<String>,
    /// No option names the docs job, so the skipped jobs may have nothing to do with the docs.
    pub(super) is_guess: bool,
    /// A commit whose build is among `logs`, although a force-push has dropped it.
    pub(super) dropped_commit: Option<String>,
}

/// Builds of the head that share a baseline: one project's, or one run's.
pub(super) struct BuildGroup<'a> {
    /// The projects or jobs to look for on the base.
    pub(super) names: Vec<String>,
    pub(super) head: &'a [Log],
}

impl<'a> BuildGroup<'a> {
    pub(super) fn of(head: &'a [Log]) -> Self {
        Self { names: head.iter().map(|log| log.name.clone()).collect(), head }
    }

    /// Accepts the base's logs as a baseline if each tool that the head ran finished its checks there.
    pub(super) fn accept_baseline(&self, base: Vec<Log>, config: &Config) -> BaseLogs {
        let head_tools: HashSet<_> = self.head.iter().flat_map(|log| &log.build.runs).map(|run| &*run.tool).collect();
        let died = |log: &Log| {
            (log.shows_docs_tool() || log.build.failed) && !log.build.got_through(|tool| head_tools.contains(tool))
        };
        let is_needed = |log: &Log| self.head.iter().any(|head| head.shows_docs_tool() && head.name == log.name);
        let (dead, sound): (Vec<_>, Vec<_>) = base.into_iter().partition(died);
        let has_docs =
            sound.iter().any(|log| log.shows_docs_tool() || config.quiet_build && log.build.not_a_log.is_none());
        let is_head_silent =
            !self.head.is_empty() && !self.head.iter().any(|log| log.shows_docs_tool() || log.build.failed);
        match (has_docs, dead.is_empty()) {
            (true, _) if !dead.iter().any(is_needed) => Ok(sound),
            (false, true) if is_head_silent => Ok(sound),
            (false, true) => Err(Unusable::Silent),
            _ => Err(Unusable::Died),
        }
    }
}

/// Why a commit of the base branch cannot serve as the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unusable {
    NeverBuilt,
    Skipped,
    Died,
    Silent,
    Expired,
    Damaged,
    SiteMissing,
    SiteExpired,
}

impl Unusable {
    /// Completes "commit abc …".
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::NeverBuilt => "has no docs build",
            Self::Skipped => "had its docs build skipped or cancelled",
            Self::Died => "has a docs build that failed before it finished its checks",
            Self::Silent => "has a log with no sign of a docs tool",
            Self::Expired => "has a log that is no longer kept",
            Self::Damaged => "has a damaged artifact",
            Self::SiteMissing => "has a run that did not upload the site",
            Self::SiteExpired => "has a site artifact that has expired",
        }
    }
}
