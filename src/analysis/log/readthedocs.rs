//! The envelopes of Read the Docs: its raw text log, and the JSON of API v2.

use std::borrow::Cow;

use serde::Deserialize;

use super::event::{Event, Sink, Status};
use super::stream;
use crate::analysis::text::regex;

const COMMAND_HEADER: &str = "[rtd-command-info]";
const SKIP_STATUS: i64 = 183;
const KILLED_STATUS: i64 = 137;

#[derive(Default)]
pub(super) struct ReadTheDocsEnvelope {
    /// How the command whose output is being read ended.
    exit: Option<Status>,
    next: Next,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    Command,
    #[default]
    Output,
    /// The output of `cat`, which is a source file and may hold anything.
    Listing,
    /// What is left of the line in which the output was cut.
    Fragment,
}

impl ReadTheDocsEnvelope {
    pub(super) fn expects_output(&self) -> bool {
        self.next == Next::Output
    }

    pub(super) fn line(&mut self, line: &str, sink: &mut impl Sink) {
        if let Some(header) = line.strip_prefix(COMMAND_HEADER) {
            let status = header.rsplit_once("exit-code: ").and_then(|(_, status)| status.trim().parse().ok());
            self.start(status, sink);
        } else if self.next == Next::Command {
            self.command(line, sink);
        } else {
            self.output(line, sink);
        }
    }

    pub(super) fn finish(&mut self, sink: &mut impl Sink) {
        if let Some(exit) = self.exit.take() {
            sink.take(Event::End(exit));
        }
    }

    fn start(&mut self, status: Option<i64>, sink: &mut impl Sink) {
        self.finish(sink);
        self.next = Next::Command;
        self.exit = Some(match status {
            Some(0) => Status::Unknown,
            Some(SKIP_STATUS) => Status::Skipped,
            None | Some(KILLED_STATUS) => Status::Interrupted,
            Some(_) => Status::Failed,
        });
    }

    fn command(&mut self, command: &str, sink: &mut impl Sink) {
        if command.trim().is_empty() {
            return;
        }
        sink.take(Event::Command(command));
        // cat docs/conf.py
        let prints_settings = regex!(r"^cat \S*(?:\.ya?ml|\.py|\.toml|\.txt|rc)(?: |$)").is_match(command);
        self.next = if prints_settings { Next::Listing } else { Next::Output };
    }

    fn output(&mut self, line: &str, sink: &mut impl Sink) {
        match self.next {
            Next::Listing => {}
            _ if line.starts_with("Output is too big. Truncated") || line.starts_with("Command output too long.") => {
                self.next = Next::Fragment;
                sink.take(Event::FrontDropped);
            }
            Next::Fragment if line.is_empty() => {}
            Next::Fragment => self.next = Next::Output,
            _ => sink.take(Event::Output(line)),
        }
    }
}

pub(super) fn restore_line_breaks(text: &str) -> Cow<'_, str> {
    // [rtd-command-info] start-time: …, end-time: …, duration: 3, exit-code: 0
    regex!(
        r" ?(\[rtd-command-info\] [^\[]*? exit-code: \S+) ?| (Output is too big\. Truncated|Command output too long\.)"
    )
    .replace_all(text, "\n$1$2\n")
}

pub(super) fn is_json(opening: &str) -> bool {
    opening.trim_start().starts_with('{') && regex!(r#""commands"\s*:\s*\["#).is_match(opening)
}

#[derive(Deserialize)]
struct JsonBuild {
    commands: Vec<JsonCommand>,
}

#[derive(Deserialize)]
struct JsonCommand {
    command: Option<String>,
    output: Option<String>,
    exit_code: Option<i64>,
}

pub(super) fn read_json(text: &str, sink: &mut impl Sink) {
    let Ok(build) = serde_json::from_str::<JsonBuild>(text) else {
        return sink.take(Event::NotALog("JSON that is cut short, or not a Read the Docs build"));
    };
    let mut envelope = ReadTheDocsEnvelope::default();
    for command in build.commands {
        envelope.start(command.exit_code, sink);
        envelope.command(&command.command.unwrap_or_default(), sink);
        for line in stream::lines(&stream::plain(&command.output.unwrap_or_default())) {
            envelope.output(line, sink);
        }
    }
    envelope.finish(sink);
}
