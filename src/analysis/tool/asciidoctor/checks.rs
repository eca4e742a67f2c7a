//! The check that Asciidoctor runs only on request.

use crate::analysis::model::warning::Check;
use crate::analysis::text::{group, regex};

pub(super) static IDS: Check = Check {
    subject: "references to ids, which requires `asciidoctor -v` or `antora --log-level info`",
    by_default: true,
    files: &["Makefile", "Rakefile", "package.json", ".yml", ".yaml", ".sh"],
    switch: |line| {
        let command =
            regex!(r"^[^#]*\basciidoctor(?:-pdf|-epub3)? (?<arguments>.*\.a(?:scii)?doc\b.*)").captures(line)?;
        let arguments = group(&command, "arguments");
        let is_verbose = regex!(r"(?:^| )(?:-[a-z]*v[a-z]*|--verbose)(?: |$)").is_match(arguments);
        // A variable may hold the flag.
        (is_verbose || !arguments.contains('$')).then_some(is_verbose)
    },
};
