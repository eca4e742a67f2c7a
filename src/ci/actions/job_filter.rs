//! Which jobs the `job` option names.

use globset::{Glob, GlobMatcher};

use crate::github::WorkflowJob;

/// The `job` option.
pub(super) struct JobFilter<'a> {
    pub(super) text: &'a str,
    /// `None` for a name that is no valid glob.
    pub(super) glob: Option<GlobMatcher>,
}

impl<'a> JobFilter<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, glob: Glob::new(text).ok().map(|glob| glob.compile_matcher()) }
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        name == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    /// GitHub adds a matrix's values and a calling job's name to a job's name, and leaves them off when it skips the
    /// job.
    pub(super) fn resembles(&self, job: &WorkflowJob) -> bool {
        let without_matrix = |name: &'_ str| name.split(" (").next().unwrap_or_default().to_owned();
        let mut parts = job.name.split(" / ").chain([job.name.as_str()]);
        let is_unexpanded = || {
            let stem = without_matrix(job.name.split("${{").next().unwrap_or_default());
            if stem.is_empty() {
                return false;
            }
            let rest = self.text.strip_prefix(stem.trim_end());
            rest.is_some_and(|rest| rest.starts_with(" (") || rest.starts_with(" /") || job.name.contains("${{"))
        };
        parts.any(|part| self.matches(part) || self.matches(&without_matrix(part)))
            || job.was_skipped() && is_unexpanded()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_recognised_as_github_shows_it() {
        let resembles = |filter, name: &str, conclusion: &str| {
            let job = serde_json::json!({ "id": 1, "name": name, "status": "completed", "conclusion": conclusion });
            JobFilter::new(filter).resembles(&serde_json::from_value(job).unwrap())
        };
        assert!(resembles("docs", "docs (3.12)", "success"));
        assert!(resembles("docs", "call / docs (3.12)", "success"));
        assert!(resembles("docs (*)", "docs", "skipped"));
        assert!(resembles("docs (*)", "docs (${{ matrix.python }})", "skipped"));
        assert!(resembles("call / docs", "call", "skipped"));
        assert!(!resembles("docs (*)", "docs", "success"));
        assert!(!resembles("docs", "docs-deploy", "success"));
        assert!(!resembles("docs-html", "docs", "skipped"));
    }
}
