//! The roles of MyST with a slip in them, and the roles and links of reST in a Markdown file.

use super::fault::Fault;
use super::link_parts::{is_address, written};
use crate::analysis::language::roles::is_reference_role;
use crate::analysis::language::written::is_template;
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, paths, regex};

/// MyST's roles: ``{ref} `label` ``, ``{ref}:`label` ``, ``{ref`label` ``.
pub(super) fn misshapen_roles(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let roles = regex!(r"\{(?<role>[a-z:]+)(?<gap>\}[ :]+|:\}|[)\]]?)`(?<body>[^`]+)`").captures_iter(running);
    let faults = roles.filter_map(|found| {
        let (span, role) = (found.get_match().range(), group(&found, "role").trim_end_matches(':'));
        let before = source.slice(0..span.start);
        // `{class}` and `{data}` are also placeholders, as in "GET /{class} `200`".
        let stands_alone = before.is_empty() || before.ends_with([' ', '\n', '(']);
        let is_placeholder =
            group(&found, "gap").contains(' ') && matches!(role, "data" | "type" | "option" | "obj" | "member" | "var");
        let fix = format!("{{{role}}}`{}`", written(source, &found, "body"));
        let problem = "a role's name must stand in braces, directly before the backquote";
        (is_reference_role(role) && stands_alone && !is_placeholder).then(|| Fault::in_markup(span, problem, Some(fix)))
    });
    faults.collect()
}

/// ``` {ref}``fire` <firing>` ```. The two backquotes open a role that nothing closes.
pub(super) fn roles_with_code_in_title(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let faults = regex!(r"\{[a-z:]+\}``").find_iter(running).filter_map(|opening| {
        let rest = source.slice(opening.start()..source.line_around(opening.start()).end);
        let found = regex!(r"^\{([a-z:]+)\}``([^`<>]{1,200})` <([^`<>]{1,200})>`(?:$|[^`])").captures(rest)?;
        let [role, title, target] = found.extract().1;
        let span = opening.start()..opening.start() + found.get(3)?.end() + ">`".len();
        let fix = format!("{{{role}}}`{title} <{target}>`");
        is_reference_role(role).then(|| Fault::in_markup(span, "a role's title cannot hold backquotes", Some(fix)))
    });
    faults.collect()
}

pub(super) fn rst_markup(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let mut faults = Vec::new();
    // AutoPub moves the text of such a file into the changelog, which may be reST.
    if paths::file_name(source.path) == "RELEASE.md" && source.text().contains("Release type:") {
        return faults;
    }
    for found in regex!(r":(?<role>[a-z][a-z:]*):`[^`]+`").captures_iter(running) {
        let span = found.get_match().range();
        // An indented line may be the body of a reST directive that a fence or a plugin passes on.
        let line = source.slice(source.line_around(span.start));
        let is_apart = !source.slice(0..span.start).ends_with(|last: char| last.is_alphanumeric() || last == '\\');
        if is_reference_role(group(&found, "role"))
            && is_apart
            && !is_in_rst_block(source, span.start)
            && !line.starts_with("..")
        {
            faults.push(Fault::in_markup(span, "it is a reST role, and this file is Markdown", None));
        }
    }
    for found in regex!(r"`[^`]+`__?").find_iter(running) {
        let link = regex!(r"(?s)^`(?<text>[^<>]+?)\s+<(?<url>[^\s<>]+)>`__?$").captures(source.slice(found.range()));
        if let Some(link) = link
            && is_address(group(&link, "url"))
            && !is_template(group(&link, "url"))
            && !is_in_rst_block(source, found.start())
        {
            let fix = format!("[{}]({})", group(&link, "text"), group(&link, "url"));
            faults.push(Fault::in_markup(found.range(), "it is a reST link, and this file is Markdown", Some(fix)));
        }
    }
    faults
}

/// Whether the last fence of colons before an offset opens reST: `:::{eval-rst}`.
fn is_in_rst_block(source: &SourceFile<'_>, offset: usize) -> bool {
    source.slice(0..offset).rsplit_once(":::").is_some_and(|(_, block)| block.trim_start().starts_with("{eval-rst}"))
}
