//! Markdown labels and footnotes that have no definition.

use super::markup::{change, outcome, written};
use crate::analysis::testing::Case;

#[test]
fn a_deleted_or_renamed_definition_is_the_cause() {
    let text = "See [notes] and [more][notes].\n\n## [notes]\n\nText.\n";
    let before = format!("{text}\n[notes]: https://e.org\n");
    change().edit("README.md", &before, text).check(&[
        "fail",
        "new README.md:1 notes, cause README.md:7",
        "new README.md:1 notes, cause README.md:7",
    ]);
    change().edit("README.md", &before, &format!("{text}\n[log]: https://e.org\n")).check(&[
        "fail",
        "new README.md:1 notes, cause README.md:7, fix notes][log",
        "new README.md:1 notes, cause README.md:7, fix log",
    ]);
}

#[test]
fn a_definition_may_come_from_a_shared_or_an_including_file() {
    let (page, list) = ("See [the guide][guide].\n", "[guide]: https://e.org\n[other]: https://e.org\n");
    change().file("includes/links.md", list).add("docs/a.md", page).check(&["pass"]);
    let outer = "One.\n\nTwo.\n\n{% include part.md %}\n\n[guide]: https://e.org\n";
    change().file("outer.md", outer).add("part.md", page).check(&["pass"]);
    change().file("outer.md", outer).add("other.md", page).check(&["fail", "new other.md:1 guide"]);
    let shortened = change().file("docs/a.md", page).edit("includes/links.md", list, "[other]: https://e.org\n");
    shortened.check(&["fail", "new docs/a.md:1 guide, cause includes/links.md:1"]);
}

#[test]
fn autorefs_and_rustdoc_resolve_labels_in_the_files_that_they_read() {
    let text = "See [the rack][rack].\n";
    let site = change()
        .file("mkdocs.yml", "site_name: K\nplugins:\n  - autorefs\n")
        .file("docs/index.md", "--8<-- \"README.md\"\n");
    site.clone().add("docs/a.md", text).add("README.md", text).check(&["pass"]);
    site.add("HACKING.md", text).check(&["fail", "new HACKING.md:1 rack"]);
    change().file("src/lib.rs", "#![doc = include_str!(\"../README.md\")]\n").add("README.md", text).check(&["pass"]);
}

#[test]
fn a_label_that_moves_to_another_file_without_its_definition_is_no_link() {
    let (text, definition) = ("Read the [cone chart] first.\n", "\n[cone chart]: https://e.org\n");
    let case = change().edit("README.md", &format!("# Kiln\n\n{text}{definition}"), "# Kiln\n");
    let case = case.add("firing.md", &format!("# Firing\n\n{text}"));
    case.check(&["fail", "new firing.md:3 cone chart, cause README.md:5"]);
}

#[test]
fn a_link_that_moves_to_another_file_needs_its_definition_there() {
    let (link, definition) = ("Ask [Potters] for advice.\n", "\n[Potters]: https://e.org\n");
    let rest = "We thank [Potters].\n";
    let case = change().edit("README.md", &format!("{link}{rest}{definition}"), &format!("{rest}{definition}"));
    let report = case.clone().add("HELP.md", link).report();
    assert_eq!(report.new.len(), 1);
    assert!(report.new[0].message.ends_with("Copy its definition from `README.md`."));
    assert!(report.new[0].cause.is_none());
    case.add("HELP.md", &format!("{link}{definition}")).check(&["pass"]);
}

#[test]
fn a_label_in_capitals_that_repeats_its_text_is_a_link() {
    let case = |text| Case::without_build().add("README.md", text);
    case("Ask the [NASA][NASA] team.\n").check(&["fail", "new README.md:1 NASA"]);
    case("Run kiln [OPTIONS][FILE] now.\n").check(&["pass"]);
}

#[test]
fn a_footnote_needs_its_text() {
    let result = |text| outcome(Case::without_build(), "README.md", text);
    assert_eq!(["Hot.[^1]", "Hot.[^1]\n\n[^1]: Very.", "Use [^a-z] here."].map(result), ["no fix", "pass", "pass"]);
    let removal = Case::without_build().edit("README.md", "Hot.[^heat]\n\n[^heat]: Very.\n", "Hot.[^heat]\n");
    removal.check(&["fail", "new README.md:1 ^heat, cause README.md:3"]);
}

#[test]
fn brackets_alone_count_in_a_file_that_defines_other_labels_of_their_form() {
    let page = |labels: &[&str], line: &str| {
        let uses: String = labels.iter().map(|label| format!("Read the [{label}] first.\n")).collect();
        let definitions: String = labels.iter().map(|label| format!("[{label}]: https://e.org\n")).collect();
        format!("{line}\n\n{uses}\n{definitions}")
    };
    let (names, titles) = (["open-lid", "cold-start", "wet-clay"], ["Lids", "Cones", "Glaze list"]);
    assert_eq!(written("NEWS.md", &page(&names, "Added the [hot-shelf] check.")), ["hot-shelf"]);
    assert_eq!(written("NEWS.md", &page(&titles, "Pots stand on a [Shelf].")), ["Shelf"]);
    assert_eq!(written("NEWS.md", &page(&titles, "Add parts such as [vents].")), ["vents"]);
    assert_eq!(written("NEWS.md", &page(&["#1", "#2", "#3"], "Fixed the lid ([#4]).")), ["#4"]);
    for (labels, line) in [
        (&names[..2], "Added the [hot-shelf] check."),
        (&names[..], "- [hot-shelf] Check the heat"),
        (&names[..], "Pots stand on a [Shelf]."),
        (&titles[..], "It is to [sic] hot, and takes one [optional] value."),
        (&titles[..], "Press the [Save] button, or the [Undo] button."),
    ] {
        assert_eq!(written("NEWS.md", &page(labels, line)), [""; 0], "{line}");
    }
    // The change only completes the habit.
    let line = "Added the [hot-shelf] check.";
    change().edit("NEWS.md", &page(&names[..2], line), &page(&names, line)).check(&["pass"]);
}

#[test]
fn only_a_plugin_can_make_a_link_of_a_rust_path_in_a_book() {
    let verdict = |settings| {
        let book = change().file("book.toml", settings).file("src/SUMMARY.md", "");
        book.add("src/a.md", "It returns a [`kiln::Shelf`].\n").report().verdict.as_str()
    };
    assert_eq!([verdict(""), verdict("[preprocessor.api]\n")], ["fail", "pass"]);
}
