//! After a push to a branch: the broken references that the branch has, for a summary that gates nothing.

use super::Evaluator;
use crate::analysis::links::Hosting;
use crate::analysis::model::finding::Scan;
use crate::analysis::pipeline;
use crate::analysis::repo::patch::Patch;
use crate::ci::{self, BuildQuery, Notes, Waiter};
use crate::github::Branch;

impl Evaluator<'_> {
    /// Never fails: whatever goes wrong becomes a note.
    pub(crate) async fn scan(&self, branch: &Branch) -> Scan {
        self.try_scan(branch).await.unwrap_or_else(|stop| Scan {
            is_conclusive: false,
            notes: vec![stop.note()],
            findings: Vec::new(),
        })
    }

    async fn try_scan(&self, branch: &Branch) -> ci::StopResult<Scan> {
        let Self { github, options, runner, .. } = *self;
        let (head, patch, notes) = (branch.sha.as_str(), &Patch::default(), &Notes::default());
        let config = &self.config.choose(self.config.fetch(github, head).await?, github, head, patch, notes).await?;
        let comparison = &github.compare(head, head).await?;
        let waiter = &Waiter::new(options.timing(), self.expects_builds);
        let query = BuildQuery {
            github,
            options,
            runner,
            config,
            pull: None,
            base: branch,
            head,
            comparison,
            patch,
            waiter,
            notes,
        };
        let (build, site) = ci::build_of_branch(&query).await?;
        let sources = match super::sources::of_branch(github, head).await {
            Ok(sources) => Some(sources),
            Err(error) if build.is_none() && site.is_none() => {
                return Err(error.context("cannot read the sources").into());
            }
            Err(error) => {
                tracing::warn!("the sources could not be read, so line numbers may be wrong: {error:#}");
                None
            }
        };
        let mut hosting = Hosting::default();
        if let Some(sources) = &sources {
            hosting.repository = Some(super::base_branch::urls(&query, sources).await?);
        }
        Ok(pipeline::scan(build.as_slice(), site.as_ref(), config, sources.as_ref(), &hosting))
    }
}
