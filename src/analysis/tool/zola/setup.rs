//! How a project runs Zola.

use serde_json::{Value, json};

use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, with_site};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::values::merged;
use crate::analysis::tool::setup::{ActionBuild, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| {
        matches!(file.name(), "config.toml" | "zola.toml") && regex!(r"(?m)^base_url\s*=").is_match(file.text)
    },
    recipe: Some(recipe),
    action,
    is_on_hosts: true,
    ..Setup::new("Zola", Role::Generator, || regex!(r"\bzola( -\S+ \S+)* build\b|/zola-deploy-action@"))
}];

fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    // ZOLA_VERSION = "0.19.2", in the file of a host such as Netlify
    let pin = regex!(r#"ZOLA_VERSION\s*=\s*"v?(?<version>[0-9.]+)""#);
    let pinned = project.nearest(config.folder(), "netlify.toml").and_then(|file| pin.captures(file.text));
    let install = match &pinned {
        Some(found) => format!(
            "curl -fsSL https://github.com/getzola/zola/releases/download/v{0}/zola-v{0}-x86_64-unknown-linux-gnu.tar.gz \
             | sudo tar -xz -C /usr/local/bin",
            group(found, "version")
        ),
        None => "sudo snap install zola --edge".to_owned(),
    };
    let site = folder_setting(config, "output_dir").unwrap_or("public");
    Recipe { is_install_known: pinned.is_some(), ..with_site(config.folder(), vec![install], "zola build", site) }
}

/// The action takes its settings from variables, and publishes unless `BUILD_ONLY` is set.
fn action(step: &Value) -> Option<ActionBuild> {
    if !step["uses"].as_str()?.contains("/zola-deploy-action@") {
        return None;
    }
    let variable = |name: &str, default| step["env"][name].as_str().unwrap_or(default);
    let site = paths::join(variable("BUILD_DIR", "."), variable("OUT_DIR", "public"));
    let variables = merged([&step["env"], &json!({"BUILD_ONLY": true})]);
    Some(ActionBuild { step: merged([step, &json!({"env": variables})]).into(), site })
}
