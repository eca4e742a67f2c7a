//! Tells a change that only edits prose from one that may remove a target.

use std::collections::HashSet;

use crate::analysis::language::Language;
use crate::analysis::language::after_front_matter;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::patch::{Edit, FileChange, Row};
use crate::analysis::repo::{SourceFile, Tree};
use crate::analysis::text::{group, paths, regex};

/// Whether the file is text with markup, and neither code nor data. A `.txt` file is as often a list of packages.
pub(crate) fn is_page(path: &str) -> bool {
    let is_markup = Language::of(path).is_some_and(|language| !language.is_code && !language.is_data);
    is_markup && paths::extension(path) != Some("txt")
}

/// Whether the change adds a page, or edits a page and leaves its targets, its settings and its instructions to the
/// docs tool as they were.
pub(crate) fn edits_only_prose(change: &FileChange, base: &Tree<'_, MergeBase>, head: &Tree<'_, Head>) -> bool {
    let Some(path) = change.new_path.as_deref() else { return false };
    if !is_page(path) {
        return false;
    }
    let Some(old_path) = change.old_path.as_deref() else { return true };
    if old_path != path || change.opaque || change.rows.iter().any(changes_structure) {
        return false;
    }
    let (Some(old), Some(new)) = (base.source(path), head.source(path)) else { return false };
    keeps_every_target(old, new) && front_matter(old.text()) == front_matter(new.text())
}

fn keeps_every_target(old: &SourceFile<'_>, new: &SourceFile<'_>) -> bool {
    let kept: HashSet<_> = new.definitions().iter().map(|target| (target.kind, &target.name)).collect();
    old.definitions().iter().all(|target| kept.contains(&(target.kind, &target.name)))
}

fn front_matter(text: &str) -> &str {
    text.strip_suffix(after_front_matter(text)).unwrap_or_default()
}

/// Whether adding or removing this line can affect more than the line itself.
fn changes_structure(row: &Row) -> bool {
    match row.edit {
        Edit::Kept => false,
        Edit::Added => is_instruction(&row.text),
        Edit::Removed => {
            // A lone indented name is an entry in a table of contents, a glossary or a list of API objects.
            let is_entry = regex!(r"^\s+(?:\S+|.*<\S+>)\s*$").is_match(&row.text);
            // The text of a code sample or of a comment becomes live without its delimiter.
            let is_delimiter = regex!(r"^\s*(?:```|~~~|\.\.(?:\s|$))|<!--|-->|::\s*$").is_match(&row.text);
            is_entry || is_delimiter || is_instruction(&row.text)
        }
    }
}

/// Whether the line is a directive, an option, an include or a macro. Directives that only show text do not count.
fn is_instruction(line: &str) -> bool {
    // `.. automodule:: kiln`, or the same in a fence
    let directive = regex!(r"^\s*(?:\.\.\s+(?:\|[^|]+\|\s+)?(?<rst>[\w:-]+)::|[`:~]{3,}\{(?<myst>[\w:-]+)\})");
    if let Some(found) = directive.captures(line) {
        let only_shows_text = regex!(
            r"(?x) ^(?: note | tip | hint | important | attention | caution | warning | danger | seealso | admonition
            | code | code-block | image | figure | versionadded | versionchanged | deprecated )$"
        );
        return !["rst", "myst"].iter().any(|name| only_shows_text.is_match(group(&found, name)));
    }
    regex!(
        r"(?x) ^\s* (?: :!?[\w-]+!?:(?:\s|$) | :::\s+\S | (?:include|ifn?def|ifeval|endif):: | (?:import|export)\s.*['=]
        | import\s.*\x22 | \\[a-zA-Z] ) | 8<- | \{[%!] | \{\{[<%\#]"
    )
    .is_match(line)
}
