//! Where logs come from. A service is one module that implements [`Provider`], and one arm in [`gather`].
//!
//! Which commit's build to ask for is decided once for all of them, in `head` and `baseline`.

mod actions;
mod baseline;
mod branch;
mod explicit;
mod head;
mod log;
mod options;
pub(crate) mod preview;
mod provider;
mod query;
mod readthedocs;
mod site;
mod stop;
mod waiting;

use futures_util::future::try_join_all;

use self::actions::Actions;
use self::baseline::Baseline;
pub(crate) use self::branch::build_of_branch;
use self::explicit::Explicit;
use self::log::{Log, named_builds, unnamed_builds};
pub(crate) use self::options::{LogLocation, Options, ProviderKind, duration, interval};
use self::provider::{BuildGroup, HeadBuilds, Provider};
pub(crate) use self::query::{BuildQuery, Notes, Runner, short};
use self::readthedocs::ReadTheDocs;
pub(crate) use self::readthedocs::{project_of_context, pull_of_status};
pub(crate) use self::site::options::SiteOptions;
pub(crate) use self::stop::{Stop, StopResult};
pub(crate) use self::waiting::Waiter;
use crate::analysis::build::Build;
use crate::analysis::coverage::health::{self, Assurance, BuildRole};
use crate::analysis::model::finding::Side;
use crate::analysis::pipeline::Mode;
use crate::analysis::repo::patch::Patch;
use crate::analysis::site::Site;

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
pub(crate) async fn gather(query: &BuildQuery<'_>) -> StopResult<GatheredBuilds> {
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

async fn gather_from(query: &BuildQuery<'_>, provider: &impl Provider) -> StopResult<GatheredBuilds> {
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

async fn with_base(query: &BuildQuery<'_>, provider: &impl Provider, head: HeadBuilds) -> StopResult<GatheredBuilds> {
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
) -> StopResult<(Baseline, Option<Site>, Option<Site>)> {
    let baseline = baselines(query, provider, head).await?;
    let head_site = site::of_side(query, Side::Head, head).await?;
    if baseline.remedy.is_some() {
        return Ok((baseline, None, head_site));
    }
    let base_site = site::of_side(query, Side::Base, &baseline.logs).await?;
    Ok((baseline, base_site, head_site))
}

/// The baselines of all groups of the head's builds, as one.
async fn baselines(query: &BuildQuery<'_>, provider: &impl Provider, head: &[Log]) -> StopResult<Baseline> {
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
    health::fault(BuildRole::Head, head, &[], Assurance { is_quiet_build: false, checks_sites: true })
}
