//! Where logs come from. A service is one module that implements [`Provider`], and one arm in [`gather`].
//!
//! Which commit's build to ask for is decided once for all of them, in `head` and `baseline`.

mod actions;
mod baseline;
mod branch;
mod explicit;
mod head;
mod options;
pub(crate) mod preview;
mod query;
mod readthedocs;
mod site;
mod stop;
mod waiting;

use std::collections::HashSet;
use std::io::{self, Read};

use futures_util::future::try_join_all;

use self::actions::Actions;
use self::baseline::{Baseline, BuildGroup, Unusable};
pub(crate) use self::branch::build_of_branch;
use self::explicit::Explicit;
pub(crate) use self::options::{LogLocation, Options, ProviderKind, duration, interval};
pub(crate) use self::query::{BuildQuery, Notes, Runner, short};
use self::readthedocs::ReadTheDocs;
pub(crate) use self::readthedocs::{project_of_context, pull_of_status};
pub(crate) use self::site::SiteOptions;
pub(crate) use self::stop::{Result, Stop};
pub(crate) use self::waiting::Waiter;
use crate::analysis::build::Build;
use crate::analysis::coverage::health::{self, BuildRole};
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::Side;
use crate::analysis::pipeline::Mode;
use crate::analysis::repo::patch::Patch;
use crate::analysis::site::Site;
use crate::analysis::text::{quote, some_of};
use crate::github::Pull;

trait Provider {
    /// Looks once, without waiting, for the builds of a commit of the pull request. `held` names the jobs or projects
    /// whose logs the caller has already.
    async fn of_pull(&self, commit: &str, held: &[String]) -> Result<BuildLookup>;

    /// The commits that were built for the pull request, newest first. Unlike its history, this outlasts a force-push.
    async fn pushed_commits(&self, _pull: &Pull) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Divides the head's logs into those that share a baseline.
    async fn groups<'a>(&self, head: &'a [Log]) -> Result<Vec<BuildGroup<'a>>> {
        Ok(vec![BuildGroup::of(head)])
    }

    /// The builds of a commit of the base branch. Waits for those that are running.
    async fn of_base(&self, group: &BuildGroup<'_>, commit: &str) -> Result<BaseLogs>;

    /// Recent commits of the base branch that have a build, if the service can list them.
    async fn built_commits(&self, group: &BuildGroup<'_>) -> Result<HashSet<String>>;

    /// A sentence on how to get the base branch built.
    fn baseline_remedy(&self) -> String;
}

type BaseLogs = std::result::Result<Vec<Log>, Unusable>;

enum BuildLookup {
    /// No build has appeared.
    Missing(Awaited),
    Pending(Awaited),
    /// The build was cancelled. The note says so, and what to do.
    Cancelled(String),
    Done(HeadBuilds),
}

struct Awaited {
    /// Completes "waiting for …".
    what: String,
    /// A sentence on what to do if it never comes.
    remedy: String,
}

#[derive(Default)]
struct HeadBuilds {
    logs: Vec<Log>,
    /// The projects or jobs that were skipped on purpose.
    skipped: Vec<String>,
    /// No option names the docs job, so the skipped jobs may have nothing to do with the docs.
    is_guess: bool,
    /// A commit whose build is among `logs`, although a force-push has dropped it.
    dropped_commit: Option<String>,
}

/// One build's log, read.
struct Log {
    build: Build,
    /// The project, job, artifact or file.
    name: String,
    commit: String,
    url: Option<String>,
    /// Where the built pages are served.
    site_url: Option<String>,
    /// The id of the run, for a build in GitHub Actions.
    run: Option<u64>,
    /// What was built is not `commit` but its test merge.
    is_test_merge: bool,
}

/// The builds to compare.
#[derive(Default)]
pub(crate) struct GatheredBuilds {
    pub(crate) mode: Mode,
    pub(crate) base: Vec<Build>,
    pub(crate) head: Vec<Build>,
    pub(crate) base_site: Option<Site>,
    pub(crate) head_site: Option<Site>,
    /// From the head to the test merge, where that was built.
    pub(crate) to_test_merge: Option<Patch>,
    pub(crate) base_is_stand_in: bool,
    /// Where there is no baseline, a sentence on how to get one.
    pub(crate) baseline_remedy: String,
    pub(crate) hosted: preview::Hosted,
    /// The head was not built, and a force-push has dropped this commit, whose build stands in.
    pub(crate) dropped_commit: Option<String>,
}

/// Finds the builds of both sides, and waits for those that are running.
pub(crate) async fn gather(query: &BuildQuery<'_>) -> Result<GatheredBuilds> {
    let options = query.options;
    match (&options.base_log, &options.head_log, options.kind()) {
        (.., ProviderKind::None) => Ok(GatheredBuilds { mode: Mode::NoBuild, ..GatheredBuilds::default() }),
        (None, None, ProviderKind::File) => {
            let (base, head) =
                (site::of_side(query, Side::Base, &[]).await?, site::of_side(query, Side::Head, &[]).await?);
            Ok(GatheredBuilds { base_site: base, head_site: head, ..GatheredBuilds::default() })
        }
        (Some(base), Some(_), _) => gather_from(query, &Explicit::new(query, base)).await,
        (.., ProviderKind::Actions | ProviderKind::Artifact) => gather_from(query, &Actions::new(query)?).await,
        _ => gather_from(query, &ReadTheDocs::new(query)).await,
    }
}

async fn gather_from(query: &BuildQuery<'_>, provider: &impl Provider) -> Result<GatheredBuilds> {
    let head = match &query.options.head_log {
        Some(location) => head::find(query, &Explicit::new(query, location)).await?,
        None if query.options.site.head_site.is_some() && !query.options.names_logs() => site::without_log(query)?,
        None => head::find(query, provider).await?,
    };
    query.link(Side::Head, &head.logs);
    match &query.options.base_log {
        Some(location) => with_base(query, &Explicit::new(query, location), head).await,
        None => with_base(query, provider, head).await,
    }
}

async fn with_base(query: &BuildQuery<'_>, provider: &impl Provider, head: HeadBuilds) -> Result<GatheredBuilds> {
    if head.logs.is_empty() {
        if head.is_guess {
            baseline::confirm_skipped_docs(query, provider, &head.skipped).await?;
        }
        return Ok(GatheredBuilds { mode: Mode::SkippedBuild, ..GatheredBuilds::default() });
    }
    let from_one_source = query.options.head_log.is_none() && query.options.base_log.is_none();
    let builds = if from_one_source { named_builds } else { unnamed_builds };
    let (baseline, base_site, head_site) = match baseline_and_sites(query, provider, &head.logs).await {
        Ok(found) => found,
        Err(Stop::Inconclusive(note)) => {
            // The author can fix a head that died, so that is told before the lack of a site.
            let Some(fault) = death(&builds(head.logs)) else { return Err(Stop::Inconclusive(note)) };
            query.notes.add(note);
            return Err(Stop::Inconclusive(fault));
        }
        Err(stop) => return Err(stop),
    };
    Ok(GatheredBuilds {
        mode: if baseline.remedy.is_some() { Mode::NoBaseline } else { Mode::BothBuilds },
        hosted: preview::Hosted::of(&baseline.logs, &head.logs, query.head),
        base: builds(baseline.logs),
        head: builds(head.logs),
        base_site,
        head_site,
        to_test_merge: baseline.to_test_merge,
        base_is_stand_in: baseline.is_stand_in,
        baseline_remedy: baseline.remedy.unwrap_or_default(),
        dropped_commit: head.dropped_commit,
    })
}

/// The baseline, the base's site and the head's site.
async fn baseline_and_sites(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    head: &[Log],
) -> Result<(Baseline, Option<Site>, Option<Site>)> {
    let baseline = baselines(query, provider, head).await?;
    let head_site = site::of_side(query, Side::Head, head).await?;
    if baseline.remedy.is_some() {
        return Ok((baseline, None, head_site));
    }
    let base_site = site::of_side(query, Side::Base, &baseline.logs).await?;
    Ok((baseline, base_site, head_site))
}

/// The baselines of all groups of the head's builds, as one.
async fn baselines(query: &BuildQuery<'_>, provider: &impl Provider, head: &[Log]) -> Result<Baseline> {
    let groups = provider.groups(head).await?;
    let any_shows_docs_tool = head.iter().any(Log::shows_docs_tool);
    let find = async |group: &BuildGroup<'_>| {
        if any_shows_docs_tool && !group.head.iter().any(Log::shows_docs_tool) {
            // Such a project may only receive an uploaded site. It matters only if it did run a docs tool on the base.
            let logs = baseline::if_any(query, provider, group).await?.unwrap_or_default();
            return Ok(Baseline { logs, ..Baseline::default() });
        }
        baseline::find(query, provider, group).await
    };
    let mut all = Baseline::default();
    for baseline in try_join_all(groups.iter().map(find)).await? {
        all.logs.extend(baseline.logs);
        all.is_stand_in |= baseline.is_stand_in;
        all.to_test_merge = all.to_test_merge.or(baseline.to_test_merge);
        all.remedy = all.remedy.or(baseline.remedy);
    }
    if all.remedy.is_some() {
        // Beside a part of the baseline, the old findings of the group that has none would look new.
        (all.logs, all.is_stand_in) = (Vec::new(), false);
    }
    query.link(Side::Base, &all.logs);
    Ok(all)
}

/// The note on a head build that died, if one did.
fn death(head: &[Build]) -> Option<String> {
    // A log that only lacks a docs tool does not show that the build died.
    health::fault(BuildRole::Head, head, &[], true)
}

fn named_builds(logs: Vec<Log>) -> Vec<Build> {
    logs.into_iter().map(|log| Build { name: Some(log.name), ..log.build }).collect()
}

/// For logs from two different sources, whose names cannot be paired. Logs without a docs tool are dropped here, since
/// the comparison would need the names to tell that they have no part in the docs.
fn unnamed_builds(mut logs: Vec<Log>) -> Vec<Build> {
    if logs.iter().any(Log::shows_docs_tool) {
        logs.retain(|log| log.shows_docs_tool() || log.build.not_a_log.is_some());
    }
    logs.into_iter().map(|log| log.build).collect()
}

impl Log {
    fn read(name: &str, commit: &str, text: impl Read, config: &Config) -> io::Result<Self> {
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

    fn shows_docs_tool(&self) -> bool {
        self.build.shows_docs_tool()
    }
}

/// "`a`, `b`", for a note.
fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MAX_NAMES: usize = 8;
    some_of(names.into_iter().map(|name| quote(name)), MAX_NAMES)
}
