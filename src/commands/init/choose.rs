//! Chooses the build on which the workflow rests.

use super::candidate::{BuildCandidate, BuildSource};
use super::{actions, circleci, guess, hosts};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{self, Role, Setup, is_about_docs, site_signs};

/// What speaks against a candidate. The fields are in order of weight, and the least rank wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    misses_manual: bool,
    fails_until_edited: bool,
    is_guess: bool,
    has_doubt: bool,
    builds_lesser_docs: bool,
    has_only_api_tools: bool,
    misses_site: bool,
    needs_edits: bool,
}

/// `None` for a repository with no docs at all.
pub(super) fn best(project: &ProjectFiles, default_branch: Option<&str>) -> Option<BuildCandidate> {
    let configured = setup::configured(project);
    let manual = configured.iter().copied().find(|(tool, _)| tool.role != Role::Api);
    let is_read = |candidate: &BuildCandidate| !matches!(candidate.source, BuildSource::OwnJob(_));
    let (to_read, to_copy): (Vec<_>, Vec<_>) =
        actions::candidates(project, default_branch).into_iter().partition(is_read);

    // Among equals the first wins, so a build that runs anyway comes before a copy.
    let mut found = Vec::from_iter(hosts::readthedocs(project));
    found.extend([to_read, hosts::candidates(project), to_copy, circleci::candidates(project)].into_iter().flatten());
    found.extend(configured.first().and_then(|(tool, config)| guess::usual_build(project, tool, *config)));
    if manual.is_none() {
        match setup::unbuilt_docs(project) {
            Some(config) => found.push(guess::no_build(&format!("in the published docs ({config})"))),
            // Where there are hardly any pages, a Makefile or a template in `docs` serves the API tool that a job runs.
            None if !site_signs::has_many_pages(project)
                && found.iter().any(|it| it.has_only_api_tools() && !it.is_guess) => {}
            None => found.extend(guess::unknown_build(project)),
        }
    } else if configured.first().is_some_and(|(tool, _)| tool.role == Role::Api) {
        found.extend(manual.and_then(|(tool, config)| guess::usual_build(project, tool, config)));
    }
    // A manual far from the top and from any docs folder may be a mere sample, so it does not rule out API docs.
    let main_manual = configured.first().copied().filter(|(tool, _)| tool.role != Role::Api);
    let best = found.into_iter().min_by_key(|candidate| rank(project, candidate, main_manual));
    best.or_else(|| project.files().any(|file| site_signs::is_page(&file)).then(|| guess::no_build("on GitHub")))
}

fn rank(project: &ProjectFiles, candidate: &BuildCandidate, manual: Option<(&Setup, ProjectFile)>) -> Rank {
    let is_lesser = |tool: &&Setup| tool.role != Role::Api && tool.misses_main_docs(project, &candidate.commands);
    Rank {
        misses_manual: match manual {
            Some((_, config)) => !may_build_manual(candidate, config),
            None => candidate.has_only_api_tools() && candidate.published.is_none(),
        },
        fails_until_edited: candidate.doubts.iter().any(|doubt| doubt.stops_job),
        is_guess: candidate.is_guess,
        has_doubt: !candidate.doubts.is_empty(),
        builds_lesser_docs: candidate.tools.iter().any(is_lesser) || candidate.tools.is_empty() && manual.is_some(),
        has_only_api_tools: candidate.has_only_api_tools(),
        misses_site: misses_site(project, candidate),
        needs_edits: !candidate.edits.is_empty(),
    }
}

/// A site whose tool is not in sight is taken for the manual if its folder or its job is named like docs. Otherwise it
/// may be something else that the project publishes, such as a demo.
pub(super) fn may_build_manual(candidate: &BuildCandidate, config: ProjectFile) -> bool {
    if !candidate.tools.is_empty() {
        return !candidate.has_only_api_tools();
    }
    let Some(site) = &candidate.published else { return false };
    let is_beside_config = site.rsplit_once('/').map_or("", |(folder, _)| folder) == config.root()
        || !config.root().is_empty() && site.starts_with(&format!("{}/", config.root()));
    is_beside_config || is_about_docs(site) || site.contains("html") || is_about_docs(&candidate.origin)
}

/// Whether the action would get only a log, although the built site shows broken links that the log leaves out.
pub(super) fn misses_site(project: &ProjectFiles, candidate: &BuildCandidate) -> bool {
    // A job that publishes more than API pages may have made the rest with a program that logs nothing.
    let has_unknown_part = candidate.published.is_some() && candidate.has_only_api_tools();
    let logs_too_little = |tool: &&Setup| tool.log_misses_links(project, &candidate.commands);
    !candidate.hands_over_site() && (has_unknown_part || candidate.tools.iter().any(logs_too_little))
}
