//! Corrects the warnings about `\copydoc` and similar commands, which can only be done with the sources.

use std::collections::{HashMap, HashSet};

use super::super::diagnostic::source_of;
use crate::analysis::model::warning::Warning;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, regex, words};

/// How far above a warning a copy command is searched for. Doxygen numbers copied lines from the command on, and few
/// comments are longer.
const MAX_COMMENT_LINES: usize = 30;

pub(super) fn resolve(warnings: &mut Vec<Warning>, files: &dyn Files) {
    drop_copied_references(warnings, files);
    restore_copied_details(warnings, files);
}

/// A broken reference is reported again wherever its comment is copied to.
fn drop_copied_references(warnings: &mut Vec<Warning>, files: &dyn Files) {
    let mut sources = HashMap::new();
    let mut is_copy = |warning: &Warning| {
        let word = words(&warning.reference.as_ref()?.target).next_back()?;
        let lines: &Vec<_> = sources.entry(warning.origin.file.clone()?).or_insert_with_key(|file| {
            source_of(file, files).filter(|text| text.contains("copy")).unwrap_or_default().lines().collect()
        });
        let line = warning.origin.line?.get() as usize;
        let mut above = lines.iter().take(line).rev().take(MAX_COMMENT_LINES);
        let nearest =
            above.find(|line| line.contains(word) || regex!(r"[\\@]copy(?:doc|brief|details)\b").is_match(line));
        Some(!nearest?.contains(word) && !lines.get(line).is_some_and(|next| next.contains(word)))
    };
    let copies: Vec<_> = warnings.iter().map(|warning| is_copy(warning) == Some(true)).collect();
    let originals = warnings.iter().zip(&copies).filter(|(_, is_copy)| !**is_copy);
    let originals: HashSet<_> = originals.map(|(warning, _)| warning.message.clone()).collect();
    let mut copies = copies.into_iter();
    warnings.retain(|warning| copies.next() != Some(true) || !originals.contains(&warning.message));
}

/// Restores a warning about `\copydetails` that was dropped as a repeat. `\copybrief` and `\copydetails` side by side
/// are two broken places, but their log is the same as that of a single `\copydoc`.
fn restore_copied_details(warnings: &mut Vec<Warning>, files: &dyn Files) {
    let about = |command: &'static str| {
        let reported = warnings.iter().filter(move |warning| warning.message.starts_with(command));
        reported.filter_map(|warning| {
            Some((warning.origin.file.as_deref()?, warning.reference.as_ref()?.target.as_str(), warning))
        })
    };
    let mut unreported: HashMap<_, usize> = HashMap::new();
    for file in about("@copybrief").map(|(file, ..)| file).collect::<HashSet<_>>() {
        let commands = regex!(r"[\\@]copydetails\s+(?<target>[\w:#]+(?:\([^()]*\))?)")
            .captures_iter(source_of(file, files).unwrap_or_default());
        commands.for_each(|found| *unreported.entry((file, group(&found, "target"))).or_default() += 1);
    }
    let mut take =
        |file, target| unreported.get_mut(&(file, target)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    for (file, target, _) in about("@copydetails") {
        take(file, target);
    }
    let paired = about("@copybrief").filter(|&(file, target, _)| take(file, target));
    let details = |brief: &Warning| Warning { message: brief.message.replacen("brief", "details", 1), ..brief.clone() };
    let restored: Vec<_> = paired.map(|(.., brief)| details(brief)).collect();
    warnings.extend(restored);
}
