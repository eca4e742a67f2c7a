//! How a project runs Doxygen.

use super::settings::{is_configuration, silent_settings};
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, in_folder, quoted};
use crate::analysis::tool::setup::{BuildSettings, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    // doxygen -g
    except: Some(|| regex!(r"doxygen -[guvVw]\b")),
    is_config: |_, file| is_configuration(file.path, file.text),
    recipe: Some(recipe),
    advice,
    is_silent: |settings| {
        regex!(r"(?mi)^[ \t]*QUIET[ \t]*=[ \t]*YES\b").is_match(&settings.config)
            && !settings.commands.contains(LOG_ALL)
    },
    ..Setup::new("Doxygen", Role::Api, || regex!(r"(^|\s|bin/)doxygen(\s|$)|/doxygen-action@"))
}];

/// Settings that override those which hide warnings.
const LOG_ALL: &str = "QUIET=NO WARNINGS=YES WARN_IF_DOC_ERROR=YES WARN_AS_ERROR=NO WARN_LOGFILE=";

/// Doxygen succeeds even when it finds no input. So the recipe has a command only if the first `INPUT` path exists.
fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    // INPUT = include docs
    let input = regex!(r#"(?m)^INPUT[ \t]*=[ \t]*(\\\s+)?"?(?<path>[^\s"]+)"#).captures(config.text);
    let has_input =
        |folder: &&str| input.as_ref().is_none_or(|it| project.has(&paths::join(folder, group(it, "path"))));
    let command = |folder: &str| {
        let name = quoted(&paths::relative_to(folder, config.path));
        // Doxygen takes no setting as an option, but reads its configuration from standard input.
        let overridden = format!("(cat {name}; printf '%s\\n' '' {LOG_ALL}) | doxygen -");
        in_folder(folder, &if cfg!(windows) { format!("doxygen {name}") } else { overridden })
    };
    Recipe {
        install: vec!["sudo apt-get update && sudo apt-get install -y doxygen graphviz".to_owned()],
        is_install_known: true,
        build: [config.folder(), ""].into_iter().find(has_input).map(command),
        site: None,
    }
}

fn advice(settings: &BuildSettings) -> Vec<String> {
    if settings.commands.contains(LOG_ALL) {
        return Vec::new();
    }
    let path = settings.path;
    let silent = silent_settings(&settings.config).into_iter();
    let mut advice: Vec<_> = silent
        .map(|it| format!("{} in {path}. Otherwise the build's log has no broken references.", it.remedy))
        .collect();
    if regex!(r"(?mi)^[ \t]*WARN_AS_ERROR[ \t]*=[ \t]*YES\b").is_match(&settings.config) {
        advice.push(format!(
            "Set `WARN_AS_ERROR` in {path} to `NO` or `FAIL_ON_WARNINGS`. With `YES` Doxygen stops at its first warning."
        ));
    }
    advice
}
