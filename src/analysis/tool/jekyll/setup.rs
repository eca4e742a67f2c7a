//! How a project runs Jekyll.

use serde_json::{Value, json};

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, gems, with_site};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{ActionBuild, Recipe, Role, Setup};

/// The action with which GitHub Pages builds a branch, at version 1.0.13.
const PAGES_BUILD: &str = "actions/jekyll-build-pages@44a6e6beabd48582f863aeeb6cb2151cc1716697";

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config,
    recipe: Some(recipe),
    action,
    hosted_build,
    ..Setup::new("Jekyll", Role::Generator, || regex!(r"\bjekyll b(uild)?\b|^actions/jekyll-build-pages@"))
}];

/// Other generators have a `_config.yml` too, so the file or the Gemfile must name Jekyll, or its layouts be there.
fn is_config(project: &ProjectFiles, file: ProjectFile) -> bool {
    if file.name() != "_config.yml" {
        return false;
    }
    let names_jekyll = regex!(r"(?m)^remote_theme:|^theme:\s*minima|jekyll|kramdown").is_match(&file.code())
        || project.has(&paths::join(file.folder(), "_layouts"));
    if let Some(gemfile) = project.nearest(file.folder(), "Gemfile") {
        return names_jekyll || regex!("jekyll|github-pages").is_match(gemfile.text);
    }
    // A theme alone only dresses up Markdown files, whose links then work as they do on GitHub.
    let is_own_page = |page: ProjectFile| page.path.starts_with(file.folder()) && !page.path.starts_with('.');
    names_jekyll
        && is_built_by_github(project, file)
        && project.files().any(|page| is_own_page(page) && page.path.ends_with(".md") && page.text.starts_with("---"))
}

/// GitHub Pages builds the top or `docs` with its own gems, so such a site needs no Gemfile.
fn is_built_by_github(project: &ProjectFiles, config: ProjectFile) -> bool {
    let gemfile = project.nearest(config.folder(), "Gemfile");
    matches!(config.folder(), "" | "docs") && gemfile.is_none_or(|gemfile| gemfile.code().contains("github-pages"))
}

fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    let site = folder_setting(config, "destination").unwrap_or("_site");
    if project.nearest(config.folder(), "Gemfile").is_some() {
        return with_site(config.folder(), vec![gems(config.folder())], "bundle exec jekyll build", site);
    }
    with_site(config.folder(), vec!["sudo gem install github-pages".to_owned()], "jekyll build", site)
}

fn hosted_build(project: &ProjectFiles, config: ProjectFile) -> Option<ActionBuild> {
    if !is_built_by_github(project, config) {
        return None;
    }
    action(&json!({"uses": PAGES_BUILD, "with": {"source": format!("./{}", config.folder())}}))
}

fn action(step: &Value) -> Option<ActionBuild> {
    if !step["uses"].as_str()?.starts_with("actions/jekyll-build-pages@") {
        return None;
    }
    let site = paths::normalise(step["with"]["destination"].as_str().unwrap_or("_site"));
    Some(ActionBuild { step: step.clone(), site })
}
