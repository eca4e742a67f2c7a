//! How a project runs Zensical.

use super::checks::{ANCHORS, CONFIGURATIONS, LINKS};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, with_python};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, quoted};
use crate::analysis::tool::setup::{BuildSettings, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config,
    recipe: Some(|project, config| {
        let build = format!("zensical build --config-file {}", quoted(config.path));
        let site = paths::join(config.folder(), folder_setting(config, "site_dir").unwrap_or("site"));
        Recipe { site: Some(site), ..with_python(project, config, "zensical", build) }
    }),
    log_misses_links: |settings| !settings.runs(&ANCHORS),
    advice,
    ..Setup::new("Zensical", Role::Manual, || regex!(r"\bzensical build\b"))
}];

/// MkDocs' configuration is Zensical's in a project that depends on Zensical.
fn is_config(project: &ProjectFiles, file: ProjectFile) -> bool {
    let lists_it = |list: ProjectFile| {
        regex!(r"pyproject\.toml$|requirements.*\.txt$").is_match(list.path) && list.code().contains("zensical")
    };
    CONFIGURATIONS.contains(&file.name()) && (file.name() == "zensical.toml" || project.files().any(lists_it))
}

fn advice(settings: &BuildSettings) -> Vec<String> {
    let checked = [(&LINKS, "invalid_links"), (&ANCHORS, "invalid_link_anchors")];
    let turned_off = checked.into_iter().filter(|(check, _)| !settings.runs(check));
    let path = settings.path;
    turned_off
        .map(|(_, key)| {
            format!("Turn on `{key}` under `validation` in {path}. Without it Zensical does not log such broken links.")
        })
        .collect()
}
