//! The jobs of a repository's workflows that build the docs, to be read as they are or else copied.

use regex::Captures;
use serde_json::{Map, Value, json};

use super::candidate::{Candidate, LogSource};
use super::job::{Job, is_own_checkout, local_path};
use super::transplant;
use crate::analysis::text::{group, regex};
use crate::analysis::tool::setup::project::{File, Project};
use crate::analysis::tool::setup::values::{entries, items, map_text, merged, strings, text};
use crate::analysis::tool::setup::{self, CONFIG_PATH, Role, Setup, is_about_docs};

struct Workflow<'a> {
    file: File<'a>,
    yaml: Value,
    default_branch: Option<&'a str>,
}

struct DocsJob {
    job: Job,
    /// Matches the name that GitHub shows.
    glob: String,
    /// It skips some pull requests or pushes, or builds another commit. Its log would pass what it did not check.
    misses_commits: bool,
    doubt: Option<String>,
}

pub(super) fn is_workflow(file: File) -> bool {
    regex!(r"^\.github/workflows/[^/]+\.ya?ml$").is_match(file.path)
}

/// Those that can be read come before the copies, and among each those that are named for the docs.
pub(super) fn candidates(project: &Project, default_branch: Option<&str>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for file in project.files().filter(|file| is_workflow(*file)) {
        let workflow = Workflow { file, yaml: file.data(), default_branch };
        let jobs = workflow.docs_jobs(project);
        for job in &jobs {
            found.extend(workflow.to_read(job, &jobs));
            found.extend(job.to_copy(project));
        }
    }
    found.sort_by_key(|it| (matches!(it.source, LogSource::OwnJob(_)), !is_about_docs(&it.description)));
    found
}

impl Workflow<'_> {
    fn docs_jobs(&self, project: &Project) -> Vec<DocsJob> {
        let mut found = Vec::new();
        for (key, job) in entries(&self.yaml["jobs"]) {
            let origin = format!("the job `{key}` in {}", self.file.path);
            let (glob, is_conditional) = (shown_name(key, job), is_conditional(&self.yaml, job));
            let job = &with_values(job, "matrix", &chosen_entry(&job["strategy"]["matrix"]));
            let called =
                job["uses"].as_str().and_then(local_path).and_then(|path| project.file("", path)).map(File::data);
            let Some(called) = called else {
                let glob = if job.get("uses").is_some() { glob + " / *" } else { glob };
                found.push(DocsJob::new(project, &origin, &self.yaml, job, glob, is_conditional));
                continue;
            };
            let defaults = entries(&called["on"]["workflow_call"]["inputs"]).map(|(name, it)| (name, &it["default"]));
            let inputs = defaults.chain(entries(&job["with"])).map(|(name, it)| (name.clone(), it.clone())).collect();
            for (key, inner) in entries(&called["jobs"]) {
                let glob = format!("{glob} / {}", shown_name(key, inner));
                let is_conditional = is_conditional || self::is_conditional(&called, inner);
                let inner = with_values(inner, "matrix", &chosen_entry(&inner["strategy"]["matrix"]));
                let inner = with_values(&inner, "inputs", &inputs);
                found.push(DocsJob::new(project, &origin, &called, &inner, glob, is_conditional));
            }
        }
        found.retain(|found| found.job.steps.iter().any(|step| !step.tools.is_empty()));
        found
    }

    /// `None` where its log would not do.
    fn to_read(&self, job: &DocsJob, all: &[DocsJob]) -> Option<Candidate> {
        if !self.runs_on_pull_requests() || job.tools_in_log().is_empty() {
            return None;
        }
        // Without `job`, the action reads every job and keeps those that show a docs tool.
        let own = job.tools_in_log();
        let adds_a_tool = |other: &&DocsJob| other.tools_in_log().iter().any(|tool| !own.contains(tool));
        let others: Vec<_> = all.iter().filter(|other| other.doubt.is_none()).filter(adds_a_tool).collect();
        let (path, read) = (self.file.path, [job].into_iter().chain(others.iter().copied()));
        let source = LogSource::OtherWorkflow {
            file_name: self.file.name().to_owned(),
            job: others.is_empty().then(|| job.glob.clone()),
        };
        let what = if others.is_empty() { job.job.origin.clone() } else { format!("the docs jobs in {path}") };
        let commands = read.clone().map(|it| it.job.commands()).collect();
        let tools: Vec<_> =
            setup::all().filter(|tool| read.clone().any(|it| it.tools_in_log().contains(tool))).collect();
        let names = tools.iter().map(|tool| tool.name).collect::<Vec<_>>().join(" and ");
        let mut candidate = Candidate::new(source, format!("the {names} log of {what}"), commands);
        candidate.tools = tools;
        candidate.doubt.clone_from(&job.doubt);
        if !self.runs_for_default_branch("push") {
            candidate.edits.push(format!("Make {path} run on `push` to the base branch. That build is the baseline."));
        }
        if self.has_path_filter() {
            candidate.edits.push(format!(
                "Repeat the path filter of {path} as `paths` in {CONFIG_PATH}, so that a pull request with no build passes."
            ));
        }
        if !self.runs_on("merge_group") {
            candidate.next_steps.push(format!("If you use a merge queue, make {path} run on `merge_group`."));
        }
        Some(candidate)
    }

    fn runs_on(&self, event: &str) -> bool {
        self.yaml["on"].get(event).is_some() || strings(&self.yaml["on"]).contains(&event)
    }

    fn runs_on_pull_requests(&self) -> bool {
        let types = strings(&self.yaml["on"]["pull_request"]["types"]);
        self.runs_for_default_branch("pull_request") && (types.is_empty() || types.contains(&"synchronize"))
    }

    /// A trigger may name only tags, or only other branches.
    fn runs_for_default_branch(&self, event: &str) -> bool {
        let filter = |name: &str| strings(&self.yaml["on"][event][name]);
        let is_default = |glob: &&str| {
            let matches = |branch| globset::Glob::new(glob).is_ok_and(|glob| glob.compile_matcher().is_match(branch));
            self.default_branch.map_or(matches("main") || matches("master"), matches)
        };
        let (branches, ignored) = (filter("branches"), filter("branches-ignore"));
        let takes_all = branches.is_empty() && (filter("tags").is_empty() || !ignored.is_empty());
        self.runs_on(event) && (takes_all || branches.iter().any(is_default)) && !ignored.iter().any(is_default)
    }

    fn has_path_filter(&self) -> bool {
        ["paths", "paths-ignore"].iter().any(|key| !self.yaml["on"]["pull_request"][key].is_null())
    }
}

impl DocsJob {
    fn new(project: &Project, origin: &str, workflow: &Value, job: &Value, glob: String, is_conditional: bool) -> Self {
        let mut whole = merged([job]);
        for key in ["env", "defaults"] {
            whole.insert(key.to_owned(), merged([&workflow[key], &job[key]]).into());
        }
        // Of another repository's workflow, only the name is in sight.
        whole.entry("steps").or_insert_with(|| json!([{"uses": job["uses"]}]));
        let mut job = Job::new(project, origin.to_owned(), whole.into());
        let doubt = job.assume_tool(project);
        let is_fixed = job.switches_branch() || job.steps.iter().any(|step| checks_out_fixed_commit(&step.yaml));
        let misses_commits = is_conditional || is_fixed;
        Self { job, glob, misses_commits, doubt }
    }

    /// A copy is chosen only where the job's own log would not do, so it says why.
    fn to_copy(&self, project: &Project) -> Option<Candidate> {
        let mut copy = transplant::candidate(project, &self.job, None, self.doubt.clone())?;
        if copy.tools.iter().all(|tool| tool.role != Role::Generator) {
            copy.description += ", which may miss a pull request or its base";
        }
        Some(copy)
    }

    /// The tools that log broken references on every pull request and push.
    fn tools_in_log(&self) -> Vec<&'static Setup> {
        let steps = self.job.steps.iter().filter(|step| !self.misses_commits && !varies_by_commit(&step.yaml["if"]));
        steps.flat_map(|step| &step.tools).filter(|tool| tool.role != Role::Generator).copied().collect()
    }
}

/// Whether a condition asks about the event, or about what an earlier job or step found, such as the changed paths.
fn varies_by_commit(condition: &Value) -> bool {
    regex!(r"github\.(ref|event_name|head_ref|actor|event\.(pull_request|label))|\.outputs\b|^false$")
        .is_match(&text(condition))
}

fn checks_out_fixed_commit(step: &Value) -> bool {
    let options = &step["with"];
    let is_literal = options["ref"].as_str().is_some_and(|name| !name.contains("${{"));
    // With a `path`, it is a second checkout, as of the published pages.
    is_own_checkout(step) && is_literal && options.get("path").is_none()
}

/// GitHub also skips a job when it skips one that the job needs.
fn is_conditional(workflow: &Value, job: &Value) -> bool {
    let mut jobs = vec![job];
    let mut waiting: Vec<_> = entries(&workflow["jobs"]).collect();
    while let Some(job) = jobs.pop() {
        if varies_by_commit(&job["if"]) {
            return true;
        }
        let needs = strings(&job["needs"]);
        jobs.extend(waiting.extract_if(.., |(key, _)| needs.contains(&key.as_str())).map(|(_, job)| job));
    }
    false
}

/// A glob for the name. In a matrix GitHub shows `name (3.12)`, unless the name is computed.
fn shown_name(key: &str, job: &Value) -> String {
    let parts: Vec<_> =
        regex!(r"\$\{\{.*?\}\}").split(job["name"].as_str().unwrap_or(key)).map(globset::escape).collect();
    let suffix = if parts.len() == 1 && job["strategy"].get("matrix").is_some() { " (*)" } else { "" };
    regex!(r"\*+").replace_all(&parts.join("*"), "*").into_owned() + suffix
}

/// The values of the one job of a matrix that most likely builds the docs on Linux.
fn chosen_entry(matrix: &Value) -> Map<String, Value> {
    let rank = |value: &&Value| (!is_about_docs(&text(value)), !text(value).contains("ubuntu"));
    let lists = entries(matrix).filter(|(key, _)| !["include", "exclude"].contains(&key.as_str()));
    let mut chosen: Map<_, _> =
        lists.filter_map(|(key, it)| Some((key.clone(), items(it).min_by_key(rank)?.clone()))).collect();
    let extra = items(&matrix["include"]).min_by_key(rank).filter(|it| chosen.is_empty() || is_about_docs(&text(it)));
    chosen.extend(merged(extra));
    chosen
}

/// Replaces each `${{ CONTEXT.name }}` whose value is known.
fn with_values(yaml: &Value, context: &str, values: &Map<String, Value>) -> Value {
    // ${{ matrix.os }}, ${{ matrix.config.os }}, ${{ matrix.tox || 'py' }}
    let expression = regex!(r"\$\{\{\s*(?<context>\w+)\.(?<name>[\w-]+)(?:\.(?<field>[\w-]+))?\s*(?:\|\|.*?)?\}\}");
    let value = |found: &Captures| {
        let value = values.get(group(found, "name")).filter(|_| group(found, "context") == context);
        let value = value.map(|value| value.get(group(found, "field")).unwrap_or(value));
        value.map_or_else(|| found[0].to_owned(), text)
    };
    map_text(yaml, &|text| expression.replace_all(text, value).into_owned())
}
