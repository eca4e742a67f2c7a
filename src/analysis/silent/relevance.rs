//! Whether a patch may turn a reference into text. Where it cannot, the sources need not be downloaded.

use crate::analysis::language::Language;
use crate::analysis::language::written::Markup;
use crate::analysis::model::run::Run;
use crate::analysis::repo::patch::{Edit, FileChange, Patch, Row};
use crate::analysis::site::role::is_sample;
use crate::analysis::text::regex;
use crate::analysis::tool::{TOOLS, Tool};

/// `runs` are the head's.
pub(crate) fn may_be_affected(patch: &Patch, runs: &[&Run]) -> bool {
    let may_lose_objects = runs.is_empty() || runs.iter().any(|run| may_leave_objects_unchecked(run));
    patch.files().iter().any(|change| {
        let Some(path) = change.new_path.as_deref().or(change.old_path.as_deref()) else { return false };
        let is_settings = TOOLS.iter().filter_map(|tool| tool.addressing).any(|tool| (tool.is_configuration)(path));
        let is_file_gone = change.old_path.is_some() && change.old_path != change.new_path;
        if is_file_gone || is_settings || removes(change, regex!(r"8<-|ANCHOR:|^\s*\[[^\]]+\]:")) {
            return true;
        }
        match Markup::of(path) {
            _ if is_sample(path) => false,
            Some(_) => change.opaque || edits_markup(change),
            None => may_lose_objects && Language::of(path).is_some_and(|it| it.is_code) && edits_objects(change),
        }
    })
}

fn may_leave_objects_unchecked(run: &Run) -> bool {
    Tool::of(run).reports_objects.is_some_and(|reports_objects| !reports_objects(run))
}

fn removes(change: &FileChange, pattern: &regex::Regex) -> bool {
    change.rows.iter().any(|row| row.edit == Edit::Removed && pattern.is_match(&row.text))
}

fn adds(change: &FileChange, pattern: &regex::Regex) -> bool {
    change.rows.iter().any(|row| row.edit == Edit::Added && pattern.is_match(&row.text))
}

/// A link that is whole, and code in backquotes, are no reason to look.
fn edits_markup(change: &FileChange) -> bool {
    let sound = regex!(r"\[[^\[\]]*\]\([^\s()]*\)|\B`[^`<>]+ <[^`<>]+>`__?");
    let suspect = regex!(r"\[\^|[\]】)][\[({（]|\] +\(|\]\s*$|[a-z][:;}] *[`']|:[a-z]+[:`]|>_*`|`_|8<-|\{\{|^\.\.");
    let mut added = change.rows.iter().filter(|row| row.edit == Edit::Added);
    // A whole link is still no link in a block of HTML.
    let is_html = |row: &Row| row.edit != Edit::Removed && row.text.trim_start().starts_with('<');
    if change.rows.iter().any(is_html) && adds(change, regex!(r"\]\(")) {
        return true;
    }
    // Directives, their options and the lists below them bring objects into the docs.
    added.any(|row| suspect.is_match(&sound.replace_all(&row.text, " ")))
        || removes(change, regex!(r"^\s*(?:\.\. |[`:]{3,}\{|:[\w-]+:)|^\s+~?[\w.]+\s*$|>`_"))
}

fn edits_objects(change: &FileChange) -> bool {
    let definition = regex!(
        r#"\b(?:def|class|import|struct|enum|typedef|define)\b|^ {0,4}\w+ *[:=]|^\s*["']?\w+["']?,\s*$|^\w.*\("#
    );
    change.opaque || removes(change, definition) || adds(change, regex!(r":[a-z]+:? ?`|[a-z]+:`"))
}
