//! The text of the workflow. `docs/workflows.md` explains its parts.

use serde_json::{Value, json};

use super::candidate::{Candidate, LogSource, OwnJob};
use crate::analysis::tool::setup::Setup;
use crate::analysis::tool::setup::project::Project;
use crate::analysis::tool::setup::values::{entries, merged};

/// Starts the comment above the one line that `init` is not sure of.
pub(super) const MARK: &str = "FILL IN";

/// Each action is pinned to the commit of a version.
const CHECKOUT: (&str, &str) = ("actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1", "v7.0.1");
const NODE: (&str, &str) = ("actions/setup-node@820762786026740c76f36085b0efc47a31fe5020", "v7.0.0");
const PYTHON: (&str, &str) = ("actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97", "v7.0.0");
const UPLOAD: (&str, &str) = ("actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f", "v7.0.0");

const SITE_ARTIFACT: &str = "docs-site";

const NEWEST_JOB_WINS: &str = "    # Two runs that race would post two reviews.
    concurrency:
      group: xref-guard-${{ github.event.pull_request.number || github.ref }}
      cancel-in-progress: true
";
const RUNS_QUEUE: &str = "\
# Labels start several runs of one commit. They take turns, since a cancelled one could block the merge.
concurrency:
  group: xref-guard-${{ github.ref }}-${{ github.event.pull_request.head.sha || github.sha }}
";

/// With the history, from which builds take versions and dates.
pub(super) fn checkout(project: &Project) -> Value {
    let submodules = project.file("", ".gitmodules").map(|_| "recursive");
    json!({"uses": CHECKOUT.0, "with": {"fetch-depth": 0, "persist-credentials": false, "submodules": submodules}})
}

/// `language` is `node` or `python`.
pub(super) fn set_up(language: &str, version: &str) -> Value {
    let (action, _) = if language == "node" { NODE } else { PYTHON };
    json!({"uses": action, "with": {format!("{language}-version"): version}})
}

pub(super) fn render(build: &Candidate, branches: &[&str], action: &str, has_waiver: bool) -> String {
    let mark = build.doubt.as_ref().map(|doubt| format!("# {MARK}: {}.\n", doubt.replace(char::is_control, " ")));
    let mark = mark.unwrap_or_default();
    let mut triggers = "  pull_request:\n".to_owned();
    if has_waiver {
        triggers += "    types: [opened, synchronize, reopened, labeled, unlabeled]\n";
    }
    triggers += "  merge_group:\n";
    let (mut docs_job, mut conditions, mut log_scope) = (String::new(), "", "actions");
    let inputs = match &build.source {
        LogSource::ReadTheDocs => {
            log_scope = "statuses";
            String::new()
        }
        LogSource::OtherWorkflow { file_name, job } => {
            mapping(&json!({"workflow": file_name})) + &mark + &mapping(&json!({"job": job}))
        }
        LogSource::OwnJob(job) => {
            triggers += "  # The build of the base branch is the baseline.\n  push:\n    branches:\n";
            triggers += &indented(6, &serde_yaml::to_string(branches).unwrap_or_default());
            docs_job = own_job(job, &build.tools, &mark);
            conditions = "    needs: docs
    # Without always(), a failed build would skip this job, and GitHub counts a skipped job as passed.
    if: always()
";
            mapping(&json!({"job": "docs", "site-artifact": job.site.as_ref().map(|_| SITE_ARTIFACT)}))
        }
    };
    let inputs = if inputs.is_empty() { inputs } else { format!("        with:\n{}", indented(10, &inputs)) };
    let (workflow_turns, job_turns) = if has_waiver { (RUNS_QUEUE, "") } else { ("", NEWEST_JOB_WINS) };
    format!(
        "name: xref-guard
on:
{triggers}permissions: {{}}
{workflow_turns}jobs:
{docs_job}  # Make this job a required status check.
  xref-guard:
{conditions}    runs-on: ubuntu-latest
{job_turns}    permissions:
      checks: write
      contents: read
      pull-requests: write
      {log_scope}: read
    steps:
      - uses: {action} # zizmor: ignore[unpinned-uses]
{inputs}"
    )
}

fn own_job(job: &OwnJob, tools: &[&Setup], mark: &str) -> String {
    let mut settings = job.settings.clone();
    let own: Value = tools.iter().flat_map(|tool| tool.variables).copied().collect();
    settings["env"] = merged([&own, &job.settings["env"]]).into();
    let upload = job.site.as_ref().map(
        |site| json!({"uses": UPLOAD.0, "with": {"name": SITE_ARTIFACT, "path": site, "if-no-files-found": "error"}}),
    );
    let mut steps = String::new();
    for (position, step) in job.steps.iter().chain(&upload).enumerate() {
        steps += if position == job.marked { mark } else { "" };
        steps += &indented(2, &mapping(step)).replacen("  ", "- ", 1);
    }
    for (action, version) in [CHECKOUT, NODE, PYTHON, UPLOAD] {
        steps = steps.replace(&format!("{action}\n"), &format!("{action} # {version}\n"));
    }
    let (settings, steps) = (indented(4, &mapping(&settings)), indented(6, &steps));
    format!("  docs:\n{settings}    permissions:\n      contents: read\n    steps:\n{steps}\n")
}

/// As YAML, in the order that people write a step in, and without what is empty.
fn mapping(value: &Value) -> String {
    let first = ["runs-on", "name", "id", "if", "uses", "run"];
    let mut entries: Vec<_> = entries(value).map(|(key, value)| (key, without_nulls(value))).collect();
    entries.retain(|(_, value)| !value.is_null() && *value != json!({}));
    entries.sort_by_key(|(key, _)| first.iter().position(|it| it == key).unwrap_or(first.len()));
    entries.iter().filter_map(|(key, value)| serde_yaml::to_string(&json!({*key: value})).ok()).collect()
}

fn without_nulls(value: &Value) -> Value {
    let mut value = value.clone();
    value.as_object_mut().into_iter().for_each(|entries| entries.retain(|_, value| !value.is_null()));
    value
}

fn indented(width: usize, text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{:width$}{line}\n", "") }).collect()
}
