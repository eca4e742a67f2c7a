//! Logs that an option names directly: a file, or a URL that may depend on the commit.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Context;
use http::HeaderMap;

use super::log::Log;
use super::options::LogLocation;
use super::provider::{BaseLogs, BuildGroup, BuildLookup, HeadBuilds, Provider, Unusable};
use super::query::BuildQuery;
use super::stop::{Stop, StopResult};
use super::waiting::Awaited;
use crate::analysis::text::{paths, quote};
use crate::net::{self, ErrorKind};

pub(super) struct Explicit<'a> {
    query: &'a BuildQuery<'a>,
    location: &'a LogLocation,
}

impl<'a> Explicit<'a> {
    pub(super) fn new(query: &'a BuildQuery<'a>, location: &'a LogLocation) -> Self {
        Self { query, location }
    }

    fn depends_on_commit(&self) -> bool {
        matches!(self.location, LogLocation::Url(template) if template.contains("{sha}"))
    }

    /// The inner error is the address, if there is no log at it.
    async fn read(&self, commit: &str) -> StopResult<std::result::Result<Log, String>> {
        let config = self.query.config;
        let template = match self.location {
            LogLocation::Url(template) => template,
            LogLocation::File(path) => {
                return Ok(Ok(Log::read(&path.to_string_lossy(), commit, self.open(path)?, config)?));
            }
        };
        let url = net::web_address(&template.replace("{sha}", commit))?;
        let address = net::printable(&url);
        match self.query.github.net.get(&url, |_| HeaderMap::new()).await {
            Ok(response) => {
                let log = Log::read(paths::file_name(url.path()), commit, response.body.as_slice(), config)?;
                Ok(Ok(Log { url: Some(address), ..log }))
            }
            Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Gone) => Ok(Err(address)),
            // An object store answers 403 for a missing file if the client may not list its files.
            Err(error) if error.kind == ErrorKind::Forbidden && self.depends_on_commit() => Ok(Err(address)),
            Err(error) => Err(Stop::elsewhere(error, "Check the address: no token is sent to it.")),
        }
    }

    fn open(&self, path: &Path) -> anyhow::Result<fs_err::File> {
        let advice = "cannot read a log; an earlier step of the same job must write it, even if the build fails";
        Ok(fs_err::File::open(self.query.runner.in_workspace(path).context(advice)?)?)
    }

    /// A file in the workspace comes from what is checked out there: by default, the test merge.
    fn is_of_test_merge(&self, log: &Log) -> bool {
        let runner = self.query.runner;
        let checked_out = || fs_err::read_to_string(runner.workspace.as_ref()?.join(".git/HEAD")).ok();
        let is_own_build = matches!(self.location, LogLocation::File(_)) && runner.test_merge.is_some();
        let is_head = |checked_out: String| checked_out.trim() == log.commit || checked_out.starts_with("ref:");
        log.build.merged_into.is_some() || is_own_build && !checked_out().is_some_and(is_head)
    }
}

impl Provider for Explicit<'_> {
    async fn of_pull(&self, commit: &str, _held: &[String]) -> StopResult<BuildLookup> {
        let what = match self.read(commit).await? {
            Ok(log) if log.build.skipped => {
                return Ok(BuildLookup::Done(HeadBuilds { skipped: vec![log.name], ..HeadBuilds::default() }));
            }
            Ok(log) => {
                let log = Log { is_test_merge: self.is_of_test_merge(&log), ..log };
                return Ok(BuildLookup::Done(HeadBuilds { logs: vec![log], ..HeadBuilds::default() }));
            }
            Err(address) => format!("a log at {}", quote(&address)),
        };
        Ok(BuildLookup::Missing(Awaited {
            what,
            remedy: "Check `head-log`, and start the check after the build.".to_owned(),
        }))
    }

    async fn of_base(&self, group: &BuildGroup<'_>, commit: &str) -> StopResult<BaseLogs> {
        match (self.read(commit).await?, self.depends_on_commit()) {
            (Ok(log), true) => Ok(group.accept_baseline(vec![log], self.query.config)),
            (Err(_), true) => Ok(Err(Unusable::NeverBuilt)),
            // There is no other log to try, and the comparison explains best what is wrong with this one.
            (Ok(log), false) => Ok(Ok(vec![log])),
            (Err(address), false) => {
                Err(Stop::Inconclusive(format!("There is no baseline at {}. Check `base-log`.", quote(&address))))
            }
        }
    }

    async fn built_commits(&self, _: &BuildGroup<'_>) -> StopResult<HashSet<String>> {
        Ok(HashSet::new())
    }

    fn baseline_remedy(&self) -> String {
        "To get a baseline, publish a log for the branch's newest commit at the address in `base-log`.".to_owned()
    }
}
