//! What Read the Docs' commit statuses say: which projects build a commit, where, and how far they are.

use std::collections::BTreeMap;

use url::Url;

use super::api::{Api, HostedProject};
use crate::analysis::text::{group, regex};
use crate::ci::options::Options;
use crate::github::CommitStatus;
use crate::net::{self, Net};

/// All that one project has posted on one commit.
#[derive(Debug, Default, PartialEq)]
pub(super) struct ProjectStatus {
    pub(super) progress: BuildProgress,
    /// The id and the dashboard of the newest build that a status links. A green status links the pages instead.
    pub(super) build: Option<(u64, Url)>,
    pub(super) is_business: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum BuildProgress {
    /// No status at all.
    #[default]
    Silent,
    Pending,
    Green,
    Skipped,
    Red,
}

impl ProjectStatus {
    pub(super) fn is_green(&self) -> bool {
        self.progress == BuildProgress::Green
    }

    /// The origin of the project's dashboard and API.
    pub(super) fn site(&self, options: &Options) -> anyhow::Result<Url> {
        let known = options.readthedocs_url.as_ref().or(self.build.as_ref().map(|(_, site)| site));
        let usual = if self.is_business { "https://app.readthedocs.com" } else { "https://app.readthedocs.org" };
        known.cloned().map_or_else(|| net::web_address(usual), Ok)
    }
}

/// The project's slug, if the context is that of a Read the Docs build.
pub(crate) fn project_of_context(context: &str) -> Option<&str> {
    let found = regex!(r"^docs/readthedocs(?:\.org|\.com)?:(?<slug>[\w.-]+)$").captures(context)?;
    Some(group(&found, "slug"))
}

/// The number of the pull request that a status is about, which the event leaves out.
pub(crate) async fn pull_of_status(net: &Net, options: &Options, status: &CommitStatus) -> Option<u64> {
    let (slug, project) = by_project(std::slice::from_ref(status)).pop_first()?;
    let Some((build, _)) = project.build else { return pull_of_preview(status.target_url.as_deref()?) };
    let project = HostedProject { slug, site: project.site(options).ok()? };
    Api::new(net, options).record(&project, build).await.ok()?.build.version().parse().ok()
}

/// From `https://widgets--2808.org.readthedocs.build/en/2808/`. Either number may be missing.
fn pull_of_preview(link: &str) -> Option<u64> {
    let found = regex!(r"^https?://[^/.]+--(?<number>[0-9]+)\.").captures(link);
    group(&found.or_else(|| regex!(r"/(?<number>[0-9]+)/?$").captures(link))?, "number").parse().ok()
}

/// `statuses` are newest first.
pub(super) fn by_project(statuses: &[CommitStatus]) -> BTreeMap<String, ProjectStatus> {
    let mut projects = BTreeMap::<_, ProjectStatus>::new();
    for status in statuses.iter().rev() {
        let Some(slug) = project_of_context(&status.context) else { continue };
        let project = projects.entry(slug.to_owned()).or_default();
        project.is_business = status.context.starts_with("docs/readthedocs.com");
        project.progress = match status.state.as_str() {
            "pending" => BuildProgress::Pending,
            "success" if status.description.as_ref().is_some_and(|text| text.contains("skipped")) => {
                BuildProgress::Skipped
            }
            "success" => BuildProgress::Green,
            _ => BuildProgress::Red,
        };
        // A build that is cancelled by its successor may report after it.
        project.build = project.build.take().max(status.target_url.as_deref().and_then(linked_build));
    }
    projects
}

fn linked_build(link: &str) -> Option<(u64, Url)> {
    let found = regex!(r"^(?<site>[^?#]+?)/projects/[^/]+/builds/(?<id>[0-9]+)/?(?:$|[?#])").captures(link)?;
    // Old links name the former dashboard, which only redirects.
    let site = group(&found, "site").replace("https://readthedocs.", "https://app.readthedocs.");
    Some((group(&found, "id").parse().ok()?, net::web_address(&site).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_build_comes_from_the_history_and_the_state_from_the_newest_status() {
        let status = |context: &str, state: &str, link: &str| CommitStatus {
            context: context.into(),
            state: state.into(),
            description: None,
            target_url: Some(link.into()),
        };
        let projects = by_project(&[
            status("docs/readthedocs.com:fr", "success", "https://en--7.com.readthedocs.build/projects/fr/en/7/"),
            status("docs/readthedocs.com:fr", "failure", "https://readthedocs.com/projects/fr/builds/11/"),
            status("ci/other", "pending", "https://ci.example/projects/fr/builds/99/"),
            status("docs/readthedocs.com:fr", "pending", "https://readthedocs.com/projects/fr/builds/12/"),
        ]);
        let build = Some((12, "https://app.readthedocs.com".parse().unwrap()));
        assert_eq!(
            projects,
            [("fr".into(), ProjectStatus { progress: BuildProgress::Green, build, is_business: true })].into()
        );
    }
}
