//! Whether a patch may break or write a link. Where it cannot, the sources need not be downloaded.

use std::collections::HashSet;

use super::inputs::Hosting;
use super::slips::repaired;
use crate::analysis::language::written::Markup;
use crate::analysis::redirects::lists_redirects;
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::site::role::{FileRole, is_asciidoc, is_notebook};
use crate::analysis::text::regex;
use crate::analysis::tool::TOOLS;

pub(crate) fn may_affect_links(patch: &Patch, hosting: &Hosting) -> bool {
    let affects = |change: &FileChange| {
        let Some(path) =
            change.new_path.as_deref().filter(|new| change.old_path.as_deref().is_none_or(|old| old == *new))
        else {
            return true;
        };
        let is_markup = Markup::of(path).is_some();
        FileRole::of(path).is_some()
            && (is_settings(path)
                || lists_redirects(path)
                || is_markup && (change.opaque || may_remove_anchor(change))
                || written_addresses(change).any(|url| may_be_judged(url, hosting)))
    };
    patch.files().iter().any(affects)
}

/// Only the sources show all addresses of the site, so any host may be the site's.
fn may_be_judged(url: &str, hosting: &Hosting) -> bool {
    if !regex!(r"^https?://github\.com/[\w-]+(?:/|$)").is_match(url) || repaired(url).is_some() {
        return true;
    }
    if hosting.repository.as_ref().is_some_and(|repository| repository.with_whole_name(url).is_some()) {
        return true;
    }
    // Whether an issue or a commit exists is never asked.
    let is_numbered = regex!(r"/(?:issues|pull|discussions|commit)/[0-9a-f]+(?:[/#?.]|$)").is_match(url);
    !is_numbered && hosting.repository.as_ref().is_some_and(|repository| repository.is_below_home(url))
}

/// What looks like an address in the lines that a patch adds, unless the same file loses that address.
pub(crate) fn new_addresses(patch: &Patch) -> impl Iterator<Item = &str> {
    patch.files().iter().flat_map(written_addresses)
}

/// An added setting can exclude pages, and an added line of front matter can give a page another address.
pub(crate) fn may_move_pages(change: &FileChange) -> bool {
    change.old_path.as_deref().is_some_and(is_settings) || gains_address(change)
}

fn is_settings(path: &str) -> bool {
    TOOLS.iter().filter_map(|tool| tool.addressing).any(|tool| (tool.is_configuration)(path))
}

fn gains_address(change: &FileChange) -> bool {
    let sets_address = |text: &str| regex!(r"^(?:slug:|id:|draft: *true)").is_match(text);
    change.old_path.is_some() && change.rows.iter().any(|row| row.edit == Edit::Added && sets_address(&row.text))
}

/// A heading, a label, an id, an include or an address in the front matter.
fn may_remove_anchor(change: &FileChange) -> bool {
    let defines = regex!(
        r"(?x) ^[\s>]* (?: \# | \.\.\ +(?:_[^\n]*:\s*$|[\w:-]+::) | \(.*\)= | [`:]{3,}\{ | :(?:name|label): | (?:slug|id): | import\ )
        | \{[:/*\ ]*\# | \b(?:id|name)= | <h[1-6] | 8<- | \{[%!]"
    );
    let is_underline = |text: &str| regex!(r"^[[:punct:]]{2,}\s*$").is_match(text);
    let old_rows: Vec<_> = change.rows.iter().filter(|row| row.edit != Edit::Added).collect();
    let mut with_next = old_rows.iter().enumerate().map(|(position, row)| (row, old_rows.get(position + 1)));
    with_next.any(|(row, next)| {
        let is_title = is_underline(&row.text) || next.is_some_and(|next| is_underline(&next.text));
        row.edit == Edit::Removed && (is_title || defines.is_match(&row.text))
    }) || gains_address(change)
}

/// What looks like an address in the added lines, and is not in the removed ones.
fn written_addresses(change: &FileChange) -> impl Iterator<Item = &str> {
    let path = change.new_path.as_deref().unwrap_or_default();
    let pattern = match Markup::of(path).is_some() || is_notebook(path) {
        false if is_asciidoc(path) => regex!(r"(?:link:|xref:|image::?)([^\s\[]+)|(https?://[^\s\[]+)"),
        true => regex!(
            r#"(?x) (?: \]\( | ^\s*\[[^\]^]+\]: | \b(?:href|src|srcset|poster)=["']? | ^\s*(?:\.\.\ +_.*?:|__|:target:)\  | (?:image|figure):: )
            \s* ([^\s)"']*) | <([^<>]+)>`_ | (https?://[^\s)"'<>]+)"#
        ),
        false => regex!(r#"(https?://[^\s)"'<>]+)"#),
    };
    let addresses = move |edit| {
        let rows = change.rows.iter().filter(move |row| row.edit == edit);
        rows.flat_map(|row| pattern.captures_iter(&row.text)).map(|found| found.extract::<1>().1[0])
    };
    let removed: HashSet<_> = addresses(Edit::Removed).collect();
    addresses(Edit::Added).filter(move |address| !removed.contains(address) && !address.starts_with("mailto:"))
}
