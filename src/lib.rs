//! Reports the documentation cross-references that a pull request newly breaks.
//!
//! The product is the `xref-guard` command and its GitHub action. `docs/architecture.md` maps the code.

mod build;
mod cli;
mod config;
mod finding;
mod github;
mod init;
mod language;
mod limits;
mod lines;
mod log;
mod net;
mod patch;
mod paths;
mod pipeline;
mod publish;
mod report;
mod snapshot;
mod text;
mod tool;
mod warning;

pub use cli::main;
