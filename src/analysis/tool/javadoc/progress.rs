//! Whether Javadoc ran and got to its end, by its own lines and those of Maven and Gradle.

use crate::analysis::model::run::Ending;
use crate::analysis::text::{group, regex};

/// The number of errors, and of warnings, at which Javadoc falls silent unless told otherwise.
const DEFAULT_LIMIT: &str = "100";
const RAISE_THE_LIMIT: &str = "pass `-Xmaxerrs 100000 -Xmaxwarns 100000` to javadoc";

#[derive(Default)]
pub(super) struct JavadocProgress {
    pub(super) is_recognised: bool,
    pub(super) version: Option<String>,
    /// The line by which the build tool said that it did not run Javadoc for some module.
    pub(super) reused: Option<String>,
    /// How many messages the log holds, and the highest count that Javadoc gave. Maven repeats counts, so they cannot
    /// be added up.
    pub(super) messages: usize,
    counted: usize,
    /// What Javadoc has shown since it last counted its messages.
    current: Invocation,
    /// Maven or Gradle has announced a step that runs Javadoc, and nothing has closed it.
    is_in_step: bool,
    has_closed: bool,
    failure: Option<Ending>,
    step_failed: Option<String>,
    has_counted_errors: bool,
    /// Maven left out the modules after the one that failed.
    left_some_out: bool,
}

#[derive(Default)]
struct Invocation {
    has_started: bool,
    /// Javadoc has finished compiling and has started to read the comments.
    reads_comments: bool,
    has_messages: bool,
    first_error: Option<String>,
    is_counted: bool,
}

impl JavadocProgress {
    pub(super) fn read(&mut self, line: &str) {
        let sign = regex!(
            r"(?x) (?<start>Loading\ source\ file|Constructing\ Javadoc\ information) | Standard\ Doclet\ version\ (?<version>[0-9]+)
            # Generating build/api/help-doc.html...
            | (?<last_page>Generating\ .*[/\\](?:index|help-doc)\.html)
            # > Task :core:javadoc FROM-CACHE
            | >\ Task\ \S*:(?:\w*Javadocs?|javadoc(?:All)?)(?:\ (?<outcome>[A-Z-]+))?\s*$
            # --- maven-javadoc-plugin:3.4.1:javadoc (default-cli) @ core ---
            | (?<goal>---\ (?:maven-)?javadoc(?:-plugin)?:)
            | (?<up_to_date>Skipping\ javadoc\ generation) | (?<failed_goal>Failed\ to\ execute\ goal\ \S*maven-javadoc-plugin)
            # core ......... SKIPPED
            | (?<skipped>\.\.\ SKIPPED$) | (?<next_step>BUILD\ SUCCESS|^---\ \w|>\ Task\ :)"
        );
        let Some(found) = sign.captures(line) else { return };
        let has = |name| found.name(name).is_some();
        if has("start") {
            if !self.invocation().has_started {
                // Any messages so far were another program's.
                self.current = Invocation { has_started: true, ..Invocation::default() };
            }
            self.is_recognised |= line.contains("Javadoc") || line.contains("for package") || line.contains(".java");
        } else if has("version") {
            self.version = Some(group(&found, "version").to_owned());
            self.invocation().reads_comments = true;
            self.is_recognised = true;
        } else if has("last_page") {
            // A run with no messages prints no count.
            if self.current.has_started && !self.current.has_messages {
                self.close();
            }
        } else if has("failed_goal") || group(&found, "outcome") == "FAILED" {
            (self.is_recognised, self.step_failed) = (true, Some(line.trim().to_owned()));
        } else if has("up_to_date") || matches!(group(&found, "outcome"), "UP-TO-DATE" | "FROM-CACHE") {
            (self.is_recognised, self.is_in_step, self.reused) = (true, false, Some(line.trim().to_owned()));
        } else if has("skipped") {
            self.left_some_out = true;
        } else if has("next_step") || has("outcome") {
            if self.is_in_step {
                self.close();
            }
        } else {
            self.has_closed |= self.is_in_step;
            (self.is_recognised, self.is_in_step) = (true, true);
        }
    }

    pub(super) fn message(&mut self, message: &str, is_error: bool, is_about_a_comment: bool) {
        if regex!("^(?:An internal exception|fatal error|cannot read|Error (?:reading|writing))").is_match(message)
            && self.is_recognised
        {
            self.failure = Some(Ending::Died(message.to_owned()));
        }
        let invocation = self.invocation();
        invocation.has_messages = true;
        invocation.reads_comments |= is_about_a_comment;
        if is_error && !message.starts_with("warnings found and -Werror") {
            invocation.first_error.get_or_insert_with(|| message.to_owned());
        }
    }

    /// `was_stopped_by_reference` says whether one of the errors is a broken reference.
    pub(super) fn ending(self, was_stopped_by_reference: bool) -> Ending {
        let is_open = self.is_in_step || self.current.has_started && !self.current.is_counted;
        match (self.failure, self.step_failed) {
            (Some(failure), _) => failure,
            (None, Some(step)) if !self.has_counted_errors => Ending::Died(step),
            (None, Some(_)) if self.left_some_out && was_stopped_by_reference => Ending::Stopped,
            (None, Some(step)) if self.left_some_out => Ending::Died(step),
            _ if is_open => Ending::CutShort,
            _ if self.has_closed => Ending::with_count(self.counted, self.messages),
            _ => self.reused.map_or(Ending::Unknown, Ending::Died),
        }
    }

    fn invocation(&mut self) -> &mut Invocation {
        if self.current.is_counted {
            self.current = Invocation::default();
        }
        &mut self.current
    }

    /// Reads a count such as `3 errors`. The compiler prints such counts too, so a count matters only after a sign of
    /// Javadoc.
    pub(super) fn count(&mut self, count: &str, of_errors: bool) {
        let Invocation { has_started, reads_comments, .. } = self.current;
        if has_started || reads_comments || self.is_in_step || self.step_failed.is_some() {
            if !reads_comments && let Some(error) = self.current.first_error.clone() {
                self.failure = Some(Ending::Died(error));
            } else if count == DEFAULT_LIMIT {
                self.failure.get_or_insert(Ending::Capped(RAISE_THE_LIMIT));
            }
            self.counted = self.counted.max(count.replace([',', '.'], "").parse().unwrap_or(0));
            self.has_counted_errors |= of_errors;
            self.close();
        }
        self.current.is_counted = true;
    }

    fn close(&mut self) {
        (self.is_in_step, self.has_closed, self.current.is_counted) = (false, true, true);
    }
}
