//! How a project runs Astro.

use serde_json::Value;

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::node::{scripted_folder, with_node_site};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{ActionBuild, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| regex!(r"^astro\.config\.[cm]?[jt]s$").is_match(file.name()),
    recipe: Some(recipe),
    action,
    ..Setup::new("Astro", Role::Generator, || regex!(r"\bastro build\b|^withastro/action@"))
}];

fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    // An adapter lays the output out for its host, and may leave pages to a server.
    let has_adapter = regex!(r"\badapter\s*:").is_match(&config.code());
    let site = if has_adapter { None } else { scripted_folder(config, "outDir", "dist") };
    with_node_site(project, &SETUPS[0], config.folder(), "astro build", site)
}

/// Astro's action installs, builds and uploads an artifact for GitHub Pages. It publishes nothing.
fn action(step: &Value) -> Option<ActionBuild> {
    if !step["uses"].as_str()?.starts_with("withastro/action@") {
        return None;
    }
    let input = |name: &str, default| step["with"][name].as_str().unwrap_or(default);
    Some(ActionBuild { step: step.clone(), site: paths::join(input("path", "."), input("out-dir", "dist")) })
}
