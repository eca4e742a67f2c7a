//! The jobs of a repository's workflows that build the docs, to be read as they are or else copied.

use serde_json::{Map, Value, json};

use super::candidate::{BuildCandidate, BuildSource, Doubt, names};
use super::expression::{varies_by_commit, with_values};
use super::job::{Job, is_own_checkout, local_path, names_fixed_ref};
use super::transplant;
use crate::analysis::text::regex;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::values::{entries, items, merged, strings, text};
use crate::analysis::tool::setup::{self, CONFIG_PATH, Role, Setup, is_about_docs};

struct Workflow<'a> {
    file: ProjectFile<'a>,
    yaml: Value,
    default_branch: Option<&'a str>,
}

struct DocsJob {
    job: Job,
    /// Matches the name that GitHub shows.
    glob: String,
    /// Whether the job skips some pull requests or pushes, or builds another commit.
    misses_commits: bool,
}

/// The jobs that are named for the docs come first.
pub(super) fn candidates(project: &ProjectFiles, default_branch: Option<&str>) -> Vec<BuildCandidate> {
    let mut found = Vec::new();
    for file in project.files().filter(|file| file.is_workflow()) {
        let workflow = Workflow { file, yaml: file.data(), default_branch };
        let mut jobs = workflow.jobs(project);
        jobs.retain(|found| found.job.builds_docs() && !publishes_report(&found.job));
        for job in &jobs {
            found.extend(workflow.to_read(job, &jobs));
            found.extend(transplant::candidates(project, &job.job));
        }
    }
    let is_for_docs = |candidate: &BuildCandidate| is_about_docs(&candidate.origin);
    found.sort_by_key(|candidate| !is_for_docs(candidate));
    found
}

/// A generator may also dress up the results of a benchmark or of the tests.
fn publishes_report(job: &Job) -> bool {
    regex!(r"(?i)bench|coverage|storybook").is_match(&job.origin) && !is_about_docs(&job.origin)
}

/// A copy of a job that seems to publish a site, although its steps do not show which folder.
pub(super) fn unclear_deployment(project: &ProjectFiles) -> Option<BuildCandidate> {
    let files = project.files().filter(|file| file.is_workflow());
    let jobs = files.flat_map(|file| Workflow { file, yaml: file.data(), default_branch: None }.jobs(project));
    let is_for_site = |job: &Job| {
        is_about_docs(&job.origin)
            || regex!("(?i)deploy|pages").is_match(&job.origin)
            || regex!(r"\bdeploy\b").is_match(&job.commands())
    };
    jobs.filter(|found| is_for_site(&found.job)).find_map(|found| transplant::before_publishing(project, &found.job))
}

impl Workflow<'_> {
    fn jobs(&self, project: &ProjectFiles) -> Vec<DocsJob> {
        let mut found = Vec::new();
        // Only the workflow that calls this one knows its inputs.
        if self.runs_on("workflow_call")
            && !self.runs_on("push")
            && !self.runs_on("pull_request")
            && self.is_called(project)
        {
            return found;
        }
        for (key, job) in entries(&self.yaml["jobs"]) {
            let origin = format!("the job `{key}` in {}", self.file.path);
            let (glob, is_conditional) = (shown_name(key, job), is_conditional(&self.yaml, job));
            let job = with_values(job, "matrix", &chosen_entry(&job["strategy"]["matrix"]));
            let job = &with_values(&job, "inputs", &self.inputs_on_push());
            let called = job["uses"]
                .as_str()
                .and_then(local_path)
                .and_then(|path| project.file("", path))
                .map(ProjectFile::data);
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
        found
    }

    fn is_called(&self, project: &ProjectFiles) -> bool {
        project.files().any(|other| other.is_workflow() && other.text.contains(&format!("/{}", self.file.path)))
    }

    /// The inputs of a run by hand are empty on a push. A workflow that only runs by hand gets their defaults.
    fn inputs_on_push(&self) -> Map<String, Value> {
        let inputs =
            ["workflow_dispatch", "workflow_call"].iter().flat_map(|event| entries(&self.yaml["on"][event]["inputs"]));
        let value = |input: &Value| if self.runs_on("push") { Value::Null } else { input["default"].clone() };
        inputs.map(|(name, input)| (name.clone(), value(input))).collect()
    }

    /// `None` where the job gives neither a log nor a site for every pull request.
    fn to_read(&self, job: &DocsJob, all: &[DocsJob]) -> Option<BuildCandidate> {
        let (own, site_artifact) = (job.readable_tools(), job.site_artifact());
        if !self.runs_on_pull_requests() || own.is_empty() && site_artifact.is_none() {
            return None;
        }
        // Without `job`, the action reads every job and keeps those that show a docs tool.
        let adds_a_tool = |other: &&DocsJob| {
            other.readable_tools().iter().any(|tool| tool.role != Role::Generator && !own.contains(tool))
        };
        let others: Vec<_> =
            all.iter().filter(|other| !own.is_empty() && other.job.doubts.is_empty()).filter(adds_a_tool).collect();
        let (path, read) = (self.file.path, [job].into_iter().chain(others.iter().copied()));
        let tools: Vec<_> =
            setup::all().filter(|tool| read.clone().any(|it| it.readable_tools().contains(tool))).collect();
        let what = if tools.is_empty() { "site".to_owned() } else { format!("{} docs", names(&tools)) };
        let origin = if others.is_empty() { job.job.origin.clone() } else { format!("the docs jobs in {path}") };
        let source = BuildSource::OtherWorkflow {
            file_name: self.file.name().to_owned(),
            job: others.is_empty().then(|| job.glob.clone()),
            site_artifact,
        };
        let commands = read.map(|it| it.job.commands()).collect();
        let mut candidate = BuildCandidate {
            tools,
            published: job.job.upload.as_ref().map(|upload| upload.folder.clone()),
            doubts: job.job.doubts.iter().map(|text| Doubt::new(0, text)).collect(),
            origin: job.job.origin.clone(),
            ..BuildCandidate::new(source, format!("the {what} from {origin}"), commands)
        };
        if !self.runs_for_default_branch("push") {
            candidate.edits.push(format!("Make {path} run on `push` to the base branch. That build is the baseline."));
        }
        if self.has_path_filter() {
            candidate.edits.push(format!(
                "Repeat the path filter of {path} as `paths` in {CONFIG_PATH}, so that a pull request with no build passes."
            ));
        }
        if !self.runs_on("workflow_dispatch") {
            candidate.next_steps.push(format!(
                "Add `workflow_dispatch:` to the triggers of {path}. GitHub deletes old logs, and you can then build a \
                 new baseline by hand."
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
    fn new(
        project: &ProjectFiles,
        origin: &str,
        workflow: &Value,
        job: &Value,
        glob: String,
        is_conditional: bool,
    ) -> Self {
        let mut whole = merged([job]);
        for key in ["env", "defaults"] {
            whole.insert(key.to_owned(), merged([&workflow[key], &job[key]]).into());
        }
        // Of another repository's workflow, only the name is in sight.
        whole.entry("steps").or_insert_with(|| json!([{"uses": job["uses"]}]));
        let publishes_later = regex!(r"(?i)pages|netlify|deploy\b").is_match(&workflow["jobs"].to_string());
        let is_for_site = is_about_docs(origin) || publishes_later;
        let mut job = Job::new(project, origin.to_owned(), whole.into(), is_for_site);
        job.assume_tool(project);
        let checkout = job.steps.iter().find(|step| is_own_checkout(&step.yaml));
        let builds_other_commit = checkout.is_some_and(|step| names_fixed_ref(&step.yaml))
            || job.step_with_other_commit(project, job.steps.len()).is_some();
        Self { job, glob, misses_commits: is_conditional || builds_other_commit }
    }

    /// The tools that the action can judge on every pull request and push. For a generator it needs the site.
    fn readable_tools(&self) -> Vec<&'static Setup> {
        if self.misses_commits {
            return Vec::new();
        }
        let has_site = self.site_artifact().is_some();
        let steps = self.job.steps.iter().filter(|step| !varies_by_commit(&step.yaml["if"]));
        steps.flat_map(|step| &step.tools).filter(|tool| has_site || tool.role != Role::Generator).copied().collect()
    }

    /// The artifact in which the job leaves its site on every pull request and push.
    fn site_artifact(&self) -> Option<String> {
        let upload = self.job.upload.as_ref()?;
        let mut steps = self.job.steps.iter().take(upload.step + 1);
        // A cache's condition only skips an installation, so the site is the same either way.
        let varies = |condition: &Value| varies_by_commit(condition) && !text(condition).contains("cache-hit");
        // A variable may hold a secret, which only some runs have.
        let is_optional =
            regex!(r"\b(?:env|secrets|vars)\.").is_match(&text(&self.job.steps.get(upload.step)?.yaml["if"]));
        // Only a job of the new workflow can be given the variables that a tool needs.
        if self.misses_commits
            || is_optional
            || steps.any(|step| varies(&step.yaml["if"]) || step.tools.iter().any(|tool| !tool.variables.is_empty()))
        {
            return None;
        }
        upload.artifact.clone()
    }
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
