//! What Doxygen's messages mean.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::model::warning::{Check, Kind, Origin, Warning};
use crate::analysis::text::paths;
use crate::analysis::text::{compile, group, regex};

pub(super) static GROUPS: Check = Check {
    subject: "the groups that `\\ingroup` names, as Doxygen 1.9.4 does not",
    by_default: true,
    files: &[],
    switch: |_| None,
};

/// 1.18 quotes the names of files, and 1.9.4 does not.
static REFERENCES: LazyLock<Vec<(Regex, Kind)>> = LazyLock::new(|| {
    let patterns = [
        // unable to resolve reference to 'knuth' for \cite command
        (r"unable to resolve reference to [`'](?<target>.*)' for \\cite", Kind::Citation),
        (r"unable to resolve (?:reference|link) to [`'](?<target>.*)' for \\", Kind::Any),
        // explicit link request to 'fire' could not be resolved
        (r"explicit link request to '(?<target>.*?)' (?:in layout file .* )?could not be resolved", Kind::Object),
        // @copybrief or @copydoc target 'fire' not found
        (r"@copy\w+ or @copydoc target '(?<target>.*)' not found", Kind::Any),
        // included dot file a.dot is not found. Check your EXAMPLE_PATH
        (r"(?:included (?:\w+ )?|image )file '?(?<target>.+?)'? is not found", Kind::File),
        // \include{doc} file 'a.md' not found
        (r"\\\w+\{doc\} file '(?<target>.*)' not found", Kind::File),
        // block marked with [soak] for \snippet should appear twice in file a.c, found it 0 times
        (
            r"block marked with \[?(?<target>.*?)\]? for \\snippet\S* should appear twice in file (?<file>.*), found",
            Kind::Anchor,
        ),
        // \cite command to 'knuth' does not have an associated number
        (r"\\cite command to '(?<target>.*)' does not have an associated number", Kind::Citation),
        // reference to unknown section cooling
        (r"reference to unknown section (?<target>\S+)", Kind::Label),
        // Found non-existing group 'ovens' for the command '@ingroup', ignoring command
        (r"Found non-existing group '(?<target>[^']*)'", Kind::Label),
    ];
    patterns.into_iter().map(|(pattern, kind)| (compile(&format!("^{pattern}")), kind)).collect()
});

pub(super) fn is_reference(message: &str) -> bool {
    REFERENCES.iter().any(|(pattern, _)| pattern.is_match(message))
}

/// Whether only Doxygen words a warning like this.
pub(super) fn is_distinctive(message: &str) -> bool {
    let other = regex!(
        r"(?x) (?:is|are)\ not\ (?:\(all\)\ )?documented | of\ command\ @param | @param\ documentation | ^documented\ (?:symbol|empty)
        | ^Found\ unknown\ command | ^Unsupported\ xml/html\ tag | ^no\ (?:uniquely\ )?matching\ (?:class|file)\ member"
    );
    other.is_match(message) || is_reference(message)
}

pub(super) fn classify(message: &str, origin: Origin) -> Warning {
    let known = REFERENCES.iter().find_map(|(pattern, kind)| Some((pattern.captures(message)?, *kind)));
    let Some((found, kind)) = known else { return Warning::other(origin, message) };
    let mut target = group(&found, "target").to_owned();
    // A Markdown link to a file outside `INPUT` is shown by its full path, which differs between checkouts.
    if let Some(file) = origin.file.as_deref().filter(|file| paths::is_absolute(file) && paths::is_absolute(&target)) {
        let (file, linked) = (paths::normalise(file), paths::normalise(&target));
        target = paths::relative_to(paths::folder(&file).trim_start_matches('/'), linked.trim_start_matches('/'));
    }
    let mut warning = Warning::broken(kind, &target, origin, message);
    warning.check = message.starts_with("Found non-existing group").then_some(&GROUPS);
    match found.name("file") {
        Some(file) => warning.identified_as(format!("{}#{target}", paths::file_name(file.as_str()))),
        None => warning,
    }
}

/// Keeps one warning for each broken place.
pub(super) fn drop_repeats(warnings: &mut Vec<Warning>) {
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert((warning.origin.clone(), warning.message.clone())));

    let (mut missing_files, mut lines_missing_a_file, mut briefs) = (HashSet::new(), HashSet::new(), HashSet::new());
    for warning in warnings.iter() {
        let (Some(reference), Some(line)) = (&warning.reference, warning.origin.line) else { continue };
        if reference.kind == Kind::File {
            missing_files.insert(reference.target.clone());
            lines_missing_a_file.insert(warning.origin.clone());
        } else if warning.message.starts_with("@copybrief") {
            // The details of the same `\copydoc` are reported on its line or the next.
            let lines = [line.get(), line.get().saturating_add(1)];
            briefs.extend(lines.map(|line| (warning.origin.file.clone(), line, reference.target.clone())));
        }
    }
    warnings.retain(|warning| {
        let Some(reference) = &warning.reference else { return true };
        let is_repeat = match (reference.kind, warning.origin.line) {
            (Kind::File, None) => missing_files.contains(&reference.target),
            (Kind::Anchor, _) => lines_missing_a_file.contains(&warning.origin),
            (_, Some(line)) if warning.message.starts_with("@copydetails") => {
                briefs.contains(&(warning.origin.file.clone(), line.get(), reference.target.clone()))
            }
            _ => false,
        };
        !is_repeat
    });
}
