//! The docs tools. Each folder holds what is known of one tool, and nothing of log envelopes, comparison or other tools.

pub(crate) mod addresses;
#[cfg(test)]
mod addresses_tests;
mod asciidoctor;
mod astro;
mod description;
mod diagnostic;
pub(crate) mod dialect;
mod docsify;
mod documenter;
mod docusaurus;
mod doxygen;
mod eleventy;
mod gitbook;
mod heading_ids;
mod hugo;
pub(crate) mod inventory;
mod javadoc;
mod jekyll;
mod latex;
mod mdbook;
mod menu;
mod mintlify;
mod miss;
mod mkdocs;
mod mystmd;
mod own_links;
pub(crate) mod pattern;
mod pelican;
mod python;
mod quarto;
mod reprint;
mod routes;
mod runs;
mod rustdoc;
pub(crate) mod setup;
mod sphinx;
#[cfg(test)]
mod testing;
mod typedoc;
mod vitepress;
mod written;
mod zensical;
mod zola;

pub(crate) use self::description::{LogFormat, Parser, SilentSetting, Tool};
use crate::analysis::model::run::Run;

pub(crate) static TOOLS: &[&Tool] = &[
    &sphinx::TOOL,
    &latex::TOOL,
    &mkdocs::TOOL,
    &zensical::TOOL,
    &docusaurus::TOOL,
    &asciidoctor::TOOL,
    &doxygen::TOOL,
    &rustdoc::TOOL,
    &typedoc::TOOL,
    &javadoc::TOOL,
    &hugo::TOOL,
    &mdbook::TOOL,
    &jekyll::TOOL,
    &vitepress::TOOL,
    &eleventy::TOOL,
    &astro::TOOL,
    &zola::TOOL,
    &documenter::TOOL,
    &pelican::TOOL,
    &quarto::TOOL,
    &mystmd::TOOL,
    &gitbook::TOOL,
    &mintlify::TOOL,
    &docsify::TOOL,
    // One line a tool.
];

/// The tools whose messages are read, by name.
pub(crate) fn log_formats() -> impl Iterator<Item = (&'static str, &'static LogFormat)> {
    TOOLS.iter().filter_map(|tool| Some((tool.name, tool.log.as_ref()?)))
}

/// The naming rules of the tools that do not name a page by its path.
pub(crate) fn page_names() -> impl Iterator<Item = &'static addresses::PageNames> {
    TOOLS.iter().filter_map(|tool| tool.page_names)
}

/// The tool whose configuration a file is, if that tool shares names.
pub(crate) fn sharing_tool(configuration: &str) -> Option<(&'static Tool, &'static inventory::NameSharing)> {
    sharing_tools().find(|(tool, _)| tool.addressing.is_some_and(|it| (it.is_configuration)(configuration)))
}

pub(crate) fn sharing_tools() -> impl Iterator<Item = (&'static Tool, &'static inventory::NameSharing)> {
    TOOLS.iter().filter_map(|&tool| Some((tool, tool.name_sharing?)))
}

impl Tool {
    /// The tool that made a run. All configured patterns share one.
    pub(crate) fn of(run: &Run) -> &'static Self {
        TOOLS.iter().copied().find(|tool| tool.name == &*run.tool).unwrap_or(&pattern::TOOL)
    }
}
