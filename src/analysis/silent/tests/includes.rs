//! Includes that a tool leaves out in silence.

use super::markup::{change, outcome};
use crate::analysis::testing::{Case, mkdocs};

#[test]
fn a_snippet_needs_its_file_and_its_section() {
    let site = |settings: &str| {
        change().file("mkdocs.yml", &format!("site_name: K\nmarkdown_extensions:\n  - pymdownx.snippets{settings}\n"))
    };
    let page = "--8<-- \"a.py:fire\"\n";
    let code = |name: &str| format!("# --8<-- [start:{name}]\nfire()\n# --8<-- [end:{name}]\n");
    let renamed = site("").file("docs/a.md", page).edit("a.py", &code("fire"), &code("heat"));
    renamed.check(&["fail", "new docs/a.md:1 fire, cause a.py:1, fix heat"]);
    let in_folder = site(":\n      base_path:\n        - code\n  - toc").add("docs/a.md", page);
    in_folder.clone().file("code/a.py", &code("fire")).check(&["pass"]);
    in_folder.file("a.py", &code("fire")).check(&["fail", "new docs/a.md:1 a.py"]);
    site("").file(".gitignore", "a.py\n").add("docs/a.md", page).check(&["pass"]);
    let above_top = site("").add("docs/a.md", "--8<-- \"../a.py\"\n");
    above_top.check(&["pass"]);
    assert_eq!(above_top.file("a.py", "").report().new.len(), 1);
}

#[test]
fn an_anchor_that_mdbook_includes_must_exist() {
    let book = change().file("book.toml", "").file("src/SUMMARY.md", "").file("src/a.md", "{{#include a.rs:fire}}\n");
    book.edit("src/a.rs", "// ANCHOR: fire\n", "\n").check(&["fail", "new src/a.md:1 fire"]);
}

#[test]
fn a_file_that_vitepress_includes_must_exist() {
    let page = "<!--@include: ./part.md{2,}-->\n\n`<!--@include: ./sample.md-->`\n";
    let site = change().file("docs/.vitepress/config.ts", "").file("docs/a.md", page);
    site.delete("docs/part.md", "Text.\n").check(&["fail", "new docs/a.md:1 ./part.md, cause docs/part.md"]);
}

#[test]
fn a_missing_snippet_is_never_meant_to_be_its_own_page() {
    let case = Case::new(mkdocs(&[]), mkdocs(&[]));
    let case = case.file("mkdocs.yml", "site_name: Kiln\nmarkdown_extensions: [pymdownx.snippets]\n");
    assert_eq!(outcome(case, "docs/changelog.md", "--8<-- \"CHANGELOG.md\""), "no fix");
}
