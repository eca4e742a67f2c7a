//! Decides what to build: the given command, or else each docs project that the change can affect.

use anyhow::{Result, ensure};

use super::change::{ChangeCopies, changed_paths};
use crate::analysis::model::config::Config;
use crate::analysis::text::{paths, regex, words};
use crate::analysis::tool::setup::docs_projects::{self, DocsBuild};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::{self, CONFIG_PATH, Role};
use crate::commands::init::shows_unknown_generator;
use crate::local::build::BuildCommand;

/// One command, to be run on both sides.
pub(super) struct Plan {
    pub(super) command: BuildCommand,
    /// The configuration file of the docs project, unless the user gave the command.
    pub(super) config: Option<String>,
    pub(super) site: Option<SiteFolder>,
    /// The command is seen to write outside its copy, so two of its builds at once would disturb each other.
    pub(super) writes_outside: bool,
}

pub(super) struct SiteFolder {
    /// From the top of the repository.
    pub(super) path: String,
    pub(super) need: SiteNeed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SiteNeed {
    /// The user named it with `--site`.
    Named,
    /// The tool's log tells too little without it.
    Required,
    Helpful,
}

#[derive(Default)]
pub(super) struct Plans {
    /// Empty for docs that have no build.
    pub(super) builds: Vec<Plan>,
    /// The configuration files of the docs projects that the change can affect, and that have no known command.
    pub(super) unbuildable: Vec<String>,
}

impl Plans {
    /// `command` and `site` are those of the command line.
    pub(super) fn new(command: &[String], site: Option<&str>, config: &Config, change: &ChangeCopies) -> Result<Self> {
        let project = &ProjectFiles::new(&change.sources);
        let all = docs_projects::list(project);
        let given =
            if command.is_empty() { config.build.clone().map(|line| vec![line]) } else { Some(command.to_vec()) };
        let named = site.map(|path| SiteFolder { path: path.to_owned(), need: SiteNeed::Named });
        if let Some(words) = given {
            let site = named.or_else(|| site_of_command(project, &words.join(" "), &all));
            return Ok(Self { builds: vec![Plan::new(project, words, Vec::new(), site)], ..Self::default() });
        }

        let mut plans = Self::default();
        for docs in &all {
            if !can_affect(change, docs, &all) {
                tracing::info!(
                    "leaving out the {} docs of `{}`: only other docs' pages changed",
                    docs.name,
                    docs.config
                );
                continue;
            }
            let Some(command) = &docs.command else {
                plans.unbuildable.push(docs.config.clone());
                continue;
            };
            let site = docs.site.clone().and_then(|path| SiteFolder::inferred(path, docs.role == Role::Generator));
            let plan = Plan::new(project, vec![command.clone()], docs.variables.clone(), site);
            plans.builds.push(Plan { config: Some(docs.config.clone()), ..plan });
        }
        let has_nothing_to_build = || all.is_empty() && site.is_none() && !shows_unknown_generator(project);
        ensure!(
            !plans.builds.is_empty() || has_nothing_to_build(),
            "cannot tell how the docs are built; give the build command after `--`, or as `build` in {CONFIG_PATH}. \
             If the docs have no build, pass `--no-build`"
        );
        // `--site` belongs to the project that writes that folder, or else to the main one.
        let writes_it = |plan: &Plan| plan.site.as_ref().map(|own| own.path.as_str()) == site;
        let owner = plans.builds.iter().position(writes_it).unwrap_or(0);
        if let (Some(named), Some(plan)) = (named, plans.builds.get_mut(owner)) {
            plan.site = Some(named);
        }
        Ok(plans)
    }

    pub(super) fn sites(&self) -> Vec<&str> {
        self.builds.iter().filter_map(|plan| Some(plan.site.as_ref()?.path.as_str())).collect()
    }
}

impl Plan {
    fn new(
        project: &ProjectFiles,
        words: Vec<String>,
        own_variables: Vec<(&'static str, &'static str)>,
        site: Option<SiteFolder>,
    ) -> Self {
        let writes_outside = writes_outside(&Follower::new(project).follow(&words.join(" "), ""));
        // A script may run any tool, and each ignores the others' variables.
        let variables = setup::all().flat_map(|tool| tool.variables).copied().chain(own_variables).collect();
        Self { command: BuildCommand { words, variables }, config: None, site, writes_outside }
    }
}

impl SiteFolder {
    fn inferred(path: String, is_required: bool) -> Option<Self> {
        let need = if is_required { SiteNeed::Required } else { SiteNeed::Helpful };
        paths::is_in_repository(&path).then_some(Self { path, need })
    }
}

fn site_of_command(project: &ProjectFiles, command: &str, all: &[DocsBuild]) -> Option<SiteFolder> {
    let path = docs_projects::site_of_command(project, command)?;
    let is_generated = all.iter().any(|docs| docs.role == Role::Generator && docs.site.as_ref() == Some(&path));
    SiteFolder::inferred(path, is_generated)
}

/// Whether one of the commands installs Python packages, which may go to an environment that both sides share, or names
/// a place outside the repository as an argument.
fn writes_outside(commands: &str) -> bool {
    let installs = regex!(r"\b(pip3?|poetry|pdm|pipenv|flit|conda|mamba|setup\.py)\b.* (install|sync|develop)\b");
    let outer_paths = regex!(r#"(?m)[ =]["']?(?<path>(/\w|~/|\$\{?(HOME|TMPDIR|RUNNER_TEMP)\b|[A-Z]:[/\\])\S*)"#);
    let is_system_path = |path: &str| regex!(r"^/(dev|usr|bin|etc|opt)/").is_match(path);
    installs.is_match(commands) || outer_paths.captures_iter(commands).any(|found| !is_system_path(&found["path"]))
}

/// A build may read any file, so a project is left out only where all that changed are the pages of other projects.
fn can_affect(change: &ChangeCopies, docs: &DocsBuild, all: &[DocsBuild]) -> bool {
    let is_separate = |other: &&DocsBuild| {
        let may_hold_its_pages = docs.role != Role::Api && is_below(&other.folder, &docs.folder);
        !is_below(&docs.folder, &other.folder) && !may_hold_its_pages && !mentions(change, docs, &other.folder)
    };
    let separate: Vec<_> = all.iter().filter(is_separate).collect();
    let is_page =
        |path: &str| matches!(paths::extension(path), Some("md" | "mdx" | "rst" | "adoc" | "png" | "jpg" | "svg"));
    let is_anothers = |path: &str| is_page(path) && separate.iter().any(|other| is_below(path, &other.folder));
    change.patch.files().is_empty() || !changed_paths(&change.patch).all(is_anothers)
}

/// Whether a path is a folder or lies in it. The top is the empty path.
fn is_below(path: &str, folder: &str) -> bool {
    std::path::Path::new(path).starts_with(folder)
}

/// Whether a file of the project may lead to `folder`: it names the first step of the way there, or is a symbolic link.
fn mentions(change: &ChangeCopies, docs: &DocsBuild, folder: &str) -> bool {
    let way = paths::relative_to(&docs.folder, &format!("{folder}/"));
    let Some(step) = way.split('/').find(|step| *step != "..") else { return true };
    let mut own = change.sources.paths().filter(|path| is_below(path, &docs.folder) && !is_below(path, folder));
    own.any(|path| match change.sources.text(path) {
        Some(text) => text.contains(step) && words(step).all(|part| words(text).any(|word| word == part)),
        None => change.head.top().join(path).is_symlink(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_installs_or_writes_to_a_shared_place_is_seen() {
        for command in ["python -m pip install -e .", "sphinx-build docs /tmp/out", "mkdocs build -d \"$HOME/site\""] {
            assert!(writes_outside(command), "{command}");
        }
        for command in ["npm ci", "sphinx-build docs ../out 2> /dev/null", "hugo --baseURL /"] {
            assert!(!writes_outside(command), "{command}");
        }
    }
}
