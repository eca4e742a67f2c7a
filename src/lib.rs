//! Reports the documentation cross-references that a pull request newly breaks.
//!
//! The product is the `xref-guard` command and its GitHub action. `docs/architecture.md` maps the code.

mod action;
mod build;
mod cli;
mod compare;
mod config;
mod entry;
mod explain;
mod finding;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod github;
mod init;
mod judge;
mod language;
mod limits;
mod lines;
mod locate;
mod log;
mod name;
mod net;
mod parallel;
mod patch;
mod paths;
mod pipeline;
mod pr;
mod publish;
mod report;
mod snapshot;
mod source;
mod text;
mod tool;
mod tree;
mod warning;

pub use cli::main;
