//! The command line: the list of commands, their output and the exit status.

mod action;
mod check;
mod diff;
mod init;
mod output;
mod pr;
mod scan;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::output::print;
use crate::analysis::model::exit::Exit;

const AFTER_HELP: &str = "\
Examples:
  xref-guard check
  xref-guard scan build.log --repo .
  xref-guard diff --base main.log --head branch.log --patch change.patch --repo .
  xref-guard pr OWNER/REPO#123
  xref-guard init

Exit status: 0 pass, 1 fail, 2 usage, configuration or I/O error, 3 inconclusive.";

/// Reports the links and cross-references that a change breaks in the docs. Those that were already broken do not count.
#[derive(Parser)]
#[command(name = "xref-guard", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Report the links that your change breaks. Builds the docs before and after the change, if they need a build
    Check(check::CheckArguments),
    /// List every broken reference, old ones too, in a build log, a built site or a checkout
    Scan(scan::ScanArguments),
    /// Report the links that a change breaks, from logs, sites or a patch that you already have. Builds nothing
    Diff(diff::DiffArguments),
    /// Check a pull request on GitHub, as the action would
    Pr(Box<pr::PrArguments>),
    /// Run as the GitHub action, which reads INPUT_* and GITHUB_*
    Action,
    /// Write a GitHub workflow that checks the pull requests of this repository
    Init(init::InitArguments),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  xref-guard completions bash > ~/.local/share/bash-completion/completions/xref-guard"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::start_diagnostics();
    let exit = run(cli.command).unwrap_or_else(|error| {
        tracing::error!("{error:#}");
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(command: CliCommand) -> Result<Exit> {
    match command {
        CliCommand::Check(arguments) => check::run(&arguments),
        CliCommand::Scan(arguments) => scan::run(&arguments),
        CliCommand::Diff(arguments) => diff::run(&arguments),
        CliCommand::Pr(arguments) => pr::run(*arguments),
        CliCommand::Action => action::run(),
        CliCommand::Init(arguments) => init::run(&arguments),
        CliCommand::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "xref-guard", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Pass)
}
