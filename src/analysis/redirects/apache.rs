//! `.htaccess`, with the directives of Apache's mod_rewrite and mod_alias.

use super::host::Host;
use super::pattern::PathPattern;
use super::rule::{Action, RedirectRule};
use crate::analysis::text::{group, regex};

pub(super) fn host() -> Host {
    let mut host = Host::default();
    host.knows_its_folder = true;
    host
}

/// `folder` is the path of the file's folder on the server, with a slash at either end.
pub(super) fn add_file(host: &mut Host, file: &str, text: &str, folder: &str) {
    let text = regex!(r"\\\r?\n").replace_all(text.trim_start_matches('\u{feff}'), " ");
    let directives: Vec<_> = text.lines().map(words).filter(|words| !words.is_empty()).collect();
    // These two hold for the whole file, wherever they stand.
    let setting = |name: &str| {
        let directive = directives.iter().rfind(|words| words[0].eq_ignore_ascii_case(name));
        directive.and_then(|words| words.get(1).copied())
    };
    let rewriter = Rewriter { file, folder, base: setting("RewriteBase") };
    let is_rewriting = setting("RewriteEngine").is_some_and(|value| value.eq_ignore_ascii_case("on"));

    let mut aliases = Vec::new();
    let mut conditions = Vec::new();
    // For each section that is open, whether it applies only to some requests.
    let mut sections = Vec::new();
    for words in &directives {
        let (name, arguments) = (words[0].to_ascii_lowercase(), &words[1..]);
        let is_conditional = sections.contains(&true);
        match name.as_str() {
            "rewritecond" => conditions.push(arguments),
            "rewriterule" if is_rewriting => {
                let rule = rewriter.rule(arguments, &std::mem::take(&mut conditions));
                rule.into_iter().for_each(|rule| host.add(rule.conditional(is_conditional)));
            }
            "redirect" | "redirectpermanent" | "redirecttemp" | "redirectmatch" => {
                let rule = alias(file, arguments, name == "redirectmatch");
                aliases.extend(rule.map(|rule| rule.conditional(is_conditional)));
            }
            "<ifmodule" => sections.push(arguments.first().is_some_and(|module| module.starts_with('!'))),
            _ if name.starts_with("</") => drop(sections.pop()),
            _ if name.starts_with('<') => sections.push(true),
            _ => {}
        }
    }
    // mod_rewrite runs before mod_alias, whatever the order in the file.
    aliases.into_iter().for_each(|rule| host.add(rule));
}

/// The words of a line, without their quotes. A comment has none.
fn words(line: &str) -> Vec<&str> {
    if line.trim_start().starts_with('#') {
        return Vec::new();
    }
    let word = regex!(r#""([^"]*)"|'([^']*)'|((?:\\ |\S)+)"#);
    word.captures_iter(line).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str())).collect()
}

/// `Redirect [status] /old /new`, or `RedirectMatch [status] ^/old/(.*) /new/$1`.
fn alias(file: &str, arguments: &[&str], is_expression: bool) -> Option<RedirectRule> {
    let has_status = regex!(r"(?i)^(?:[0-9]{3}|permanent|temp|seeother|gone)$").is_match(arguments.first()?);
    let (from, rest) = arguments.get(usize::from(has_status)..)?.split_first()?;
    let (expression, to) = if is_expression {
        ((*from).to_owned(), rest.first().map(|to| numbered_groups(to)))
    } else {
        // Whole parts of the path must match, and the rest is carried over.
        let remainder = if from.ends_with('/') { "(.*)" } else { "(/.*)?" };
        (format!("^{}{remainder}$", regex::escape(from)), rest.first().map(|to| format!("{to}${{1}}")))
    };
    Some(
        RedirectRule::new(file, PathPattern::new(from, &expression), to.map_or(Action::Stop, Action::Redirect))
            .forced(true),
    )
}

fn numbered_groups(destination: &str) -> String {
    regex!(r"\$([0-9])").replace_all(destination, "$${$1}").replace('\\', "")
}

struct Rewriter<'a> {
    file: &'a str,
    folder: &'a str,
    base: Option<&'a str>,
}

impl Rewriter<'_> {
    /// `RewriteRule ^old/(.*)$ /new/$1 [R=301,L]`. `None` for a rule that changes nothing for a missing page.
    fn rule(&self, arguments: &[&str], conditions: &[&[&str]]) -> Option<RedirectRule> {
        let [written, substitution, rest @ ..] = arguments else { return None };
        let flags = rest.concat().to_ascii_uppercase();
        let flags: Vec<_> =
            flags.split(['[', ',', ']']).map(|flag| flag.split_once('=').unwrap_or((flag, ""))).collect();
        let flag = |names: &[&str]| flags.iter().find(|(name, _)| names.contains(name)).map(|(_, value)| *value);

        let status = flag(&["R", "REDIRECT"]);
        let is_error = flag(&["G", "GONE", "F", "FORBIDDEN"]).is_some() || status.is_some_and(|it| it.starts_with('4'));
        let action = match *substitution {
            _ if is_error => Action::Stop,
            "-" => flag(&["L", "LAST", "END"]).map(|_| Action::Stop)?,
            // Such a rule only changes the scheme or the name of the server.
            _ if regex!(r"://[^/]*%\{REQUEST_URI\}$").is_match(substitution) => return None,
            _ => self.action(substitution, status.is_some()),
        };
        let is_forced = conditions.is_empty() && !matches!(action, Action::Rewrite(_));
        let is_conditional = conditions.iter().any(|words| !holds_for_missing_file(words));
        let pattern = self.pattern(written, flag(&["NC", "NOCASE"]).is_some());
        let rule = RedirectRule::new(self.file, pattern, action).forced(is_forced);
        Some(rule.conditional(is_conditional || flag(&["C", "CHAIN"]).is_some()))
    }

    /// The rule sees the path without its folder and without a slash in front.
    fn pattern(&self, written: &str, ignores_case: bool) -> PathPattern {
        if written.starts_with('!') {
            return PathPattern::unknown(written);
        }
        let (flags, folder) = (if ignores_case { "(?i)" } else { "" }, regex::escape(self.folder));
        let expression = match written.strip_prefix('^') {
            Some(rest) if rest.contains('|') => format!("{flags}^{folder}(?:{})", rest.replace("|^", "|")),
            Some(rest) => format!("{flags}^{folder}{rest}"),
            None => format!("{flags}^{folder}.*?(?:{written})"),
        };
        PathPattern::new(written, &expression)
    }

    fn action(&self, substitution: &str, is_redirect: bool) -> Action {
        let own_server =
            regex!(r"^(?:https?|%\{REQUEST_SCHEME\})://(?:www\.)?(?:%\{(?:HTTP_HOST|SERVER_NAME)\}|%[0-9])(?<path>.*)");
        let path = own_server.captures(substitution).map_or(substitution, |found| group(&found, "path"));
        if regex!(r"%[{0-9]|\$\{").is_match(path.split('?').next().unwrap_or(path)) {
            return Action::Unknown;
        }
        let to = numbered_groups(path);
        let to = match self.base {
            _ if to.starts_with('/') || to.contains("://") => to,
            Some(base) => format!("{}/{to}", base.trim_end_matches('/')),
            // Without `RewriteBase`, Apache sends the browser to the folder's path on its disk.
            None if is_redirect => return Action::Stop,
            None => format!("{}{to}", self.folder),
        };
        if is_redirect || to.contains("://") { Action::Redirect(to) } else { Action::Rewrite(to) }
    }
}

/// `RewriteCond %{REQUEST_FILENAME} !-f`
fn holds_for_missing_file(condition: &[&str]) -> bool {
    matches!(condition, ["%{REQUEST_FILENAME}" | "%{SCRIPT_FILENAME}", "!-f" | "!-d" | "!-l" | "!-s", ..])
}
