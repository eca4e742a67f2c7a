//! Whether the builds allow a verdict at all. Every answer gives the reason and the remedy.

use std::collections::HashSet;

use crate::analysis::build::{Build, runs, runs_by_build};
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::text::quote;

pub(super) const GO_ON: &str = "Fix that warning, or let the build continue after warnings.";

/// How a sentence names the build that it is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuildRole {
    Base,
    Head,
    Only,
}

impl BuildRole {
    pub(super) fn name(self, build: &Build) -> String {
        let side = match self {
            Self::Base => "The base build",
            Self::Head => "The head build",
            Self::Only => "The build",
        };
        build.name.as_ref().map_or_else(|| side.to_owned(), |name| format!("{side} {}", quote(name)))
    }

    pub(super) fn remedy(self) -> &'static str {
        match self {
            Self::Base => "Fix or rerun the base branch's docs build, then run this check again.",
            Self::Head | Self::Only => "Fix or rerun the docs build, then run this check again.",
        }
    }
}

/// What can make up for a log that shows no check.
#[derive(Clone, Copy)]
pub(crate) struct Assurance {
    pub(crate) is_quiet_build: bool,
    pub(crate) checks_sites: bool,
}

/// A fault that rules out any comparison. `others` are the other side's builds.
pub(crate) fn fault(role: BuildRole, builds: &[Build], others: &[Build], assurance: Assurance) -> Option<String> {
    // The generator of a site need not be a tool whose log is known.
    let is_quiet_clean = assurance.is_quiet_build || assurance.checks_sites;
    if let Some((build, what)) = builds.iter().find_map(|build| Some((build, build.not_a_log?))) {
        let name = role.name(build);
        return Some(format!("{name} has no log: the file is {what}. Give the raw text of the build's output."));
    }
    if let Some(build) = lacking_its_tool(role, builds, others, is_quiet_clean) {
        return Some(without_tool(role, build));
    }
    let is_usable = |run: &Run| run.got_through() || assurance.checks_sites && run.wrote_its_site();
    let mut dead = runs_by_build(builds).filter(|(_, run)| !is_usable(run));
    let (build, run) = match role {
        BuildRole::Base => {
            let is_needed = needed_as_baseline(builds, others);
            dead.find(|(_, run)| is_needed(run))
        }
        // A head that stopped at a new broken reference has a verdict: it fails.
        BuildRole::Head | BuildRole::Only => dead.find(|(_, run)| run.ending != Ending::Stopped),
    }?;
    Some(unfinished(role, build, run))
}

/// A build that shows no docs tool, although it is the only one or its counterpart shows one.
fn lacking_its_tool<'b>(
    role: BuildRole,
    builds: &'b [Build],
    others: &[Build],
    is_quiet_clean: bool,
) -> Option<&'b Build> {
    let has_any_tool = builds.iter().any(Build::shows_docs_tool);
    let lacks_its_tool = |&(position, build): &(usize, &Build)| {
        let by_name = others.iter().find(|other| other.name.is_some() && other.name == build.name);
        let pairs_by_position = build.name.is_none() && others.len() == builds.len();
        let by_position = if pairs_by_position { others.get(position) } else { None };
        let had_tool = by_name.or(by_position).is_some_and(Build::shows_docs_tool);
        // A base job without a tool may simply be one that the change teaches to build docs.
        let is_expected = !has_any_tool || had_tool && (build.failed || role == BuildRole::Head);
        let is_clean = is_quiet_clean && !build.failed && !build.skipped;
        !build.shows_docs_tool() && is_expected && !is_clean
    };
    builds.iter().enumerate().find(lacks_its_tool).map(|(_, build)| build)
}

/// Returns a test for whether a run of the base that died leaves the head without a baseline. Such a run does no harm
/// if the head does not use its builder, or if another attempt on the base finished.
fn needed_as_baseline<'b>(base: &'b [Build], head: &'b [Build]) -> impl Fn(&Run) -> bool + 'b {
    type Kinds<'r> = HashSet<(&'r str, Option<&'r str>)>;
    let kind = |run: &'b Run| (&*run.tool, run.builder.as_deref());
    let finished: Kinds<'b> = runs(base).filter(|run| run.got_through()).map(kind).collect();
    let wanted: Kinds<'b> = runs(head).map(kind).collect();
    move |dead| {
        let is_same_kind = |&(tool, builder): &(&str, Option<&str>)| {
            tool == &*dead.tool && builder.zip(dead.builder.as_deref()).is_none_or(|(one, other)| one == other)
        };
        let is_lost = matches!(dead.ending, Ending::WarningsMissing { .. }) || !finished.iter().any(is_same_kind);
        wanted.is_empty() || finished.is_empty() || wanted.iter().any(is_same_kind) && is_lost
    }
}

pub(super) fn unfinished(role: BuildRole, build: &Build, run: &Run) -> String {
    let (name, tool, remedy) = (role.name(build), quote(&run.tool), role.remedy());
    match &run.ending {
        Ending::Died(words) => {
            format!("{name} died before {tool} had checked its references: {}. {remedy}", quote(words))
        }
        Ending::Unchecked(how) => format!(
            "{name} does not show that {tool} checked any link. {how}. Or give the built site (`--site`, `site-artifact`)."
        ),
        Ending::Capped(how) => format!(
            "{name} reached the limit on {tool}'s messages, so some are missing. {}.",
            how.trim_end_matches('.')
        ),
        Ending::WarningsMissing { counted, read } => format!(
            "{name} has a log that lacks warnings: {tool} counted {counted}, and the log holds {read}. \
             Save standard error too, as with `> build.log 2>&1`."
        ),
        Ending::Stopped => {
            let last = run.warnings.last().map_or("", |warning| &warning.message);
            format!("{name} stopped at a warning, so {tool} did not check the rest: {}. {GO_ON}", quote(last))
        }
        _ => format!(
            "{name} has no closing line from {tool}: it was cancelled or killed, or its log is cut short. {remedy}"
        ),
    }
}

fn without_tool(role: BuildRole, build: &Build) -> String {
    let name = role.name(build);
    if build.skipped {
        format!("{name} was skipped on purpose, and checked nothing. Give the log of a build that ran.")
    } else if build.failed {
        format!("{name} failed, and its log shows no docs tool that xref-guard reads. {}", role.remedy())
    } else {
        format!(
            "{name} shows no sign of a docs tool. Check that this is the right log and that it includes standard error. \
             For a generator that logs no links, give its built site (`--site`, `site-artifact`). \
             Only if the tool warns of broken references and is otherwise silent, set `quiet-build: true` in the configuration."
        )
    }
}
