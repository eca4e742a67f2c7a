//! `vercel.json`.

use super::host::Host;
use super::pattern::{PathPattern, destination};
use super::rule::{Action, RedirectRule};
use crate::analysis::settings::Value;

pub(super) fn host(file: &str, settings: &Value) -> Host {
    let mut host = Host::default();
    host.last_slash = settings.get("trailingSlash").flag();
    host.removes_extension = settings.get("cleanUrls").flag() == Some(true);
    host.serves_file_as_folder = host.removes_extension;
    // A last slash in the path must be in the pattern too.
    let pattern = |source: &str, _: &Value| PathPattern::with_parameters(source, "", "");
    let to = |written: &str, _: &Value| destination(written);
    add_rules(&mut host, file, settings.get("redirects"), Action::Redirect, &pattern, &to);
    add_rules(&mut host, file, settings.get("rewrites"), Action::Rewrite, &pattern, &to);
    add_routes(&mut host, file, settings.get("routes"));
    host
}

/// Adds a list of `{source, destination}`. Next.js has the same lists, but reads the two values in its own way.
pub(super) fn add_rules(
    host: &mut Host,
    file: &str,
    list: &Value,
    action: fn(String) -> Action,
    pattern: &dyn Fn(&str, &Value) -> PathPattern,
    destination: &dyn Fn(&str, &Value) -> String,
) {
    for entry in list.one_or_many() {
        let Some(pattern) = entry.get("source").text().map(|source| pattern(source, entry)) else {
            if entry.get("source").is_unknown() {
                host.add(RedirectRule::unreadable(file));
            }
            continue;
        };
        let action = entry.get("destination").text().map_or(Action::Unknown, |to| action(destination(to, entry)));
        let is_redirect = matches!(action, Action::Redirect(_));
        host.add(RedirectRule::new(file, pattern, action).forced(is_redirect).conditional(has_condition(entry)));
    }
}

fn has_condition(entry: &Value) -> bool {
    ["has", "missing"].iter().any(|key| !entry.get(key).one_or_many().is_empty())
}

/// The older list, whose patterns are regular expressions.
fn add_routes(host: &mut Host, file: &str, routes: &Value) {
    let mut is_before_files = true;
    for route in routes.items() {
        is_before_files &= route.get("handle").is_null();
        let Some(source) = route.get("src").text() else { continue };
        let location = route.get("headers").entries().find(|(name, _)| name.eq_ignore_ascii_case("location"));
        let status = route.get("status").text().unwrap_or("200");
        let action = match location.and_then(|(_, to)| to.text()).or(route.get("dest").text()) {
            Some(to) => Action::with_status(status, destination(to)),
            None if status.starts_with('4') => Action::Stop,
            None => continue,
        };
        let flags = if route.get("caseSensitive").flag() == Some(true) { "" } else { "(?i)" };
        let expression = format!("{flags}^{}$", source.trim_start_matches('^').trim_end_matches('$'));
        let is_forced = is_before_files && matches!(action, Action::Redirect(_));
        let rule = RedirectRule::new(file, PathPattern::new(source, &expression), action);
        host.add(rule.forced(is_forced).conditional(has_condition(route)));
    }
}
