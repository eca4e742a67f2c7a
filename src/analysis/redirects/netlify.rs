//! `_redirects`, which Netlify, Cloudflare Pages and GitLab Pages read, and `netlify.toml`.

use super::host::Host;
use super::pattern::{PathPattern, destination};
use super::rule::{Action, NOT_UNDERSTOOD, RedirectRule};
use crate::analysis::model::address::SiteUrl;
use crate::analysis::settings::Value;
use crate::analysis::text::{group, percent_decoded, regex};

/// One rule, from either file.
struct NetlifyRule<'a> {
    from: &'a str,
    to: &'a str,
    status: &'a str,
    is_forced: bool,
    is_conditional: bool,
}

pub(super) fn host() -> Host {
    let mut host = Host::default();
    host.serves_file_as_folder = true;
    host
}

pub(super) fn add_lines(host: &mut Host, file: &str, text: &str, url: Option<&SiteUrl>) {
    lines(text).filter_map(|entry| rule(file, &entry, url)).for_each(|rule| host.add(rule));
}

pub(super) fn add_tables(host: &mut Host, file: &str, settings: &Value, url: Option<&SiteUrl>) {
    if settings.is_unknown() {
        host.add(RedirectRule::unreadable(file));
    }
    for table in settings.get("redirects").items() {
        let either = |key, older_key| table.get(key).text().or(table.get(older_key).text());
        let conditions = ["conditions", "query", "params", "parameters"];
        let Some(from) = either("from", "origin") else { continue };
        let entry = NetlifyRule {
            from,
            to: either("to", "destination").unwrap_or_default(),
            status: table.get("status").text().unwrap_or_default(),
            is_forced: table.get("force").flag() == Some(true),
            is_conditional: conditions.iter().any(|key| table.get(key).entries().next().is_some()),
        };
        rule(file, &entry, url).into_iter().for_each(|rule| host.add(rule));
    }
}

/// The destinations in `_redirects` that are addresses rather than patterns.
pub(crate) fn destinations(text: &str) -> impl Iterator<Item = &str> {
    let entries = lines(text).filter(|entry| !entry.status.starts_with(['4', '5']));
    entries.map(|entry| entry.to).filter(|to| destination(to) == *to)
}

/// `/sky/*  id=:id  /heavens/:splat  301!  Country=nz  # comment`
fn lines(text: &str) -> impl Iterator<Item = NetlifyRule<'_>> {
    text.trim_start_matches('\u{feff}').lines().filter_map(|line| {
        let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let (from, rest) = words.split_first()?;
        let position = rest.iter().position(|word| regex!("^(?:/|https?://)").is_match(word))?;
        let after = &rest[position + 1..];
        let status = after.first().copied().filter(|word| !word.contains('=')).unwrap_or_default();
        let has_condition = after.iter().any(|word| word.contains('=') && !word.starts_with("Sign"));
        Some(NetlifyRule {
            from,
            to: rest[position],
            status,
            is_forced: status.ends_with('!'),
            is_conditional: position > 0 || has_condition,
        })
    })
}

/// `None` for a rule of another domain, or one that the host rejects.
fn rule(file: &str, entry: &NetlifyRule<'_>, url: Option<&SiteUrl>) -> Option<RedirectRule> {
    let parts = regex!(r"^(?:https?://(?<domain>[^/]+))?/?(?<path>.*)").captures(entry.from)?;
    let (domain, path) = (group(&parts, "domain"), percent_decoded(group(&parts, "path")));
    let own_domain = url.and_then(|url| url.url().host_str());
    if !domain.is_empty() && own_domain.is_some_and(|own| !own.eq_ignore_ascii_case(domain)) {
        return None;
    }
    let action = Action::with_status(entry.status, destination(entry.to));
    if entry.to.is_empty() && !matches!(action, Action::Stop) {
        return None;
    }
    let mut rule =
        RedirectRule::new(file, PathPattern::new(entry.from, &expression(&path)), action).forced(entry.is_forced);
    // Cloudflare accepts a star within a path, and Netlify does not.
    if path.trim_end_matches(['*', '/']).contains('*') {
        rule.doubt = Some(NOT_UNDERSTOOD);
    }
    Some(rule.conditional(entry.is_conditional || (!domain.is_empty() && own_domain.is_none())))
}

/// A last slash makes no difference, and `/guide/*` matches `/guide` too.
fn expression(path: &str) -> String {
    let path = format!("/{path}");
    let (front, ending) = match path.trim_end_matches('/').strip_suffix("/*") {
        Some(front) => (front, "(?:/(?<splat>.*))?$"),
        None => (path.trim_end_matches('/'), "/?$"),
    };
    let translated = regex!(r"(?s)/:(?<name>\w+)|.").replace_all(front, |found: &regex::Captures<'_>| {
        match (found.name("name"), &found[0]) {
            (Some(name), _) => format!("/(?<{}>[^/]+)", name.as_str()),
            (None, "*") => "(?<splat>.*)".to_owned(),
            (None, literal) => regex::escape(literal),
        }
    });
    format!("^{translated}{ending}")
}
