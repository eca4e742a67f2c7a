//! References in release notes, which may name what is gone.

use super::api::{SHELF, project, project_with, with_inventories};

#[test]
fn a_changelog_may_name_what_is_gone() {
    let case = || project().edit("kiln/__init__.py", SHELF, "\n");
    case().add("docs/changes.rst", "Removed :class:`kiln.Shelf`.\n").check(&["pass"]);
    let old_note = case().file("docs/changes.rst", "Added :class:`kiln.Shelf`.\n");
    old_note.check(&["pass", "uncertain docs/changes.rst:1 kiln.Shelf, cause kiln/__init__.py:1"]);
}

#[test]
fn a_release_note_may_name_the_place_that_an_object_leaves() {
    let case = project_with("", ".. automodule:: kiln.parts\n   :members:\n").file("kiln/parts.py", SHELF);
    let case = case.edit("kiln/__init__.py", "from .parts import Shelf\n", "");
    case.add("docs/changelog.rst", ":class:`kiln.Shelf` is now :class:`kiln.parts.Shelf`.\n").check(&["pass"]);
}

#[test]
fn a_release_note_may_name_a_missing_object_only_if_it_tells_of_a_removal() {
    let verdict = |note: &str| {
        let note = note.replace('X', ":func:`kiln.quench`");
        project().file("kiln/__init__.py", SHELF).add("docs/changes.rst", &note).report().verdict.as_str()
    };
    let removals = [
        "- X is gone.\n",
        "- X\n  was renamed.\n",
        "Removed\n-------\n\n- A.\n- X\n",
        "2.0\n---\n\n- Dropped:\n\n  - A\n  - X\n",
    ];
    assert_eq!(removals.map(verdict), ["pass"; 4]);
    let additions = [
        "- Added X.\n",
        "2.0\n---\n\n- Removed A.\n- Added X.\n- Removed B.\n",
        "Removed\n---\n\n- A\n\nNew\n---\n\n- X\n",
    ];
    assert_eq!(additions.map(verdict), ["fail"; 3]);
    let successors = ["- Removed A. Use X instead.\n", "- A was renamed to\n  X.\n", "- Dropped A in favour of X.\n"];
    assert_eq!(successors.map(verdict), ["fail"; 3]);
    assert_eq!(verdict("- You can no longer use X.\n"), "pass");
}

#[test]
fn a_news_fragment_is_read_if_the_build_joins_it_into_the_release_notes() {
    let result = |settings: &str, module: &str| {
        let notes = format!(".. currentmodule:: {module}\n\n.. towncrier release notes start\n");
        let case = project_with(settings, ".. autoclass:: kiln.Shelf\n").file("kiln/__init__.py", SHELF);
        let case = case.file("docs/notes.rst", &notes).add("changes/7.feature.rst", "Added :class:`Shelf`.\n");
        with_inventories(&case, &["kiln.Shelf"], &["kiln.Shelf"])
    };
    let towncrier = "extensions = ['sphinxcontrib.towncrier.ext']\n";
    assert_eq!(result(towncrier, "os"), ["fail", "new changes/7.feature.rst:1 Shelf, fix kiln.Shelf"]);
    assert_eq!(result(towncrier, "kiln"), ["pass"]);
    assert_eq!(result("", "os"), ["pass"]);
}
