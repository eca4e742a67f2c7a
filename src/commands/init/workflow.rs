//! The text of the workflow. `docs/workflows.md` explains its parts.

use serde_json::{Value, json};

use super::candidate::{BuildCandidate, BuildSource, Doubt, OwnJob};
use crate::analysis::tool::setup::node::old_node_version;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::values::{entries, merged, text};

pub(super) const WORKFLOW_PATH: &str = ".github/workflows/xref-guard.yml";

/// Starts the comment above each line that `init` is not sure of.
pub(super) const MARK: &str = "FILL IN";

/// Each action is pinned to the commit of a version.
const CHECKOUT: (&str, &str) = ("actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1", "v7.0.1");
const NODE: (&str, &str) = ("actions/setup-node@820762786026740c76f36085b0efc47a31fe5020", "v7.0.0");
const PYTHON: (&str, &str) = ("actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97", "v7.0.0");
const UPLOAD: (&str, &str) = ("actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f", "v7.0.0");

const SITE_ARTIFACT: &str = "docs-site";

const CONCURRENCY: &str = "\
# Prevents two runs for one commit from posting the review twice. None is cancelled, since that could block the merge.
concurrency:
  group: xref-guard-${{ github.ref }}-${{ github.event.pull_request.head.sha || github.sha }}
";

/// GitHub counts a job as passed if any run of the commit passes or skips it. So a run by hand has another job name.
const AFTER_OWN_JOB: &str = "    # A run by hand only builds a baseline, so it must not count as the required check.
    name: ${{ github.event_name == 'workflow_dispatch' && 'baseline' || 'xref-guard' }}
    needs: docs
    # Without always(), a failed build would skip this job, and GitHub counts a skipped job as passed.
    if: always() && github.event_name != 'workflow_dispatch'
";

/// The checkout has the whole history, from which builds take versions and dates.
pub(super) fn checkout(project: &ProjectFiles) -> Value {
    let submodules = project.file("", ".gitmodules").map(|_| "recursive");
    json!({"uses": CHECKOUT.0, "with": {"fetch-depth": 0, "persist-credentials": false, "submodules": submodules}})
}

/// `language` is `node` or `python`.
pub(super) fn set_up(language: &str, version: &str) -> Value {
    let (action, _) = if language == "node" { NODE } else { PYTHON };
    json!({"uses": action, "with": {format!("{language}-version"): version}})
}

/// Without a `version` from elsewhere, Node has the one that the project pins for a folder.
pub(super) fn set_up_node(project: &ProjectFiles, folder: &str, version: Option<String>) -> Value {
    let pin = project.nearest(folder, ".nvmrc").or_else(|| project.nearest(folder, ".node-version"));
    match (version, pin) {
        (None, Some(pin)) => json!({"uses": NODE.0, "with": {"node-version-file": pin.path}}),
        (Some(version), _) => set_up("node", &version),
        (None, None) => set_up("node", old_node_version(project, folder).unwrap_or("lts/*")),
    }
}

/// The path to upload after the step of [`find_site`].
pub(super) const FOUND_SITE: &str = "${{ steps.built-site.outputs.folder }}";

/// A step that looks for the built site, and fails unless there is exactly one.
pub(super) fn find_site() -> Value {
    let script = include_str!("find-site.sh").replace('\r', "");
    json!({"id": "built-site", "if": "${{ !cancelled() }}", "shell": "bash", "working-directory": ".", "run": script})
}

/// Whether a step asks GitHub Pages for the site's address.
pub(super) fn reads_pages_settings(step: &Value) -> bool {
    text(&step["uses"]).starts_with("actions/configure-pages@")
}

pub(super) fn render(build: &BuildCandidate, branches: &[&str], action: &str, has_waiver: bool) -> String {
    let mut triggers = "  pull_request:\n".to_owned();
    if has_waiver {
        triggers += "    types: [opened, synchronize, reopened, labeled, unlabeled]\n";
    }
    triggers += "  merge_group:\n";
    let (mut docs_job, mut conditions) = (String::new(), "");
    let (inputs, permission) = match &build.source {
        BuildSource::None => (mapping(&json!({"source": "none"})), ""),
        BuildSource::ReadTheDocs => (String::new(), "      statuses: read\n"),
        BuildSource::OtherWorkflow { file_name, job, site_artifact } => {
            let marks: String = build.doubts.iter().map(mark).collect();
            let rest = mapping(&json!({"job": job, "site-artifact": site_artifact}));
            (mapping(&json!({"workflow": file_name})) + &marks + &rest, "      actions: read\n")
        }
        BuildSource::OwnJob(job) => {
            triggers += "  # The build of the base branch is the baseline.\n  push:\n    branches:\n";
            triggers += &indented(6, &serde_yaml::to_string(branches).unwrap_or_default());
            triggers += "  # Run the workflow by hand on the base branch when GitHub has deleted the last baseline.\n";
            triggers += "  workflow_dispatch:\n";
            docs_job = own_job(job, build);
            conditions = AFTER_OWN_JOB;
            let inputs = json!({"job": "docs", "site-artifact": job.site.as_ref().map(|_| SITE_ARTIFACT)});
            (mapping(&inputs), "      actions: read\n")
        }
    };
    let inputs = if inputs.is_empty() { inputs } else { format!("        with:\n{}", indented(10, &inputs)) };
    format!(
        "name: xref-guard
on:
{triggers}permissions: {{}}
{CONCURRENCY}jobs:
{docs_job}  # Make this job a required status check.
  xref-guard:
{conditions}    runs-on: ubuntu-latest
    permissions:
      checks: write
      contents: read
      pull-requests: write
{permission}    steps:
      - uses: {action} # zizmor: ignore[unpinned-uses]
{inputs}"
    )
}

/// A comment with one sentence a line.
fn mark(doubt: &Doubt) -> String {
    let text = doubt
        .full_text()
        .replace(|character: char| character.is_control() || "\u{2028}\u{2029}".contains(character), " ");
    format!("# {MARK}: {}\n", text.replace(". ", ".\n# "))
}

fn own_job(job: &OwnJob, build: &BuildCandidate) -> String {
    let mut settings = job.settings.clone();
    let variables: Value = build.tools.iter().flat_map(|tool| tool.variables).copied().collect();
    settings["env"] = merged([&variables, &job.settings["env"]]).into();

    let list_item = |step: &Value| indented(2, &mapping(step)).replacen("  ", "- ", 1);
    let upload = job.site.as_deref().map(upload_step);
    let mut steps = String::new();
    for position in 0..=job.steps.len() {
        for doubt in build.doubts.iter().filter(|doubt| doubt.step == position) {
            steps += &mark(doubt);
            if doubt.stops_job {
                steps += "- run: exit 1\n";
            }
        }
        steps.extend(job.steps.get(position).or(upload.as_ref()).map(list_item));
    }
    for (action, version) in [CHECKOUT, NODE, PYTHON, UPLOAD] {
        steps = steps.replace(&format!("{action}\n"), &format!("{action} # {version}\n"));
    }
    let pages = if job.steps.iter().any(reads_pages_settings) { "      pages: read\n" } else { "" };
    let (settings, steps) = (indented(4, &mapping(&settings)), indented(6, &steps));
    format!("  docs:\n{settings}    permissions:\n      contents: read\n{pages}    steps:\n{steps}\n")
}

/// A strict build fails after it has written its site, so the site is uploaded after a failure too.
fn upload_step(site: &str) -> Value {
    // The top of the checkout holds `.git`, which is no part of a site and may hold a token.
    let path = if site == "." { ".\n!.git\n" } else { site };
    json!({
        "if": "${{ !cancelled() }}",
        "uses": UPLOAD.0,
        "with": {"name": SITE_ARTIFACT, "path": path, "include-hidden-files": true, "if-no-files-found": "error"},
    })
}

/// Writes a mapping as YAML. The keys have the order that is usual in a step, and empty values are left out.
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
