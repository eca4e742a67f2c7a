//! The builds of the base branch. They post no status, and so are found through Read the Docs' API.

use std::collections::HashSet;

use super::api::{BuildInfo, BuildRecord, HostedProject};
use super::{ReadTheDocs, running};
use crate::ci::log::Log;
use crate::ci::provider::{BaseLogs, BuildGroup, Unusable};
use crate::ci::stop::StopResult;

impl ReadTheDocs<'_> {
    pub(super) async fn base_logs(&self, group: &BuildGroup<'_>, commit: &str) -> StopResult<BaseLogs> {
        let Some(project) = self.project(group) else { return Ok(Err(Unusable::NeverBuilt)) };
        let is_of_commit = |build: &BuildInfo| build.commit.as_deref() == Some(commit);
        // Only the first commit is looked up in API version 3, whose rate limit is too low to search the history.
        if !self.asked_for_base.borrow_mut().insert(project.slug.clone()) {
            let mut builds: Vec<_> = self.of_branch(&project).await?.into_iter().filter(is_of_commit).collect();
            if builds.is_empty() {
                builds = self.api.builds_of_in_v2(&project, commit).await?;
            }
            return self.first_usable(&project, group, commit, builds).await;
        }
        let builds = self.api.builds_of(&project, commit).await?;
        let tried: HashSet<_> = builds.iter().map(|build| build.id).collect();
        let why = match self.first_usable(&project, group, commit, builds).await? {
            Err(why) => why,
            found => return Ok(found),
        };
        // A build that has not cloned yet will take the branch's tip.
        let will_be = |build: &BuildInfo| build.commit.is_none() && !build.is_over() && commit == self.query.base_tip();
        let mut others = self.of_branch(&project).await?;
        others.retain(|build| !tried.contains(&build.id) && (is_of_commit(build) || will_be(build)));
        Ok(self.first_usable(&project, group, commit, others).await?.map_err(|_| why))
    }

    pub(super) fn project(&self, group: &BuildGroup<'_>) -> Option<HostedProject> {
        self.projects.borrow().get(group.names.first()?).cloned()
    }

    pub(super) async fn of_branch(&self, project: &HostedProject) -> StopResult<Vec<BuildInfo>> {
        if let Some(builds) = self.branch_builds.borrow().get(&project.slug) {
            return Ok(builds.clone());
        }
        let builds = self.api.builds_of_branch(project, &self.query.base.name).await?;
        self.branch_builds.borrow_mut().insert(project.slug.clone(), builds.clone());
        Ok(builds)
    }

    /// Tries builds in turn, waiting for each that is, or may yet turn out to be, of this commit.
    async fn first_usable(
        &self,
        project: &HostedProject,
        group: &BuildGroup<'_>,
        commit: &str,
        mut builds: Vec<BuildInfo>,
    ) -> StopResult<BaseLogs> {
        let branch = self.query.base.name.to_lowercase().replace('/', "-");
        let is_of_branch = |build: &BuildInfo| build.version() == branch || build.version() == "latest";
        builds.sort_by_key(|build| (!build.is_over(), !is_of_branch(build), std::cmp::Reverse(build.id)));
        let mut why = Unusable::NeverBuilt;
        for build in builds {
            if build.was_cancelled() {
                why = Unusable::Skipped;
                continue;
            }
            let Some(record) = self.finished_record(project, build.id, commit).await? else { continue };
            let log = record.log(self.query, project, commit)?;
            let lacks_html = log.shows_docs_tool() && !log.build.built_html();
            why = match group.accept_baseline(vec![log], self.query.config) {
                _ if record.has_lost_log() || !record.has_log() && group.head.iter().any(Log::shows_docs_tool) => {
                    Unusable::Expired
                }
                Ok(_) if lacks_html => Unusable::Died,
                Ok(logs) => return Ok(Ok(logs)),
                Err(why) => why,
            };
        }
        Ok(Err(why))
    }

    /// `None` if the build is of another commit.
    async fn finished_record(&self, project: &HostedProject, id: u64, commit: &str) -> StopResult<Option<BuildRecord>> {
        loop {
            let record = self.api.record(project, id).await?;
            match (record.build.commit.as_deref(), record.build.is_over()) {
                (Some(built), _) if built != commit => return Ok(None),
                (built, true) => return Ok(built.is_some().then_some(record)),
                (_, false) => self.query.waiter.pause(&running(project, Some(id))).await?,
            }
        }
    }
}
