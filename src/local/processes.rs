//! Ends all the processes of a build.
//!
//! A build stays in this program's process group, so that Ctrl-Z, a password prompt and a kill of the whole group reach
//! it. Its processes are recognised by a variable that they inherit, also after they have left their parent or group.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};

/// Holds the folder that the build runs in.
pub(super) const VARIABLE: &str = "XREF_GUARD_BUILD";

const PAUSE: Duration = Duration::from_millis(50);
/// How many pauses a process gets to end by itself, and so to stop a container or release a lock.
const MAX_POLITE_ROUNDS: usize = 20;
const MAX_ROUNDS: usize = 60;

pub(super) fn end_build_in(folder: &Path) {
    let mut marker = OsString::from(format!("{VARIABLE}="));
    marker.push(folder);
    let Ok(mut system) = System::new() else {
        return tracing::warn!("cannot list the processes, so the build in `{}` may still run", folder.display());
    };
    let mut members = HashSet::new();
    for round in 0..MAX_ROUNDS {
        let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        members = members_of(&system, &marker, &members);
        if members.is_empty() {
            return;
        }
        // A parent goes first, since it would start its next command once its child has ended.
        let mut processes: Vec<_> = members.iter().filter_map(|id| system.process(*id)).collect();
        processes.sort_by_key(|process| (process.start_time(), process.pid()));
        for process in processes {
            let was_asked = round < MAX_POLITE_ROUNDS && (round > 0 || process.kill_with(Signal::Term).is_some());
            if !was_asked {
                process.kill();
            }
        }
        std::thread::sleep(PAUSE);
    }
    tracing::warn!("some processes of the build in `{}` could not be ended", folder.display());
}

/// The living processes that have the marker or were `known` before, and their descendants, which may have dropped it.
fn members_of(system: &System, marker: &OsString, known: &HashSet<Pid>) -> HashSet<Pid> {
    let living = || system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    let marked = living().filter(|process| known.contains(&process.pid()) || process.environ().contains(marker));
    let mut members: HashSet<_> = marked.map(|process| process.pid()).collect();
    loop {
        let children = living().filter(|process| process.parent().is_some_and(|parent| members.contains(&parent)));
        let new: Vec<_> = children.map(|child| child.pid()).filter(|child| !members.contains(child)).collect();
        if new.is_empty() {
            return members;
        }
        members.extend(new);
    }
}
