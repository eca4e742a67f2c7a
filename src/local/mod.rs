//! The machine that the program runs on: its files and its other programs.

pub(crate) mod baseline;
pub(crate) mod build;
pub(crate) mod copy;
pub(crate) mod dependents;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod hosting;
pub(crate) mod interruption;
mod processes;
mod relocation;
pub(crate) mod rewrite;
mod scratch;
pub(crate) mod site;
pub(crate) mod stamp;
pub(crate) mod store;
pub(crate) mod tracked;
pub(crate) mod workspace;
