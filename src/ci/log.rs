//! A build's log, with what the service says about that build.

use std::io;
use std::io::Read;

use crate::analysis::build::Build;
use crate::analysis::model::config::Config;
use crate::analysis::text::quote;

/// One build's log, read.
pub(super) struct Log {
    pub(super) build: Build,
    /// The project, job, artifact or file.
    pub(super) name: String,
    pub(super) commit: String,
    pub(super) url: Option<String>,
    /// Where the built pages are served.
    pub(super) site_url: Option<String>,
    /// The id of the run, for a build in GitHub Actions.
    pub(super) run: Option<u64>,
    /// What was built is not `commit` but its test merge.
    pub(super) is_test_merge: bool,
}

impl Log {
    pub(super) fn read(name: &str, commit: &str, text: impl Read, config: &Config) -> io::Result<Self> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot read the log {}: {error}", quote(name)));
        let build = Build::read(text, &config.patterns).map_err(named)?;
        Ok(Self {
            build,
            name: name.to_owned(),
            commit: commit.to_owned(),
            url: None,
            site_url: None,
            run: None,
            is_test_merge: false,
        })
    }

    pub(super) fn shows_docs_tool(&self) -> bool {
        self.build.shows_docs_tool()
    }
}

pub(super) fn named_builds(logs: Vec<Log>) -> Vec<Build> {
    logs.into_iter().map(|log| Build { name: Some(log.name), ..log.build }).collect()
}

/// For logs from two different sources, whose names cannot be paired. Logs without a docs tool are dropped here, since
/// the comparison would need the names to tell that they have no part in the docs.
pub(super) fn unnamed_builds(mut logs: Vec<Log>) -> Vec<Build> {
    if logs.iter().any(Log::shows_docs_tool) {
        logs.retain(|log| log.shows_docs_tool() || log.build.not_a_log.is_some());
    }
    logs.into_iter().map(|log| log.build).collect()
}
