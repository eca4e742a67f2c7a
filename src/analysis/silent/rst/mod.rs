//! Markup in reST that a typo, or a habit from Markdown, keeps from being a link.

mod links;
mod names;
mod quoting;
mod roles;

use self::links::{links_in_emphasis, misplaced_backquotes, misshapen_links};
pub(super) use self::names::{names_without_underscore, objects_without_role, titles_without_role, undefined_names};
use self::quoting::without_literals;
use self::roles::misshapen_roles;
use super::fault::{Fault, Lack};
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, quote, regex};

/// `running` is the text without its samples and comments.
pub(super) fn faults(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let text = without_literals(running);
    let mut faults = misshapen_roles(&text, source);
    faults.extend(misshapen_links(&text, source));
    faults.extend(links_in_emphasis(&text));
    faults.extend(misplaced_backquotes(&text, source));
    faults
}

/// For a Python file. A link in Markdown's style is left alone there, since an extension may convert docstrings.
pub(super) fn faults_in_roles(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let text = without_literals(running);
    let mut faults = misshapen_roles(&text, source);
    faults.extend(links_in_emphasis(&text));
    faults
}

/// `.. include: a.rst` is a comment, and `..include:: a.rst` is text. Comments are gone from `running`.
pub(super) fn misshapen_directives(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let directives = regex!(
        r"(?mR)^(?<whole>\.\.(?<gap> *)(?<name>include|literalinclude|image|figure)(?<colons>::?)(?<space> *)(?<file>[\w./-]+\.\w+))[ \t]*$"
    );
    let faults = directives.captures_iter(source.text()).filter_map(|found| {
        let span = found.name("whole")?.range();
        let is_text = running.get(span.clone())?.starts_with("..");
        let problem = match (group(&found, "gap"), group(&found, "colons"), group(&found, "space")) {
            ("", ..) if is_text => "a space must follow the two dots",
            (_, ":", _) => "a directive's name needs two colons",
            (_, _, "") => "a space must follow the two colons",
            _ => return None,
        };
        Some(Fault {
            message: format!("The page is published without {}, because {problem}.", quote(group(&found, "file"))),
            fix: Some(format!(".. {}:: {}", group(&found, "name"), group(&found, "file"))),
            span,
            lack: Lack::Markup,
        })
    });
    faults.collect()
}
