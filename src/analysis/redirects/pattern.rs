//! The paths that a rule applies to. Every host's notation is translated to a regular expression.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use crate::analysis::text::{group, percent_decoded, regex};

/// The bytes that one compiled pattern may take. No real rule comes near.
const MAX_COMPILED_SIZE: usize = 1 << 20;

pub(super) struct PathPattern {
    /// As the file has it, for messages.
    pub(super) written: String,
    /// What every matching path starts with, in lower case. Most patterns are ruled out by it and never compiled.
    pub(super) prefix: String,
    /// The pattern matches its prefix alone, with or without a last slash.
    pub(super) is_literal: bool,
    /// The expression matches more paths than the host's pattern does.
    pub(super) is_approximate: bool,
    expression: String,
    compiled: OnceLock<Option<Regex>>,
}

impl PathPattern {
    /// `expression` is matched against a decoded path from the server's root.
    pub(super) fn new(written: &str, expression: &str) -> Self {
        // The regex crate has no lookaround. Without it the expression matches too much, but never too little.
        let lookaround = regex!(r"\(\?<?[=!](?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)");
        let simplified = lookaround.replace_all(expression, "");
        let (prefix, is_literal) = literal_start(&simplified);
        Self {
            written: written.to_owned(),
            prefix,
            is_literal,
            is_approximate: simplified != expression,
            expression: simplified.into_owned(),
            compiled: OnceLock::new(),
        }
    }

    /// A pattern that cannot be translated, and may match any path.
    pub(super) fn unknown(written: &str) -> Self {
        Self { is_approximate: true, ..Self::new(written, "") }
    }

    /// The notation of the library path-to-regexp: `/:section(a|b)/:rest*`, `/guide/(.*)`, `/{v:number}?`.
    /// `flags` and `ending` are what the host puts before and after the expression.
    pub(super) fn with_parameters(written: &str, flags: &str, ending: &str) -> Self {
        let token = regex!(
            r"(?xs) \\(?<escaped>.)
            | (?<slash>[/.])? (?: :(?<name>\w+) (?:\((?<own>(?:[^()\\]|\\.|\((?:[^()\\]|\\.|\([^()]*\))*\))+)\))?
                                | \((?<unnamed>(?:[^()\\]|\\.|\((?:[^()\\]|\\.|\([^()]*\))*\))+)\) ) (?<times>[?*+])?
            | (?<brace>\{ | \}[?*+]?) | ."
        );
        let mut expression = format!("{flags}^");
        for found in token.captures_iter(&percent_decoded(written)) {
            let (name, brace) = (group(&found, "name"), group(&found, "brace"));
            let own = found.name("own").or(found.name("unnamed")).map(|own| own.as_str());
            if name.is_empty() && own.is_none() {
                let literal = found.name("escaped").map_or(&found[0], |escaped| escaped.as_str());
                expression += &match brace {
                    "" if literal == "*" => "(.*)".to_owned(),
                    "" => regex::escape(literal),
                    "{" => "(?:".to_owned(),
                    closing => closing.replace('}', ")"),
                };
                continue;
            }
            let (slash, part) = (regex::escape(group(&found, "slash")), own.unwrap_or("[^/]+?"));
            let open = if name.is_empty() { "(".to_owned() } else { format!("(?<{name}>") };
            expression += &match group(&found, "times") {
                "" => format!("{slash}{open}{part})"),
                "?" => format!("(?:{slash}{open}{part}))?"),
                "+" => format!("{slash}{open}(?:{part})(?:{slash}(?:{part}))*)"),
                _ => format!("(?:{slash}{open}(?:{part})(?:{slash}(?:{part}))*))?"),
            };
        }
        Self::new(written, &format!("{expression}{ending}$"))
    }

    /// Whether the pattern matches. `None` if it cannot be compiled and its prefix does not rule the path out.
    pub(super) fn matches(&self, path: &str) -> Option<bool> {
        let start = path.as_bytes().get(..self.prefix.len());
        if !start.is_some_and(|start| start.eq_ignore_ascii_case(self.prefix.as_bytes())) {
            return Some(false);
        }
        Some(self.regex()?.is_match(path))
    }

    /// The destination for a path that matches.
    pub(super) fn fill(&self, destination: &str, path: &str) -> String {
        let mut filled = String::new();
        match self.regex().and_then(|regex| regex.captures(path)) {
            Some(found) => found.expand(destination, &mut filled),
            None => filled.push_str(destination),
        }
        filled
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.expression).size_limit(MAX_COMPILED_SIZE).build().ok();
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// The text that an anchored expression starts with, and whether that is all but for a last slash.
fn literal_start(expression: &str) -> (String, bool) {
    let parts = regex!(r"(?s)^(?:\(\?i\))?\^(?<start>(?:[^\\.+*?()|\[\]{}^$]|\\[^0-9A-Za-z])*)(?<rest>.*)");
    let Some(found) = parts.captures(expression) else { return (String::new(), false) };
    let rest = group(&found, "rest");
    // In `^/a|^/b`, the start belongs to the first alternative alone.
    if regex!(r"\((?:[^()\\]|\\.)*\)").replace_all(rest, "").contains('|') {
        return (String::new(), false);
    }
    let mut start = regex!(r"\\(.)").replace_all(group(&found, "start"), "$1").to_ascii_lowercase();
    let is_literal = rest == "$" || (rest == "?$" && start.ends_with('/'));
    if rest.starts_with(['?', '*', '{']) {
        start.pop();
    }
    (start, is_literal)
}

/// A destination that names groups as `:name`, `:name*`, `:1` or `$1`.
pub(super) fn destination(written: &str) -> String {
    // The colon before a port names no group.
    let origin = regex!(r"^(?:\w+:)?//[^/]*").find(written).map_or("", |origin| origin.as_str());
    let path = written.strip_prefix(origin).unwrap_or(written);
    format!("{origin}{}", regex!(r"[:$]([A-Za-z_]\w*|[0-9])[*+]?").replace_all(path, "$${$1}"))
}
