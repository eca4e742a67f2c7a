//! The machine that the program runs on: its files and its other programs.

pub(crate) mod build;
pub(crate) mod copy;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod rewrite;
pub(crate) mod site;
pub(crate) mod store;
pub(crate) mod tracked;
