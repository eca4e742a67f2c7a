//! What the step leaves with the runner: the JSON report, the added URLs, the outputs and the job summary.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::inputs::variable;
use crate::analysis::report::{self, Format};
use crate::pull_request::PullOutcome;

pub(super) fn write(outcome: &PullOutcome, name: &str) -> Result<()> {
    let PullOutcome { report, context, .. } = outcome;
    write_summary(&report::markdown::summary(report, context))?;
    let verdict = report.verdict.as_str();
    let new = report.new.iter().filter(|finding| finding.is_reference()).count();
    let fixed = report.fixed.iter().filter(|finding| finding.is_reference()).count();
    append("GITHUB_OUTPUT", &format!("verdict={verdict}\nnew={new}\nfixed={fixed}\n"))?;

    let stem = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    write_file("report", &format!("{stem}-report.json"), &report::render(report, Format::Json, context))?;
    write_file("added-urls", &format!("{stem}-added-urls.txt"), &report::render(report, Format::Urls, context))?;
    Ok(())
}

/// Writes a file into the workspace, and gives its name as an output.
fn write_file(output: &str, file: &str, text: &str) -> io::Result<()> {
    let path = PathBuf::from(variable("GITHUB_WORKSPACE").unwrap_or_default()).join(file);
    // The pull request may have put a symbolic link here, which must be replaced and not followed.
    let _ = fs_err::remove_file(&path);
    match fs_err::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => append("GITHUB_OUTPUT", &format!("{output}={file}\n"))?,
        Err(error) => tracing::warn!("there is no file for the output `{output}`: {error}"),
    }
    Ok(())
}

pub(super) fn write_summary(markdown: &str) -> io::Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

fn append(file_variable: &str, text: &str) -> io::Result<()> {
    let Some(path) = variable(file_variable) else { return Ok(()) };
    fs_err::OpenOptions::new().create(true).append(true).open(path)?.write_all(text.as_bytes())
}
