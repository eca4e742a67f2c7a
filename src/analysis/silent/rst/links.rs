//! Links whose backquotes, underscores or brackets are wrong.

use std::cell::OnceCell;

use super::names::external_targets;
use super::quoting::is_quoted;
use crate::analysis::language::roles::is_reference_role;
use crate::analysis::language::written::label_key;
use crate::analysis::repo::SourceFile;
use crate::analysis::silent::fault::Fault;
use crate::analysis::text::{group, regex};

pub(super) fn misshapen_links(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let embedded = regex!(
        r"`(?<text>[^`<>\s](?:[^`<>\n]|\n[ \t]*[^\s`<>])*?)(?<gap>\s*)<(?<url>https?://[^\s<>`]+|[\w./-]+\.(?:html|pdf)[^\s<>`]*)>(?<end>_*`(?: ?_+\b)?)"
    );
    for found in embedded.captures_iter(text) {
        let (span, end) = (found.get_match().range(), group(&found, "end"));
        let has_role = text[..span.start].ends_with([':', '`']) || regex!(r"^(?::[a-z]|`)").is_match(&text[span.end..]);
        let is_glued = text[..span.start].ends_with(|last: char| last.is_ascii_alphanumeric() || ".,".contains(last));
        let problem = match end {
            "`_" | "`__" if group(&found, "gap").is_empty() => "no space stands before `<`",
            "`_" | "`__" if is_glued => "no space stands before the opening backquote",
            "`_" | "`__" => continue,
            _ => "no underscore follows the closing backquote directly",
        };
        if !has_role && !is_quoted(text, span.start) {
            let ending = if end.contains("__") { "__" } else { "_" };
            let title = found.name("text").map_or("", |title| source.slice(title.range()));
            let fix = format!("{}`{title} <{}>`{ending}", if is_glued { " " } else { "" }, group(&found, "url"));
            faults.push(Fault::in_markup(span, problem, Some(fix)));
        }
    }
    faults.extend(links_without_backquotes(text));
    faults.extend(links_around_literals(text));
    faults.extend(unclosed_links(text, source));
    faults.extend(links_with_broken_brackets(text, source));
    let in_markdown = regex!(
        r"(?<image>!)?\[(?<text>(?:[^\[\]\n]|\n[ \t]*[^\s\[\]])+)\]\((?<url>https?://[^\s()]+|[\w./-]+\.(?:md|rst|html)(?:#[\w-]+)?)\)"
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

/// ``` ``name``_ ```, `` `name_` ``, `` `name`_` `` and a backquote in front of a role.
pub(super) fn misplaced_backquotes(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let shapes = regex!(
        r"(?x) (?:^|[\s(]) (?<whole>
            `` (?<literal>[^`\n]+) `` __?
          | ` (?<before_underscore>[^`\s][^`\n]*) _ `
          | ` (?<before_backquote>[^`\s][^`\n]*) `_ `
          | ` \ + (?<after_space>[^`\s][^`\n]*) `_
          | ` (?<after_backquote>:(?<role>[a-z]+(?::[a-z]+)?):`[^`\n]+`)
        ) (?:$|[\s.,:;!?)])"
    );
    let defined = OnceCell::new();
    let is_defined = |name: &str| defined.get_or_init(|| external_targets(source)).contains_key(&label_key(name));
    // A name in code may end in an underscore, as `class_` does, but several words do not.
    let is_phrase = |name: &str| regex!(r"^\pL+(?: #?[\pL\d]+)+$").is_match(name);
    let faults = shapes.captures_iter(text).filter_map(|found| {
        let span = found.name("whole")?.range();
        let part = |name: &str| found.name(name).map(|part| source.slice(part.range()));
        let (problem, fix) = if let Some(name) = part("literal") {
            ("double backquotes make a literal", is_defined(name).then(|| format!("`{name}`_")))
        } else if let Some(name) = part("before_underscore").filter(|name| is_defined(name) || is_phrase(name)) {
            ("the underscore stands inside the backquotes", Some(format!("`{name}`_")))
        } else if let Some(name) = part("before_backquote") {
            ("a backquote follows the underscore", Some(format!("`{name}`_")))
        } else if let Some(name) = part("after_space") {
            ("a space follows the opening backquote", Some(format!("`{name}`_")))
        } else if is_reference_role(part("role")?) {
            ("a backquote stands in front of the role", part("after_backquote").map(String::from))
        } else {
            return None;
        };
        (!is_quoted(text, span.start)).then(|| Fault::in_markup(span, problem, fix))
    });
    faults.collect()
}

/// In reST, bold and italic text cannot hold other markup. Only the author knows which of the two should go.
pub(super) fn links_in_emphasis(text: &str) -> Vec<Fault> {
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

/// `` `the ``kiln`` module <https://e.org>`_ ``. The literal's last backquote ends the link's text.
fn links_around_literals(text: &str) -> Vec<Fault> {
    let ends = regex!(r"\x01``(?:[\s.,:;')](?:[^`<>\n]|\n[ \t]*[^\s`<>])*?\s*)(?<whole><[^\s<>`]+>`__?)");
    let spans = ends.captures_iter(text).filter_map(|found| Some(found.name("whole")?.range()));
    spans.map(|span| Fault::in_markup(span, "reST allows no double backquotes inside a link's text", None)).collect()
}

/// `` `the guide <https://e.org>_ ``
fn unclosed_links(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let links = regex!(
        r"(?:^|[\s(])(?<whole>(?<front>`[^`<>\s](?:[^`<>\n]|\n[ \t]*[^\s`<>])*<https?://[^\s<>`]+>)(?<end>__?))(?:[\s.,;:)]|$)"
    );
    let faults = links.captures_iter(text).filter_map(|found| {
        let span = found.name("whole")?.range();
        let fix = format!("{}`{}", source.slice(found.name("front")?.range()), group(&found, "end"));
        (!is_quoted(text, span.start)).then(|| Fault::in_markup(span, "its closing backquote is missing", Some(fix)))
    });
    faults.collect()
}

/// `` `the guide <https://e.org`_ ``, `` `the guide https://e.org>`_ ``, `` `the guide <https://e.org> `_ ``
fn links_with_broken_brackets(text: &str, source: &SourceFile<'_>) -> Vec<Fault> {
    let links = regex!(
        r"(?x) (?:^|[\s(]) (?<whole> ` (?<text>[^`<>\s](?:[^`<>\n]|\n[\ \t]*[^\s`<>])*?) \s+
        (?<open><?) (?<url>https?://[^\s<>`]+) (?<close>>?\ *) ` (?<end>__?) ) (?:[\s.,;:)]|$)"
    );
    let faults = links.captures_iter(text).filter_map(|found| {
        let problem = match (group(&found, "open"), group(&found, "close")) {
            // A target's name may end in a URL.
            ("<", ">") | ("", "") => return None,
            ("", _) => "its `<` is missing",
            (_, close) if close.starts_with('>') => "a space stands before the closing backquote",
            _ => "its `>` is missing",
        };
        let (span, title) = (found.name("whole")?.range(), source.slice(found.name("text")?.range()));
        let fix = format!("`{title} <{}>`{}", group(&found, "url"), group(&found, "end"));
        (!is_quoted(text, span.start)).then(|| Fault::in_markup(span, problem, Some(fix)))
    });
    faults.collect()
}
