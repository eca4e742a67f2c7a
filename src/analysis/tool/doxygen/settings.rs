//! The settings of a Doxyfile that keep broken references out of the log.

use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::description::{Silencing, SilentSetting};

pub(super) static SILENCING: Silencing =
    Silencing { is_configuration, setting: |configuration| silent_settings(configuration).into_iter().next() };

pub(super) fn is_configuration(path: &str, text: &str) -> bool {
    let name = paths::file_name(path);
    if !regex!("(?i)dox").is_match(name) {
        return false;
    }
    regex!(r"(?i)^(doxyfile(\.\w+)?|[\w-]+\.doxy(file)?|doxygen\.(cfg|conf))(\.in)?$").is_match(name)
        || regex!(r"(?m)^PROJECT_NAME[ \t]*=").is_match(text)
}

pub(super) fn silent_settings(configuration: &str) -> Vec<SilentSetting> {
    let mut found = Vec::new();
    for name in ["WARNINGS", "WARN_IF_DOC_ERROR"] {
        if value(configuration, name).is_some_and(|value| value.eq_ignore_ascii_case("NO")) {
            found.push(SilentSetting { name, log_file: None, remedy: format!("Set `{name} = YES`") });
        }
    }
    // A dash stands for standard output. With FAIL_ON_WARNINGS_PRINT, Doxygen prints the file when it ends.
    let prints_file = value(configuration, "WARN_AS_ERROR") == Some("FAIL_ON_WARNINGS_PRINT");
    if let Some(file) = value(configuration, "WARN_LOGFILE")
        && !["", "-"].contains(&file)
        && !file.starts_with("/dev/std")
        && !prints_file
    {
        let remedy = "Leave `WARN_LOGFILE` empty".to_owned();
        found.push(SilentSetting { name: "WARN_LOGFILE", log_file: Some(paths::file_name(file).to_owned()), remedy });
    }
    found
}

/// The last assignment counts.
fn value<'c>(configuration: &'c str, name: &str) -> Option<&'c str> {
    let assignments = regex!(r#"(?m)^[ \t]*(?<name>WARN\w+)[ \t]*=[ \t]*"?(?<value>[^\s"]*)"#);
    let last = assignments.captures_iter(configuration).filter(|found| group(found, "name") == name).last()?;
    Some(last.name("value")?.as_str())
}
