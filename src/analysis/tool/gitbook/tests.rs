use super::addresses::ADDRESSING;
use crate::analysis::testing::{Case, TextFiles};

const SUMMARY: &str = "* [Kilns](README.md)\n* [Firing](firing/README.md)\n* [Glaze](glaze.md)\n";
const FIRING: &str = "# Firing\n\n## 1. Load & light\n\n## Cooling <a href=\"#rest\" id=\"rest\"></a>\n\n## Cones\n";

fn book(settings: &str) -> Case {
    Case::without_build()
        .file(".gitbook.yaml", &format!("root: ./docs/\n{settings}"))
        .file("docs/SUMMARY.md", SUMMARY)
        .file("docs/README.md", "# Kilns\n")
        .file("docs/firing/README.md", FIRING)
}

#[test]
fn links_name_files_and_may_use_gitbooks_ids() {
    let links = "[a](firing/#id-1.-load-and-light) [b](firing#rest) [c](./) [d](/pages/x1) [e](#user-content-fn-1)\n";
    book("").add("docs/glaze.md", links).check(&["pass", "fixed docs/SUMMARY.md:3 glaze.md"]);
}

#[test]
fn a_dead_link_is_new_in_a_block_and_not_in_a_sample() {
    let page = "{% content-ref url=\"firng/\" %}\n\n```\n{% include \"no.md\" %}\n```\n\n[a](firing/#cone)\n";
    book("").add("docs/glaze.md", page).check(&[
        "fail",
        "new docs/glaze.md:1 firng/, fix firing/",
        "new docs/glaze.md:7 firing/#cone, fix firing/#cones",
        "fixed docs/SUMMARY.md:3 glaze.md",
    ]);
}

#[test]
fn a_move_breaks_the_summary_and_a_redirects_destination() {
    book("redirects:\n  old: glaze.md\n").rename(("docs/glaze.md", "# G\n"), ("docs/glazes.md", "# G\n")).check(&[
        "fail",
        "new .gitbook.yaml:3 glaze.md, cause docs/glaze.md, fix glazes.md",
        "new docs/SUMMARY.md:3 glaze.md, cause docs/glaze.md, fix glazes.md",
    ]);
}

#[test]
fn a_redirect_may_rescue_a_link_to_a_moved_file() {
    book("redirects:\n  old: firing/README.md\n")
        .file("docs/glaze.md", "[a](old.md)\n")
        .delete("docs/old.md", "# Old\n")
        .check(&["pass", "uncertain docs/glaze.md:1 old.md, cause docs/old.md"]);
}

#[test]
fn a_link_needs_its_files_extension_and_its_headings_number() {
    let links = "[a](glaze)\n[b](firing/#load-and-light)\n";
    assert_eq!(book("").file("docs/glaze.md", "").add("docs/a.md", links).report().new.len(), 2);
}

#[test]
fn a_summary_alone_is_a_book_unless_another_generator_has_it() {
    let book = Case::without_build().file("SUMMARY.md", SUMMARY).file("firing/README.md", FIRING);
    book.add("glaze.md", "[a](firing/README.md#id-1.-load-and-light)\n")
        .check(&["pass", "fixed SUMMARY.md:3 glaze.md"]);
    assert!(
        (ADDRESSING.read)("SUMMARY.md", &TextFiles::new(&[("SUMMARY.md", SUMMARY), ("book.toml", "")]), &[]).is_none()
    );
}
