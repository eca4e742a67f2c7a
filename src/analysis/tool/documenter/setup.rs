//! How a project runs Documenter.jl. Its script also publishes the site, unless it finds no key and no token.

use serde_json::{Value, json};

use crate::analysis::text::paths;
use crate::analysis::text::regex;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, quoted};
use crate::analysis::tool::setup::values::{merged, text};
use crate::analysis::tool::setup::{ActionBuild, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| file.name() == "make.jl" && file.text.contains("makedocs"),
    recipe: Some(recipe),
    action,
    ..Setup::new("Documenter.jl", Role::Generator, || {
        regex!(r"(^|[\s/])make\.jl(\s|$)|^julia-actions/julia-docdeploy@")
    })
}];

fn recipe(project: &ProjectFiles, script: ProjectFile) -> Recipe {
    let julia = format!("julia --project={}", quoted(script.folder()));
    let own_package = if project.file("", "Project.toml").is_some() { "Pkg.develop(path=pwd()); " } else { "" };
    Recipe {
        install: vec![format!("{julia} -e 'using Pkg; {own_package}Pkg.instantiate()'")],
        is_install_known: true,
        build: Some(format!("DOCUMENTER_KEY='' GITHUB_TOKEN='' {julia} {}", quoted(script.path))),
        site: Some(paths::join(script.folder(), "build")),
    }
}

fn action(step: &Value) -> Option<ActionBuild> {
    let is_action = text(&step["uses"]).starts_with("julia-actions/julia-docdeploy@");
    if !is_action && !text(&step["run"]).contains("docs/make.jl") {
        return None;
    }
    let variables = merged([&step["env"], &json!({"GITHUB_TOKEN": ""})]);
    Some(ActionBuild { step: merged([step, &json!({"env": variables})]).into(), site: "docs/build".to_owned() })
}
