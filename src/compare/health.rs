//! Whether the builds allow a verdict at all. Every answer gives the reason and the remedy.

use crate::build::{Build, ToolRun};
use crate::finding::quote;
use crate::warning::Ending;

/// How a sentence names the build that it is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Base,
    Head,
    Only,
}

impl Role {
    fn name(self, build: &Build) -> String {
        let side = match self {
            Self::Base => "The base build",
            Self::Head => "The head build",
            Self::Only => "The build",
        };
        build.name.as_ref().map_or_else(|| side.to_owned(), |name| format!("{side} {}", quote(name)))
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Base => "Repair or rerun the base branch's docs build, then run this check again.",
            Self::Head | Self::Only => "Repair or rerun the docs build, then run this check again.",
        }
    }
}

/// A fault that rules out any comparison. `others` are the other side's builds.
pub(crate) fn fault(role: Role, builds: &[Build], others: &[Build], is_quiet_clean: bool) -> Option<String> {
    if let Some((build, what)) = builds.iter().find_map(|build| Some((build, build.not_a_log?))) {
        return Some(format!(
            "{} has no log: the file is {what}. Give the raw text of the build's output.",
            role.name(build)
        ));
    }
    let has_any_tool = builds.iter().any(Build::shows_docs_tool);
    for (position, build) in builds.iter().enumerate().filter(|(_, build)| !build.shows_docs_tool()) {
        let by_name = others.iter().find(|other| other.name.is_some() && other.name == build.name);
        let counterpart =
            by_name.or_else(|| others.get(position).filter(|_| build.name.is_none() && others.len() == builds.len()));
        let had_tool = counterpart.is_some_and(Build::shows_docs_tool);
        // A base job without a tool may simply be one that the change teaches to build docs.
        let is_expected = !has_any_tool || had_tool && (build.failed || role == Role::Head);
        if is_expected && (!is_quiet_clean || build.failed || build.skipped) {
            return Some(without_tool(role, build));
        }
    }
    let runs = builds.iter().flat_map(|build| build.runs.iter().map(move |run| (build, run)));
    let mut broken = runs.filter(|(_, run)| !run.got_through()).filter(|(_, run)| match role {
        Role::Base => {
            has_like(others, run, |_| true) && !has_like(builds, run, ToolRun::got_through)
                || others.iter().all(|other| !other.shows_docs_tool())
                || !builds.iter().any(|build| build.runs.iter().any(ToolRun::got_through))
        }
        Role::Head | Role::Only => run.run.ending != Ending::Stopped,
    });
    broken.next().map(|(build, run)| unfinished(role, build, run))
}

/// Why finding nothing new would prove nothing.
pub(crate) fn doubt(base: &[Build], head: &[Build]) -> Option<String> {
    let sides = [(Role::Head, head), (Role::Base, base)];
    let mut builds = sides.into_iter().flat_map(|(role, builds)| builds.iter().map(move |build| (role, build)));
    builds.find_map(|(role, build)| {
        let name = role.name(build);
        if role == Role::Head && build.runs.iter().any(|run| run.front_dropped) {
            return Some(format!("{name} printed so much that the front of its output was dropped, with any warnings in it. Make the build print less, for example with `-q`."));
        }
        let mut pairs = build.runs.iter().flat_map(|run| {
            let others = base.iter().filter(|other| other.name == build.name).flat_map(|other| &other.runs);
            others.filter(|other| other.name == run.name).map(move |other| (run, other))
        });
        let left_out = pairs.find_map(|(run, other)| run.run.units.left_out(&other.run.units));
        if let Some(unit) = left_out.filter(|_| role == Role::Head) {
            return Some(format!("{name} stopped at a warning before it checked {}. Mend that, or let the build go on after warnings.", quote(unit)));
        }
        // A failed command that is not the tool's own explains the failed job, and leaves the tool's output whole.
        let may_have_died = |run: &&ToolRun| run.run.ending == Ending::Unknown && (run.command_failed || build.failed);
        if let Some(run) = build.runs.iter().find(may_have_died) {
            return Some(format!("{name} failed, and {} printed only warnings, so its log cannot show that it finished. {}", quote(&run.name), role.remedy()));
        }
        let is_unexplained = role == Role::Head && build.failed && build.shows_docs_tool() && !build.runs.iter().any(|run| run.command_failed);
        let mut expected = base.iter().filter(|other| other.name == build.name).flat_map(|other| &other.runs);
        let missing = expected.find(|run| is_unexplained && !head.iter().flat_map(|build| &build.runs).any(|own| own.name == run.name))?;
        Some(format!("{name} failed before it ran {}. {}", quote(&missing.name), role.remedy()))
    })
}

pub(crate) fn unfinished(role: Role, build: &Build, run: &ToolRun) -> String {
    let (name, tool, remedy) = (role.name(build), quote(&run.name), role.remedy());
    match &run.run.ending {
        Ending::Died(words) => {
            format!("{name} died before {tool} had checked its references: {}. {remedy}", quote(words))
        }
        Ending::Capped(how) => format!(
            "{name} reached the limit on {tool}'s messages, so some are missing. {}.",
            how.trim_end_matches('.')
        ),
        Ending::Stopped => {
            let last = run.run.warnings.last().map_or("", |warning| &warning.message);
            format!(
                "{name} stopped at a warning, so {tool} did not check the rest: {}. Mend that, or let the build go on after warnings.",
                quote(last)
            )
        }
        _ => format!(
            "{name} has no closing line from {tool}: it was cancelled or killed, or its log is cut short. {remedy}"
        ),
    }
}

fn without_tool(role: Role, build: &Build) -> String {
    let name = role.name(build);
    if build.skipped {
        format!("{name} was skipped on purpose, and checked nothing. Give the log of a build that ran.")
    } else if build.failed {
        format!("{name} failed before any docs tool ran. {}", role.remedy())
    } else {
        format!(
            "{name} shows no sign of a docs tool. Check that this is the right log and that it includes standard error. \
             If a clean build prints nothing, set `quiet-build: true` in the configuration."
        )
    }
}

fn has_like(builds: &[Build], run: &ToolRun, is_wanted: impl Fn(&ToolRun) -> bool) -> bool {
    let is_like = |other: &ToolRun| {
        other.name == run.name && other.run.builder.as_ref().zip(run.run.builder.as_ref()).is_none_or(|(a, b)| a == b)
    };
    builds.iter().flat_map(|build| &build.runs).any(|other| is_like(other) && is_wanted(other))
}
