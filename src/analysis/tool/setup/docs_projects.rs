//! The docs projects of a repository, and how to build each one where its tools are already installed.

use super::follow::{Follower, is_publishing};
use super::project::{ProjectFile, ProjectFiles, in_folder, quoted};
use super::tasks::MAKEFILES;
use super::{Role, Setup, all, is_in_usual_place, remoteness};
use crate::analysis::text::{paths, regex};

/// One manual, site or set of API pages. Paths start at the top of the repository.
#[derive(Debug)]
pub(crate) struct DocsBuild {
    /// The tool's name, as people write it.
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    pub(crate) config: String,
    /// The folder of the project. It is empty at the top. The build may read other folders too.
    pub(crate) folder: String,
    /// A shell command that starts at the top. It is `None` where no command is sure to read the project's sources.
    pub(crate) command: Option<String>,
    /// Environment variables for the command.
    pub(crate) variables: Vec<(&'static str, &'static str)>,
    /// The folder in which the command leaves the built site, where that is known.
    pub(crate) site: Option<String>,
}

/// A task of the repository that is seen to build one docs project, and neither to publish nor to serve it.
pub(crate) struct OwnTask {
    pub(crate) command: String,
    /// Whether the task's runner installs the tools by itself, as tox and nox do.
    pub(crate) installs: bool,
    /// All that the task is seen to run, one command a line.
    pub(crate) commands: String,
}

/// Every docs project of the repository. The main manual comes first.
pub(crate) fn list(project: &ProjectFiles) -> Vec<DocsBuild> {
    let mut listed: Vec<DocsBuild> = Vec::new();
    for (tool, config) in configurations(project) {
        let docs = describe(project, tool, config);
        let is_same_build = |other: &DocsBuild| {
            docs.command.is_some() && other.command == docs.command && (docs.site.is_none() || other.site == docs.site)
        };
        if !listed.iter().any(is_same_build) {
            listed.push(docs);
        }
    }
    listed
}

/// The folder in which a user's own command leaves a built site, where the command can be followed that far.
pub(crate) fn site_of_command(project: &ProjectFiles, command: &str) -> Option<String> {
    let commands = follow(project, command);
    let mut tools = all().filter(|tool| tool.is_run_by(&commands));
    tools.find_map(|tool| tool.site(project, tool.config(project, &commands)?, &commands))
}

/// The tool and the configuration file of each docs project. The main manual comes first.
pub(crate) fn configurations<'a>(project: &ProjectFiles<'a>) -> Vec<(&'static Setup, ProjectFile<'a>)> {
    let mut found: Vec<(&'static Setup, ProjectFile)> = Vec::new();
    for tool in all() {
        for config in tool.configs(project) {
            // A file that two tools can read belongs to the later tool, whose test for it is the stricter one.
            found.retain(|(_, other)| other.path != config.path);
            // One tool's files in one folder are variants of the same docs.
            if !found.iter().any(|(other, file)| *other == tool && file.folder() == config.folder()) {
                found.push((tool, config));
            }
        }
    }
    let everything = found.clone();
    found.retain(|(tool, config)| tool.role != Role::Api || !is_part_of_another(tool, *config, &everything));
    found.sort_by_key(|(tool, config)| (!is_in_usual_place(*config), tool.role == Role::Api, remoteness(*config)));
    found
}

/// API pages are built with the manual whose folder holds their configuration, and with their workspace.
fn is_part_of_another(tool: &Setup, config: ProjectFile, others: &[(&Setup, ProjectFile)]) -> bool {
    others.iter().any(|(other, file)| {
        let is_below = config.path.starts_with(&format!("{}/", file.folder()));
        if *other == tool {
            file.path != config.path && (is_below || file.depth() == 0 && config.depth() > 0)
        } else {
            other.role != Role::Api && is_below
        }
    })
}

/// The tasks that build a configuration. Those of make come first, and among them the ones that do the most.
pub(crate) fn own_tasks(project: &ProjectFiles, tool: &Setup, config: ProjectFile) -> Vec<OwnTask> {
    let mut folders: Vec<_> = paths::with_folders_above(config.folder()).collect();
    folders.reverse();
    let make = |folder: &str, target: &str| match folder {
        "" => format!("make {target}"),
        _ => format!("make -C {} {target}", quoted(folder)),
    };
    let mut commands = Vec::new();
    for target in ["docs-build", "build-docs", "docs", "html"] {
        let with_makefile = folders.iter().filter(|folder| has_target(project, folder, target));
        commands.extend(with_makefile.map(|folder| (make(folder, target), false)));
    }
    for runner in ["tox -e docs", "nox -s docs"] {
        commands.extend(folders.iter().map(|folder| (in_folder(folder, runner), true)));
    }
    let tasks = commands.into_iter().map(|(command, installs)| OwnTask {
        commands: follow(project, &command),
        command,
        installs,
    });
    tasks.filter(|task| only_builds(project, tool, config, &task.commands)).collect()
}

/// A rule for any target, `%:`, takes the target for an output format. Of the names tried here, only `html` is one.
fn has_target(project: &ProjectFiles, folder: &str, target: &str) -> bool {
    let Some(makefile) = MAKEFILES.iter().find_map(|name| project.file(folder, name)) else { return false };
    let mut rules = makefile.text.lines().filter_map(|line| line.split_once(':'));
    rules.any(|(names, _)| names.split(' ').any(|name| name == target || name == "%" && target == "html"))
}

fn only_builds(project: &ProjectFiles, tool: &Setup, config: ProjectFile, commands: &str) -> bool {
    let serves = regex!(r"(?m)(^|\s)(serve|http\.server|sphinx-autobuild|--watch)(\s|$)");
    tool.is_run_by(commands)
        && tool.configs_used(project, commands).iter().any(|used| used.path == config.path)
        && !is_publishing(commands)
        && !tool.builds_other_commits(project, commands)
        && !serves.is_match(commands)
        // A generator's log shows too little, so a task is of no use unless its site can be found.
        && (tool.role != Role::Generator || tool.site(project, config, commands).is_some())
}

fn describe(project: &ProjectFiles, tool: &'static Setup, config: ProjectFile) -> DocsBuild {
    // A task that only installs the tool and calls it adds nothing here, and its runner may well be missing.
    let adds_a_step = |task: &OwnTask| {
        task.commands.lines().any(|it| !it.starts_with("cd ") && !tool.is_run_by(it) && !task.command.ends_with(it))
    };
    let task = own_tasks(project, tool, config).into_iter().find(|task| !task.installs || adds_a_step(task));
    let variables = tool.variables.to_vec();
    let (command, site) = if let Some(task) = task {
        (Some(task.command), tool.site(project, config, &task.commands))
    } else {
        let (command, usual_site) = tool.recipe(project, config).map(|it| (it.build, it.site)).unwrap_or_default();
        let commands = follow(project, command.as_deref().unwrap_or_default());
        (command, if tool.is_run_by(&commands) { tool.site(project, config, &commands) } else { usual_site })
    };
    let (name, role) = (tool.name, tool.role);
    DocsBuild { name, role, config: config.path.to_owned(), folder: config.root().to_owned(), command, variables, site }
}

fn follow(project: &ProjectFiles, command: &str) -> String {
    Follower::new(project).follow(command, "")
}
