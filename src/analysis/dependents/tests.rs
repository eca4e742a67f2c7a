use super::Dependent;
use crate::analysis::edit::{self, Edits};
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{OtherRepository, Report};
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::report::{self, Format, samples};
use crate::analysis::testing::{Case, outline, sphinx};

const SITE: &str = "https://kiln.example/en/latest/";
const CONF: &str = "project = 'Kiln'\nhtml_baseurl = 'https://kiln.example/en/latest/'\n";
const MAPS_KILN: &str = "intersphinx_mapping = {'oven': ('https://kiln.example/en/latest/', None)}\n";
const SETUP: &str =
    "Setup\n=====\n\n.. _safety-rules:\n\nSafety\n------\n\nWear gloves and keep the lid shut at all times.\n";

fn kiln() -> Case {
    Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", CONF).file("docs/index.rst", "Kiln\n====\n")
}

fn renamed_label() -> Case {
    kiln().edit("docs/setup.rst", SETUP, &SETUP.replace("safety-rules", "safe-firing"))
}

fn moved_page() -> Case {
    kiln().rename(("docs/setup.rst", SETUP), ("docs/guide/setup.rst", SETUP))
}

/// The evidence with one dependent, whose files are searched as the edge does it.
fn evidence(case: &Case, files: &[(&str, &str)]) -> Evidence {
    let search = pipeline::search_in_dependents(&case.evidence(), &case.sources().unwrap()).unwrap();
    let mut kept = Snapshot::default();
    for (path, text) in files {
        search.offer(&mut kept, path, text.len() as u64, text.as_bytes()).unwrap();
    }
    let files_url = Some("https://github.example/acme/studio/blob/c0ffee".into());
    let repository = OtherRepository { name: "acme/studio".into(), files_url };
    let dependents = vec![Dependent { repository, is_secret: false, files: kept, problem: None }];
    Evidence { dependents, ..case.evidence() }
}

fn report_of(case: &Case, evidence: &Evidence) -> Report {
    pipeline::compare(evidence, case.sources().as_ref()).report
}

fn with_page(case: &Case, conf: &str, path: &str, text: &str) -> Report {
    report_of(case, &evidence(case, &[("source/conf.py", conf), (path, text)]))
}

fn verdict(case: &Case, conf: &str, text: &str) -> (usize, usize) {
    let report = with_page(case, conf, "source/a.rst", text);
    (report.new.len(), report.uncertain.len())
}

#[test]
fn every_spelling_of_a_reference_is_found() {
    let rst =
        ":ref:`oven:safety-rules`\n\n:external+oven:std:ref:`the\nrules <Safety-Rules>`\n\n:any:`oven:safety-rules`\n";
    assert_eq!(
        outline(&with_page(&renamed_label(), MAPS_KILN, "source/a.rst", rst)),
        [
            "fail",
            "new source/a.rst:1 oven:safety-rules, cause docs/setup.rst:4, fix oven:safe-firing",
            "new source/a.rst:4 Safety-Rules, cause docs/setup.rst:4, fix safe-firing",
            "new source/a.rst:6 oven:safety-rules, cause docs/setup.rst:4, fix oven:safe-firing",
        ]
    );
    let myst = "{ref}`a <oven:safety-rules>`\n<inv:oven#safety-rules>\n[a](inv:oven:std:label#safety-rules)\n\n\
                ```\n{ref}`oven:safety-rules` <inv:oven#safety-rules>\n```\n";
    assert_eq!(with_page(&renamed_label(), MAPS_KILN, "source/a.md", myst).new.len(), 3);
}

#[test]
fn the_mapping_says_whose_a_prefix_is() {
    let case = renamed_label();
    let maps = |url: &str| format!("intersphinx_mapping = {{'kiln': ('{url}', None)}}\n");
    let reference = ":ref:`kiln:safety-rules`";
    assert_eq!(verdict(&case, &maps("https://glaze.example/en/latest/"), reference), (0, 0));
    assert_eq!(verdict(&case, &maps("https://kiln.example/en/2.0/"), reference), (0, 0));
    assert_eq!(verdict(&case, &maps("https://kiln.example/en/stable/"), reference), (0, 1));
    assert_eq!(verdict(&case, &maps("https://kiln.example"), reference), (0, 1));
    assert_eq!(verdict(&case, MAPS_KILN, reference), (0, 0));
    assert_eq!(verdict(&case, "extensions = ['studio_theme']\n", reference), (1, 0));
    assert_eq!(verdict(&case, "extensions = ['studio_theme']\n", ":ref:`glaze:safety-rules`"), (0, 0));
}

#[test]
fn a_label_without_a_prefix_counts_only_if_nothing_else_can_have_it() {
    let case = renamed_label();
    assert_eq!(verdict(&case, MAPS_KILN, ":ref:`safety-rules`"), (1, 0));
    assert_eq!(verdict(&case, MAPS_KILN, ".. _safety-rules:\n\n:ref:`a <safety-rules>`"), (0, 0));
    let two = MAPS_KILN.replace("{", "{'glaze': ('https://glaze.example/', None), ");
    assert_eq!(verdict(&case, &two, ":ref:`safety-rules`"), (0, 1));
    let disabled = format!("{MAPS_KILN}intersphinx_disabled_reftypes = ['*']\n");
    assert_eq!(verdict(&case, &disabled, ":ref:`safety-rules`"), (0, 0));
    assert_eq!(verdict(&moved_page(), MAPS_KILN, ":doc:`setup`"), (0, 0));
}

#[test]
fn a_label_that_moves_to_another_page_or_an_included_file_is_not_lost() {
    assert_eq!(verdict(&moved_page(), MAPS_KILN, ":ref:`oven:safety-rules` :doc:`oven:setup`"), (1, 0));
    let case = kiln().edit("docs/setup.rst", SETUP, ".. include:: setup.inc\n").add("docs/setup.inc", SETUP);
    assert!(pipeline::search_in_dependents(&case.evidence(), &case.sources().unwrap()).is_none());
}

#[test]
fn a_change_that_takes_nothing_away_needs_no_dependent() {
    let reworded = kiln().edit("docs/setup.rst", SETUP, &SETUP.replace("gloves", "goggles"));
    let helper = kiln().edit("kiln.py", "def _heat():\n    pass\n", "");
    for case in [reworded, helper, kiln().add("docs/setup.rst", SETUP)] {
        assert!(pipeline::search_in_dependents(&case.evidence(), &case.sources().unwrap()).is_none());
    }
}

#[test]
fn only_the_files_that_hold_a_lost_name_are_kept() {
    let other_page = format!("{SITE}index.html");
    let files =
        [("conf.py", ""), ("a.rst", ":doc:`oven:setup`"), ("b.rst", "The setup is easy."), ("c.md", &other_page)];
    assert_eq!(Vec::from_iter(evidence(&moved_page(), &files).dependents[0].files.paths()), ["a.rst", "conf.py"]);
}

#[test]
fn a_url_counts_if_it_worked_before() {
    let text = format!("<{SITE}setup.html#safety>\n<{SITE}old/setup.html>\n\n```\n{SITE}setup.html\n```\n");
    let expected =
        format!("new a.md:1 {SITE}setup.html#safety, cause docs/setup.rst, fix {SITE}guide/setup.html#safety");
    assert_eq!(outline(&with_page(&moved_page(), "", "a.md", &text)), ["fail", &expected]);
}

#[test]
fn an_object_is_judged_from_the_sources_where_no_inventory_is_at_hand() {
    let code = "class Shelf:\n    \"\"\"Holds the pots while they are fired.\"\"\"\n";
    let case = kiln().file("docs/api.rst", ".. automodule:: kiln\n   :members:\n");
    let case = case.edit("kiln/__init__.py", code, &code.replace("Shelf", "Rack"));
    assert_eq!(
        outline(&with_page(&case, MAPS_KILN, "source/a.rst", ":class:`~kiln.Shelf` :class:`wheel.Shelf`")),
        ["fail", "new source/a.rst:1 kiln.Shelf, cause kiln/__init__.py:1, fix kiln.Rack"]
    );
}

#[test]
fn a_project_that_maps_itself_is_fixed_in_place_and_reported_once() {
    let files = |case: Case| {
        let case = case.file("docs/conf.py", &format!("{CONF}{MAPS_KILN}"));
        let case = case.file("docs/index.rst", "See :ref:`safety-rules`.\n");
        case.edit("docs/setup.rst", SETUP, &SETUP.replace("safety-rules", "safe-firing"))
    };
    let expected = ["fail", "new docs/index.rst:1 safety-rules, cause docs/setup.rst:4, fix safe-firing"];
    let silent = files(Case::new(sphinx(&[]), sphinx(&[])));
    silent.check(&expected);
    assert_eq!(Edits::of_report(&silent.report()).count(), 1);
    let warning = "docs/index.rst:1: WARNING: undefined label: 'safety-rules'";
    files(Case::new(sphinx(&[]), sphinx(&[warning]))).check(&expected);
}

#[test]
fn a_label_that_is_deleted_here_may_have_moved_to_another_mapped_project() {
    let deleted = |mapping: &str| {
        let case = Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", &format!("{CONF}{mapping}"));
        let report = case.file("docs/index.rst", ":ref:`safety-rules`\n").delete("docs/setup.rst", SETUP).report();
        (report.new.len(), report.uncertain.len())
    };
    assert_eq!(deleted(MAPS_KILN), (1, 0));
    assert_eq!(deleted(&MAPS_KILN.replace("{", "{'glaze': ('https://glaze.example/', None), ")), (0, 1));
}

#[test]
fn no_format_puts_another_repositorys_path_on_this_one() {
    let report = with_page(&renamed_label(), MAPS_KILN, "docs/index.rst", ":ref:`oven:safety-rules`");
    let render = |format| report::render(&report, format, &samples::context());
    assert_eq!(render(Format::Patch), "");
    assert!(report::annotations::for_check_run(&report, false).is_empty());
    assert!(!report::annotations::workflow_commands(&report, false).contains("file="));
    for text in [Format::Sarif, Format::Rdjson, Format::Text].map(render) {
        assert!(text.contains("acme/studio/docs/index.rst:1") && !text.contains("\"docs/index.rst"), "{text}");
    }
    let review = render(Format::Markdown);
    let permalink = "https://github.example/acme/studio/blob/c0ffee/docs/index.rst?plain=1#L1";
    assert!(review.find("Keep the label").unwrap() < review.find(permalink).unwrap(), "{review}");
}

#[test]
fn one_line_keeps_a_label_or_an_anchor() {
    let kept = |report: Report| edit::line_with_addition(report.new[0].keep_alive.as_ref()?.edit.as_ref()?);
    let label = with_page(&renamed_label(), MAPS_KILN, "a.rst", ":ref:`oven:safety-rules`");
    assert_eq!(kept(label).unwrap(), ".. _safety-rules:\n.. _safe-firing:");
    let case = kiln().edit("docs/setup.rst", SETUP, &SETUP.replace("Safety\n", "Danger\n"));
    let anchor = with_page(&case, "", "a.md", &format!("<{SITE}setup.html#safety>"));
    assert_eq!(kept(anchor).unwrap(), ".. _safety:\n\nDanger");
}

#[test]
fn nothing_of_a_secret_repository_is_shown() {
    let (case, text) = (moved_page(), format!("Hush :doc:`oven:setup` {SITE}setup.html?hush=1"));
    let mut evidence = evidence(&case, &[("conf.py", MAPS_KILN), ("hush.rst", &text)]);
    evidence.dependents[0].is_secret = true;
    let report = report_of(&case, &evidence);
    assert_eq!(report.new.len(), 2);
    let everything = format!("{report:?}").to_lowercase();
    assert!(!everything.contains("hush") && !everything.contains("oven"), "{everything}");
}

#[test]
fn a_dependent_that_was_not_read_allows_no_pass() {
    let case = renamed_label();
    let mut evidence = evidence(&case, &[]);
    evidence.dependents[0].problem = Some("It is gone.".into());
    let report = report_of(&case, &evidence);
    assert_eq!(outline(&report), ["inconclusive"]);
    assert!(report.notes[0].starts_with("`acme/studio`") && report.notes[0].ends_with("It is gone."));
}

#[test]
fn an_ignored_path_starts_with_the_repositorys_name() {
    let case = renamed_label();
    let found = |config: &str| {
        let evidence = evidence(&case, &[("docs/conf.py", MAPS_KILN), ("docs/a.rst", ":ref:`oven:safety-rules`")]);
        report_of(&case, &Evidence { config: Config::parse(config.as_bytes()).unwrap(), ..evidence }).new.len()
    };
    assert_eq!((found("ignore: [{path: 'docs/**'}]"), found("ignore: [{path: 'acme/studio/**'}]")), (1, 0));
}

#[test]
fn only_the_links_to_other_sites_that_the_change_writes_are_listed() {
    let (moved, rest) = ("Clay comes from [a pit](https://pit.example/).\n\n", "One.\n\nTwo.\n\nThree.\n\nFour.\n\n");
    let after = format!("{rest}{moved}See <https://cones.example/> and <{SITE}>.\n\n    https://sample.example/\n");
    let code = "# As in https://paper.example/\nAPI = 'https://api.example/'\n";
    let case = kiln().edit("README.md", &format!("{moved}{rest}"), &after).add("kiln.py", code);
    let case = case.edit("NEWS.md", "Read [this](https://old.example/).\n", "Read [this](https://new.example/).\n");
    let urls = report::render(&case.report(), Format::Urls, &samples::context());
    assert_eq!(urls, "https://new.example/\nhttps://cones.example/\nhttps://paper.example/\n");
}
