//! What is built where no command is given.

use super::{Project, new};

/// A project with no `build` setting, whose `sphinx-build` lists its arguments.
fn project() -> Project {
    let project = Project::new();
    let script =
        "#!/bin/sh\necho \"$*\" >>$HOME/calls\ncase $* in *second*) cd second ;; esac\nsh $XREF_GUARD_BUILD/build.sh\n";
    project.write("../bin/sphinx-build", script);
    project.write("docs/conf.py", "project = 'Kiln'\n");
    project.shell("rm -r .github && chmod +x ../bin/*");
    project.commit_to_main();
    project
}

#[test]
fn the_tools_usual_command_runs() {
    let project = project();
    project.rename_label();
    project.check(1, &[]);
    assert!(project.shell("cat $HOME/calls").ends_with("-b html docs _site\n"));
}

#[test]
fn the_projects_own_task_comes_first() {
    let project = project();
    project.write("Makefile", "docs:\n\techo '.. _made:' >docs/made.rst\n\tsphinx-build docs _build\n.PHONY: docs\n");
    project.commit_to_main();
    project.write("docs/new.rst", "See :ref:`made`.\n");
    project.check(0, &[]);
}

#[test]
fn each_project_that_the_change_can_affect_is_built() {
    let project = project();
    project.shell("mkdir second && cp -R docs second");
    project.commit_to_main();
    project.shell("sed s/_wiring/_cabling/ docs/setup.rst >second/docs/setup.rst");
    assert_eq!(new(&project.check(1, &[])), ["second/docs/index.rst:4 wiring -> cabling"]);
    assert_eq!(project.builds(), 2);
    project.rename_label();
    assert_eq!(new(&project.check(1, &[])).len(), 2);
}

#[test]
fn a_project_that_includes_anothers_page_is_built_with_it() {
    let project = project();
    project.shell("mkdir second && cp -R docs second && echo '.. include:: ../second/docs/a.rst' >docs/both.rst");
    project.commit_to_main();
    project.write("second/docs/a.rst", "Text\n");
    project.check(0, &[]);
    assert_eq!(project.builds(), 4);
}

#[test]
fn plain_markdown_needs_no_build() {
    let project = Project::new();
    project.shell("git rm -rq docs build.sh .github");
    project.write("docs/firing.md", "# Firing\n");
    project.commit_to_main();
    project.write("docs/index.md", "See [firing](firng.md).\n");
    project.check(1, &[]);
    project.check(0, &["--fix"]);
    assert_eq!(project.read("docs/index.md"), "See [firing](firing.md).\n");

    // A Makefile among the pages shows that something builds them.
    project.write("docs/Makefile", "all:\n\t./render\n");
    assert!(project.refusal(&[]).contains("--no-build"));
    project.check(0, &["--no-build"]);
}
