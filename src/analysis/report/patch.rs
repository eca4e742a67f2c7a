//! The suggested fixes as a patch for `git apply`.

use super::{escape, wording};
use crate::analysis::edit::{Edits, FileEdits, KnownLine};
use crate::analysis::model::finding::Report;

/// Empty where there is nothing to fix. `git apply` skips the comment that stands for an inconclusive verdict.
pub(super) fn report(report: &Report) -> String {
    let comment = wording::inconclusive(report).map(|reason| format!("# {}\n", escape::terminal(&reason)));
    comment.unwrap_or_default() + &render(&Edits::of_report(report))
}

pub(crate) fn render(edits: &Edits) -> String {
    edits.files().map(|(path, edits)| file_patch(path, edits)).collect()
}

fn file_patch(path: &str, edits: &FileEdits) -> String {
    let lines: Vec<_> = edits.known_lines().into_iter().collect();
    // The patch is UTF-8 and cannot quote other bytes, and one hunk that does not fit makes git refuse all of them.
    if lines.iter().any(|(_, line)| line.old.contains(char::REPLACEMENT_CHARACTER)) {
        return format!("# {} is not UTF-8; `xref-guard check --fix` can edit it.\n", git_name("a", path));
    }
    let (old, new) = (git_name("a", path), git_name("b", path));
    let mut patch = format!("diff --git {old} {new}\n--- {old}\n+++ {new}\n");
    let mut added_lines = 0;
    for hunk in lines.chunk_by(|(number, _), (next, _)| next - number == 1) {
        let start = hunk.first().map_or(1, |(number, _)| *number as usize);
        let new_length: usize =
            hunk.iter().map(|(_, line)| line.edited().map_or(1, |new| new.lines().count().max(1))).sum();
        patch += &format!("@@ -{start},{} +{},{new_length} @@\n", hunk.len(), start + added_lines);
        patch.extend(hunk.iter().map(|(_, line)| rows(line)));
        added_lines += new_length - hunk.len();
    }
    patch
}

fn rows(line: &KnownLine) -> String {
    let Some(new) = line.edited() else { return row(' ', &line.old) };
    // Whole lines that are added before or after this one leave it as it is.
    let added = |lines: &str| lines.split_inclusive('\n').map(|line| row('+', line)).collect::<String>();
    if line.old.ends_with('\n')
        && let Some(after) = new.strip_prefix(&line.old)
    {
        return row(' ', &line.old) + &added(after);
    }
    if let Some(before) = new.strip_suffix(&line.old).filter(|before| before.ends_with('\n')) {
        return added(before) + &row(' ', &line.old);
    }
    row('-', &line.old) + &added(&new)
}

fn row(sign: char, line: &str) -> String {
    format!("{sign}{line}{}", if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" })
}

/// Git reads any name that is quoted as in C.
fn git_name(side: &str, path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
    if path.bytes().all(is_plain) {
        return format!("{side}/{path}");
    }
    let escaped = |byte| if is_plain(byte) || byte == b' ' { char::from(byte).into() } else { format!("\\{byte:03o}") };
    format!("\"{side}/{}\"", path.bytes().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;

    use super::*;
    use crate::analysis::model::finding::{AddedText, Excerpt, Redirect, Removed, RemovedKind};
    use crate::analysis::report::escape::tests::seeded;
    use crate::analysis::report::samples;

    fn patch(path: &str, source: &str) -> String {
        report(&samples::report(samples::misspelt(path, source, "old", "brand-new")))
    }

    #[test]
    fn git_applies_it_to_files_as_people_save_them() {
        let files = [
            ("plain.rst", "1\n2\n3\n4\nsee old\n6\n7\n8\n9\n10\n11\n12\n13\nold and old\n15\n"),
            ("windows.rst", "\u{feff}old\r\n\r\né old\r\n"),
            ("no-ending.rst", "1\nold"),
            ("no-ending-below.rst", "old\n2"),
            ("a \"b\"\t\\é.rst", "old\n"),
        ];
        let folder = tempfile::tempdir().unwrap();
        let all: String = files.iter().map(|(path, source)| patch(path, source)).collect();
        for (path, source) in files.into_iter().chain([("fix.patch", all.as_str())]) {
            std::fs::write(folder.path().join(path), source).unwrap();
        }
        let git = Command::new("git").args(["apply", "fix.patch"]).current_dir(&folder).output().unwrap();
        assert!(git.status.success(), "{}", String::from_utf8_lossy(&git.stderr));
        for (path, source) in files {
            assert_eq!(std::fs::read_to_string(folder.path().join(path)).unwrap(), source.replace("old", "brand-new"));
        }
    }

    #[test]
    fn a_line_that_only_gains_a_neighbour_is_context() {
        let mut report = samples::report(Vec::new());
        let excerpt = samples::misspelt("a.toml", "old\n", "old", "new").remove(0).excerpt.unwrap();
        for (offset, text, rows) in [(3, "\nnew", " old\n+new\n"), (0, "new\n", "+new\n old\n")] {
            let excerpt = Excerpt { span: offset..offset, ..excerpt.clone() };
            let edit = Some(AddedText { path: "a.toml".into(), line: 1, excerpt, text: text.into() });
            let redirect = Some(Redirect { edit, ..Redirect::new(String::new(), String::new()) });
            report.removed = vec![Removed { kind: RemovedKind::Page, target: "a/".into(), moved_to: None, redirect }];
            assert!(super::report(&report).ends_with(&format!("@@ -1,1 +1,2 @@\n{rows}")));
        }
    }

    #[test]
    fn a_file_in_another_encoding_is_named_and_left_out() {
        assert!(patch("a.rst", "caf\u{fffd}\nold\n").starts_with("# a/a.rst is not UTF-8;"));
    }

    #[test]
    fn no_file_outside_the_repository_is_patched() {
        for path in ["../a.rst", "/etc/a.rst", "docs/../../a.rst", "<unknown>"] {
            assert_eq!(patch(path, "old\n"), "");
        }
    }

    #[test]
    fn of_two_overlapping_fixes_the_first_applies() {
        let findings = [samples::misspelt("a", "abc\n", "ab", "1"), samples::misspelt("a", "abc\n", "bc", "2")];
        assert!(report(&samples::report(findings.concat())).ends_with("-abc\n+1c\n"));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_corrects_the_targets_and_nothing_else(source in "((x{0,2}\r?\n){0,9}old){1,5}(\n|\r\n|x)?") {
            let patch = patch("a.rst", &source);
            let patched = diffy::apply(&source, &diffy::Patch::from_str(&patch).unwrap()).unwrap();
            prop_assert_eq!(patched, source.replace("old", "brand-new"));
        }
    }
}
