//! The settings of TypeDoc that keep broken links out of the log.

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::description::{Silencing, SilentSetting};

pub(super) static SILENCING: Silencing =
    Silencing { is_configuration: |path, _| is_configuration(path), setting: silent_setting };

pub(super) fn is_configuration(path: &str) -> bool {
    regex!(r"^typedoc\.(jsonc?|config\.[cm]?js)$").is_match(paths::file_name(path))
}

pub(super) fn silent_setting(configuration: &str) -> Option<SilentSetting> {
    // "validation": {"invalidLink": false}, on a line that is no comment
    let turned_off = regex!(r#"(?m)^[^/\n]*\b(?<name>invalidLink|validation)["']?\s*:\s*false\b"#);
    let found = turned_off.captures(configuration)?;
    let name = if &found["name"] == "validation" { "validation" } else { "invalidLink" };
    Some(SilentSetting { name, log_file: None, remedy: format!("Set `{name}` to `true`") })
}
