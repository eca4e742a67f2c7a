//! Builds on Read the Docs, found through the statuses that it posts on a pull request's commits.

mod api;
mod base;
mod status;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Instant;

use self::api::{Api, BuildInfo, BuildRecord, HostedProject};
use self::status::{BuildProgress, ProjectStatus};
pub(crate) use self::status::{project_of_context, pull_of_status};
use super::log::Log;
use super::provider::{BaseLogs, BuildGroup, BuildLookup, HeadBuilds, Provider};
use super::query::{BuildQuery, short};
use super::stop::{Stop, StopResult};
use super::waiting::Awaited;
use crate::analysis::text::quote;
use crate::github::Pull;

pub(super) struct ReadTheDocs<'a> {
    query: &'a BuildQuery<'a>,
    api: Api<'a>,
    /// The projects seen so far, by slug.
    projects: RefCell<HashMap<String, HostedProject>>,
    /// Each project's recent builds of the base branch, once they have been needed.
    branch_builds: RefCell<HashMap<String, Vec<BuildInfo>>>,
    /// The projects for which a base commit has been asked about.
    asked_for_base: RefCell<HashSet<String>>,
    /// When Read the Docs was last asked about a build whose status says nothing final.
    last_asked: Cell<Option<Instant>>,
    /// Read the Docs answered then that the build is running.
    seen_running: Cell<bool>,
}

impl<'a> ReadTheDocs<'a> {
    pub(super) fn new(query: &'a BuildQuery<'a>) -> Self {
        Self {
            query,
            api: Api::new(&query.github.net, query.options),
            projects: RefCell::default(),
            branch_builds: RefCell::default(),
            asked_for_base: RefCell::default(),
            last_asked: Cell::new(None),
            seen_running: Cell::new(false),
        }
    }

    /// The projects that posted a status on the commit. A project that the options name is listed even without one.
    async fn statuses_on(&self, commit: &str) -> StopResult<Vec<(HostedProject, ProjectStatus)>> {
        let options = self.query.options;
        let mut all = status::by_project(&self.query.github.statuses(commit).await?);
        if let Some(slug) = &options.readthedocs_project {
            all = BTreeMap::from([(slug.clone(), all.remove(slug).unwrap_or_default())]);
        }
        let mut projects = Vec::new();
        for (slug, status) in all {
            let project = HostedProject { site: status.site(options)?, slug };
            if status.build.is_some() || !self.projects.borrow().contains_key(&project.slug) {
                self.projects.borrow_mut().insert(project.slug.clone(), project.clone());
            }
            projects.push((project, status));
        }
        Ok(projects)
    }

    /// Each poll asks GitHub for the statuses. Read the Docs is asked once a minute, in case the last status never
    /// comes.
    fn is_time_to_ask(&self) -> bool {
        let is_time = self.last_asked.get().is_none_or(|last| last.elapsed() >= self.query.waiter.long_interval());
        if is_time {
            self.last_asked.set(Some(Instant::now()));
        }
        is_time
    }

    async fn newest_record(
        &self,
        project: &HostedProject,
        status: &ProjectStatus,
        commit: &str,
    ) -> StopResult<Option<BuildRecord>> {
        let linked = match status.build {
            Some((id, _)) => Some(self.api.record(project, id).await?),
            None => None,
        };
        // A rebuild cancels the build before it, and may not have posted yet.
        let may_have_successor = |record: &BuildRecord| record.build.was_cancelled() && !status.is_green();
        if linked.as_ref().is_some_and(|record| !may_have_successor(record) || commit != self.query.head) {
            return Ok(linked);
        }
        let newest = self.api.builds_of(project, commit).await?.iter().map(|build| build.id).max();
        match newest.filter(|id| linked.as_ref().is_none_or(|record| record.build.id < *id)) {
            Some(id) => Ok(Some(self.api.record(project, id).await?)),
            None => Ok(linked),
        }
    }

    async fn of_project(
        &self,
        project: &HostedProject,
        status: &ProjectStatus,
        commit: &str,
    ) -> StopResult<BuildLookup> {
        let skipped =
            || Ok(BuildLookup::Done(HeadBuilds { skipped: vec![project.slug.clone()], ..HeadBuilds::default() }));
        if status.progress == BuildProgress::Skipped {
            return skipped();
        }
        let Some(record) = self.newest_record(project, status, commit).await? else {
            return Ok(BuildLookup::Missing(absent(self.query, commit)));
        };
        let page = quote(&project.page_of(record.build.id));
        let stop =
            |what: &str| Err(Stop::Inconclusive(format!("The build {page} {what}. Rebuild it on Read the Docs.")));
        if record.build.commit.as_ref().is_some_and(|built| built != commit) {
            return stop(&format!("is not of commit {}, whose status links it", short(commit)));
        }
        if !record.build.is_over() {
            return Ok(BuildLookup::Pending(running(project, Some(record.build.id))));
        }
        let log = record.log(self.query, project, commit)?;
        if log.build.skipped || record.build.was_cancelled() && status.is_green() {
            return skipped();
        }
        if record.build.was_cancelled() && !log.build.built_html() {
            return Ok(BuildLookup::Cancelled(format!("The build {page} was cancelled. Rebuild it on Read the Docs.")));
        }
        if record.has_lost_log() || !record.has_log() && self.projects.borrow().len() == 1 {
            return stop("has no log");
        }
        if log.build.got_through(|_| true) && !log.build.built_html() {
            return stop("has lost the output of its HTML step, as happens when a build is restarted");
        }
        Ok(BuildLookup::Done(HeadBuilds { logs: vec![log], ..HeadBuilds::default() }))
    }
}

impl Provider for ReadTheDocs<'_> {
    async fn of_pull(&self, commit: &str, held: &[String]) -> StopResult<BuildLookup> {
        let is_head = commit == self.query.head;
        let mut projects = self.statuses_on(commit).await?;
        // A build without a status can be found only by a search, and only where `readthedocs-url` says where to
        // search.
        let can_search = is_head && self.query.options.readthedocs_url.is_some();
        projects.retain(|(project, _)| !held.contains(&project.slug));
        projects.retain(|(_, status)| can_search || status.progress != BuildProgress::Silent);
        let open = projects
            .iter()
            .find(|(_, status)| matches!(status.progress, BuildProgress::Silent | BuildProgress::Pending));
        match open {
            None if projects.is_empty() => return Ok(BuildLookup::Missing(absent(self.query, commit))),
            Some(_) if self.is_time_to_ask() => {}
            Some((project, status)) if status.progress == BuildProgress::Pending || self.seen_running.get() => {
                return Ok(BuildLookup::Pending(running(project, status.build.as_ref().map(|(id, _)| *id))));
            }
            Some(_) => return Ok(BuildLookup::Missing(absent(self.query, commit))),
            None => {}
        }
        let lookups = projects.iter().map(|(project, status)| self.of_project(project, status, commit));
        let mut all = HeadBuilds::default();
        for lookup in futures_util::future::try_join_all(lookups).await? {
            let BuildLookup::Done(builds) = lookup else {
                self.seen_running.set(matches!(lookup, BuildLookup::Pending(_)));
                return Ok(lookup);
            };
            all.logs.extend(builds.logs);
            all.skipped.extend(builds.skipped);
        }
        Ok(BuildLookup::Done(all))
    }

    async fn pushed_commits(&self, pull: &Pull) -> StopResult<Vec<String>> {
        let projects: Vec<_> = self.projects.borrow().values().cloned().collect();
        let mut builds = Vec::new();
        for project in &projects {
            builds.extend(self.api.builds_of_pull(project, pull.number).await?);
        }
        builds.sort_by_key(|build| std::cmp::Reverse(build.id));
        Ok(builds.into_iter().filter_map(|build| build.commit).collect())
    }

    /// Each project skips and cancels builds by itself, and so has its own baseline.
    async fn groups<'a>(&self, head: &'a [Log]) -> StopResult<Vec<BuildGroup<'a>>> {
        if self.query.options.head_log.is_none() && !head.is_empty() {
            return Ok(head.chunks(1).map(BuildGroup::of).collect());
        }
        loop {
            let projects = self.statuses_on(self.query.pull.map_or(self.query.head, |pull| &pull.head.sha)).await?;
            if !projects.is_empty() {
                let group = projects.iter().map(|(project, _)| BuildGroup { names: vec![project.slug.clone()], head });
                return Ok(group.collect());
            }
            let remedy =
                "Say where the base's log is, with `base-log`, `artifact`, `workflow` or `readthedocs-project`.";
            self.query
                .waiter
                .pause_for_absent(&Awaited { remedy: remedy.into(), ..absent(self.query, self.query.head) })
                .await?;
        }
    }

    async fn of_base(&self, group: &BuildGroup<'_>, commit: &str) -> StopResult<BaseLogs> {
        self.base_logs(group, commit).await
    }

    async fn built_commits(&self, group: &BuildGroup<'_>) -> StopResult<HashSet<String>> {
        let Some(project) = self.project(group) else { return Ok(HashSet::new()) };
        let builds = self.of_branch(&project).await?;
        Ok(builds.into_iter().filter(|build| !build.was_cancelled()).filter_map(|build| build.commit).collect())
    }

    fn baseline_remedy(&self) -> String {
        format!(
            "To get a baseline, build the version for {} on Read the Docs. The version must be active, and can be \
             hidden.",
            quote(&self.query.base.name)
        )
    }
}

fn absent(query: &BuildQuery<'_>, commit: &str) -> Awaited {
    let (what, advice) = match &query.options.readthedocs_project {
        Some(slug) => (
            format!("a build of {}", quote(slug)),
            "Check `readthedocs-project`; if the project posts no status, set `readthedocs-url` too.",
        ),
        None => ("a Read the Docs build".to_owned(), "If the docs are built in GitHub Actions, set `workflow`."),
    };
    let remedy = format!(
        "Turn on pull request builds on Read the Docs. {advice} If only some changes are built, list those files \
         under `paths`."
    );
    Awaited { what: format!("{what} for commit {}", short(commit)), remedy }
}

fn running(project: &HostedProject, build: Option<u64>) -> Awaited {
    Awaited::running(match build {
        Some(id) => format!("the build {}", quote(&project.page_of(id))),
        None => format!("the Read the Docs build of {}", quote(&project.slug)),
    })
}
