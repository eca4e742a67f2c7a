//! Finds the sites that a repository holds, and which of them the build is of.

use std::collections::HashSet;

use super::role::is_sample;
use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::regex;
use crate::analysis::tool::addresses::DocsProject;
use crate::analysis::tool::{TOOLS, Tool};

/// More than a real repository has. Each may be tried against every file.
const MAX_PROJECTS: usize = 50;

pub(crate) struct Projects {
    /// The one that the logs, the built site and a given address are of. `None` where that cannot be told.
    pub(crate) main: Option<DocsProject>,
    pub(crate) others: Vec<DocsProject>,
}

impl Projects {
    pub(crate) fn find(files: &dyn Files, runs: &[&Run]) -> Self {
        let hosted = [".readthedocs.yaml", ".readthedocs.yml"].into_iter().find_map(|path| files.text(path));
        let mut found = Vec::new();
        for (tool, addressing) in TOOLS.iter().filter_map(|tool| Some((tool, tool.addressing?))) {
            let own: Vec<_> = runs.iter().copied().filter(|run| *run.tool == *tool.name).collect();
            let configurations =
                files.paths().iter().filter(|path| (addressing.is_configuration)(path) && !is_sample(path));
            let projects = configurations.take(MAX_PROJECTS).filter_map(|path| (addressing.read)(path, files, &own));
            found.extend(projects.map(|project| {
                let path = project.configuration.as_str();
                let is_named = |text: &str| text.split_whitespace().any(|word| word.trim_start_matches("./") == path);
                let is_example = regex!(r"(?:^|/)(?:tests?|examples?|templates?|demos?)/").is_match(path);
                ((own.is_empty(), is_example, !hosted.is_some_and(is_named), path.matches('/').count()), project)
            }));
        }
        found.sort_by_key(|(rank, project)| (*rank, project.configuration.len()));
        // `mkdocs.yml` and `mkdocs.insiders.yml` build the same pages.
        let mut folders = HashSet::new();
        found.retain(|(_, project)| folders.insert(project.folders.clone()));
        let shows_a_tool = runs.iter().any(|run| Tool::of(run).addressing.is_some());
        let is_clear = match found.as_slice() {
            [(first, _), (second, _), ..] if first == second => false,
            [((did_not_run, is_example, ..), _), ..] => !(*did_not_run && (shows_a_tool || *is_example)),
            [] => false,
        };
        let mut projects = found.into_iter().map(|(_, project)| project);
        Self { main: is_clear.then(|| projects.next()).flatten(), others: projects.collect() }
    }

    /// For the main site and then each other site, whether a run of its generator made all its checks.
    pub(crate) fn checked_by(&self, runs: &[&Run]) -> Vec<bool> {
        let is_checked = |project: &DocsProject| {
            let is_own =
                |run: &&&Run| Tool::of(run).addressing.is_some_and(|it| (it.is_configuration)(&project.configuration));
            let mut own = runs.iter().filter(is_own).peekable();
            own.peek().is_some() && own.all(|run| run.got_through())
        };
        [self.main.as_ref().is_some_and(is_checked)].into_iter().chain(self.others.iter().map(is_checked)).collect()
    }

    pub(crate) fn take(&mut self, configuration: &str) -> Option<DocsProject> {
        let position = self.others.iter().position(|project| project.configuration == configuration)?;
        Some(self.others.swap_remove(position))
    }
}
