//! Marks on the lines of a pull request: as workflow commands, which need no token, and for a check run.

use std::collections::HashSet;

use super::diagnostic::{self, Diagnostic, Level};
use super::escape::{self, command_message, command_property};
use crate::analysis::model::finding::Report;
use crate::analysis::text::quote;

/// The runner turns no more commands of one level into annotations.
const MAX_PER_LEVEL: usize = 10;

/// A mark that a check run puts on a line.
pub(crate) struct Annotation<'a> {
    pub(crate) path: &'a str,
    pub(crate) line: u32,
    pub(crate) level: &'static str,
    pub(crate) title: &'static str,
    pub(crate) message: String,
}

/// One command a line. `passes` turns errors into warnings, so that a green job shows no red.
pub(crate) fn workflow_commands(report: &Report, passes: bool) -> String {
    let diagnostics = diagnostics(report, passes);
    let mut commands = String::new();
    for (level, name) in [(Level::Error, "error"), (Level::Warning, "warning"), (Level::Notice, "notice")] {
        let all: Vec<_> = diagnostics.iter().filter(|diagnostic| diagnostic.level == level).collect();
        let shown = if all.len() > MAX_PER_LEVEL { MAX_PER_LEVEL - 1 } else { all.len() };
        for diagnostic in all.iter().take(shown) {
            let file = diagnostic.path.map(|path| format!("file={},", command_property(path))).unwrap_or_default();
            let line = diagnostic.line.map(|line| format!("line={line},")).unwrap_or_default();
            let message = command_message(&diagnostic.message);
            commands += &format!("::{name} {file}{line}title={}::{message}\n", title(diagnostic));
        }
        if shown < all.len() {
            let total = all.len();
            commands += &format!("::{name}::Only {shown} of {total} are annotated. The job summary has the rest.\n");
        }
    }
    commands
}

/// The gravest first, and none twice. A check run can mark only files.
pub(crate) fn for_check_run(report: &Report, passes: bool) -> Vec<Annotation<'_>> {
    let diagnostics = diagnostics(report, passes);
    let mut seen = HashSet::new();
    let annotations = diagnostics.iter().filter_map(|diagnostic| {
        let (path, line) = (diagnostic.path?, diagnostic.line.unwrap_or(1));
        let level = match diagnostic.level {
            Level::Error => "failure",
            Level::Warning => "warning",
            Level::Notice => "notice",
        };
        let message = escape::terminal(&diagnostic.message).into_owned();
        seen.insert((path, line, message.clone())).then(|| Annotation {
            path,
            line,
            level,
            title: title(diagnostic),
            message,
        })
    });
    annotations.collect()
}

fn diagnostics(report: &Report, passes: bool) -> Vec<Diagnostic<'_>> {
    let mut diagnostics = diagnostic::list(report, quote, str::to_owned);
    if passes {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.level = diagnostic.level.max(Level::Warning));
    }
    diagnostics
}

fn title(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.finding {
        Some(finding) if finding.is_reference() => "Broken cross-reference",
        Some(_) => "Docs warning",
        None => "Inconclusive",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::report::samples::{broken, inconclusive, report};

    #[test]
    fn a_command_names_the_file_and_line() {
        let report = report(vec![broken("50%", "a,b.rst", 4)]);
        let start = "file=a%2Cb.rst,line=4,title=Broken cross-reference::Broken reference to the label `50%25`.";
        assert!(workflow_commands(&report, false).starts_with(&format!("::error {start}")));
        assert!(workflow_commands(&report, true).starts_with(&format!("::warning {start}")));
    }

    #[test]
    fn the_last_command_that_the_runner_shows_gives_the_full_count() {
        let commands = workflow_commands(&report((1..=11).map(|line| broken("x", "a.rst", line)).collect()), false);
        assert_eq!(commands.lines().count(), 10);
        assert!(commands.lines().last().unwrap().contains("9 of 11"));
    }

    #[test]
    fn an_inconclusive_report_is_an_error() {
        assert!(workflow_commands(&inconclusive(), false).starts_with("::error title=Inconclusive::"));
    }

    #[test]
    fn a_check_run_marks_each_place_in_the_repository_once() {
        let report = report(vec![broken("x", "a.rst", 0), broken("x", "a.rst", 0), broken("x", "/usr/lib/a.py", 2)]);
        let annotations = for_check_run(&report, false);
        assert_eq!(annotations.len(), 1);
        assert_eq!(annotations[0].line, 1);
    }
}
