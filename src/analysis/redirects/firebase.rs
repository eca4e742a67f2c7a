//! `firebase.json`.

use super::host::Host;
use super::pattern::{PathPattern, destination};
use super::rule::{Action, RedirectRule};
use crate::analysis::settings::Value;
use crate::analysis::text::{percent_decoded, regex};

/// `hosting` holds the settings of one site.
pub(super) fn host(file: &str, hosting: &Value) -> Host {
    let mut host = Host::default();
    host.serves_file_as_folder = hosting.get("cleanUrls").flag() == Some(true);
    if hosting.is_unknown() {
        host.add(RedirectRule::unreadable(file));
    }
    for (key, status) in [("redirects", "301"), ("rewrites", "200")] {
        for entry in hosting.get(key).items() {
            let Some(pattern) = pattern(entry) else { continue };
            // A rewrite with no destination hands the request to a function.
            let to = entry.get("destination").text();
            let action = to.map_or(Action::Unknown, |to| Action::with_status(status, destination(to)));
            host.add(RedirectRule::new(file, pattern, action).forced(key == "redirects"));
        }
    }
    host
}

fn pattern(entry: &Value) -> Option<PathPattern> {
    if let Some(expression) = entry.get("regex").text() {
        return Some(PathPattern::new(expression, expression));
    }
    let source = entry.get("source").text().or(entry.get("glob").text())?;
    let from_root = format!("/{}", source.trim_start_matches('/'));
    Some(if source.contains("/:") {
        PathPattern::with_parameters(from_root.trim_end_matches('/'), "(?i)", "/?")
    } else if source.starts_with('!') {
        PathPattern::unknown(source)
    } else {
        PathPattern::new(source, &glob_expression(&percent_decoded(&from_root)))
    })
}

/// `/guide{,/**}`, `**/*.@(htm|html)`. A path may have a last slash that the glob lacks.
fn glob_expression(glob: &str) -> String {
    let mut expression = "^".to_owned();
    // What ends each group that is open.
    let mut closers = Vec::new();
    for token in regex!(r"(?s)\*\*/?|!\([\w|-]*\)|[@?*+]\(|\[[^\]]+\]|.").find_iter(glob).map(|token| token.as_str()) {
        expression += &match token {
            "**/" => "(?:.*/)?".to_owned(),
            "**" => ".*".to_owned(),
            "*" => "[^/]*".to_owned(),
            "?" => "[^/]".to_owned(),
            "{" | "@(" | "?(" | "*(" | "+(" => {
                closers.push(format!("){}", token.trim_matches(['{', '@', '('])));
                "(?:".to_owned()
            }
            "," | "|" if !closers.is_empty() => "|".to_owned(),
            "}" | ")" => closers.pop().unwrap_or_else(|| regex::escape(token)),
            negation if negation.starts_with("!(") => format!("(?!{}[^/]*", negation.trim_start_matches("!(")),
            class if class.starts_with('[') && class.len() > 1 => class.replacen("[!", "[^", 1),
            literal => regex::escape(literal),
        };
    }
    if glob.ends_with('/') { expression + "$" } else { expression + "/?$" }
}
