mod sites;

use serde_json::{Value, json};

use super::*;
use crate::analysis::repo::snapshot::Snapshot;

const CONF: (&str, &str) = ("docs/conf.py", "project = 'Kiln'\n");
const MKDOCS: (&str, &str) = ("mkdocs.yml", "site_name: Kiln\n");
const READTHEDOCS: (&str, &str) = (".readthedocs.yaml", "version: 2\nsphinx:\n  configuration: docs/conf.py\n");
const CI: &str = ".github/workflows/ci.yml";

fn plan(files: &[(&str, &str)]) -> Result<InitPlan> {
    let mut snapshot = Snapshot::default();
    for (path, text) in files {
        // As a Windows editor saves it.
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        snapshot.add((*path).to_owned(), text.len() as u64, text.as_bytes()).unwrap();
    }
    make(
        &ProjectFiles::new(&snapshot),
        &PlanOptions { default_branch: Some("main"), action: "OWNER/xref-guard@v0", no_build: false },
    )
}

fn text(files: &[(&str, &str)]) -> String {
    plan(files).unwrap().workflow.unwrap()
}

fn written(files: &[(&str, &str)]) -> Value {
    serde_yaml::from_str(&text(files)).unwrap()
}

fn inputs(files: &[(&str, &str)]) -> Value {
    written(files)["jobs"]["xref-guard"]["steps"][0]["with"].clone()
}

/// The command of each step of the new build, or the name of its action.
fn steps(files: &[(&str, &str)]) -> Vec<String> {
    let line =
        |step: &Value| step["run"].as_str().or_else(|| step["uses"].as_str()?.split('@').next()).map(str::to_owned);
    written(files)["jobs"]["docs"]["steps"].as_array().unwrap().iter().filter_map(line).collect()
}

/// The first line below the first mark.
fn marked(files: &[(&str, &str)]) -> Option<String> {
    let text = text(files);
    assert_eq!(text.matches(MARK).count(), plan(files).unwrap().describe().matches(MARK).count());
    let mut below = text.lines().skip_while(|line| !line.contains(MARK)).map(str::trim);
    below.find(|line| !line.starts_with('#')).map(str::to_owned)
}

fn running(command: &str) -> String {
    json!({"on": ["push", "pull_request"], "jobs": {"build": {"steps": [{"run": command}]}}}).to_string()
}

#[test]
fn read_the_docs_comes_before_a_workflow() {
    let workflow = written(&[READTHEDOCS, CONF, (CI, &running("sphinx-build docs out"))]);
    let gate = &workflow["jobs"]["xref-guard"];
    assert_eq!(gate["steps"], json!([{"uses": "OWNER/xref-guard@v0"}]));
    assert_eq!(gate["permissions"]["statuses"], "read");
    assert_eq!(workflow["on"], json!({"pull_request": null, "merge_group": null}));
}

const MAKEFILE: &str =
    "BUILD ?= sphinx-build\nall: lint\nlint:\n\tvale .\npages: html\n%: Makefile\n\t@$(BUILD) -M $@ . out\n";
const TOX: &str =
    "[testenv]\ncommands =\n  pytest\n  api: doxygen\n[testenv:manual]\nchangedir = docs\ncommands = make html\n";
const NOX: &str = "def lint(session):\n    \"\"\"Before mkdocs build.\"\"\"\n@nox.session(name=\"pages\")\ndef b(session):\n    \
                   session.run(\n        \"mkdocs\",\n        \"build\",\n    )\n";
const TASKS: &[(&str, &str)] = &[
    ("docs/Makefile", MAKEFILE),
    ("tox.ini", TOX),
    ("noxfile.py", NOX),
    ("justfile", "pages *flags: api\n    true\napi:\n    cargo doc\n"),
    ("scripts/build", "#!/bin/sh\n${PREFIX}mkdocs \"$@\"\n"),
    ("scripts/site.py", "def serve():\n    run(['mkdocs', 'serve'])\ndef build():\n    run(['mkdocs', 'build'])\n"),
    ("scripts/api.js", "/* Reads the\n javadoc comments. */\nmain();\n"),
    ("package.json", r#"{"scripts": {"ci": "yarn workspace web pages", "lint": "prettier docs"}}"#),
    (
        "site/package.json",
        r#"{"name": "web", "scripts": {"pages": "docusaurus build"}, "dependencies": {"@docusaurus/core": "3.7.0"}}"#,
    ),
    (
        "pyproject.toml",
        "[tool.hatch.envs.docs.scripts]\nbuild = 'mkdocs build'\n[tool.pixi.tasks]\napi = {cmd = 'doxygen'}\n",
    ),
];

#[test]
fn a_job_is_followed_to_its_docs_tool() {
    for command in [
        "pip install sphinx && python -m sphinx docs out",
        "uv run mkdocs build --strict",
        "cd api\ndoxygen\n",
        "mvn -B install javadoc:javadoc",
        "make -C docs pages",
        "cd docs && make SPHINXOPTS=\"-j 2\" html",
        "uvx tox run -e manual",
        "TOXENV=py313-api tox",
        "nox -s pages",
        "just pages",
        "./scripts/build build",
        "uv run scripts/site.py build",
        "npm run ci",
        "hatch run docs:build",
        "pixi run -e default api",
    ] {
        let workflow = running(command);
        // Each log shows all broken links, so that no job is copied for the sake of its site.
        let config = match command {
            "npm run ci" => ("site/docusaurus.config.js", ""),
            _ if !["sphinx", "make", "manual"].iter().any(|word| command.contains(word)) => ("notes.txt", ""),
            _ => ("tools/conf.py", "project = 'Kiln'\nnitpicky = True\n"),
        };
        let files = [TASKS, &[(CI, &workflow), config]].concat();
        assert_eq!(
            (inputs(&files), marked(&files)),
            (json!({"workflow": "ci.yml", "job": "build"}), None),
            "{command}"
        );
    }
}

#[test]
fn a_job_that_builds_no_pages_is_not_taken() {
    for command in [
        "apt-get install -y \\\n  doxygen graphviz",
        "# sphinx-build docs out",
        "cargo test --doc",
        "make -C docs",
        "make -C docs linkcheck",
        "tox -e py313",
        "nox -s lint",
        "python scripts/site.py serve",
        "node scripts/api.js",
        "yarn lint && yarn prettier docs --check",
        "sphinx-build tests/roots/basic out",
        "cd tests/site && mkdocs build",
    ] {
        let said = plan(&[TASKS, &[(CI, &running(command))]].concat()).unwrap().summary;
        assert!(!said.contains(CI), "{command}");
    }
}

#[test]
fn tasks_that_call_each_other_come_to_an_end() {
    let makefile = ("Makefile", "A = $(A)$(A)$(A)$(A)\na: b\n\t$(A)\nb: a\n\t$(MAKE) a A=$(A)$(A)\n");
    assert!(plan(&[makefile, (CI, &running("make a"))]).is_err());
}

#[test]
fn a_task_that_cannot_be_followed_is_marked() {
    assert_eq!(marked(&[CONF, (CI, &running("cmake --build out --target docs"))]).unwrap(), "job: build");
}

#[test]
fn the_job_is_named_as_github_shows_it() {
    let job = |jobs: &str| {
        let called =
            (".github/workflows/site.yml", "on: workflow_call\njobs: {a: {steps: [run: '${{ inputs.tool }}']}}");
        inputs(&[(CI, &format!("on: [push, pull_request]\njobs: {jobs}")), called])["job"].clone()
    };
    assert_eq!(job("{a: {name: 'Docs: [html]', steps: [run: doxygen]}}"), "Docs: [[]html[]]");
    assert_eq!(job("{a: {strategy: {matrix: {v: [test, doc]}}, steps: [run: 'cargo ${{ matrix.v }}']}}"), "a (*)");
    assert_eq!(job("{site: {uses: ./.github/workflows/site.yml, with: {tool: doxygen}}}"), "site / a");
    assert_eq!(job("{a: {name: 'On ${{ matrix.os }}', steps: [run: doxygen]}}"), "On *");
    assert_eq!(job("{a: {steps: [run: doxygen]}, b: {steps: [run: cargo doc]}}"), Value::Null);
}

#[test]
fn a_job_that_misses_pull_requests_or_the_baseline_is_copied() {
    for (triggers, jobs) in [
        ("push", ""),
        ("pull_request", ""),
        ("{pull_request: {paths: [docs/**]}, push: {}}", ""),
        ("{pull_request: {}, push: {tags: [v*]}}", ""),
        ("{pull_request: {branches: [release]}, push: {}}", ""),
        ("[push, pull_request]", "b: {if: github.event_name == 'push'},"),
        ("[push, pull_request]", "b: {if: needs.changes.outputs.docs == 'true'},"),
        ("[push, pull_request]", "b: {if: github.event.pull_request.draft == false},"),
    ] {
        let workflow = format!(
            "on: {triggers}\njobs: {{{jobs} a: {{needs: b, steps: [run: ./setup, run: doxygen, run: ./test]}}}}"
        );
        assert_eq!(steps(&[(CI, &workflow)]), ["./setup", "doxygen"], "{workflow}");
    }
}

#[test]
fn a_job_that_builds_a_fixed_branch_is_copied() {
    let workflow =
        "on: [push, pull_request]\njobs: {a: {steps: [{uses: actions/checkout@v4, with: {ref: main}}, run: doxygen]}}";
    assert_eq!(steps(&[(CI, workflow)]), ["actions/checkout", "doxygen"]);
    assert_eq!(inputs(&[(CI, &workflow.replace("main", "'${{ github.head_ref }}'"))])["job"], "a");
}

#[test]
fn the_steps_that_share_the_builds_condition_lose_it_too() {
    let workflow = "
on: [push, pull_request]
jobs:
  a:
    steps:
      - {run: ./mac, if: runner.os == 'macOS'}
      - {run: ./install, if: steps.changed.outputs.docs}
      - {run: doxygen, if: steps.changed.outputs.docs}
";
    let copied = json!([{"run": "./mac", "if": "runner.os == 'macOS'"}, {"run": "./install"}, {"run": "doxygen"}]);
    assert_eq!(written(&[(CI, workflow)])["jobs"]["docs"]["steps"], copied);
}

#[test]
fn a_hosts_build_gets_only_the_tools_that_the_host_has_ready() {
    let netlify = |command: &str| format!("[build]\npublish = 'out'\ncommand = '{command}'\n");
    assert_eq!(
        steps(&[("hugo.toml", ""), ("netlify.toml", &netlify("hugo"))])[1..3],
        ["sudo snap install hugo", "hugo"]
    );
    let command = "./download && ./mdbook build";
    assert_eq!(steps(&[("book.toml", ""), ("netlify.toml", &netlify(command))])[1], command);
}

#[test]
fn a_script_that_reads_a_secret_is_left_out_and_marked() {
    let install = "{run: 'pip install git+https://${KEY}@git.example.org/theme', env: {KEY: '${{ secrets.KEY }}'}}";
    let files = [(CI, &*format!("on: push\njobs: {{a: {{steps: [{install}, run: mkdocs build]}}}}"))];
    assert_eq!(steps(&files), ["mkdocs build"]);
    assert_eq!(marked(&files).unwrap(), "- run: mkdocs build");
}

#[test]
fn the_main_docs_come_before_lesser_ones_and_what_is_left_out_is_named() {
    let books = [("book.toml", ""), ("dev-guide/book.toml", "")];
    let lesser = "guide: {steps: [run: cd dev-guide && mdbook build]}";
    for (jobs, site, unchecked) in [
        (format!("{lesser}, test: {{steps: [run: mdbook build]}}"), "book", "check: dev-guide/book.toml."),
        ("a: {steps: [run: mdbook build && mdbook build dev-guide]}".to_owned(), "book", "check: dev-guide/book.toml."),
        (lesser.to_owned(), "dev-guide/book", "check: book.toml."),
        (
            lesser.replace("cd dev-guide && mdbook build", "mdbook build dev-guide"),
            "dev-guide/book",
            "check: book.toml.",
        ),
    ] {
        let files = [books[0], books[1], (CI, &format!("on: push\njobs: {{{jobs}}}"))];
        assert_eq!(written(&files)["jobs"]["docs"]["steps"][1]["with"]["path"], site);
        assert!(plan(&files).unwrap().summary.contains(unchecked), "{jobs}");
    }
}

#[test]
fn a_site_in_a_folder_that_cannot_be_told_is_marked() {
    for command in ["mdbook build --dest-dir /tmp/preview", "mdbook build && mv book /tmp"] {
        let workflow = running(command);
        let files = [("book.toml", ""), (CI, &*workflow)];
        assert!(marked(&files).is_some() && text(&files).contains(workflow::FOUND_SITE), "{command}");
    }
}

#[test]
fn a_script_that_switches_to_a_branch_before_it_builds_is_not_taken() {
    assert_eq!(marked(&[(CI, &running("git checkout main && doxygen"))]).unwrap(), "- run: exit 1");
    assert_eq!(marked(&[(CI, &running("doxygen && git checkout main"))]), None);
}

#[test]
fn mdbook_may_not_make_up_a_missing_page() {
    assert_eq!(written(&[("book.toml", "")])["jobs"]["docs"]["env"], json!({"MDBOOK_BUILD__CREATE_MISSING": "false"}));
}

#[test]
fn a_job_that_cannot_be_copied_is_read_and_its_edits_are_named() {
    let workflow = "on: {pull_request: {paths: [docs/**]}}\njobs: {a: {steps: [uses: actions/download-artifact@v4, run: doxygen]}}";
    let said = plan(&[(CI, workflow)]).unwrap().describe();
    assert!(["`push`", "`merge_group`", "`paths`"].iter().all(|word| said.contains(word)), "{said}");
}

#[test]
fn a_copy_builds_the_pull_request_and_neither_publishes_nor_holds_a_secret() {
    let workflow = "
on: push
env: {KEY: '${{ secrets.KEY }}', LANG: C}
jobs:
  deploy:
    runs-on: self-hosted
    steps:
      - {uses: actions/checkout@v4, with: {ref: main, token: '${{ secrets.PAT }}'}}
      - {uses: some/ssh-agent@v1, with: {key: '${{ secrets.SSH }}'}}
      - if: github.ref == 'refs/heads/main'
        run: |
          ./generate
          uv run mkdocs gh-deploy --force
";
    let files = [MKDOCS, (CI, workflow)];
    assert_eq!(
        steps(&files),
        ["actions/checkout", "./generate\nuv run mkdocs build --config-file mkdocs.yml", "actions/upload-artifact"]
    );
    let text = text(&files);
    assert!(["secrets.", "ref:", "refs/heads", "self-hosted", MARK].iter().all(|word| !text.contains(word)), "{text}");
    assert!(text.contains("LANG: C"), "{text}");
}

#[test]
fn netlifys_build_comes_before_a_job_for_api_pages() {
    let netlify = ("netlify.toml", "[build]\nbase = 'web'\npublish = 'build'\ncommand = 'node all.js'\n");
    let files = [netlify, ("web/docusaurus.config.js", ""), ("web/package.json", "{}"), (CI, &running("cargo doc"))];
    assert_eq!(
        steps(&files),
        [
            "actions/checkout",
            "actions/setup-node",
            "cd web && npm install",
            "cd web && node all.js",
            "actions/upload-artifact"
        ]
    );
    assert_eq!(marked(&files), None);
}

#[test]
fn circlecis_steps_are_copied_and_what_needs_circleci_is_marked() {
    let config = "
commands: {prepare: {steps: [run: pip install .]}}
jobs:
  docs:
    docker: [image: 'cimg/python:3.12']
    steps: [checkout, restore_cache: {}, prepare, run: {command: sphinx-build docs out}, store_artifacts: {}]
";
    let files = [(".circleci/config.yml", config)];
    assert_eq!(steps(&files), ["actions/setup-python", "actions/checkout", "pip install .", "sphinx-build docs out"]);
    assert_eq!(marked(&files), None);
    assert!(marked(&[(".circleci/config.yml", &config.replace("prepare,", "python/install-packages,"))]).is_some());
    let script = ("merge.sh", "git fetch origin pull/$CIRCLE_PR_NUMBER/merge\n");
    assert!(marked(&[(".circleci/config.yml", &config.replace("prepare,", "run: ./merge.sh,")), script]).is_some());
}

#[test]
fn without_a_job_what_is_unknown_is_marked() {
    assert_eq!(marked(&[("Doxyfile.in", "INPUT = @SOURCES@\n")]).unwrap(), "- run: exit 1");
    assert_eq!(marked(&[("docs/doxy.in", "PROJECT_NAME = Kiln\nINPUT = @SOURCES@\n")]).unwrap(), "- run: exit 1");
    assert_eq!(marked(&[MKDOCS]).unwrap(), "- run: pip install mkdocs");
    assert_eq!(marked(&[MKDOCS, ("requirements.txt", "mkdocs-material")]), None);
    assert_eq!(
        steps(&[CONF, ("tox.ini", "[testenv:docs]\ncommands = sphinx-build . out\n")])[1..],
        ["pipx run tox -e docs", "actions/upload-artifact"]
    );
}

#[test]
fn a_waiver_label_starts_runs_that_none_cancels() {
    let files = [READTHEDOCS, (CONFIG_PATH, "waiver-label: later")];
    assert!(written(&files)["on"]["pull_request"]["types"].to_string().contains("unlabeled"));
    assert!(written(&files)["concurrency"].is_object() && !text(&files).contains("cancel-in-progress"));
}

#[test]
fn an_installed_action_gets_advice_only() {
    let conf = ("docs/conf.py", "project = 'Kiln'\nsuppress_warnings = ['ref.ref']\n");
    let plan = plan(&[READTHEDOCS, conf, (CI, "jobs:\n  a:\n    steps:\n      - uses: x/xref-guard@v0\n")]).unwrap();
    assert!(plan.workflow.is_none());
    assert!(plan.describe().contains("suppress_warnings"));
}

#[test]
fn advice_is_about_the_build_that_is_checked() {
    let advice = |files: &[(&str, &str)]| plan(files).unwrap().advice.join("\n");
    let other = (".readthedocs.yaml", "sphinx:\n  configuration: site/src/conf.py\n");
    let hiding = ("site/src/conf.py", "project = 'Kiln'\nsuppress_warnings = ['ref.ref']\n");
    assert!(advice(&[other, CONF, hiding]).contains("site/src/conf.py"));
    assert_eq!(advice(&[READTHEDOCS, CONF, hiding]), "");
}

#[test]
fn quiet_build_is_advised_only_where_every_tool_is_seen_to_be_silent() {
    let is_advised = |files: &[(&str, &str)]| plan(files).unwrap().describe().contains("quiet-build");
    let quiet = ("Doxyfile", "QUIET = YES\n");
    assert!(is_advised(&[quiet, (CI, &running("doxygen"))]));
    assert!(!is_advised(&[quiet, MKDOCS, (CI, &running("doxygen && mkdocs build"))]));
    assert!(!is_advised(&[quiet, (CI, &running("ninja docs"))]));
    assert!(!is_advised(&[quiet]) && steps(&[quiet])[2].contains("QUIET=NO"));
}

#[test]
fn antoras_site_is_checked_unless_its_pages_come_from_elsewhere() {
    let playbook = |url: &str| format!("content:\n  sources:\n  - url: {url}\n");
    let job = running("npx antora antora-playbook.yml");
    let local = [("antora-playbook.yml", &*playbook(".")), (CI, &job)];
    assert_eq!((&inputs(&local)["site-artifact"], marked(&local)), (&json!("docs-site"), None));
    let remote = playbook("https://git.example.org/kiln");
    assert_eq!(marked(&[("antora-playbook.yml", &remote), (CI, &job)]).unwrap(), "- run: exit 1");
}
