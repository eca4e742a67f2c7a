//! How a project runs MkDocs.

use super::checks::{ANCHORS, NOT_FOUND, UNRECOGNIZED};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, with_python};
use crate::analysis::tool::setup::project::quoted;
use crate::analysis::tool::setup::{BuildSettings, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| {
        regex!(r"^(mk|proper)docs([.-]\w+)?\.ya?ml$").is_match(file.name())
            && !file.path.starts_with(".github/workflows/")
    },
    recipe: Some(|project, config| {
        let program = if config.name().starts_with("properdocs") { "properdocs" } else { "mkdocs" };
        let build = format!("{program} build --config-file {}", quoted(config.path));
        let site = paths::join(config.folder(), folder_setting(config, "site_dir").unwrap_or("site"));
        Recipe { site: Some(site), ..with_python(project, config, program, build) }
    }),
    log_misses_links,
    advice,
    ..Setup::new("MkDocs", Role::Manual, || {
        regex!(r"\b(mk|proper)docs( -\S+)* (build|gh-deploy)\b|\bmike deploy\b|/mkdocs-deploy-gh-pages@|^mkdocs:$")
    })
}];

/// Anchors go unchecked if the configuration turns that off, or the project pins an MkDocs that is too old for it.
fn log_misses_links(settings: &BuildSettings) -> bool {
    let lists =
        settings.project.files().filter(|file| regex!(r"requirements.*\.txt$|pyproject\.toml$").is_match(file.path));
    let mut pins = lists.flat_map(|list| list.text.lines());
    !settings.runs(&ANCHORS) || pins.any(|line| (ANCHORS.switch)(line) == Some(false))
}

fn advice(settings: &BuildSettings) -> Vec<String> {
    let path = settings.path;
    let mut advice = Vec::new();
    for (check, key) in [(&NOT_FOUND, "not_found"), (&ANCHORS, "anchors"), (&UNRECOGNIZED, "unrecognized_links")] {
        if !settings.runs(check) {
            advice
                .push(format!("Set `{key}` under `validation` in {path} to `warn`. With `ignore`, MkDocs does not log such broken links."));
        }
    }
    if settings.config.contains("pymdownx.snippets") && !regex!(r"(?i)check_paths:\s*true").is_match(&settings.config) {
        advice.push(format!(
            "Set `check_paths: true` for `pymdownx.snippets` in {path}. Without it a missing snippet is not logged."
        ));
    }
    if regex!(r"\s(-q|--quiet)(\s|$)").is_match(&settings.calls) {
        advice.push("Run MkDocs without `--quiet`, which hides broken links and anchors.".to_owned());
    }
    advice
}
