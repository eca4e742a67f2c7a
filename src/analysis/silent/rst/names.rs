//! References by name, as in `` `the guide`_ ``, and their targets.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::quoting::{is_quoted, without_literals};
use crate::analysis::choice::near_miss;
use crate::analysis::language::written::label_key;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::silent::fault::{Fault, Lack};
use crate::analysis::text::{group, quote, regex};

/// The offset of each `.. _name: url`, by its name.
pub(super) fn external_targets(source: &SourceFile<'_>) -> HashMap<String, usize> {
    let targets = regex!(r"(?m)^\.\. _`?(?<name>[^`:\n]+)`?:\s+https?://").captures_iter(source.text());
    targets.map(|found| (label_key(group(&found, "name")), found.get_match().start())).collect()
}

/// `` `name` `` where the file has a target `.. _name: url` that nothing else uses.
pub(in crate::analysis::silent) fn names_without_underscore(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let mut unused = external_targets(source);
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

/// `` `name`_ `` without its `.. _name: url`, in a file that no tool reads and so none reports.
pub(in crate::analysis::silent) fn undefined_names(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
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

/// `` `~kiln.Shelf` ``. Only a role gives the tilde a meaning, and only the author knows which role is meant.
pub(in crate::analysis::silent) fn objects_without_role(running: &str) -> Vec<Fault> {
    if running.contains("default-role::") {
        return Vec::new();
    }
    let text = without_literals(running);
    let names =
        regex!(r"(?:^|[\s(])(?<whole>`~[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:\(\))?`)(?:$|[^\w:`])").captures_iter(&text);
    let spans = names.filter_map(|found| Some(found.name("whole")?.range()));
    let bare = spans.filter(|span| !follows_role(&text, span.start) && !is_quoted(&text, span.start));
    bare.map(without_object_role).collect()
}

fn without_object_role(span: Range<usize>) -> Fault {
    Fault { lack: Lack::Role, ..Fault::in_markup(span, "no role, such as `:class:`, stands in front", None) }
}

/// `` `the text <a-label>` ``. A command has its placeholder in such brackets too, so the name must be a label, or start
/// with the project's own package.
pub(in crate::analysis::silent) fn titles_without_role(
    source: &SourceFile<'_>,
    running: &str,
    is_label: impl Fn(&str) -> bool,
    names_own_package: impl Fn(&str) -> bool,
) -> Vec<Fault> {
    if !running.contains(">`") || running.contains("default-role::") {
        return Vec::new();
    }
    let text = without_literals(running);
    let titled =
        regex!(r"(?:^|[\s(])(?<whole>`[^`<>\s][^`<>]*\s<(?<name>[A-Za-z0-9]+(?:[_.:-][A-Za-z0-9]+)+)>`)(?:$|[^\w:`])");
    let faults = titled.captures_iter(&text).filter_map(|found| {
        let span = found.name("whole")?.range();
        if follows_role(&text, span.start) || is_quoted(&text, span.start) {
            return None;
        }
        let name = group(&found, "name");
        if !is_label(name) {
            return names_own_package(name).then(|| without_object_role(span));
        }
        let fix = format!(":ref:{}", source.slice(span.clone()));
        Some(Fault { lack: Lack::Role, ..Fault::in_markup(span, "the role `:ref:` is missing in front", Some(fix)) })
    });
    faults.collect()
}

/// A role with a space after it has a finding of its own.
fn follows_role(text: &str, offset: usize) -> bool {
    text.get(..offset).unwrap_or_default().trim_end_matches(' ').ends_with(':')
}
