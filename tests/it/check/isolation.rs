//! Each side is built from its own files, and no build reaches the real checkout.

use super::{Project, new, notes};

#[test]
fn a_git_hooks_variables_do_not_reach_the_copies() {
    let project = Project::new();
    project.rename_label();
    let before = project.state();
    let variables = [("GIT_DIR", project.top.join(".git")), ("GIT_INDEX_FILE", project.top.join(".git/index"))];
    assert_eq!(project.command(&[]).envs(variables).output().unwrap().status.code(), Some(1));
    assert_eq!(project.state(), before);
}

#[test]
fn a_build_sees_its_own_code_and_what_is_installed_but_no_old_output() {
    let project = Project::new();
    project.write("src/kiln/__init__.py", "base\n");
    project.write(".gitignore", "out/\n_version.py\nnode_modules/\n");
    project.commit_to_main();
    for path in ["src/kiln/__init__.py", "src/kiln/_version.py", "node_modules/tool/main.js", "out/old.html"] {
        project.write(path, "head\n");
    }
    project.shell("ln -s ../src/kiln node_modules/member && ln -s \"$PWD/src/kiln\" node_modules/linked");
    let top = project.top.to_str().unwrap();
    let own = format!("{top}/src/kiln/_*t__.py $PROJECT/src/kiln/_*t__.py node_modules/*/__init__.py");
    let build = format!("cat {own} src/kiln/_version.py node_modules/tool/* | xargs >>$HOME/seen; sh build.sh");
    project.check_with(&[("PROJECT", top)], 0, &["--", &build]);
    assert_eq!(project.shell("cat $HOME/seen"), "base base base base head head\nhead head head head head head\n");
}

#[test]
fn a_build_that_installs_writes_to_its_own_packages() {
    let project = Project::new();
    project.write(".gitignore", "node_modules/\n.venv/\n");
    project.write("node_modules/tool/main.js", "as installed\n");
    project.write(".venv/pyvenv.cfg", "home = /usr/bin\n");
    // Like pip's own script, this one names its environment by a full path.
    project.write(".venv/bin/installer", &format!("#!/bin/sh\ntouch {}/.venv/installed\n", project.top.display()));
    project.shell("chmod +x .venv/bin/installer");
    let path = project.shell("printf %s \"$PWD/.venv/bin:$PATH\"");
    let build = "installer && test -e .venv/installed && echo changed >node_modules/tool/main.js && sh build.sh";
    project.check_with(&[("PATH", &path)], 0, &["--", build]);
    assert_eq!(project.read("node_modules/tool/main.js"), "as installed\n");
}

#[test]
fn git_commands_in_a_build_stay_in_the_copy() {
    let project = Project::new();
    project.shell("git tag v1 && git config core.worktree \"$PWD\" && git config extensions.worktreeConfig true");
    project.write("draft.txt", "not committed\n");
    project.rename_label();
    let repository = || project.shell("git for-each-ref; git config --list --local");
    let before = repository();
    let build = "test -d .git/refs && git describe --tags && sh build.sh && \
                 git stash -u && git reset --hard && git clean -xdf && git tag -d v1 && git config a.b c";
    assert_eq!(new(&project.check(1, &["--", build])), ["docs/index.rst:4 wiring -> cabling"]);
    assert_eq!(repository(), before);
}

#[test]
fn old_output_that_is_untracked_hides_no_moved_page() {
    let project = Project::new();
    project.write("pages/index.html", "<a href=\"glaze.html\">Glaze</a>\n");
    project.write("pages/glaze.html", "<h1>Glaze</h1>\n");
    project.write("public/.gitkeep", "");
    project.commit_to_main();
    project.shell("cp pages/* public && mv pages/glaze.html pages/coat.html");
    project.check(1, &["--site", "public", "--", "cp pages/* public"]);
}

#[test]
fn a_script_that_names_the_real_checkout_does_not_pass() {
    let project = Project::new();
    project.write("fixed.sh", &format!("cd {} && sed /mkdir/d build.sh | sh\n", project.top.display()));
    project.commit_to_main();
    project.rename_label();
    assert!(notes(&project.check(3, &["--", "sh", "fixed.sh"])).contains("used `docs/index.rst` from your checkout"));
}

#[test]
fn python_imports_each_sides_own_code_through_an_import_hook() {
    let project = Project::new();
    project.write("code/deep/kiln.py", "print('base')\n");
    project.commit_to_main();
    project.write("code/deep/kiln.py", "print('head')\n");
    let hook = "import sys, importlib.util as util\n\
                class Hook:\n  def find_spec(name, *_):\n    \
                if name == 'kiln': return util.spec_from_file_location(name, 'TOP/code/deep/kiln.py')\n\
                sys.meta_path.insert(0, Hook)\n";
    project.write("../site/sitecustomize.py", &hook.replace("TOP", project.top.to_str().unwrap()));
    let site = project.shell("printf %s $HOME/site");
    project.check_with(&[("PYTHONPATH", &site)], 0, &["--", "python3 -c 'import kiln' >>$HOME/seen; sh build.sh"]);
    assert_eq!(project.shell("cat $HOME/seen"), "base\nhead\n");
}

#[test]
fn an_editable_install_outside_the_checkout_never_leads_to_a_removed_copy() {
    let project = Project::new();
    project.write("../site-packages/kiln.pth", "");
    let packages = project.shell("printf %s $HOME/site-packages");
    let build = "python3 -c pass && echo $PWD/src >$HOME/site-packages/kiln.pth && sh build.sh";
    project.check_with(&[("PYTHONPATH", &packages)], 0, &["--", build]);
    assert_eq!(project.read("../site-packages/kiln.pth"), project.shell("echo $(pwd -P)/src"));
}

#[test]
fn an_id_that_is_made_from_the_copys_path_is_not_called_removed() {
    let project = Project::new();
    project.write(".github/xref-guard.yml", "removed: fail\n");
    let build = r#"mkdir out && echo "<h1>Kiln</h1><h2 id=\"md$(pwd | sed s,/,_2,g)\">Use</h2>" >out/index.html"#;
    let output = project.check(0, &["--site", "out", "--", build]);
    assert_eq!(crate::support::json(&output)["removed"].to_string(), "[]");
}
