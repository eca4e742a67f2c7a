//! Docs builds on hosting services. The action reads Read the Docs' builds, and the other hosts' commands are copied.

use serde_json::{Map, Value, json};

use super::candidate::{BuildCandidate, BuildSource, names};
use super::job::{Job, run};
use super::transplant;
use super::upload::Upload;
use super::workflow::{checkout, set_up, set_up_node};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::follow::Follower;
use crate::analysis::tool::setup::install::{BUNDLER, gems};
use crate::analysis::tool::setup::node::{node_packages, node_preparation, node_script};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, in_folder};
use crate::analysis::tool::setup::values::{merged, text};
use crate::analysis::tool::setup::{self, Role, is_about_docs};

/// The variables in which Netlify gives a build the site's address.
const ADDRESS_VARIABLES: [&str; 3] = ["URL", "DEPLOY_URL", "DEPLOY_PRIME_URL"];
/// The home folder of a build on Netlify.
const NETLIFY_HOME: &str = "/opt/buildhome";
/// Such a host serves a site at the root of a domain, so any domain serves as its address.
const STAND_IN_ADDRESS: &str = "https://site.example";

pub(super) fn readthedocs(project: &ProjectFiles) -> Option<BuildCandidate> {
    let is_settings =
        |file: &ProjectFile| regex!(r"^\.?readthedocs\.ya?ml$").is_match(file.name()) && !file.is_workflow();
    let file = project.files().filter(is_settings).min_by_key(|file| file.depth())?;
    // Each line is a setting, such as `sphinx:`, or a command in a list.
    let commands = Follower::new(project).follow(file.text, "");
    let mut candidate = BuildCandidate::new(BuildSource::ReadTheDocs, String::new(), commands);
    if candidate.tools.is_empty() {
        candidate.tools.extend(setup::configured(project).first().map(|(tool, _)| *tool));
    }
    // The action reads only a few pages of a preview, so the log must do most of the work.
    if candidate.tools.iter().all(|tool| tool.role == Role::Generator) {
        return None;
    }
    candidate.description = format!("the {} docs that Read the Docs builds ({})", names(&candidate.tools), file.path);
    candidate.next_steps.push("In the Read the Docs project's settings, turn on pull request builds.".to_owned());
    Some(candidate)
}

/// What a host's file says about the build. Paths start at the top of the repository.
struct HostBuild<'a> {
    file: ProjectFile<'a>,
    /// The folder in which the host installs packages and runs the command.
    base: String,
    /// The command that takes the place of the host's own installation.
    install: Option<String>,
    command: Option<String>,
    site: Option<String>,
    variables: Map<String, Value>,
}

/// The builds of hosts that install what a folder's manifests list, run one command, and publish a folder.
pub(super) fn candidates(project: &ProjectFiles) -> Vec<BuildCandidate> {
    let mut builds: Vec<_> = project.files().filter_map(read).collect();
    builds.sort_by_key(|build| (!is_about_docs(&build.base), build.file.depth()));
    let jobs = builds.iter().filter_map(|build| job(project, build));
    jobs.flat_map(|job| transplant::candidates(project, &job)).collect()
}

fn read(file: ProjectFile) -> Option<HostBuild> {
    match file.name() {
        "netlify.toml" => Some(netlify(file)),
        "vercel.json" => Some(vercel(file)),
        _ => None,
    }
}

fn vercel(file: ProjectFile) -> HostBuild {
    let data = file.data();
    let setting = |key: &str| data[key].as_str().map(str::to_owned);
    HostBuild {
        file,
        base: file.folder().to_owned(),
        // A runner has npm. Other package managers take the usual installation, which brings them along.
        install: setting("installCommand").filter(|command| command.starts_with("npm ")),
        command: setting("buildCommand"),
        site: setting("outputDirectory").map(|site| paths::join(file.folder(), &site)),
        variables: Map::new(),
    }
}

/// A preview's own command comes last, since it often builds drafts that the published site lacks.
fn netlify(file: ProjectFile) -> HostBuild {
    let data = file.data();
    let contexts = [&data["build"], &data["context"]["production"], &data["context"]["deploy-preview"]];
    let setting = |key: &str| contexts.iter().find_map(|context| context[key].as_str());
    let base = setting("base").map_or(file.folder().to_owned(), |base| paths::join("", base));
    let site = setting("publish").map(|folder| match paths::join("", folder) {
        from_top if !base.is_empty() && from_top.starts_with(&format!("{base}/")) => from_top,
        _ => paths::join(&base, folder),
    });
    // Without an option that sets the preview's address, the site keeps its configured address and base path.
    let address_option = regex!(r#"\s--?[\w-]+[ =]"?\$\{?(DEPLOY_PRIME_URL|DEPLOY_URL|URL)\b\}?/?"?(?<end>\s|$)"#);
    let for_runner = |command: &str| address_option.replace_all(command.trim(), "$end").replace(NETLIFY_HOME, "$HOME");
    let command = setting("command").map(for_runner);
    let mut variables = merged(contexts.iter().rev().map(|context| &context["environment"]));
    variables.retain(|name, value| !name.starts_with("NETLIFY") && !text(value).starts_with("/opt/"));
    HostBuild { file, base, install: None, command, site, variables }
}

fn job(project: &ProjectFiles, build: &HostBuild) -> Option<Job> {
    let base = &build.base;
    let package = project.file(base, "package.json");
    let command = match &build.command {
        Some(command) => with_package_programs(in_folder(base, command), package),
        None if package?.data()["scripts"].get("build").is_some() => node_script(project, base, "build"),
        None => return None,
    };
    let mut variables = build.variables.clone();
    for name in ADDRESS_VARIABLES {
        let mut follower = Follower::new(project);
        follower.set(name, STAND_IN_ADDRESS);
        if follower.follow(&command, "").matches(STAND_IN_ADDRESS).count() > 1 {
            variables.insert(name.to_owned(), STAND_IN_ADDRESS.into());
        }
    }
    let steps = [preparation(project, build), vec![run(&command)]].concat();
    let origin = build.file.path.to_owned();
    let mut job = Job::new(project, origin, json!({"env": variables, "steps": steps}), true);
    // A hidden folder, such as `.next`, holds the parts of a server rather than a site.
    let is_site = |site: &&String| !site.is_empty() && !paths::file_name(site).starts_with('.');
    job.upload = build.site.as_ref().filter(is_site).map(|site| Upload {
        step: steps.len(),
        folder: site.clone(),
        artifact: None,
    });
    job.builds_docs().then_some(job)
}

/// A host finds the programs of a package's dependencies without `npx`.
fn with_package_programs(command: String, package: Option<ProjectFile>) -> String {
    let uses_only_scripts = regex!(r"^((^|\s*&&\s*)(cd|npm|npx|yarn|pnpm|bun|node)\b[^&;|]*?)+$").is_match(&command);
    match package {
        Some(package) if !uses_only_scripts => {
            let programs = paths::join(package.folder(), "node_modules/.bin").replace(['"', '$', '`', '\\'], "");
            format!("export PATH=\"$PWD/{programs}:$PATH\"\n{command}")
        }
        _ => command,
    }
}

/// The steps for what the host does before it runs the command.
fn preparation(project: &ProjectFiles, build: &HostBuild) -> Vec<Value> {
    let base = &build.base;
    let mut steps = vec![checkout(project)];
    let mut install = Vec::new();
    if let Some(package) = project.file(base, "package.json") {
        steps.push(set_up_node(project, base, build.variables.get("NODE_VERSION").map(text)));
        // A command of the host's own builds whatever the site needs.
        match (&build.install, &build.command) {
            (Some(command), _) => install.push(in_folder(base, command)),
            (None, Some(_)) => install.push(node_packages(project, base)),
            (None, None) => install.extend(node_preparation(project, package)),
        }
    }
    steps.extend(build.variables.get("PYTHON_VERSION").map(|version| set_up("python", &text(version))));
    if project.file(base, "requirements.txt").is_some() {
        install.push(in_folder(base, "pip install -r requirements.txt"));
    }
    if project.file(base, "Gemfile").is_some() {
        install.push(gems(base));
    } else if build.command.as_ref().is_some_and(|command| command.contains("bundle ")) {
        install.push(BUNDLER.to_owned());
    }
    let ready_on_host = setup::configured(project).into_iter().filter(|(tool, _)| tool.is_on_hosts);
    for command in
        ready_on_host.filter_map(|(tool, config)| tool.recipe(project, config)).flat_map(|recipe| recipe.install)
    {
        if !install.contains(&command) {
            install.push(command);
        }
    }
    steps.extend(install.iter().map(|command| run(command)));
    steps
}
