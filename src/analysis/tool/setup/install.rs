//! Recipes for the tools that come from Python's or Ruby's package managers.

use serde_json::Value;

use super::project::{ProjectFile, ProjectFiles, in_folder, quoted};
use super::{Recipe, is_about_docs};
use crate::analysis::text::{group, paths, regex};

/// Installs the tool, what the project lists for its docs, and the project itself, which API pages import.
pub(crate) fn with_python(project: &ProjectFiles, config: ProjectFile, package: &str, build: String) -> Recipe {
    let names_tool = |text: &str| text.to_lowercase().contains(package);
    let pyproject = project.file("", "pyproject.toml").map(ProjectFile::data).unwrap_or_default();
    // The best dependency group is the one that is named for the docs, and the next best is one that lists the tool.
    let docs_key = |groups: &Value| {
        let groups = groups.as_object()?.iter().filter(|(key, _)| regex!(r"^[\w.-]+$").is_match(key));
        let fitting = groups.filter(|(key, packages)| is_about_docs(key) || names_tool(&packages.to_string()));
        fitting.map(|(key, _)| key.clone()).min_by_key(|key| (!is_about_docs(key), key.len()))
    };
    let group = docs_key(&pyproject["dependency-groups"]).map(|group| format!(" --group {group}"));
    let extra = docs_key(&pyproject["project"]["optional-dependencies"]);
    let is_listed = group.is_some() || extra.is_some();
    let is_locked = |lock: &str| project.file("", lock).is_some_and(|lock| names_tool(lock.text));
    let known = |install| Recipe { install, is_install_known: true, build: Some(build.clone()), site: None };
    if is_locked("poetry.lock") {
        return known(vec![
            "pipx install poetry && poetry install --all-groups --all-extras".to_owned(),
            r#"echo "$(poetry env info --path)/bin" >>"$GITHUB_PATH""#.to_owned(),
        ]);
    }
    if is_listed && is_locked("uv.lock") {
        let options = group.unwrap_or_default() + &extra.map(|extra| format!(" --extra {extra}")).unwrap_or_default();
        let activate = r#"echo "$PWD/.venv/bin" >>"$GITHUB_PATH""#.to_owned();
        return known(vec![format!("pipx install uv && uv sync{options}"), activate]);
    }

    let is_for_docs =
        |file: &ProjectFile| is_about_docs(file.path) || file.depth() > 0 && file.folder() == config.folder();
    let lists = project.files().filter(|file| is_requirements(*file));
    // A requirements file is needed if it names the tool or lies with the docs. Where pyproject.toml already lists what
    // the docs need, the file must do both.
    let signs = |file: &ProjectFile| usize::from(names_tool(&file.code())) + usize::from(is_for_docs(file));
    let lists = lists.filter(|file| signs(file) > usize::from(is_listed));
    let list = lists.min_by_key(|file| (!names_tool(&file.code()), !is_for_docs(file), file.depth()));
    // Pip refuses other packages beside a requirements file with hashes, so the file gets a command of its own.
    let mut install = Vec::from_iter(list.map(|list| format!("pip install -r {}", quoted(list.path))));
    let is_package = pyproject["build-system"].is_object() || project.file("", "setup.py").is_some();
    let itself = extra.map_or(if is_package { " ." } else { "" }.to_owned(), |extra| format!(" '.[{extra}]'"));
    install.push(match group {
        // The runner's own pip is older than dependency groups.
        Some(group) => format!("python -m pip install --upgrade pip && python -m pip install {package}{group}{itself}"),
        None => format!("pip install {package}{itself}"),
    });
    Recipe { is_install_known: is_listed || list.is_some(), ..known(install) }
}

fn is_requirements(file: ProjectFile) -> bool {
    // docs/requirements.txt, requirements/docs.txt, doc-requirements.txt
    regex!(r"(^|[/_-])requirements([^/]*|/[^/]+)\.txt$").is_match(file.path)
}

/// The command that installs Bundler, and lets it install gems without being root.
pub(crate) const BUNDLER: &str = "sudo gem install bundler && bundle config set --global path ~/.gems";

/// The command that installs what the `Gemfile` in a folder lists.
pub(crate) fn gems(folder: &str) -> String {
    in_folder(folder, &format!("{BUNDLER} && bundle install"))
}

/// A generator that runs in `root`, and writes its site to the folder `site` there.
pub(crate) fn with_site(root: &str, install: Vec<String>, command: &str, site: &str) -> Recipe {
    Recipe {
        install,
        is_install_known: true,
        build: Some(in_folder(root, command)),
        site: Some(paths::join(root, site)),
    }
}

/// A folder that a TOML or YAML file sets, as in `publishDir = "out"`.
pub(crate) fn folder_setting<'a>(config: ProjectFile<'a>, key: &str) -> Option<&'a str> {
    let entries = regex!(r#"(?m)^(?<key>[\w-]+)\s*[=:]\s*["']?(?<folder>[\w./-]+)"#).captures_iter(config.text);
    entries.filter(|entry| group(entry, "key").eq_ignore_ascii_case(key)).map(|entry| group(&entry, "folder")).next()
}
