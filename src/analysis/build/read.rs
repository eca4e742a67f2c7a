//! Reads a log once, and gives each command's output to the parsers that it wakes.

use std::io::{self, Read};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Build;
use super::cues::{Cues, reports_failure};
use crate::analysis::log::{self, Event, Status};
use crate::analysis::model::config::Pattern;
use crate::analysis::model::limits;
use crate::analysis::model::run::{self, Ending, Run};
use crate::analysis::text::compile;
use crate::analysis::tool::{Parser, log_formats, pattern};

impl Build {
    /// Fails only on an I/O error or a size limit. Any text is a valid build, although it may have no runs.
    pub(crate) fn read(log: impl Read, patterns: &[Pattern]) -> io::Result<Self> {
        static LINE_STARTS: LazyLock<Regex> = LazyLock::new(|| {
            let starts = log_formats().map(|(_, format)| format!("(?:{})", format.line_starts));
            compile(&starts.collect::<Vec<_>>().join("|"))
        });
        let mut reader =
            BuildReader { build: Self::default(), command: OpenCommand::new(patterns), cues: Cues::new(), patterns };
        log::read(log, &LINE_STARTS, &mut reader)?;
        reader.command.finish(Status::Unknown, &mut reader.build);
        Ok(reader.build)
    }
}

struct BuildReader<'a> {
    build: Build,
    command: OpenCommand<'a>,
    cues: Cues,
    patterns: &'a [Pattern],
}

impl log::Sink for BuildReader<'_> {
    // Each caller sends one kind of event, and most lines of a log cost little more than this call.
    #[inline(always)]
    fn take(&mut self, event: Event<'_>) {
        let Self { build, command, cues, patterns } = self;
        match event {
            Event::Ahead(text) => cues.look_ahead(text),
            Event::Backlog => cues.expect_any(),
            Event::Output(line) => {
                if cues.are_in(line) {
                    command.wake(line, cues);
                }
                command.output(line);
            }
            Event::Command(line) => command.text.get_or_insert_default().extend([line, "\n"]),
            Event::FrontDropped => command.front_dropped = true,
            Event::End(status) => {
                cues.put_all_to_sleep();
                std::mem::replace(command, OpenCommand::new(patterns)).finish(status, build);
            }
            Event::Checkout(folder) => drop(build.checkout.get_or_insert_with(|| folder.to_owned())),
            Event::MergedInto(commit) => drop(build.merged_into.get_or_insert_with(|| commit.to_owned())),
            Event::TestMerge(commit) => drop(build.test_merge.get_or_insert_with(|| commit.to_owned())),
            Event::NotALog(what) => build.not_a_log = Some(what),
        }
    }

    fn check(&self) -> io::Result<()> {
        let OpenCommand { awake, custom, .. } = &self.command;
        let held =
            awake.iter().map(|(_, parser)| parser.held()).chain(custom.iter().map(pattern::PatternMatcher::held));
        limits::check_warnings(held.sum::<usize>() + Run::size_of(&self.build.runs))
    }
}

/// The command whose output is being read.
struct OpenCommand<'a> {
    text: Option<String>,
    front_dropped: bool,
    says_it_failed: bool,
    awake: Vec<(&'static str, Box<dyn Parser>)>,
    custom: Vec<pattern::PatternMatcher<'a>>,
}

impl<'a> OpenCommand<'a> {
    fn new(patterns: &'a [Pattern]) -> Self {
        Self {
            text: None,
            front_dropped: false,
            says_it_failed: false,
            awake: Vec::new(),
            custom: patterns.iter().map(pattern::PatternMatcher::new).collect(),
        }
    }

    #[inline(always)]
    fn output(&mut self, line: &str) {
        for (_, parser) in &mut self.awake {
            parser.line(line);
        }
        for matcher in &mut self.custom {
            matcher.line(line);
        }
    }

    #[cold]
    fn wake(&mut self, line: &str, cues: &mut Cues) {
        self.awake.extend(cues.wake(line).into_iter().map(|(name, format)| (name, (format.parser)())));
        self.says_it_failed |= reports_failure(line);
    }

    fn finish(self, status: Status, build: &mut Build) {
        build.skipped |= status == Status::Skipped;
        build.failed |= matches!(status, Status::Failed | Status::Interrupted);
        // Where an envelope gives the status, the command may have ignored a failure inside it.
        build.failed |= self.says_it_failed && self.text.is_none();
        build.has_exit_status |= status != Status::Unknown || self.text.is_some();
        let command = run::Command {
            text: self.text.map(Arc::from),
            failed: status == Status::Failed,
            front_dropped: self.front_dropped,
        };
        let known =
            self.awake.into_iter().flat_map(|(name, parser)| parser.finish().into_iter().map(move |run| (name, run)));
        let known: Vec<(&str, Run)> = known.collect();
        let warnings = || known.iter().flat_map(|(_, run)| &run.warnings);
        let custom = self.custom.into_iter().filter_map(|matcher| Some((matcher.name(), matcher.finish(warnings())?)));
        let custom: Vec<_> = custom.collect();
        for (name, mut run) in known.into_iter().chain(custom) {
            if status == Status::Interrupted && run.ending == Ending::Unknown {
                run.ending = Ending::CutShort;
            }
            // The warnings in the dropped part are known to be missing.
            if self.front_dropped && matches!(run.ending, Ending::WarningsMissing { .. }) {
                run.ending = Ending::Complete;
            }
            build.runs.push(Run { tool: name.into(), command: command.clone(), ..run });
        }
    }
}
