//! Reports as text for each kind of reader. Every format is a pure function of a [`Report`].

mod json;
mod text;

use crate::finding::{Report, Scan};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a terminal, with the source lines
    #[default]
    Text,
    /// The whole report
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ScanFormat {
    /// The broken references, for a terminal
    #[default]
    Text,
    /// Every warning
    Json,
}

pub(crate) fn render(report: &Report, format: Format) -> String {
    match format {
        Format::Text => text::report(report),
        Format::Json => json::report(report),
    }
}

pub(crate) fn render_scan(scan: &Scan, format: ScanFormat) -> String {
    match format {
        ScanFormat::Text => text::scan(scan),
        ScanFormat::Json => json::scan(scan),
    }
}
