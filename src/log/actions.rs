//! The envelope of a GitHub Actions job log.

use super::{Event, Exit, Sink};
use crate::text::{group, regex};

#[derive(Default)]
pub(super) struct Envelope {
    /// Inside the group in which the runner echoes a step's script and environment.
    in_echo: bool,
    /// The checkout has named a test merge, and prints its full commit next.
    awaits_commit: bool,
}

impl Envelope {
    /// The line as the command printed it, or `None` if it is the runner's own.
    pub(super) fn unwrap<'a>(&mut self, line: &'a str, sink: &mut Sink<'_>) -> Option<&'a str> {
        if let Some((marker, text)) = line.strip_prefix("##[").and_then(|rest| rest.split_once(']')) {
            return self.marked(marker, text, sink);
        }
        if self.in_echo {
            sink(Event::Command(line));
            return None;
        }
        self.read_checkout(line, sink);
        Some(line)
    }

    fn marked<'a>(&mut self, marker: &str, text: &'a str, sink: &mut Sink<'_>) -> Option<&'a str> {
        match marker {
            "group" if text.starts_with("Run ") => {
                self.in_echo = true;
                sink(Event::End(Exit::Unknown));
                sink(Event::Command(text));
            }
            "endgroup" => self.in_echo = false,
            "error" if text.starts_with("Process completed with exit code") => sink(Event::End(Exit::Failure)),
            "error"
                if regex!("^The (?:operation was canceled|runner has received a shutdown|action .* has timed out)")
                    .is_match(text) =>
            {
                sink(Event::End(Exit::Interrupted));
            }
            // A problem matcher leaves the line whole behind its marker.
            "error" | "warning" | "notice" => return Some(text),
            _ => {}
        }
        None
    }

    fn read_checkout(&mut self, line: &str, sink: &mut Sink<'_>) {
        if let Some(folder) = line.strip_prefix("Working directory is '").and_then(|rest| rest.strip_suffix('\'')) {
            sink(Event::Checkout(folder));
        } else if line.starts_with("HEAD is now at ") {
            if let Some(found) = regex!("Merge [0-9a-f]{40} into (?<base>[0-9a-f]{40})").captures(line) {
                sink(Event::MergedInto(group(&found, "base")));
                self.awaits_commit = true;
            }
        } else if self.awaits_commit && regex!("^'?[0-9a-f]{40}'?$").is_match(line) {
            sink(Event::TestMerge(line.trim_matches('\'')));
            self.awaits_commit = false;
        }
    }
}
