//! The broken references that a branch has, grouped by target.

use super::list::{Lists, folded};
use super::{SUMMARY_BYTES, fit, patch};
use crate::analysis::model::finding::Scan;
use crate::analysis::report::context::RenderContext;
use crate::analysis::report::escape::{self, code};
use crate::analysis::report::scan::{Groups, LEADERS, ScanGroup};
use crate::analysis::text::count;

/// Fits `GITHUB_STEP_SUMMARY`.
pub(crate) fn summary(scan: &Scan, context: &RenderContext) -> String {
    let (groups, patch) = (Groups::of(scan), patch(&scan.findings, SUMMARY_BYTES / 3));
    // A list that is cut here must not point to the summary.
    let context = RenderContext { run_url: None, ..context.clone() };
    fit(&context, SUMMARY_BYTES, |lists| page(scan, &groups, lists, patch.as_deref()))
}

fn page(scan: &Scan, groups: &Groups, lists: &Lists, patch: Option<&str>) -> String {
    let headline = match (scan.is_conclusive, groups.total) {
        (true, 0) => "✅ No broken cross-references".to_owned(),
        (true, _) => groups.headline(),
        (false, 0) => "⚠️ Cross-references could not be checked".to_owned(),
        (false, _) => format!("⚠️ The build did not check everything: {} so far", groups.headline()),
    };
    let mut blocks = vec![format!("### {headline}")];
    blocks.extend(scan.notes.iter().take(lists.most.max(1)).map(|note| escape::note(note)));
    for (noun, groups) in [("target", &groups.by_target), ("file", &groups.by_file)] {
        let rows =
            groups.iter().take(LEADERS).map(|group| format!("{} × {}", group.references.len(), code(group.name)));
        blocks.extend((!groups.is_empty()).then(|| format!("**By {noun}**\n\n{}", lists.items(rows))));
    }
    blocks.extend(patch.map(str::to_owned));
    if groups.total > 0 {
        let mut targets: Vec<_> = groups.by_target.iter().take(lists.most).map(|group| places(group, lists)).collect();
        let left_out = groups.by_target.len() - targets.len();
        targets.extend((left_out > 0).then(|| format!("The JSON report has {}.", count(left_out, "more target"))));
        blocks.push(folded("Every reference, by target", &targets.join("\n\n"), groups.total <= LEADERS));
    }
    blocks.join("\n\n") + "\n"
}

fn places(target: &ScanGroup, lists: &Lists) -> String {
    let rows = target.references.iter().map(|finding| {
        let place = match &finding.path {
            Some(path) => format!("in {}", lists.place(path, finding.line)),
            None => format!("reported as {}", code(&finding.message)),
        };
        let fix = finding.suggestion.as_ref().map(|meant| format!(". Did you mean {}?", code(meant.for_people())));
        place + &fix.unwrap_or_default()
    });
    let noun = target.references.first().map_or("", |first| first.noun);
    format!("{noun} {}: {}\n\n{}", code(target.name), count(target.references.len(), "reference"), lists.items(rows))
}
