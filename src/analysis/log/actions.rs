//! The envelope of a GitHub Actions job log.

use super::event::{Event, Sink, Status};
use crate::analysis::text::{group, regex};

/// A group with more bytes than this cannot be the echo of a step's script.
const MAX_SCRIPT_BYTES: usize = 256 << 10;

/// The line without its time stamp. Every line of a job's log has one, so this avoids the cost of a regular expression.
pub(super) fn after_time(line: &str) -> Option<&str> {
    let (stamp, rest) = line.split_at_checked("2026-01-02T03:04:05.0000000Z ".len())?;
    let is_time = matches!(stamp.as_bytes(), [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', .., b'Z', b' ']);
    is_time.then_some(rest)
}

#[derive(Default)]
pub(super) struct ActionsEnvelope {
    group: LogGroup,
    /// The checkout has named a test merge, and prints its full commit next.
    awaits_commit: bool,
}

/// The runner opens each step with a group `Run …` that echoes its script. A script can give that name to a group of
/// its own output, and only the runner's settings at the end (`shell:`, `with:`, `env:`) tell the two apart.
#[derive(Default)]
enum LogGroup {
    #[default]
    None,
    Undecided {
        title: String,
        lines: String,
    },
    Echo,
}

impl ActionsEnvelope {
    pub(super) fn expects_output(&self) -> bool {
        matches!(self.group, LogGroup::None) && !self.awaits_commit
    }

    /// The line as the command printed it, or `None` if it is the runner's own or is held back.
    pub(super) fn unwrap<'a>(&mut self, line: &'a str, sink: &mut impl Sink) -> Option<&'a str> {
        if let Some((marker, text)) = line.strip_prefix("##[").and_then(|rest| rest.split_once(']')) {
            return self.marked(marker, text, sink);
        }
        match &mut self.group {
            LogGroup::None => {
                self.read_checkout(line, sink);
                return Some(line);
            }
            LogGroup::Echo => sink.take(Event::Command(line)),
            LogGroup::Undecided { lines, .. } => {
                let is_setting = line.starts_with("shell: ") || lines.is_empty() && matches!(line, "with:" | "env:");
                lines.extend([line, "\n"]);
                if is_setting {
                    self.start_step(sink);
                } else if lines.len() > MAX_SCRIPT_BYTES {
                    self.close_group(sink);
                }
            }
        }
        None
    }

    /// Passes on as output whatever is still held back.
    pub(super) fn close_group(&mut self, sink: &mut impl Sink) {
        if let LogGroup::Undecided { lines, .. } = std::mem::take(&mut self.group) {
            sink.take(Event::Backlog);
            lines.lines().for_each(|line| sink.take(Event::Output(line)));
        }
    }

    fn start_step(&mut self, sink: &mut impl Sink) {
        if let LogGroup::Undecided { title, lines } = std::mem::replace(&mut self.group, LogGroup::Echo) {
            sink.take(Event::End(Status::Unknown));
            sink.take(Event::Command(&format!("Run {title}")));
            lines.lines().for_each(|line| sink.take(Event::Command(line)));
        }
    }

    fn marked<'a>(&mut self, marker: &str, text: &'a str, sink: &mut impl Sink) -> Option<&'a str> {
        let is_bare_echo = |title: &str, lines: &str| lines.is_empty() || lines.trim() == title;
        if marker == "endgroup"
            && matches!(&self.group, LogGroup::Undecided { title, lines } if is_bare_echo(title, lines))
        {
            self.start_step(sink);
        }
        self.close_group(sink);
        let interruption =
            regex!("^The (?:operation was canceled|runner has received a shutdown|action (?:.* )?has timed out)");
        match (marker, text.strip_prefix("Run ")) {
            ("group", Some(title)) => {
                self.group = LogGroup::Undecided { title: title.to_owned(), lines: String::new() }
            }
            ("error", _) if text.starts_with("Process completed with exit code") => {
                sink.take(Event::End(Status::Failed));
            }
            ("error", _) if interruption.is_match(text) => sink.take(Event::End(Status::Interrupted)),
            // A problem matcher leaves the line whole behind its marker.
            ("error" | "warning" | "notice", _) => return Some(text),
            _ => {}
        }
        None
    }

    fn read_checkout(&mut self, line: &str, sink: &mut impl Sink) {
        if let Some(folder) = line.strip_prefix("Working directory is '").and_then(|rest| rest.strip_suffix('\'')) {
            sink.take(Event::Checkout(folder));
        } else if line.starts_with("HEAD is now at ") {
            // HEAD is now at 1a2b3c4 Merge 5d6e…7f into 8a9b…0c
            if let Some(found) = regex!("Merge [0-9a-f]{40} into (?<base>[0-9a-f]{40})").captures(line) {
                sink.take(Event::MergedInto(group(&found, "base")));
                self.awaits_commit = true;
            }
        } else if self.awaits_commit && regex!("^'?[0-9a-f]{40}'?$").is_match(line) {
            sink.take(Event::TestMerge(line.trim_matches('\'')));
            self.awaits_commit = false;
        }
    }
}
