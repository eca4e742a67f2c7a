//! How a project sets up and runs a docs tool. `init` and `check` know the tools only through this.

pub(crate) mod docs_projects;
pub(crate) mod follow;
pub(crate) mod install;
pub(crate) mod node;
pub(crate) mod project;
pub(crate) mod site_signs;
mod tasks;
#[cfg(test)]
mod tests;
pub(crate) mod values;

use std::collections::HashMap;

use regex::Regex;
use serde_json::Value;

use self::project::{ProjectFile, ProjectFiles};
use super::TOOLS;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Check;
use crate::analysis::repo::Tree;
use crate::analysis::text::{paths, regex};

pub(crate) const CONFIG_PATH: &str = ".github/xref-guard.yml";

type LazyRegex = fn() -> &'static Regex;

/// One program that builds docs.
#[derive(Debug)]
pub(crate) struct Setup {
    /// The tool's name, as people write it.
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// Matches a command or an action that builds with the tool.
    pub(super) command: LazyRegex,
    /// Matches the tool's commands that write no pages, which do not count as builds.
    pub(super) except: Option<LazyRegex>,
    /// Whether a file is the tool's configuration.
    pub(super) is_config: fn(&ProjectFiles, ProjectFile) -> bool,
    /// The usual way to build with a configuration file.
    pub(super) recipe: Option<fn(&ProjectFiles, ProjectFile) -> Recipe>,
    /// Where a command that runs the tool writes the site. It is given the words of the command.
    pub(super) destination: fn(&[&str]) -> SiteDestination,
    /// Turns a workflow step that uses the tool's own action into one that only builds.
    pub(super) action: fn(step: &Value) -> Option<ActionBuild>,
    /// The action that builds a configuration as its host does, where the repository itself names no way to build it.
    pub(super) hosted_build: fn(&ProjectFiles, ProjectFile) -> Option<ActionBuild>,
    /// Whether the built site shows broken links that the log leaves out. That is taken to be so for every generator.
    pub(super) log_misses_links: fn(&BuildSettings) -> bool,
    /// Whether the build takes its pages from other commits than the one that is checked out.
    pub(super) builds_other_commits: fn(&BuildSettings) -> bool,
    /// Environment variables without which the tool would hide a broken reference.
    pub(crate) variables: &'static [(&'static str, &'static str)],
    /// Whether Netlify and Vercel have the tool installed. A build that is copied from them needs a step to install it.
    pub(crate) is_on_hosts: bool,
    /// Sentences on the settings that hide broken references.
    pub(super) advice: fn(&BuildSettings) -> Vec<String>,
    /// Whether a clean build prints nothing.
    pub(super) is_silent: fn(&BuildSettings) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The tool builds a manual, and logs broken references.
    Manual,
    /// The tool documents an API, often as one part of a manual, and logs broken references.
    Api,
    /// The tool's log reports few broken links or none, so the built site must be checked.
    Generator,
}

/// Shell commands, each of which starts at the top of the repository.
#[derive(Debug)]
pub(crate) struct Recipe {
    /// What installs the tool and its plugins on a fresh Ubuntu runner.
    pub(crate) install: Vec<String>,
    /// Whether the project says what its docs need, or the tool needs nothing else.
    pub(crate) is_install_known: bool,
    /// `None` where no command is sure to read the project's sources.
    pub(crate) build: Option<String>,
    /// The folder of the built site, where the configuration decides it.
    pub(crate) site: Option<String>,
}

/// A workflow step that builds with an action.
pub(crate) struct ActionBuild {
    pub(crate) step: Value,
    /// The folder in which the step leaves the site.
    pub(crate) site: String,
}

/// Where one command writes its site.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SiteDestination {
    /// The command does not say, so the configuration decides.
    Configured,
    /// A path from the folder in which the command runs.
    Folder(String),
    /// An option's path. Some tools count it from the project's folder and others from the one in which they run.
    InOption(String),
    /// The command writes no HTML, or its folder cannot be read.
    Unknown,
}

/// The options with which most site generators take the folder to write.
const USUAL_DESTINATION_OPTIONS: &[&str] =
    &["-d", "-o", "--destination", "--dest-dir", "--out-dir", "--outDir", "--output", "--output-dir", "--site-dir"];

impl SiteDestination {
    /// The folder that one of these options names, as `-d out` or `--destination=out`.
    pub(super) fn after(words: &[&str], options: &[&str]) -> Self {
        let mut parts = words.iter().flat_map(|word| word.splitn(2, '='));
        if !parts.any(|part| options.contains(&part)) {
            return Self::Configured;
        }
        match parts.next().map(Self::folder) {
            Some(Self::Folder(path)) => Self::InOption(path),
            _ => Self::Unknown,
        }
    }

    /// A path that is absolute or holds a placeholder is unknown. An unknown variable at its start leaves it absolute.
    pub(super) fn folder(path: &str) -> Self {
        if regex!(r"^[\w.][\w./-]*$").is_match(path) { Self::Folder(path.to_owned()) } else { Self::Unknown }
    }
}

/// How one build configures and calls a tool. Configuration is searched as text, since most of it is a program or
/// carries tags that only its tool can read.
pub(crate) struct BuildSettings<'a> {
    pub(super) project: &'a ProjectFiles<'a>,
    pub(super) path: &'a str,
    /// The configuration without its comment lines.
    pub(super) config: String,
    /// The build's commands that run the tool, one a line.
    pub(super) calls: String,
    /// All of the build's commands and variables.
    pub(super) commands: &'a str,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Setup> {
    TOOLS.iter().flat_map(|tool| tool.setups)
}

/// The tools that a project has a configuration for. The one that most likely builds its manual comes first.
pub(crate) fn configured<'a>(project: &ProjectFiles<'a>) -> Vec<(&'static Setup, ProjectFile<'a>)> {
    let mut found: Vec<_> = all().filter_map(|setup| Some((setup, setup.config(project, "")?))).collect();
    // A file that two tools can read belongs to the later tool, whose test for it is the stricter one.
    let owners: HashMap<_, _> = found.iter().map(|(setup, config)| (config.path, setup.name)).collect();
    found.retain(|(setup, config)| owners.get(config.path) == Some(&setup.name));
    found.sort_by_key(|(setup, config)| (!is_in_usual_place(*config), setup.role == Role::Api));
    found
}

/// The configuration file of docs that a host or the browser renders from the sources, so that nothing is built.
pub(crate) fn unbuilt_docs<'a>(project: &ProjectFiles<'a>) -> Option<&'a str> {
    let files = Tree::<Head>::new(Some(project.snapshot), None);
    let mut readers = TOOLS.iter().filter(|tool| tool.setups.is_empty()).filter_map(|tool| tool.addressing);
    readers.find_map(|reader| {
        let mut paths = project.files().map(|file| file.path);
        paths.find(|path| (reader.is_configuration)(path) && (reader.read)(path, &files, &[]).is_some())
    })
}

/// Whether the name of a folder, a task or a job holds a word such as "docs".
pub(crate) fn is_about_docs(name: &str) -> bool {
    regex!(r"(?i)(^|[^a-z])(docs?|documentation|(web)?site|book|guide|manual)($|[^a-z])").is_match(name)
}

fn is_in_usual_place(config: ProjectFile) -> bool {
    config.depth() == 0 || is_about_docs(config.folder()) || paths::file_name(config.folder()) == "www"
}

/// A sort key that is least for the configuration that most likely builds the project's main docs.
fn remoteness(config: ProjectFile) -> (bool, bool, usize) {
    let is_for_developers = regex!(r"\b(dev|contribut\w+|internals?|demo|playground)\b").is_match(config.folder());
    (!is_in_usual_place(config), is_for_developers, config.depth())
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Setup {
    /// The defaults, for `Setup { recipe: …, ..Setup::new(…) }`.
    pub(super) const fn new(name: &'static str, role: Role, command: LazyRegex) -> Self {
        Self {
            name,
            role,
            command,
            except: None,
            is_config: |_, _| false,
            recipe: None,
            destination: |words| SiteDestination::after(words, USUAL_DESTINATION_OPTIONS),
            action: |_| None,
            hosted_build: |_, _| None,
            log_misses_links: |_| false,
            builds_other_commits: |_| false,
            variables: &[],
            is_on_hosts: false,
            advice: |_| Vec::new(),
            is_silent: |_| false,
        }
    }

    /// `commands` holds one command a line.
    pub(crate) fn is_run_by(&self, commands: &str) -> bool {
        self.calls(commands).next().is_some()
    }

    pub(crate) fn calls<'a>(&self, commands: &'a str) -> impl Iterator<Item = &'a str> {
        let writes_pages = |line: &&str| self.except.is_none_or(|except| !except().is_match(line));
        commands.lines().filter(|line| (self.command)().is_match(line)).filter(writes_pages)
    }

    /// The tool's configuration files. Those at the top or in a docs folder come first, and then the least deep.
    pub(crate) fn configs<'a>(&self, project: &ProjectFiles<'a>) -> Vec<ProjectFile<'a>> {
        let mut configs: Vec<_> = project.files().filter(|file| (self.is_config)(project, *file)).collect();
        configs.sort_by_key(|file| (remoteness(*file), file.path.len()));
        configs
    }

    /// The configuration files that the commands name or run beside, or else the likeliest one.
    pub(crate) fn configs_used<'a>(&self, project: &ProjectFiles<'a>, commands: &str) -> Vec<ProjectFile<'a>> {
        let configs = self.configs(project);
        let (mut folder, mut used) = ("", Vec::new());
        for line in commands.lines() {
            folder = line.strip_prefix("cd ").unwrap_or(folder);
            let named: Vec<_> = line.split([' ', '=']).map(|word| paths::join(folder, word)).collect();
            let is_named = |path: &str| named.iter().any(|name| name == path);
            if let Some(config) = configs.iter().find(|file| is_named(file.path)) {
                used.push(*config);
            } else if self.is_run_by(line) {
                let given = configs.iter().find(|file| file.root() != folder && is_named(file.root()));
                used.extend(given.or_else(|| configs.iter().find(|file| file.root() == folder)));
            }
        }
        if used.is_empty() { configs.into_iter().take(1).collect() } else { used }
    }

    pub(crate) fn config<'a>(&self, project: &ProjectFiles<'a>, commands: &str) -> Option<ProjectFile<'a>> {
        self.configs_used(project, commands).into_iter().min_by_key(|file| remoteness(*file))
    }

    /// Whether the commands build only lesser docs, such as a guide for developers, and not the project's main ones.
    pub(crate) fn misses_main_docs(&self, project: &ProjectFiles, commands: &str) -> bool {
        self.config(project, commands).map(remoteness) > self.config(project, "").map(remoteness)
    }

    pub(crate) fn recipe(&self, project: &ProjectFiles, config: ProjectFile) -> Option<Recipe> {
        self.recipe.map(|recipe| recipe(project, config))
    }

    /// The folder, from the top, in which followed commands leave the site of a configuration.
    pub(crate) fn site(&self, project: &ProjectFiles, config: ProjectFile, commands: &str) -> Option<String> {
        let mut folder = "";
        for line in commands.lines() {
            folder = line.strip_prefix("cd ").unwrap_or(folder);
            let builds_config =
                || self.config(project, &format!("cd {folder}\n{line}")).is_some_and(|it| it.path == config.path);
            if !self.is_run_by(line) || !builds_config() {
                continue;
            }
            let site = match (self.destination)(&line.split(' ').collect::<Vec<_>>()) {
                SiteDestination::Configured => self.recipe(project, config).and_then(|recipe| recipe.site),
                SiteDestination::Folder(path) => Some(paths::join(folder, &path)),
                SiteDestination::InOption(path) if folder == config.root() => Some(paths::join(folder, &path)),
                SiteDestination::InOption(_) | SiteDestination::Unknown => None,
            };
            if site.as_ref().is_some_and(|site| !site.is_empty() && !site.starts_with("..")) {
                return site;
            }
        }
        None
    }

    fn settings<'a>(&self, project: &'a ProjectFiles<'a>, commands: &'a str) -> BuildSettings<'a> {
        let config = self.config(project, commands);
        BuildSettings {
            project,
            path: config.map_or("its configuration", |file| file.path),
            config: config.map(ProjectFile::code).unwrap_or_default(),
            calls: self.calls(commands).collect::<Vec<_>>().join("\n"),
            commands,
        }
    }

    pub(crate) fn advice(&self, project: &ProjectFiles, commands: &str) -> Vec<String> {
        (self.advice)(&self.settings(project, commands))
    }

    pub(crate) fn as_build_only(&self, step: &Value) -> Option<ActionBuild> {
        (self.action)(step)
    }

    pub(crate) fn hosted_build(&self, project: &ProjectFiles, config: ProjectFile) -> Option<ActionBuild> {
        (self.hosted_build)(project, config)
    }

    pub(crate) fn log_misses_links(&self, project: &ProjectFiles, commands: &str) -> bool {
        self.role == Role::Generator || (self.log_misses_links)(&self.settings(project, commands))
    }

    pub(crate) fn builds_other_commits(&self, project: &ProjectFiles, commands: &str) -> bool {
        self.is_run_by(commands) && (self.builds_other_commits)(&self.settings(project, commands))
    }

    pub(crate) fn is_silent(&self, project: &ProjectFiles, commands: &str) -> bool {
        (self.is_silent)(&self.settings(project, commands))
    }
}

impl BuildSettings<'_> {
    /// Whether the build runs a check, by the rule that the verdict follows too.
    pub(super) fn runs(&self, check: &Check) -> bool {
        let last_switch = |text: &str| text.lines().rev().find_map(check.switch);
        last_switch(self.commands).or_else(|| last_switch(&self.config)).unwrap_or(check.by_default)
    }

    /// The group `name` of each match in the configuration.
    pub(super) fn names(&self, pattern: &'static Regex) -> impl Iterator<Item = &str> {
        pattern.captures_iter(&self.config).filter_map(|found| Some(found.name("name")?.as_str()))
    }
}
