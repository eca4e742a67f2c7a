//! The text of inline comments. The first line of each says what is wrong, and outlives the repair.

use super::{COMMENT_BYTES, commit, fit};
use crate::analysis::model::finding::{Cause, Finding};
use crate::analysis::model::lines::Head;
use crate::analysis::report::context::RenderContext;
use crate::analysis::report::escape::{self, code};
use crate::analysis::report::wording;

/// `corrected` is the whole line as it should be, where a suggestion can be applied.
pub(crate) fn on_finding(finding: &Finding<Head>, corrected: Option<&str>) -> String {
    let problem = format!("**{}**", wording::problem(finding, code));
    let suggestion = corrected.and_then(|line| escape::fenced("suggestion", line));
    let suggestion = suggestion.filter(|block| block.len() <= COMMENT_BYTES / 2);
    let explanation = wording::explanation(finding).map(|explanation| escape::note(&explanation));
    let said = (finding.is_reference() && finding.is_logged())
        .then(|| format!("<sub>{} says: {}</sub>", escape::note(&finding.tool), code(&finding.message)));
    let blocks = [Some(problem), explanation, wording::advice(finding, code), suggestion, said];
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

/// `kept` is the comment's line together with the one that keeps the old name, where a suggestion can be applied.
pub(crate) fn on_cause(
    cause: &Cause,
    broken: &[&Finding<Head>],
    kept: Option<&str>,
    context: &RenderContext,
) -> String {
    let problem = wording::what_happened(cause, code);
    let suggestion = kept.and_then(|lines| escape::fenced("suggestion", lines));
    let suggestion =
        suggestion.map(|block| format!("This keeps the old name working:\n\n{block}\n\n")).unwrap_or_default();
    fit(context, COMMENT_BYTES, |lists| format!("**{problem}.**\n\n{suggestion}{}", lists.harm(cause, broken)))
}

/// Replaces the text of a comment, and so withdraws its suggestion.
pub(crate) fn repaired(earlier: &str, context: &RenderContext) -> String {
    format!("✅ **Repaired** as of {}.\n\n~~{}~~", commit(&context.head), first_line(earlier))
}

/// The same, for a reference that is as broken as before, but elsewhere.
pub(crate) fn moved(earlier: &str, context: &RenderContext) -> String {
    format!(
        "**Moved** as of {}. The review lists whatever is still broken.\n\n~~{}~~",
        commit(&context.head),
        first_line(earlier)
    )
}

/// Whether the first name in a comment, which is that of the target or of the cause, is this one.
pub(crate) fn is_about(comment: &str, name: &str) -> bool {
    comment.find('`').and_then(|start| comment.get(start..)).is_some_and(|rest| rest.starts_with(&code(name)))
}

fn first_line(comment: &str) -> &str {
    comment.lines().next().unwrap_or_default().trim()
}
