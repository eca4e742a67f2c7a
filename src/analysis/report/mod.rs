//! Reports as text for each kind of reader. Every format is a pure function of a [`Report`].

pub(crate) mod annotations;
mod context;
mod diagnostic;
pub(crate) mod escape;
mod json;
pub(crate) mod markdown;
pub(crate) mod patch;
mod rdjson;
#[cfg(test)]
pub(crate) mod samples;
mod sarif;
mod scan;
mod text;
mod urls;
pub(crate) mod wording;

pub(crate) use self::context::RenderContext;
pub(crate) use self::scan::{ScanFormat, render_scan};
use crate::analysis::model::finding::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a terminal, with the source lines
    #[default]
    Text,
    /// The whole report
    Json,
    /// As in the review
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// For reviewdog
    Rdjson,
    /// The suggested fixes, for `git apply`
    Patch,
    /// The links to other sites that the change writes, one a line, for a link checker
    Urls,
}

pub(crate) fn render(report: &Report, format: Format, context: &RenderContext) -> String {
    match format {
        Format::Text => text::report(report, context.in_colour),
        Format::Json => json::report(report),
        Format::Markdown => markdown::report(report, context),
        Format::Sarif => sarif::report(report),
        Format::Rdjson => rdjson::report(report),
        Format::Patch => patch::report(report),
        Format::Urls => urls::report(report),
    }
}
