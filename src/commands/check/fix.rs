//! `--fix`: writes the suggested fixes to the working tree, and says what became of each file.

use std::path::Path;

use crate::analysis::edit::Edits;
use crate::analysis::model::finding::Report;
use crate::analysis::text::{count, quote};
use crate::local::{interruption, rewrite};

/// The result is the number of files that were changed. Any other file is untouched.
pub(super) fn apply(report: &Report, top: &Path) -> usize {
    let edits = Edits::of_report(report);
    // All files are written before anything is printed, since printing waits for a reader such as a pager.
    let mut results = Vec::new();
    for (path, file) in edits.files() {
        let written = interruption::check().and_then(|()| rewrite::rewrite(top, path, |content| file.apply(content)));
        results.push((path, file, written));
    }
    let (mut files, mut references, mut redirects) = (0, 0, 0);
    for (path, file, written) in results {
        if let Err(error) = written {
            tracing::warn!("{} is untouched: {error:#}", quote(path));
            continue;
        }
        for replacement in file.replacements() {
            if replacement.is_insertion() {
                tracing::info!("{path}:{}: added a redirect for a moved page", replacement.line);
                redirects += 1;
                continue;
            }
            references += 1;
            let (old, new) = (quote(replacement.written().unwrap_or_default()), quote(replacement.text));
            tracing::info!("{path}:{}: changed {old} to {new}", replacement.line);
        }
        files += 1;
    }
    if redirects > 0 {
        let (references, redirects) = (count(references, "reference"), count(redirects, "redirect"));
        tracing::info!("fixed {references} and added {redirects} in {}", count(files, "file"));
    } else if files > 0 {
        tracing::info!("fixed {} in {}", count(references, "reference"), count(files, "file"));
    }
    files
}

/// Says what `--fix` can do about a report, or why it has left something.
pub(super) fn advise(report: &Report, was_asked: bool) {
    let (fixable, left) = (Edits::of_findings(&report.new).count(), report.counted().count());
    let redirects = Edits::of_report(report).count().saturating_sub(fixable);
    if !was_asked && redirects > 0 {
        tracing::info!("`--fix` adds {}", count(redirects, "redirect"));
    }
    if !was_asked && fixable > 0 {
        tracing::info!("`--fix` corrects {}", count(fixable, "reference"));
    } else if was_asked && left > fixable {
        tracing::info!("no automatic fix is safe for {}; edit by hand", count(left - fixable, "finding"));
    }
}
