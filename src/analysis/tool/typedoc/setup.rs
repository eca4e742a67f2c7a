//! How a project runs TypeDoc.

use super::settings::{is_configuration, silent_setting};
use crate::analysis::text::regex;
use crate::analysis::tool::setup::node::with_node;
use crate::analysis::tool::setup::{BuildSettings, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    // `typedoc --json api.json` writes data for another program, and no pages.
    except: Some(|| regex!(r"typedoc --json \S+$")),
    is_config: |_, file| is_configuration(file.path),
    recipe: Some(|project, config| with_node(project, &SETUPS[0], config.folder(), "typedoc")),
    advice,
    ..Setup::new("TypeDoc", Role::Api, || regex!(r"(^|\s|bin/)typedoc(\s|$)"))
}];

fn advice(settings: &BuildSettings) -> Vec<String> {
    let (silent, path) = (silent_setting(&settings.config), settings.path);
    silent.iter().map(|it| format!("{} in {path}. Otherwise TypeDoc logs no broken links.", it.remedy)).collect()
}
