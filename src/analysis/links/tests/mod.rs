mod built;
mod habits;
mod hosts;
mod laws;
mod menu;
mod project;
mod repository;
mod site;
mod slips;
mod unbuilt;
mod unreached;

use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::testing::{Case, mkdocs, outline, sphinx};

const CONF: &str = "html_baseurl = 'https://kiln.example/en/latest/'\n";
const MKDOCS: &str = "site_name: Kiln\nsite_url: https://acme.example/kiln/\n";
const DOCUSAURUS: &str = "export default {\n  url: 'https://kiln.example',\n  baseUrl: '/',\n};\n";
const FIRING: &str = "Firing\n======\n\nWhat's a cone?\n--------------\n\nA cone bends at a known heat.\n";

fn with_sphinx() -> Case {
    Case::new(sphinx(&[]), sphinx(&[])).file("docs/index.rst", "Kiln\n====\n")
}

fn with_mkdocs() -> Case {
    Case::new(mkdocs(&[]), mkdocs(&[])).file("docs/index.md", "# Kiln\n")
}

fn with_docusaurus() -> Case {
    let log = "[INFO] [en] Creating an optimized production build...\n[SUCCESS] Generated static files in \"build\".\n";
    Case::new(log, log)
}

/// A Sphinx page moves, and the README keeps its old address.
fn moved_page() -> Case {
    with_sphinx()
        .rename(("docs/firing.rst", FIRING), ("docs/guide/firing.rst", FIRING))
        .file("README.md", "<https://kiln.example/en/latest/firing.html#what-s-a-cone>\n")
}

fn configured(case: &Case, config: &str) -> Report {
    let evidence = Evidence { config: Config::parse(config.as_bytes()).unwrap(), ..case.evidence() };
    pipeline::compare(&evidence, case.sources().as_ref()).report
}

fn redirect(case: &Case) -> (String, String, String) {
    let removed = case.report().removed.remove(0);
    (removed.target, removed.moved_to.unwrap(), removed.redirect.unwrap().entry)
}

#[test]
fn a_link_that_the_log_reports_too_is_one_finding() {
    let warning = "Doc file 'a.md' contains an unrecognized relative link '../b/', it was left as is.";
    let case = Case::new(mkdocs(&[]), mkdocs(&[warning])).file("mkdocs.yml", MKDOCS).file("docs/a.md", "[b](../b/)\n");
    let report = case.delete("docs/b.md", "# B\n").report();
    assert_eq!(report.new.iter().map(|finding| &*finding.tool).collect::<Vec<_>>(), ["mkdocs"]);
}

#[test]
fn the_configuration_decides_what_counts() {
    let case = moved_page().file("docs/conf.py", CONF);
    let result = |config| {
        let report = configured(&case, config);
        (report.verdict, report.new.len(), report.removed.len())
    };
    assert_eq!(result("links: false"), (Verdict::Pass, 0, 0));
    assert_eq!(result("removed: ignore"), (Verdict::Fail, 1, 0));
    assert_eq!(result("site-url: https://kiln.example/en/1.2/"), (Verdict::Pass, 0, 1));
    assert_eq!(result("removed: fail\nignore: [{path: README.md}]"), (Verdict::Fail, 0, 1));
    assert_eq!(result("removed: fail\nignore: [{target: '*firing.html*'}]"), (Verdict::Pass, 0, 0));
}

#[test]
fn only_a_patch_that_may_break_or_write_a_link_needs_the_sources() {
    let needs = |path, before, after| {
        pipeline::compare(&with_sphinx().edit(path, before, after).evidence(), None).needs_sources
    };
    assert!(!needs("kiln.py", "# Heat\n", "# Fire, as in https://github.com/acme/kiln/issues/1\n"));
    assert!(!needs("README.md", "# A\n\nSee [b](b.md).\n", "# A\n\nRead [b](b.md).\n\n## More\n"));
    assert!(!needs("uv.lock", "", "url = \"https://files.example/kiln.whl\"\n"));
    assert!(needs("kiln.py", "", "# See https://kiln.example/firing.html\n"));
    assert!(needs("README.md", "# A\n", "# B\n"));
    assert!(needs("README.md", "# A\n", "# A\n[b]()\n"));
    assert!(needs("docs/a.rst", "Heat\n====\n", "Fire\n====\n"));
    assert!(needs("docs/conf.py", "redirects = {'a': 'b.html'}\n", ""));
    assert!(pipeline::compare(&with_sphinx().delete("a.sh", "true\n").evidence(), None).needs_sources);
}

#[test]
fn docs_that_move_to_another_generator_are_not_judged_as_plain_files() {
    let case = |configuration: &str| {
        let case = with_mkdocs().file("docs/faq.md", "[Cones](../cones/)\n");
        let case =
            case.file("docs/more.md", "[Wiring](cones.md#wiring_1)\n").file("docs/cones.md", "# Wiring\n## Wiring\n");
        case.rename(("mkdocs.yml", MKDOCS), (configuration, MKDOCS))
    };
    case("properdocs.yml").check(&["pass"]);
    let report = case("weave.yml").report();
    assert_eq!((report.verdict, report.new.len()), (Verdict::Pass, 0));
    assert!(report.uncertain.iter().all(|it| it.reason.as_ref().unwrap().contains("another generator")));
    assert!(!report.uncertain.is_empty());
}
