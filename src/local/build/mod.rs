//! Runs the docs build in a copy of one side.

mod environment;
mod outcome;
mod python;

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

pub(crate) use self::outcome::BuildOutcome;
pub(crate) use self::python::restore_editable_installs;
use super::interruption;
use super::workspace::Workspace;

const POLL_INTERVAL: Duration = Duration::from_millis(25);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct BuildCommand {
    /// One line for the shell, or a program and its arguments.
    pub(crate) words: Vec<String>,
    pub(crate) variables: Vec<(&'static str, &'static str)>,
}

/// A build that has started. Dropping its workspace ends it.
pub(crate) struct Running {
    /// "base" or "head".
    side: &'static str,
    child: Child,
    log: PathBuf,
    started: Instant,
    next_progress: Duration,
    status: Option<ExitStatus>,
}

impl BuildCommand {
    pub(crate) fn text(&self) -> String {
        self.words.join(" ")
    }

    /// Both of the build's output streams go to `log`.
    pub(crate) fn start(&self, side: &'static str, workspace: &Workspace, log: &Path) -> Result<Running> {
        let words: Vec<_> = self.words.iter().map(|word| workspace.relocation.text(word)).collect();
        let mut command = match words.as_slice() {
            [program, arguments @ ..] if !arguments.is_empty() => program_call(program, arguments),
            _ => shell(&words.concat()),
        };
        environment::set(&mut command, workspace, side)?;
        let output = fs_err::File::create(log)?.into_file();
        command.envs(self.variables.iter().copied()).current_dir(workspace.top());
        interruption::check()?;
        let child = match command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let program = self.words.first().map_or("", String::as_str);
                bail!("cannot find `{program}`; install it, or activate the environment that has it")
            }
            child => child.with_context(|| format!("cannot run `{}`", self.text()))?,
        };
        let (log, started) = (log.to_owned(), Instant::now());
        Ok(Running { side, child, log, started, next_progress: PROGRESS_INTERVAL, status: None })
    }
}

/// Waits until all the builds have ended, or the time is up.
pub(crate) fn wait(builds: &mut [Running], max_time: Duration) -> Result<()> {
    let started = Instant::now();
    while !builds.iter().all(Running::has_ended) && started.elapsed() < max_time {
        std::thread::sleep(POLL_INTERVAL);
        interruption::check()?;
        builds.iter_mut().try_for_each(Running::poll)?;
    }
    // Ctrl-C reaches the builds too, and their end is then no result.
    interruption::check()
}

impl Running {
    pub(crate) fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    /// `None` if a signal ended it.
    pub(crate) fn status(&self) -> Option<i32> {
        self.status?.code()
    }

    fn poll(&mut self) -> io::Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        self.status = self.child.try_wait()?;
        let (side, elapsed) = (self.side, self.started.elapsed());
        if self.has_ended() {
            tracing::info!("the {side} build {} after {:.1} s", how_it_ended(self.status()), elapsed.as_secs_f32());
        } else if elapsed > self.next_progress {
            tracing::info!("{side} {:4} s: {}", self.next_progress.as_secs(), last_lines(&self.log, 1).concat());
            self.next_progress += PROGRESS_INTERVAL;
        }
        Ok(())
    }
}

pub(crate) fn how_it_ended(status: Option<i32>) -> String {
    match status {
        Some(0) => "finished".to_owned(),
        Some(status) => format!("exited with {status}"),
        None => "was killed".to_owned(),
    }
}

fn program_call(program: &str, arguments: &[String]) -> Command {
    // Windows runs `npm` and `make.bat` only through its shell.
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { program });
    if cfg!(windows) {
        command.args(["/C", program]);
    }
    command.args(arguments);
    command
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(command.args(["/S", "/C"]), format!("\"{line}\""));
    command
}

/// The last lines that a log holds so far, without the blank ones.
pub(crate) fn last_lines(log: &Path, most: usize) -> Vec<String> {
    let tail = tail(log).unwrap_or_default();
    let tail = anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string();
    let lines: Vec<_> = tail.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.iter().skip(lines.len().saturating_sub(most)).map(|line| (*line).to_owned()).collect()
}

fn tail(log: &Path) -> io::Result<Vec<u8>> {
    const BYTES: u64 = 4096;
    let mut file = fs_err::File::open(log)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(BYTES)))?;
    let mut tail = Vec::new();
    file.take(BYTES).read_to_end(&mut tail)?;
    Ok(tail)
}
