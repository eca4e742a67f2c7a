//! How a project runs Quarto.

use serde_json::{Value, json};

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::with_site;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, in_folder};
use crate::analysis::tool::setup::{ActionBuild, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| {
        matches!(file.name(), "_quarto.yml" | "_quarto.yaml")
            && matches!(file.data()["project"]["type"].as_str(), Some("website" | "book"))
    },
    recipe: Some(recipe),
    action,
    ..Setup::new("Quarto", Role::Generator, || {
        regex!(r"\bquarto render\b|^quarto-dev/quarto-actions/(render|publish)@")
    })
}];

/// The action that renders and publishes becomes the command that only renders.
fn action(step: &Value) -> Option<ActionBuild> {
    if !step["uses"].as_str()?.starts_with("quarto-dev/quarto-actions/publish@") {
        return None;
    }
    let folder = paths::normalise(step["with"]["path"].as_str().unwrap_or("."));
    let command = in_folder(&folder, "quarto render --output-dir _site");
    Some(ActionBuild { step: json!({"run": command}), site: paths::join(&folder, "_site") })
}

fn recipe(_: &ProjectFiles, config: ProjectFile) -> Recipe {
    let project = &config.data()["project"];
    let usual_folder = if project["type"] == "book" { "_book" } else { "_site" };
    let site = project["output-dir"].as_str().unwrap_or(usual_folder);
    // The code in a page needs R, Python or Julia and their packages, which the configuration does not list.
    let install = vec!["pip install quarto-cli".to_owned()];
    Recipe { is_install_known: false, ..with_site(config.folder(), install, "quarto render", site) }
}
