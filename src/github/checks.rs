//! Check runs and commit statuses.

use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::GitHub;
use crate::analysis::report::annotations::Annotation;
use crate::net::{Result, encoded};

/// GitHub takes this many annotations in one request.
const MAX_ANNOTATIONS: usize = 50;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct CommitStatus {
    pub(crate) context: String,
    pub(crate) state: String,
    pub(crate) description: Option<String>,
    pub(crate) target_url: Option<String>,
}

/// A check run is created complete, so that none is ever left in progress.
pub(crate) struct CheckRun<'a> {
    pub(crate) name: &'a str,
    pub(crate) commit: &'a str,
    /// Tells this check run from the job's own check of the same name, and from those of earlier runs.
    pub(crate) external_id: String,
    pub(crate) conclusion: &'static str,
    pub(crate) title: String,
    pub(crate) summary: String,
    pub(crate) annotations: Vec<Annotation<'a>>,
}

impl GitHub {
    /// The whole history of statuses, newest first.
    pub(crate) async fn statuses(&self, commit: &str) -> Result<Vec<CommitStatus>> {
        self.get_all(&format!("commits/{}/statuses", encoded(commit))).await
    }

    pub(crate) async fn create_status(&self, commit: &str, status: &CommitStatus) -> Result<()> {
        self.write(Method::POST, &format!("statuses/{}", encoded(commit)), &json!(status)).await
    }

    pub(crate) async fn create_check_run(&self, run: &CheckRun<'_>) -> Result<()> {
        let annotations = run.annotations.iter().take(MAX_ANNOTATIONS).map(|it| {
            json!({
                "path": it.path, "start_line": it.line, "end_line": it.line,
                "annotation_level": it.level, "title": it.title, "message": it.message,
            })
        });
        let mut output =
            json!({ "title": run.title, "summary": run.summary, "annotations": Vec::from_iter(annotations) });
        let total = run.annotations.len();
        if total > MAX_ANNOTATIONS {
            output["text"] = json!(format!("{MAX_ANNOTATIONS} of {total} places are annotated. See the lists above."));
        }
        let body = json!({
            "name": run.name, "head_sha": run.commit, "external_id": run.external_id,
            "status": "completed", "conclusion": run.conclusion, "output": output,
        });
        self.write(Method::POST, "check-runs", &body).await
    }

    /// The `external_id` of each check run of that name, newest first.
    pub(crate) async fn check_run_ids(&self, commit: &str, name: &str) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct CheckRunsPage {
            check_runs: Vec<ListedCheckRun>,
        }
        #[derive(Deserialize)]
        struct ListedCheckRun {
            id: u64,
            external_id: Option<String>,
        }
        let route = format!("commits/{}/check-runs?check_name={}&filter=all", encoded(commit), encoded(name));
        let mut listed = self.get_pages(&route, |page: CheckRunsPage| page.check_runs).await?;
        listed.sort_by_key(|run| std::cmp::Reverse(run.id));
        Ok(listed.into_iter().filter_map(|run| run.external_id).collect())
    }
}
