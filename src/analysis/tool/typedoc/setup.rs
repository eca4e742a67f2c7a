//! How a project runs TypeDoc.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_node;
use crate::analysis::tool::setup::{BuildSettings, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    // `typedoc --json api.json` writes data for another program, and no pages.
    except: Some(|| regex!(r"typedoc --json \S+$")),
    is_config: |_, file| regex!(r"^typedoc\.(jsonc?|config\.[cm]?js)$").is_match(file.name()),
    recipe: Some(|project, config| with_node(project, &SETUPS[0], config.folder(), "typedoc")),
    advice,
    ..Setup::new("TypeDoc", Role::Api, || regex!(r"(^|\s|bin/)typedoc(\s|$)"))
}];

fn advice(settings: &BuildSettings) -> Vec<String> {
    // "validation": {"invalidLink": false}
    let turned_off = settings.names(regex!(r#"\b(?<name>invalidLink|validation)["']?\s*:\s*false\b"#));
    let path = settings.path;
    turned_off
        .map(|name| format!("Set `{name}` in {path} to `true`. Without it TypeDoc logs no broken links."))
        .collect()
}
