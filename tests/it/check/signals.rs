//! However a check ends, its builds end with it.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::Project;

/// The tool is a grandchild that ignores polite signals, and its parent has already gone.
const BUILD: [&str; 2] = [
    "--",
    "test -e $BUILDS.go || { (sh -c 'trap \"\" INT TERM HUP; echo $$ >>$BUILDS.tools; exec sleep 600' &); sleep 600; }; sh build.sh",
];

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("{what} never happened");
}

fn start(project: &Project) -> Child {
    project.write("../builds.tools", "");
    let check = project.command(&BUILD).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().unwrap();
    wait_until("the start of both builds", || project.read("../builds.tools").lines().count() == 2);
    check
}

fn has_living_tool(project: &Project) -> bool {
    let states = project.shell("for id in $(cat $BUILDS.tools); do ps -o stat= -p $id || true; done");
    states.lines().any(|state| !state.trim().starts_with('Z'))
}

#[test]
fn a_signal_ends_the_whole_build_and_leaves_nothing_behind() {
    for kill in ["kill -INT -", "kill -TERM ", "kill -USR1 "] {
        let project = Project::new();
        let (before, mut check) = (project.state(), start(&project));
        assert!(has_living_tool(&project));
        project.shell(&format!("{kill}{}", check.id()));
        assert_eq!(check.wait().unwrap().code(), Some(2));
        assert!(!has_living_tool(&project));
        assert_eq!(project.state(), before);
    }
}

#[test]
fn killing_the_group_ends_the_build_and_the_next_check_removes_the_copies() {
    let project = Project::new();
    let (before, mut check) = (project.state(), start(&project));
    project.shell(&format!("kill -KILL -{}; touch $BUILDS.go", check.id()));
    check.wait().unwrap();
    wait_until("the end of the build", || !has_living_tool(&project));
    assert!(project.command(&BUILD).output().unwrap().status.success());
    assert_eq!((project.state(), project.builds()), (before, 2));
}
