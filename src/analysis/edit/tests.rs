use super::*;
use crate::analysis::model::finding::Excerpt;
use crate::analysis::report::samples::misspelt;

/// The file after each `old` in it has been fixed.
fn fixed_in(path: &str, source: &[u8], new: &str) -> Vec<u8> {
    let findings = misspelt(path, &String::from_utf8_lossy(source), "old", new);
    let edits = Edits::of_findings(&findings);
    edits.files().next().map_or(source.to_vec(), |(_, file)| file.apply(source).unwrap())
}

fn fixed(source: &str, new: &str) -> String {
    String::from_utf8(fixed_in("a.rst", source.as_bytes(), new)).unwrap()
}

fn grid(row: &str) -> String {
    format!("Text\n\n  +---------+-----+\n  {row}\n  +---------+-----+\n\nText\n")
}

fn simple(row: &str) -> String {
    format!("=======  ===\nPart     Use\n=======  ===\na        b\n\n{row}\n=======  ===\n\nText\n")
}

#[test]
fn a_grid_table_keeps_its_edges() {
    assert_eq!(fixed(&grid("| old.    | old |"), "o"), grid("| o.      | o   |"));
    assert_eq!(fixed(&grid("| 窯 old  | x   |"), "older"), grid("| 窯 older| x   |"));
    assert_eq!(fixed(&grid("| old |a| | x   |"), "o"), grid("| o |a|   | x   |"));
    assert_eq!(fixed(&grid("| old spans two |"), "o"), grid("| o spans two   |"));
}

#[test]
fn a_simple_table_keeps_its_columns() {
    assert_eq!(fixed(&simple("old      old"), "o"), simple("o        o"));
    assert_eq!(fixed(&simple("old      old"), "seventh"), simple("seventh  seventh"));
    assert_eq!(fixed(&simple("old"), "seventh"), simple("seventh"));
}

#[test]
fn a_cell_with_no_room_gets_no_fix() {
    for table in [grid("| old     | x   |"), simple("old      x"), simple("old"), grid("| old\t| x   |")] {
        assert_eq!(fixed(&table, "much-longer"), table);
    }
    assert_eq!(fixed(&grid("| old old | x   |"), "olde"), grid("| olde old| x   |"));
}

#[test]
fn text_after_a_table_is_free() {
    assert_eq!(fixed(&(simple("a        b") + "old  x\n"), "much-longer"), simple("a        b") + "much-longer  x\n");
}

#[test]
fn a_titles_lines_grow_with_it() {
    assert_eq!(fixed("On old\r\n------\r\n", "older"), "On older\r\n--------\r\n");
    assert_eq!(fixed("=======\n On old\n=======\n", "older"), "=========\n On older\n=========\n");
    assert_eq!(fixed("On old\n---------\n", "older"), "On older\n---------\n");
    assert_eq!(fixed_in("a.md", b"On old\n------\n", "older"), b"On older\n------\n");
}

#[test]
fn a_one_line_fix_is_offered_only_where_it_is_enough() {
    let splice = |source: &str| single_splice(&misspelt("a.rst", source, "old", "older")[0]);
    assert_eq!(splice("On old\n------\n"), None);
    assert_eq!(splice("caf\u{fffd} old\n"), None);
    assert_eq!(splice("On old\n"), Some(Splice { span: 3..6, text: "older".into() }));
    assert_eq!(splice(&grid("| old.    | x   |")), Some(Splice { span: 4..12, text: "older.  ".into() }));
}

#[test]
fn a_fix_never_ends_a_notebooks_string_or_a_markdown_cell() {
    assert_eq!(fixed_in("a.ipynb", b"\"old\"\n", "a\"b"), b"\"old\"\n");
    assert_eq!(fixed_in("a.md", b"| old |\n", "a|b"), b"| old |\n");
}

#[test]
fn bytes_that_are_not_utf_8_stay() {
    assert_eq!(fixed_in("a.rst", b"\xe9\n\xe9t\xe9 old \xff old", "new"), b"\xe9\n\xe9t\xe9 new \xff new");
}

#[test]
fn a_file_that_has_changed_or_cannot_hold_the_fix_is_refused() {
    let findings = misspelt("a.rst", "1\nold\n", "old", "né");
    let edits = Edits::of_findings(&findings);
    let (_, file) = edits.files().next().unwrap();
    for content in [&b"1\nold!\n"[..], b"0\n1\nold\n", b"1\n", b"1\nold\n\n\n\n\xe9"] {
        assert!(file.apply(content).is_err());
    }
}

#[test]
fn lines_can_be_inserted() {
    let findings = misspelt("a.rst", "1\nTitle\n", "Title", "");
    let excerpt = Excerpt { span: 0..0, ..findings[0].excerpt.clone().unwrap() };
    let mut edits = Edits::default();
    edits.add(Replacement { path: "a.rst", line: 2, excerpt: &excerpt, text: ".. _old:\n\n" });
    assert_eq!(edits.files().next().unwrap().1.apply(b"1\nTitle\n").unwrap(), b"1\n.. _old:\n\nTitle\n");
    assert!(crate::analysis::report::patch::render(&edits).contains("@@ -1,2 +1,4 @@\n 1\n+.. _old:\n+\n Title\n"));
}
