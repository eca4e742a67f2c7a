//! How to install and build a Node package.

use std::collections::HashMap;

use super::follow::is_publishing;
use super::project::{ProjectFile, ProjectFiles, in_folder};
use super::values::{entries, strings, text};
use super::{Recipe, Setup, is_about_docs};
use crate::analysis::text::{group, paths, regex};

/// A package is built after the packages that it needs, down to this depth.
const MAX_DEPTH: usize = 8;

/// The recipe prefers the package's own script for the tool, which may first generate pages. `command` runs in `folder`.
pub(crate) fn with_node(project: &ProjectFiles, setup: &Setup, folder: &str, command: &str) -> Recipe {
    let package = project.nearest(folder, "package.json");
    let script = package.and_then(|package| {
        let data = package.data();
        let scripts = data["scripts"].as_object()?.iter().filter(|(name, _)| is_plain_script_name(name));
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

/// Such a name can stand in a command without quotes.
pub(crate) fn is_plain_script_name(name: &str) -> bool {
    regex!(r"^[\w:.-]+$").is_match(name)
}

/// `docs:build`, or `build-site`.
pub(crate) fn is_named_for_docs_build(script: &str) -> bool {
    is_about_docs(script) && script.contains("build")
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
        "pnpm" => format!("npm install --global pnpm@{} && pnpm install", pnpm_version(project, folder)),
        // A runner has Yarn 1. Corepack runs the later version that a project names, but needs a recent Node.
        _ if project.nearest(folder, "yarn.lock").is_some_and(|lock| lock.text.contains("yarn lockfile v1")) => {
            "yarn install".to_owned()
        }
        _ => "npm install --global --force corepack && yarn install".to_owned(),
    };
    let option = if is_outside_pnpm_workspace(project, folder) { " --ignore-workspace" } else { "" };
    in_folder(folder, &format!("{install}{option}"))
}

/// The version that the project names, or else the last one that reads its lock file.
fn pnpm_version<'a>(project: &ProjectFiles<'a>, folder: &str) -> &'a str {
    let Some(lock) = project.nearest(folder, "pnpm-lock.yaml") else { return "latest" };
    let named = regex!(r#""packageManager"\s*:\s*"pnpm@(?<version>[0-9][0-9.]*)"#);
    if let Some(found) = project.file(lock.folder(), "package.json").and_then(|package| named.captures(package.text)) {
        return group(&found, "version");
    }
    match regex!(r"lockfileVersion: '?(?<major>[0-9]+)").captures(lock.text).map(|found| group(&found, "major")) {
        Some("5") => "7",
        Some("6") => "8",
        // Later versions leave out the install scripts of dependencies, unless the project lists those.
        Some("9") if !project.files().any(|file| file.depth() == 0 && file.text.contains("BuiltDependencies")) => "9",
        _ => "latest",
    }
}

/// The newest major version of Node on which the locked packages work, if that is an old one.
pub(crate) fn old_node_version(project: &ProjectFiles, folder: &str) -> Option<&'static str> {
    let lock = ["yarn.lock", "package-lock.json"].into_iter().find_map(|name| project.nearest(folder, name))?;
    let locked = regex!(
        r#"(?m)(?:^"?(webpack|node-sass)@.*|"(?:node_modules/)?(webpack|node-sass)": \{)\r?\n\s+"?version"?:? "?([0-9]+)"#
    );
    let newest = |name: &str| {
        let packages = locked.captures_iter(lock.text).map(|found| found.extract().1);
        packages.filter(|[package, _]| *package == name).filter_map(|[_, major]| major.parse::<u32>().ok()).max()
    };
    // Node-sass has binaries only for the versions of its time. Webpack 4 uses a hash function that Node 17 refuses.
    match (newest("node-sass"), newest("webpack")) {
        (Some(..=5), _) => Some("12"),
        (Some(6 | 7), _) | (_, Some(4)) => Some("16"),
        (Some(_), _) => Some("18"),
        (None, _) => None,
    }
}

/// Below a workspace, pnpm installs that workspace's packages, even if it does not list the folder.
fn is_outside_pnpm_workspace(project: &ProjectFiles, folder: &str) -> bool {
    if node_manager(project, folder) != "pnpm" {
        return false;
    }
    let Some(workspace) = project.nearest(folder, "pnpm-workspace.yaml") else { return false };
    let lists_folder = |pattern: &&str| {
        let glob = globset::Glob::new(&paths::join(workspace.folder(), pattern.trim_end_matches("/**")));
        let mut folders = paths::with_named_folders(folder);
        glob.map(|glob| glob.compile_matcher()).is_ok_and(|glob| folders.any(|folder| glob.is_match(folder)))
    };
    workspace.folder() != folder && !strings(&workspace.data()["packages"]).iter().any(lists_folder)
}

/// The commands that install what a package lists, and build the packages of the same repository that it needs.
pub(crate) fn node_preparation(project: &ProjectFiles, package: ProjectFile) -> Vec<String> {
    let others = project.files().filter(|file| file.name() == "package.json" && file.path != package.path);
    let mut workspace = NodeWorkspace {
        project,
        unbuilt: others.map(|file| (text(&file.data()["name"]), file)).collect(),
        links_by_name: project.file("", "package.json").is_some_and(|top| top.data().get("workspaces").is_some()),
        commands: vec![node_packages(project, package.folder())],
    };
    workspace.build_dependencies(package, 0);
    workspace.commands
}

struct NodeWorkspace<'p, 'a> {
    project: &'p ProjectFiles<'a>,
    /// By their names.
    unbuilt: HashMap<String, ProjectFile<'a>>,
    /// With npm and Yarn, any version of a member's name means that member.
    links_by_name: bool,
    commands: Vec<String>,
}

impl NodeWorkspace<'_, '_> {
    fn build_dependencies(&mut self, package: ProjectFile, depth: usize) {
        let data = package.data();
        for (name, version) in ["dependencies", "devDependencies"].into_iter().flat_map(|table| entries(&data[table])) {
            let is_local = self.links_by_name || regex!("^(?:workspace|link|file):").is_match(&text(version));
            if depth == MAX_DEPTH || !is_local {
                continue;
            }
            let Some(needed) = self.unbuilt.remove(name) else { continue };
            self.build_dependencies(needed, depth + 1);
            if needed.data()["scripts"].get("build").is_some() {
                // A package that is only linked by its path has an installation of its own.
                if !self.links_by_name && !text(version).starts_with("workspace:") {
                    self.commands.push(node_packages(self.project, needed.folder()));
                }
                self.commands.push(node_script(self.project, needed.folder(), "build"));
            }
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
