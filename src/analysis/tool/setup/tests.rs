use super::*;
use crate::analysis::repo::snapshot::Snapshot;

const CONF: (&str, &str) = ("docs/conf.py", "project = 'Kiln'\n");

fn with_project<T>(files: &[(&str, &str)], ask: impl FnOnce(&ProjectFiles) -> T) -> T {
    let mut snapshot = Snapshot::default();
    for (path, text) in files {
        snapshot.add((*path).to_owned(), text.len() as u64, text.as_bytes()).unwrap();
    }
    ask(&ProjectFiles::new(&snapshot))
}

fn recipe(files: &[(&str, &str)]) -> Option<Recipe> {
    with_project(files, |project| {
        configured(project).first().and_then(|(setup, config)| setup.recipe(project, *config))
    })
}

/// Each expected word is in one piece of advice, in order, and there is no other advice.
#[track_caller]
fn assert_advice(file: (&str, &str), commands: &str, expected: &[&str]) {
    let setup = all().find(|setup| setup.is_run_by(commands)).unwrap();
    let advice = with_project(&[file], |project| setup.advice(project, commands));
    assert_eq!(advice.len(), expected.len(), "{advice:#?}");
    assert!(advice.iter().zip(expected).all(|(sentence, word)| sentence.contains(word)), "{advice:#?}");
}

/// The command and the site of each docs project.
fn local_builds(files: &[(&str, &str)]) -> Vec<String> {
    let describe = |docs: docs_projects::DocsBuild| {
        let variables: String = docs.variables.iter().map(|(name, value)| format!("{name}={value} ")).collect();
        format!("{variables}{} > {}", docs.command.unwrap_or_default(), docs.site.unwrap_or_default())
    };
    with_project(files, |project| docs_projects::list(project).into_iter().map(describe).collect())
}

#[test]
fn every_docs_project_is_listed_once() {
    let files = [
        ("a/docs/conf.py", CONF.1),
        ("a/docs/doxygen/Doxyfile", ""),
        ("b/docs/conf.py", CONF.1),
        ("Cargo.toml", ""),
        ("crates/fan/Cargo.toml", ""),
    ];
    let expected = [
        "sphinx-build -b html a/docs _site > _site",
        "sphinx-build -b html b/docs _site > _site",
        "cargo doc --workspace --no-deps --keep-going > ",
    ];
    assert_eq!(local_builds(&files), expected);
}

#[test]
fn a_project_is_built_by_its_own_task() {
    let build = |path, text| local_builds(&[CONF, (path, text)]).concat();
    let makefile = "SPHINXOPTS ?=\n%:\n\tsphinx-build -M $@ . _build $(SPHINXOPTS)\n";
    assert_eq!(build("docs/Makefile", makefile), "make -C docs html > docs/_build/html");
    let makefile = "SPHINXOPTS ?= -t web\ndocs:\n\tsphinx-build $(SPHINXOPTS) -d trees docs $(OUT)/html\n";
    assert_eq!(build("Makefile", makefile), "make docs > ");
    let tox = "[testenv:docs]\ncommands =\n  sphinx-apidoc src\n  sphinx-build docs out\n";
    assert_eq!(build("tox.ini", tox), "tox -e docs > out");
}

#[test]
fn a_task_that_publishes_serves_or_only_installs_is_not_run() {
    for task in [
        ("Makefile", "docs:\n\tsphinx-build docs out\n\tghp-import -p out\n"),
        ("Makefile", "docs:\n\tsphinx-build docs out\n\tpython -m http.server\n"),
        ("tox.ini", "[testenv:docs]\ncommands = sphinx-build docs out\n"),
    ] {
        assert_eq!(local_builds(&[CONF, task]), ["sphinx-build -b html docs _site > _site"]);
    }
}

#[test]
fn the_site_of_a_given_command_is_read_from_its_words() {
    let site = |command| with_project(&[CONF, ("hugo.toml", "")], |it| docs_projects::site_of_command(it, command));
    assert_eq!(site("cd docs && sphinx-build -Wb dirhtml -j 2 . ../out").as_deref(), Some("out"));
    assert_eq!(site("hugo --minify").as_deref(), Some("public"));
    assert_eq!(site("hugo --destination=out").as_deref(), Some("out"));
    assert_eq!(site("sphinx-build -b latex docs out"), None);
    assert_eq!(site("sphinx-build docs /tmp/out"), None);
}

#[test]
fn a_python_recipe_installs_what_the_project_lists_for_its_docs() {
    let extras = ("pyproject.toml", "[project.optional-dependencies]\ntest = ['pytest']\ndocs = ['furo']\n");
    let found = recipe(&[CONF, extras, ("requirements.txt", ""), ("requirements/docs.txt", "sphinx")]).unwrap();
    assert_eq!(found.install, ["pip install -r requirements/docs.txt", "pip install sphinx '.[docs]'"]);
    assert_eq!(found.build.unwrap(), "sphinx-build -b html docs _site");

    let groups = ("pyproject.toml", "[dependency-groups]\ndev = ['Sphinx']\n[build-system]\n");
    let other = ("binder/requirements.txt", "sphinx");
    assert!(recipe(&[CONF, groups, other]).unwrap().install[0].ends_with("pip install sphinx --group dev ."));
    assert!(recipe(&[CONF, groups, ("uv.lock", "sphinx")]).unwrap().install[0].ends_with("uv sync --group dev"));
    assert!(!recipe(&[CONF, ("requirements.txt", "# Not for Sphinx.\nrequests")]).unwrap().is_install_known);
}

#[test]
fn a_node_recipe_runs_the_packages_own_script() {
    let package = (
        "web/package.json",
        r#"{"scripts": {"start": "docusaurus start", "build": "node api.js && docusaurus build"}}"#,
    );
    let found = recipe(&[("web/docusaurus.config.ts", ""), package, ("web/yarn.lock", ""), ("pnpm-lock.yaml", "")]);
    assert_eq!(found.unwrap().build.unwrap(), "cd web && yarn run build");
}

#[test]
fn mkdocs_configuration_is_built_by_the_tool_that_the_project_lists() {
    let build = |list| recipe(&[("mkdocs.yml", ""), ("requirements.txt", list)]).unwrap().build.unwrap();
    assert_eq!(build("mkdocs-material"), "mkdocs build --config-file mkdocs.yml");
    assert_eq!(build("mkdocstrings\nzensical"), "zensical build --config-file mkdocs.yml");
}

#[test]
fn a_generator_names_its_site() {
    for (config, site) in [
        (("guide/book.toml", "[output.html]\n"), "guide/book"),
        (("book.toml", "[build]\nbuild-dir = 'out'\n[output.html]\n[output.epub]\n"), "out/html"),
        (("site/config/_default/config.toml", "baseURL = '/'\n"), "site/public"),
        (("docs/.vitepress/config.mts", ""), "docs/.vitepress/dist"),
        (("docs/.vitepress/config.mts", "export default {\n  outDir: '../out',\n}"), "out"),
        (("eleventy.config.js", "return { dir: { input: 'src', output: \"dist\" } };"), "dist"),
        (("site/pelicanconf.py", "OUTPUT_PATH = 'html/'\n"), "site/html"),
        (("docs/antora-playbook.yml", "site:\n  title: Kiln\n"), "build/site"),
        (("docs/antora-playbook.yml", "output:\n  dir: ./out\n"), "docs/out"),
    ] {
        assert_eq!(recipe(&[config, ("Cargo.toml", "")]).unwrap().site.as_deref(), Some(site));
    }
}

#[test]
fn the_users_guide_comes_before_the_developers() {
    let found = recipe(&[("doc/dev-guide/book.toml", ""), ("doc/user-guide/book.toml", "")]);
    assert_eq!(found.unwrap().build.unwrap(), "mdbook build doc/user-guide");
}

#[test]
fn doxygen_runs_where_its_input_is() {
    let build =
        |input: &str| recipe(&[("doc/Doxyfile.in", &format!("INPUT = {input}")), ("src/a.h", "")]).unwrap().build;
    assert!(build("../src").unwrap().starts_with("cd doc && (cat Doxyfile.in;"));
    assert!(build("src").unwrap().starts_with("(cat doc/Doxyfile.in;"));
    assert_eq!(build("@SOURCES@"), None);
}

#[test]
fn a_folder_name_stays_one_word() {
    assert_eq!(recipe(&[("-Ann's: #1/book.toml", "")]).unwrap().build.unwrap(), r"mdbook build './-Ann'\''s: #1'");
    assert!(recipe(&[("${{ github.token }}/Doxyfile", ""), ("a\nb/Doxyfile", "")]).is_none());
}

#[test]
fn other_files_of_the_same_name_are_no_docs() {
    assert!(
        recipe(&[("app/conf.py", "DEBUG = True\n"), ("tests/a/mkdocs.yml", ""), (".cargo/config.toml", "")]).is_none()
    );
}

#[test]
fn sphinx_is_not_asked_to_be_nitpicky() {
    assert_advice(CONF, "sphinx-build -W docs out", &[]);
    assert_advice(CONF, "sphinx-build -Q docs out", &["-Q"]);
}

#[test]
fn settings_that_hide_references_are_named() {
    let conf = "project = 'x'\nsuppress_warnings = [\n  'ref.ref',\n  'ref.python',\n  \"toc\",\n]\n";
    assert_advice(("conf.py", conf), "sphinx-build -n . out", &["`ref.ref`", "`toc`"]);
    let mkdocs = "validation:\n  anchors: ignore\n  absolute_links: ignore\nmarkdown_extensions: [pymdownx.snippets]\n";
    assert_advice(("mkdocs.yml", mkdocs), "mkdocs build", &["`anchors`", "check_paths"]);
    let doxyfile = "WARN_IF_DOC_ERROR = NO\nWARN_LOGFILE = w.log\nWARN_AS_ERROR = YES\n";
    assert_advice(("Doxyfile", doxyfile), "doxygen", &["WARN_IF_DOC_ERROR", "WARN_LOGFILE", "WARN_AS_ERROR"]);
    let docusaurus = "onBrokenAnchors: 'ignore',\nonBrokenLinks: 'throw',\n";
    assert_advice(("docusaurus.config.js", docusaurus), "docusaurus build", &["Anchors"]);
    assert_advice(("typedoc.json", r#"{"validation": {"invalidLink": false}}"#), "typedoc", &["invalidLink"]);
    assert_advice(("Cargo.toml", "broken_intra_doc_links = \"allow\"\n"), "cargo doc", &["broken_intra"]);
    assert_advice(CONF, "./gradlew javadoc", &["-Xmaxerrs"]);
    assert_advice(CONF, "asciidoctor book.adoc", &["`-v`"]);
    assert_advice(("antora-playbook.yml", ""), "npx antora site.yml", &["info"]);
}

#[test]
fn sound_settings_draw_no_advice() {
    assert_advice(("Doxyfile", "WARN_LOGFILE =\nINPUT = src\n# WARNINGS = NO\n"), "doxygen", &[]);
    assert_advice(CONF, "asciidoctor -v book.adoc", &[]);
}
