//! Markup in reST that a typo, or a habit from Markdown, keeps from being a link.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::fault::{Fault, Lack};
use crate::analysis::choice::near_miss;
use crate::analysis::language::written::{MASK, label_key};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, quote, regex};

/// `running` is the text without its samples and comments.
pub(super) fn faults(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let text = without_literals(running);
    let mut faults = misshapen_roles(&text, source);
    faults.extend(misshapen_links(&text, source));
    faults.extend(links_in_emphasis(&text));
    faults
}

/// For a Python file. A link in Markdown's style is left alone there, since an extension may convert docstrings.
pub(super) fn faults_in_roles(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    misshapen_roles(&without_literals(running), source)
}

/// Whether a role of Sphinx makes a link, as `ref` and `py:class` do.
pub(super) fn is_reference_role(role: &str) -> bool {
    let roles = regex!(
        r"(?x) ^(?:(?:py|c|cpp|js|std):)? (?: ref | doc | numref | term | download | any | envvar | option | confval
        | func | meth | class | attr | mod | exc | data | const | obj | type | member | struct | enum | macro | var )$"
    );
    roles.is_match(role)
}

/// Masks the inside of each literal, and each escaped sign. The backquotes stay.
fn without_literals(running: &str) -> String {
    let literals = regex!(r"``(?<inside>(?:[^\n]|\n[ \t]*\S)+?`*)``|\\[!-~]");
    let masked = literals.replace_all(running, |found: &regex::Captures<'_>| {
        let mask = |length| char::from(MASK).to_string().repeat(length);
        found.name("inside").map_or_else(|| mask(2), |inside| format!("``{}``", mask(inside.len())))
    });
    masked.into_owned()
}

/// Whether an offset lies between two backquotes, where markup is only quoted.
fn is_quoted(text: &str, offset: usize) -> bool {
    /// This bounds the work in a paragraph that never ends.
    const MAX_REACH: usize = 4000;
    let before = text.get(text.floor_char_boundary(offset.saturating_sub(MAX_REACH))..offset).unwrap_or_default();
    let paragraph =
        before.rsplit('\n').enumerate().take_while(|(number, line)| *number == 0 || !line.trim().is_empty());
    paragraph.flat_map(|(_, line)| line.bytes()).filter(|&byte| byte == b'`').count() % 2 == 1
}

fn misshapen_roles(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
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
    if !is_reference_role(role) || is_longer_name || before.ends_with(['`', '+', '-', '_', '.']) && first.is_empty() {
        return None;
    }
    let part = found.name("literal").or(found.name("body")).or(found.name("apostrophes"))?;
    let body = source.slice(part.range());
    let front = before.rsplit('\n').next()?.trim();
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
    Some(Fault::in_markup(span, problem, Some(fix)))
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

fn misshapen_links(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let embedded = regex!(
        r"`(?<text>[^`<>\s](?:[^`<>\n]|\n[ \t]*[^\s`<>])*?)(?<gap>\s*)<(?<url>https?://[^\s<>`]+|[\w./-]+\.html[^\s<>`]*)>(?<end>_*`(?: ?_+\b)?)"
    );
    for found in embedded.captures_iter(text) {
        let (span, end) = (found.get_match().range(), group(&found, "end"));
        let has_role = text[..span.start].ends_with([':', '`']) || text[span.end..].starts_with([':', '`']);
        let problem = match end {
            "`_" | "`__" if group(&found, "gap").is_empty() => "no space stands before `<`",
            "`_" | "`__" => continue,
            _ => "no underscore follows the closing backquote directly",
        };
        if !has_role && !is_quoted(text, span.start) {
            let ending = if end.contains("__") { "__" } else { "_" };
            let title = found.name("text").map_or("", |title| source.slice(title.range()));
            faults.push(Fault::in_markup(span, problem, Some(format!("`{title} <{}>`{ending}", group(&found, "url")))));
        }
    }
    faults.extend(links_without_backquotes(text));
    let in_markdown = regex!(
        r"(?<image>!)?\[(?<text>[^\[\]\n]+)\]\((?<url>https?://[^\s()]+|[\w./-]+\.(?:md|rst|html)(?:#[\w-]+)?)\)"
    );
    for found in in_markdown.captures_iter(text) {
        let (span, title, url) = (found.get_match().range(), group(&found, "text"), group(&found, "url"));
        if !text[..span.start].ends_with(|last: char| last.is_ascii_alphanumeric()) && !is_quoted(text, span.start) {
            let is_plain = found.name("image").is_none() && !title.contains(['`', '<']) && url.contains("://");
            let fix = is_plain.then(|| format!("`{title} <{url}>`__"));
            faults.push(Fault::in_markup(span, "it is a Markdown link, and this file is reST", fix));
        }
    }
    faults
}

/// In reST, bold and italic text cannot hold other markup. Only the author knows which of the two should go.
fn links_in_emphasis(text: &str) -> Vec<Fault> {
    let emphasis =
        regex!(r"(?:^|[\s(])(?<whole>\*\*[^\s*](?:[^*\n]*[^\s*])?\*\*|\*[^\s*](?:[^*\n]*[^\s*])?\*)(?:$|[\s.,:;!?)])");
    let link = regex!(r":(?<role>[a-z]+(?::[a-z]+)?):`[^`]+`|`[^`<>]+ <[^`<>\s]+>`__?");
    let mut faults = Vec::new();
    for whole in emphasis.captures_iter(text).filter_map(|found| found.name("whole")) {
        if !whole.as_str().contains('`') || is_quoted(text, whole.start()) {
            continue;
        }
        let links = link.captures_iter(whole.as_str());
        for found in links.filter(|found| found.name("role").is_none_or(|role| is_reference_role(role.as_str()))) {
            let span = whole.start() + found.get_match().start()..whole.start() + found.get_match().end();
            faults.push(Fault::in_markup(span, "reST allows no link inside bold or italic text", None));
        }
    }
    faults
}

/// `the guide <https://e.org>_`. Only the author knows where its text starts, so there is no fix.
fn links_without_backquotes(text: &str) -> Vec<Fault> {
    let ends = regex!(r"(?<whole><https?://[^\s<>`]+>__?)(?:[\s.,;:)]|$)").captures_iter(text);
    let spans = ends.filter_map(|found| Some(found.name("whole")?.range()));
    let unquoted = spans.filter(|span| !is_quoted(text, span.start));
    unquoted
        .map(|span| Fault::in_markup(span, "the backquotes around its text and address are missing", None))
        .collect()
}

/// `` `name` `` where the file has a target `.. _name: url` that nothing else uses.
pub(super) fn names_without_underscore(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let targets = regex!(r"(?m)^\.\. _`?(?<name>[^`:\n]+)`?:\s+https?://").captures_iter(source.text());
    let mut unused: HashMap<_, _> =
        targets.map(|found| (label_key(group(&found, "name")), found.get_match().start())).collect();
    if unused.is_empty() || source.text().contains("default-role::") {
        return Vec::new();
    }
    // The whole text counts, since a use may stand in a directive's option or in another target.
    let uses = regex!(r"`([^`<]+)`_|<([^<>`]+)_>|\|([^|\n]+)\|_|(\w(?:[\w.+:-]*\w)?)_\b");
    for name in uses.captures_iter(source.text()).filter_map(|found| found.iter().skip(1).flatten().next()) {
        unused.remove(&label_key(name.as_str()));
    }
    let text = without_literals(running);
    let names = regex!(r"(?:^|[\s(])(?<whole>`(?<name>[^`\s][^`\n]*)`)(?<next>[\w:`])?").captures_iter(&text);
    let faults = names.filter(|found| found.name("next").is_none()).filter_map(|found| {
        let span = found.name("whole")?.range();
        let key = label_key(group(&found, "name"));
        if !unused.contains_key(&key) || is_quoted(&text, span.start) {
            return None;
        }
        // One link uses the target, so the name may be plain text wherever it stands again.
        let lack = Lack::Underscore(unused.remove(&key)?);
        let fix = format!("{}_", source.slice(span.clone()));
        Some(Fault { lack, ..Fault::in_markup(span, "no underscore follows the closing backquote", Some(fix)) })
    });
    faults.collect()
}

/// `.. include: a.rst` is a comment, and `..include:: a.rst` is text. Comments are gone from `running`.
pub(super) fn misshapen_directives(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let directives = regex!(
        r"(?mR)^(?<whole>\.\.(?<gap> *)(?<name>include|literalinclude|image|figure)(?<colons>::?)(?<space> *)(?<file>[\w./-]+\.\w+))[ \t]*$"
    );
    let faults = directives.captures_iter(source.text()).filter_map(|found| {
        let span = found.name("whole")?.range();
        let is_text = running.get(span.clone())?.starts_with("..");
        let problem = match (group(&found, "gap"), group(&found, "colons"), group(&found, "space")) {
            ("", ..) if is_text => "a space must follow the two dots",
            (_, ":", _) => "a directive's name needs two colons",
            (_, _, "") => "a space must follow the two colons",
            _ => return None,
        };
        Some(Fault {
            message: format!("The page is published without {}, because {problem}.", quote(group(&found, "file"))),
            fix: Some(format!(".. {}:: {}", group(&found, "name"), group(&found, "file"))),
            span,
            lack: Lack::Markup,
        })
    });
    faults.collect()
}

/// `` `name`_ `` without its `.. _name: url`, in a file that no tool reads and so none reports.
pub(super) fn undefined_names(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    if running.contains("include::") {
        return Vec::new();
    }
    let text = without_literals(running);
    let defined = names_defined_in(source);
    let references = regex!(r"(?:^|[\s(])`(?<name>[^`<>\s](?:[^`<>\n]|\n[ \t]*[^\s`<>])*)`_\b").captures_iter(&text);
    let faults = references.filter_map(|found| {
        let span = found.name("name")?.range();
        let (name, key) = (source.slice(span.clone()), label_key(source.slice(span.clone())));
        if defined.contains(&key) || is_quoted(&text, span.start - 1) {
            return None;
        }
        Some(Fault {
            message: format!("The file has no target {}, so the reference is no link.", quote(name)),
            fix: near_miss(&key, defined.iter().map(String::as_str)).map(String::from),
            span,
            lack: Lack::Definition,
        })
    });
    faults.collect()
}

fn names_defined_in(source: &SourceFile<'_>) -> HashSet<String> {
    let targets =
        source.definitions().iter().filter(|it| matches!(it.kind, Kind::Anchor | Kind::Label | Kind::Citation));
    // A link with its address, an inline target, a title with a short underline, and the title of the contents.
    let others = regex!(
        r"(?m)`([^`<>]+)<[^`<>]+>`_\b|_`([^`]+)`|^(\S.*)\r?\n[[:punct:]]{2,}\s*$|contents::(.*)|^\s*\.\. _([^:\n]+):"
    );
    let others =
        others.captures_iter(source.text()).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    let names = targets.map(|it| it.name.as_str()).chain(others).chain(["contents"]);
    names.map(|name| label_key(&name.replace(['`', '*', '\\'], ""))).collect()
}
