//! Roles for Python objects whose markup is sound, but whose target cannot be a name.

use super::fault::Fault;
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, regex};

/// `running` is the file's running text. `is_own` says whether a dotted name starts with the project's own package.
pub(super) fn misshapen_targets(source: &SourceFile<'_>, running: &str, is_own: impl Fn(&str) -> bool) -> Vec<Fault> {
    let roles = regex!(
        r"(?:^|[\s(])[:{](?:py:)?(?:func|meth|class|attr|mod|exc|data|const|obj)[:}]`(?<body>(?:[^`\n]|\n[ \t]*[^\s`])+)`"
    );
    let faults = roles.captures_iter(running).filter_map(|found| {
        let span = found.name("body")?.range();
        let body = source.slice(span.clone());
        // Nearly every target is a plain name.
        if body.starts_with('!') || regex!(r"^~?[\w.]*\w(?:\(\))?$").is_match(body) {
            return None;
        }
        let (problem, fix) = slip_in_any_target(body).or_else(|| slip_in_own_target(body, &is_own))?;
        // A role inside a literal is only quoted.
        let is_quoted = source.slice(source.line_around(span.start).start..span.start).matches("``").count() % 2 == 1;
        (!is_quoted).then(|| Fault::in_markup(span, problem, Some(fix)))
    });
    faults.collect()
}

/// What is wrong with a role's text, and the text that is meant.
type Slip = (&'static str, String);

fn slip_in_any_target(body: &str) -> Option<Slip> {
    if let Some(found) = regex!(r"(?s)^(?<title>[^<>]+)<~(?<name>[\w.]+)>$").captures(body) {
        let fix = format!("{}<{}>", group(&found, "title"), group(&found, "name"));
        return Some(("a tilde is not allowed inside the angle brackets", fix));
    }
    if regex!(r"^~?[\w.]+(?:\.\s+|\s+\.)\w[\w.]*$").is_match(body) {
        return Some(("a space or a line break stands inside the name", body.split_whitespace().collect()));
    }
    if let Some(name) = body.strip_suffix('.').filter(|name| regex!(r"^~?[\w.]*\w$").is_match(name)) {
        return Some(("a dot follows the name inside the backquotes", name.to_owned()));
    }
    let half_open =
        regex!(r"^(?<title>[^<>]*[^<>\s])\s+(?:<(\w+\.[\w.]+)(?:\(\))?|(\w+\.[\w.]+)(?:\(\))?>)$").captures(body)?;
    let [title, name] = half_open.extract().1;
    Some(("an angle bracket is missing", format!("{title} <{name}>")))
}

/// Authors also use a role just to set off a call or a type, such as `list of int`. So these need an own name.
fn slip_in_own_target(body: &str, is_own: impl Fn(&str) -> bool) -> Option<Slip> {
    let shapes = regex!(
        r"(?x) ^(?: (?<title>[\w\s]*\w) \s+ (?<after_title>\w+\.[\w.]*\w)
        | ~? (?<before_arguments>\w+\.[\w.]*\w) \( [^()<>]+ \)
        | (?<before_sign>~?\w+\.[\w.]*\w) [,;:]
        | < (?<bracketed_title>[^<>]+) > \s* (?<after_brackets>\w+\.[\w.]*\w)
        | (?<before_title>\w+\.[\w.]*\w) \s+ < (?<swapped>\w+\s[\w\s]+) > )$"
    );
    let found = shapes.captures(body)?;
    let own = |name: &str| Some(found.name(name)?.as_str()).filter(|name| is_own(name.trim_start_matches('~')));
    if let Some(name) = own("after_title") {
        let title = group(&found, "title");
        let is_type = regex!(r"\b(?:of|or|and|to)$").is_match(title);
        return (!is_type).then(|| ("the angle brackets around the target are missing", format!("{title} <{name}>")));
    }
    if let Some(name) = own("before_arguments") {
        let call = body.trim_start_matches('~');
        return Some(("a target cannot have arguments", format!("{call} <{name}>")));
    }
    if let Some(name) = own("after_brackets") {
        let fix = format!("{} <{name}>", group(&found, "bracketed_title"));
        return Some(("the angle brackets stand around the title", fix));
    }
    if let Some(name) = own("before_sign") {
        return Some(("a sign follows the name inside the backquotes", name.to_owned()));
    }
    Some(("its title and its target are swapped", format!("{} <{}>", group(&found, "swapped"), own("before_title")?)))
}
