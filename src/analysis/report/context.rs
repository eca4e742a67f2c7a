//! Where a report belongs, which gives it its links.

use super::escape;
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::text::paths;

/// The default belongs nowhere and gives no links.
#[derive(Clone, Debug, Default)]
pub(crate) struct RenderContext {
    /// The repository's page, without a final slash.
    pub(crate) repository_url: Option<String>,
    /// The commit that was judged.
    pub(crate) head: String,
    pub(crate) merge_base: Option<String>,
    /// The workflow run, whose summary has more room than a review.
    pub(crate) run_url: Option<String>,
    /// The pull request's base, unless it is the default branch.
    pub(crate) base_branch: Option<String>,
    /// The label that would let the check pass, while it does not.
    pub(crate) waiver_label: Option<String>,
    /// Why the check differs from the verdict; written like a note.
    pub(crate) remark: Option<String>,
    /// The text goes to a terminal that shows colours.
    pub(crate) in_colour: bool,
}

/// A version of the sources that has a commit to link to.
pub(crate) trait HasCommit: Copy {
    fn commit(context: &RenderContext) -> Option<&str>;
}

impl HasCommit for Head {
    fn commit(context: &RenderContext) -> Option<&str> {
        Some(&context.head)
    }
}

impl HasCommit for MergeBase {
    fn commit(context: &RenderContext) -> Option<&str> {
        context.merge_base.as_deref()
    }
}

impl RenderContext {
    pub(super) fn permalink<V: HasCommit>(&self, path: &str, line: Option<Line<V>>) -> Option<String> {
        let (repository, commit) = (self.repository_url.as_ref()?, V::commit(self)?);
        link_below(&format!("{repository}/blob/{commit}"), path, line)
    }
}

/// `files_url` is the URL below which GitHub shows the files of one commit.
pub(super) fn link_below<V>(files_url: &str, path: &str, line: Option<Line<V>>) -> Option<String> {
    // Without `plain`, GitHub renders a page of documentation and ignores the line.
    let line = line.map(|line| format!("?plain=1#L{line}")).unwrap_or_default();
    paths::is_in_repository(path).then(|| format!("{files_url}/{}{line}", escape::url_path(path)))
}
