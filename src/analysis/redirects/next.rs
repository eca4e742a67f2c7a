//! `next.config.js`, whose rules the Next.js server applies.

use super::host::Host;
use super::pattern::{PathPattern, destination};
use super::rule::Action;
use super::vercel::add_rules;
use crate::analysis::settings::Value;

/// `None` for a site that is exported as files, which has no server to redirect.
pub(super) fn host(file: &str, export: &Value) -> Option<Host> {
    let settings = export.unwrapped();
    if settings.get("output").text() == Some("export") {
        return None;
    }
    let mut host = Host::default();
    host.last_slash = settings.get("trailingSlash").flag_or(false);
    host.serves_file_as_folder = true;
    let base = settings.get("basePath").usual().text().unwrap_or_default();
    let with_base = |path: &str, entry: &Value| {
        let is_below_base = path.starts_with('/') && entry.get("basePath").flag() != Some(false);
        if is_below_base { format!("{base}{path}") } else { path.to_owned() }
    };
    let pattern = |source: &str, entry: &Value| PathPattern::with_parameters(&with_base(source, entry), "(?i)", "/?");
    let to = |written: &str, entry: &Value| destination(&with_base(written, entry));
    add_rules(&mut host, file, settings.get("redirects"), Action::Redirect, &pattern, &to);
    // The rewrites are one list, or a list for each stage.
    let rewrites = settings.get("rewrites");
    add_rules(&mut host, file, rewrites, Action::Rewrite, &pattern, &to);
    for (_, stage) in rewrites.entries() {
        add_rules(&mut host, file, stage, Action::Rewrite, &pattern, &to);
    }
    Some(host)
}
