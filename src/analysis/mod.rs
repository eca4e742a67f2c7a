//! From logs, a patch and sources to a report. Nothing in this folder reads a file, the network or the clock.

pub(crate) mod build;
pub(crate) mod choice;
mod compare;
pub(crate) mod coverage;
pub(crate) mod dependents;
pub(crate) mod edit;
mod explain;
mod language;
pub(crate) mod links;
mod locate;
mod log;
pub(crate) mod model;
mod normalize;
pub(crate) mod parallel;
pub(crate) mod pipeline;
mod redirects;
pub(crate) mod repo;
pub(crate) mod report;
mod settings;
mod silent;
pub(crate) mod site;
#[cfg(test)]
mod testing;
pub(crate) mod text;
pub(crate) mod tool;
