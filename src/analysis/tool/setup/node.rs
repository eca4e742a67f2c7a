//! How to install and build a Node package.

use super::follow::is_publishing;
use super::project::{ProjectFile, ProjectFiles, in_folder};
use super::values::{entries, strings, text};
use super::{Recipe, Setup};
use crate::analysis::text::{group, paths, regex};

/// A package is built after the packages that it needs, down to this depth.
const MAX_DEPTH: usize = 8;

/// The recipe prefers the package's own script for the tool, which may first generate pages. `command` runs in `folder`.
pub(crate) fn with_node(project: &ProjectFiles, setup: &Setup, folder: &str, command: &str) -> Recipe {
    let package = project.nearest(folder, "package.json");
    let script = package.and_then(|package| {
        let data = package.data();
        let scripts = data["scripts"].as_object()?.iter().filter(|(name, _)| regex!(r"^[\w:.-]+$").is_match(name));
        let builds_docs = |script: &str| setup.is_run_by(script) && !script.contains("test/") && !is_publishing(script);
        let builds = scripts.filter(|(_, script)| script.as_str().is_some_and(builds_docs));
        let name = builds.map(|(name, _)| name).min_by_key(|name| (!name.contains("build"), name.len()))?;
        Some(node_script(project, package.folder(), name))
    });
    Recipe {
        install: package.map(|package| node_preparation(project, package)).unwrap_or_default(),
        is_install_known: package.is_some(),
        build: script.or_else(|| Some(in_folder(folder, &format!("npx {command}")))),
        site: None,
    }
}

/// The command that runs a script of the `package.json` in a folder.
pub(crate) fn node_script(project: &ProjectFiles, folder: &str, name: &str) -> String {
    in_folder(folder, &format!("{} run {name}", node_manager(project, folder)))
}

/// The command that installs what the `package.json` in a folder lists.
pub(crate) fn node_packages(project: &ProjectFiles, folder: &str) -> String {
    let install = match node_manager(project, folder) {
        "npm" => "npm install".to_owned(),
        "bun" => "npm install --global bun && bun install".to_owned(),
        // Corepack runs the version of Yarn or pnpm that the project names.
        manager => format!("npm install --global --force corepack && {manager} install"),
    };
    let option = if is_outside_pnpm_workspace(project, folder) { " --ignore-workspace" } else { "" };
    in_folder(folder, &format!("{install}{option}"))
}

/// Below a workspace, pnpm installs that workspace's packages, even if it does not list the folder.
fn is_outside_pnpm_workspace(project: &ProjectFiles, folder: &str) -> bool {
    let Some(workspace) = project.nearest(folder, "pnpm-workspace.yaml") else { return false };
    let lists_folder = |pattern: &&str| {
        let glob = globset::Glob::new(&paths::join(workspace.folder(), pattern.trim_end_matches("/**")));
        let mut folders = std::iter::successors(Some(folder), |folder| Some(folder.rsplit_once('/')?.0));
        glob.is_ok_and(|glob| folders.any(|folder| glob.compile_matcher().is_match(folder)))
    };
    let is_listed = workspace.folder() == folder || strings(&workspace.data()["packages"]).iter().any(lists_folder);
    node_manager(project, folder) == "pnpm" && !is_listed
}

/// The commands that install what a package lists, and build the packages of the same repository that it needs.
pub(crate) fn node_preparation(project: &ProjectFiles, package: ProjectFile) -> Vec<String> {
    let mut commands = vec![node_packages(project, package.folder())];
    add_builds(project, package, &mut vec![package.path.to_owned()], &mut commands, 0);
    commands
}

fn add_builds(
    project: &ProjectFiles,
    package: ProjectFile,
    seen: &mut Vec<String>,
    commands: &mut Vec<String>,
    depth: usize,
) {
    let data = package.data();
    let dependencies = ["dependencies", "devDependencies"].into_iter().flat_map(|table| entries(&data[table]));
    let local = dependencies.filter(|(_, version)| regex!(r"^(?:workspace:|\*$)").is_match(&text(version)));
    for (name, _) in local {
        let mut packages = project.files().filter(|file| file.name() == "package.json" && file.text.contains(name));
        let Some(needed) = packages.find(|file| file.data()["name"] == **name) else { continue };
        if depth == MAX_DEPTH || seen.iter().any(|path| path == needed.path) {
            continue;
        }
        seen.push(needed.path.to_owned());
        add_builds(project, needed, seen, commands, depth + 1);
        if needed.data()["scripts"].get("build").is_some() {
            commands.push(node_script(project, needed.folder(), "build"));
        }
    }
}

fn node_manager(project: &ProjectFiles, folder: &str) -> &'static str {
    let locks = [
        ("bun.lockb", "bun"),
        ("bun.lock", "bun"),
        ("package-lock.json", "npm"),
        ("yarn.lock", "yarn"),
        ("pnpm-lock.yaml", "pnpm"),
    ];
    let found = locks.into_iter().filter_map(|(lock, manager)| Some((project.nearest(folder, lock)?, manager)));
    found.max_by_key(|(lock, _)| lock.depth()).map_or("npm", |(_, manager)| manager)
}

/// A generator that is a Node package. `site` is the folder in `root` that it writes, if that is known.
pub(crate) fn with_node_site(
    project: &ProjectFiles,
    setup: &Setup,
    root: &str,
    command: &str,
    site: Option<&str>,
) -> Recipe {
    Recipe { site: site.map(|site| paths::join(root, site)), ..with_node(project, setup, root, command) }
}

/// The folder that a configuration in JavaScript sets, as in `outDir: "out"`, or else the tool's default.
/// It is `None` where the configuration computes the folder.
pub(crate) fn scripted_folder<'a>(config: ProjectFile<'a>, key: &str, default: &'a str) -> Option<&'a str> {
    let entry = regex!(r#"(?m)^[^/\n]*?\b(?<key>outDir|output)["']?\s*:\s*(?:["'`](?<folder>[\w./-]+)["'`])?"#);
    match entry.captures_iter(config.text).find(|entry| group(entry, "key") == key) {
        Some(entry) => entry.name("folder").map(|folder| folder.as_str()),
        None => Some(default),
    }
}
