//! A docs build that the new workflow could rest on.

use serde_json::Value;

use crate::analysis::tool::setup::{self, Role, Setup};

pub(super) struct BuildCandidate {
    pub(super) source: BuildSource,
    /// Completes the sentence "The workflow checks".
    pub(super) description: String,
    /// The job or the file from which the build comes. It is empty for a build that `init` made up.
    pub(super) origin: String,
    /// Empty where a site is made by a program that xref-guard does not know.
    pub(super) tools: Vec<&'static Setup>,
    /// All that the build is seen to run, one command a line.
    pub(super) commands: String,
    /// The folder that the build is seen to publish or upload as a site.
    pub(super) published: Option<String>,
    pub(super) doubts: Vec<Doubt>,
    /// Whether `init` made the build up, since no service is seen to run one.
    pub(super) is_guess: bool,
    /// What must change in other files before the workflow works.
    pub(super) edits: Vec<String>,
    pub(super) next_steps: Vec<String>,
}

/// Where the action finds the build.
pub(super) enum BuildSource {
    /// There is nothing to build, and the action reads the sources.
    None,
    ReadTheDocs,
    OtherWorkflow {
        file_name: String,
        job: Option<String>,
        site_artifact: Option<String>,
    },
    OwnJob(OwnJob),
}

/// A build that the new workflow runs itself.
pub(super) struct OwnJob {
    /// `runs-on`, `env` and the like.
    pub(super) settings: Value,
    pub(super) steps: Vec<Value>,
    /// The folder of the built site, which the job uploads after its steps.
    pub(super) site: Option<String>,
}

/// Something that `init` could not tell. The workflow has it as a comment.
#[derive(Clone)]
pub(super) struct Doubt {
    /// Sentences that say what is unknown and what to do.
    pub(super) text: String,
    /// The step that the doubt is about. The position after the last step stands for the upload of the site.
    pub(super) step: usize,
    /// Whether the job must fail until it is edited, because it could pass without building the pull request's docs.
    pub(super) stops_job: bool,
}

impl Doubt {
    pub(super) fn new(step: usize, text: impl Into<String>) -> Self {
        Self { text: text.into(), step, stops_job: false }
    }

    pub(super) fn stopping(step: usize, text: impl Into<String>) -> Self {
        Self { stops_job: true, ..Self::new(step, text) }
    }

    pub(super) fn full_text(&self) -> String {
        let ending =
            if self.stops_job { " Then delete the step `exit 1`, which fails the job until then." } else { "" };
        format!("{}{ending}", self.text)
    }
}

impl BuildCandidate {
    pub(super) fn new(source: BuildSource, description: String, commands: String) -> Self {
        Self {
            source,
            description,
            origin: String::new(),
            tools: tools_in(&commands),
            commands,
            published: None,
            doubts: Vec::new(),
            is_guess: false,
            edits: Vec::new(),
            next_steps: Vec::new(),
        }
    }

    /// Whether the action gets to see the built pages. On Read the Docs it reads the pull request's preview.
    pub(super) fn hands_over_site(&self) -> bool {
        match &self.source {
            BuildSource::None => false,
            BuildSource::ReadTheDocs => true,
            BuildSource::OtherWorkflow { site_artifact, .. } => site_artifact.is_some(),
            BuildSource::OwnJob(job) => job.site.is_some(),
        }
    }

    pub(super) fn has_only_api_tools(&self) -> bool {
        !self.tools.is_empty() && self.tools.iter().all(|tool| tool.role == Role::Api)
    }
}

pub(super) fn tools_in(commands: &str) -> Vec<&'static Setup> {
    setup::all().filter(|tool| tool.is_run_by(commands)).collect()
}

/// As in "Sphinx and Doxygen".
pub(super) fn names(tools: &[&Setup]) -> String {
    tools.iter().map(|tool| tool.name).collect::<Vec<_>>().join(" and ")
}
