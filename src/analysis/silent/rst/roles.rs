//! Roles, such as ``:ref:`a` ``, that a typo turns into text.

use std::ops::Range;

use super::quoting::is_quoted;
use crate::analysis::language::roles::{is_reference_role, meant_role};
use crate::analysis::repo::SourceFile;
use crate::analysis::silent::fault::Fault;
use crate::analysis::text::{group, regex};

pub(super) fn misshapen_roles(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let roles = regex!(
        r"(?x) (?<first>[:;{])? (?<role>[a-z]+(?::[a-z]+)*) (?<second>::|[:;}])? (?<gap>\ *)
        (?: `` (?<literal>[^`]+) `` | ` (?<body>(?:[^`\n]|\n[\ \t]*[^\s`])+) (?<close>`)? | ' (?<apostrophes>[^'`\n]+) ['`] )"
    );
    // The pattern has no fixed text to search for, so it is tried only near the signs that every such role has.
    let mut next = 0;
    for sign in regex!(r"[a-z]:* *[`']|[a-z][;}]`").find_iter(text) {
        let start =
            text[..sign.start()].trim_end_matches(|last: char| last.is_ascii_lowercase() || ":;{".contains(last)).len();
        if start < next || !text[start..sign.end()].contains([':', '{']) {
            continue;
        }
        let end = text.floor_char_boundary(start + MAX_ROLE_LENGTH);
        let Some(found) =
            roles.captures_at(&text[..end], start).filter(|found| found.get_match().start() <= sign.start())
        else {
            continue;
        };
        next = found.get_match().end();
        faults.extend(role_fault(&found, text, source));
    }
    faults.extend(roles_without_opening(text));
    faults
}

const MAX_ROLE_LENGTH: usize = 400;

fn role_fault(found: &regex::Captures<'_>, text: &str, source: &SourceFile<'_>) -> Option<Fault> {
    let mut span = found.get_match().range();
    let (mut first, second, gap) = (group(found, "first"), group(found, "second"), group(found, "gap"));
    let mut role = group(found, "role");
    // In "see:ref:`a`", the first word is prose.
    if first.is_empty() && !is_reference_role(role) {
        let (word, rest) = role.split_once(':')?;
        (span.start, first, role) = (span.start + word.len(), ":", rest);
    }
    let before = text.get(..span.start)?;
    // `:external+python:ref:` and `:Type: ` go on to the left.
    let front = before.trim_end_matches(|last: char| last.is_alphanumeric() || "+-_.".contains(last));
    let is_glued = before.ends_with(|last: char| last.is_ascii_alphanumeric());
    let is_longer_name = is_glued && (first.is_empty() || front.ends_with(':'));
    // `py:method` is no role, but its domain shows that it is meant as one.
    let meant = Some(role).filter(|role| role.contains(':') && !is_reference_role(role)).and_then(meant_role);
    let role = meant.as_deref().unwrap_or(role);
    if !is_reference_role(role) || is_longer_name || before.ends_with(['`', '+', '-', '_', '.']) && first.is_empty() {
        return None;
    }
    let part = found.name("literal").or(found.name("body")).or(found.name("apostrophes"))?;
    let body = source.slice(part.range());
    // Python's documentation comments start with `#:`.
    let front = before.rsplit('\n').next()?.trim().trim_start_matches("#:").trim_start();
    // In ":param data:`a`", the word before the colon ends a field's name.
    if first.is_empty() && front.starts_with(':') && front.matches(':').count() == 1 {
        return None;
    }
    let starts_line = front.is_empty();
    let mut ending = "";
    let problem = match (first, second, gap.is_empty()) {
        ("{", "}", true) => "it is a MyST role, and this file is reST",
        // A field or an option, such as ":type: `int`", starts its line.
        (":", ":", false) if starts_line && !matches!(role, "ref" | "doc") || found.name("body").is_none() => {
            return None;
        }
        (":", ":", false) => "a space stands between the role and its backquote",
        (":", ":", true) if found.name("literal").is_some() => "the role has double backquotes",
        (":", ":", true) if found.name("apostrophes").is_some() => "the role has apostrophes instead of backquotes",
        (":", ":", true) if found.name("close").is_none() => return unclosed_role(span.start..part.start(), text),
        (":", ":", true) if regex!(r"\s:[a-z:]+:$").is_match(body) => {
            // What looks like the closing backquote opens the next role.
            let end = part.start() + body.find(char::is_whitespace).unwrap_or(body.len());
            let fault = Fault::in_markup(span.start..end, "the role's closing backquote is missing", None);
            return (!is_quoted(text, span.start)).then_some(fault);
        }
        (":", ":", true) if body.starts_with(char::is_whitespace) => "a space follows the opening backquote",
        (":", ":", true) if is_glued => "no space stands before the role",
        (":", ":", true) if text.get(span.end..)?.starts_with('_') => {
            span.end += text.get(span.end..)?.bytes().take_while(|&byte| byte == b'_').count();
            "an underscore follows the role"
        }
        (":", ":", true)
            if text.get(span.end..)?.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '(') =>
        {
            // An escaped space ends the role and shows as nothing.
            ending = "\\ ";
            "no space follows the role"
        }
        (":", ":", true) => return None,
        (":", "" | ";" | "::", true) | ("" | ";", ":", true) if found.name("close").is_some() => {
            "the role needs one colon on each side"
        }
        _ => return None,
    };
    if is_quoted(text, span.start) || body.trim_start().starts_with('!') {
        return None;
    }
    let fix = format!("{}:{role}:`{}`{ending}", if is_glued { " " } else { "" }, body.trim());
    // No role takes a URL, so mending its signs would not make it a link.
    Some(Fault::in_markup(span, problem, (!body.contains("://")).then_some(fix)))
}

/// Only the author knows where the role ends, so there is no fix.
fn unclosed_role(opening: Range<usize>, text: &str) -> Option<Fault> {
    let rest = text.get(opening.end..)?;
    let paragraph = rest.lines().take_while(|line| !line.trim().is_empty());
    if is_quoted(text, opening.start) || paragraph.take(20).any(|line| line.contains('`')) {
        return None;
    }
    let span = opening.start..opening.end + rest.find(char::is_whitespace).unwrap_or(rest.len());
    Some(Fault::in_markup(span, "the role's closing backquote is missing", None))
}

/// ``:ref:label` `` and `:class:Shelf`.
fn roles_without_opening(text: &str) -> Vec<Fault> {
    let roles = regex!(
        r"(?:^|[\s(])(?<whole>:(?<role>(?:(?:py|c|cpp):)?[a-z]+):(?<body>[~./]?\w(?:[\w./-]*\w)?)(?<close>`)?)(?<next>.?)"
    );
    let faults = roles.captures_iter(text).filter_map(|found| {
        let (span, role, body) = (found.name("whole")?.range(), group(&found, "role"), group(&found, "body"));
        let is_closed = found.name("close").is_some();
        let starts_line = text.get(..span.start)?.rsplit('\n').next()?.trim().is_empty();
        let goes_on =
            group(&found, "next") == ":" || is_closed && group(&found, "next").starts_with(char::is_alphanumeric);
        if !is_reference_role(role) || goes_on || starts_line && !is_closed || is_quoted(text, span.start) {
            return None;
        }
        let fix = is_closed.then(|| format!(":{role}:`{body}`"));
        Some(Fault::in_markup(span, "the role's opening backquote is missing", fix))
    });
    faults.collect()
}
