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
    let (mut files, mut references) = (0, 0);
    for (path, file, written) in results {
        if let Err(error) = written {
            tracing::warn!("{} is untouched: {error:#}", quote(path));
            continue;
        }
        for replacement in file.replacements() {
            let (old, new) = (quote(replacement.written().unwrap_or_default()), quote(replacement.text));
            tracing::info!("{path}:{}: changed {old} to {new}", replacement.line);
        }
        files += 1;
        references += file.count();
    }
    if files > 0 {
        tracing::info!("fixed {} in {}", count(references, "reference"), count(files, "file"));
    }
    files
}

/// Says what `--fix` can do about a report, or why it has left something.
pub(super) fn advise(report: &Report, was_asked: bool) {
    let (fixable, left) = (Edits::of_report(report).count(), report.counted().count());
    if !was_asked && fixable > 0 {
        tracing::info!("`--fix` corrects {}", count(fixable, "reference"));
    } else if was_asked && left > fixable {
        tracing::info!("no automatic fix is safe for {}; edit by hand", count(left - fixable, "finding"));
    }
}
