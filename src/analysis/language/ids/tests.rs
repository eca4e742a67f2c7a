//! The expected ids are those that the real programs gave.

use super::slug::{self, LetterCase, Numbering, Pymdownx};
use super::*;
use crate::analysis::language::MarkdownFlavour;

/// Each id with its line. A mark follows one that is likely (`~`) or possible (`?`).
fn listed(text: &str, page: &PageIds) -> Vec<String> {
    let describe = |id: &page_ids::PageId| {
        let mark = ["", "~", "?"][id.certainty as usize];
        format!("{} {}{mark}", text[..id.at].matches('\n').count() + 1, id.name)
    };
    page.ids.iter().map(describe).collect()
}

fn on_github(path: &str, text: &str) -> Vec<String> {
    listed(text, &github_ids(path, text))
}

fn titles_in(text: &str, dialect: MarkdownFlavour) -> Vec<String> {
    Outline::markdown(text, dialect).headings.iter().map(Heading::text).collect()
}

#[test]
fn each_slug_function_gives_what_its_program_gives() {
    // The title, then the ids of GitHub, Python-Markdown, its Unicode form, pymdownx, MyST and docutils.
    let table = [
        "2. What's new?|2-whats-new|2-whats-new|2-whats-new|2-whats-new|2-whats-new|what-s-new",
        "--mesh size|--mesh-size|-mesh-size|-mesh-size|--mesh-size|--mesh-size|mesh-size",
        "Größe & Maß|größe--maß|groe-ma|größe-maß|größe--maß|größe--maß|grosze-masz",
        "⚠\u{fe0f} Hot|\u{fe0f}-hot|hot|hot|-hot|-hot|hot",
        "भट्ठी v1.2|भट्ठी-v12|v12|भटठ-v12|भटठ-v12|भटठ-v12|v1-2",
        "Łódź_kiln m²|łódź_kiln-m|odz_kiln-m2|łódź_kiln-m²|łódź_kiln-m²|łódź_kiln-m²|lodz-kiln-m2",
    ];
    for row in table {
        let (title, _) = row.split_once('|').unwrap();
        let ids = [
            title.to_owned(),
            slug::github(title),
            slug::python_markdown(title, "-"),
            slug::python_markdown_unicode(title, "-"),
            slug::pymdownx(title, "-", Pymdownx { case: LetterCase::Lower, ..Pymdownx::default() }),
            slug::myst(title),
            slug::docutils(title),
        ];
        assert_eq!(ids.join("|"), row);
    }
    assert_eq!(slug::python_markdown("Hole _ width - mm", "_"), "hole_width_-_mm");
}

#[test]
fn a_repeat_takes_the_next_free_number() {
    let numbered = |slugs: &str, number: fn(&mut Numbering, String) -> String| {
        let mut numbering = Numbering::default();
        slugs.split(' ').map(|slug| number(&mut numbering, slug.to_owned())).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(numbered("a-1 a a a a-1", Numbering::with_hyphen), "a-1 a a-2 a-3 a-1-1");
    assert_eq!(numbered("a_1 a a a_1 ", Numbering::with_underscore), "a_1 a a_2 a_3 _1");
}

#[test]
fn github_reads_the_text_that_a_heading_shows() {
    let text = "# Dials ![beta](b.svg)\n## <img src=a.svg> [Belts](b.md) &amp; `<b>`\n## :rocket: *Go*\n\
                <h2 align=center>\nKiln <b>care</b></h2>\n\n> Glaze\n> -----";
    assert_eq!(on_github("a.md", text), ["1 dials-", "2 -belts--b", "3 rocket-go", "4 kiln-care", "7 glaze"]);
}

#[test]
fn samples_comments_and_front_matter_give_no_ids() {
    let text =
        "+++\n# No\n+++\n```\n# No\n<a id=no>\n```\n\n    # No\n\n<!--\n# No <a id=no>\n-->\n`<a id=no>` `{#no}`";
    assert_eq!(on_github("a.md", text), [""; 0]);
}

#[test]
fn raw_html_gives_ids_in_any_order_of_attributes() {
    let text = "<a title='>' name=\"straps\" ID=belts></a>\n\n<div>\n<input name=q data-id=no>\n</div>\n\n# Top";
    assert_eq!(on_github("a.md", text), ["7 top", "1 belts", "1 straps", "4 q?"]);
    let raw: Vec<_> = github_ids("a.md", text).ids.iter().map(|id| id.is_raw_html).collect();
    assert_eq!(raw, [false, true, true, false]);
}

#[test]
fn another_renderers_syntax_makes_a_heading_uncertain() {
    assert_eq!(on_github("a.md", "# Care {#upkeep}"), ["1 upkeep~", "1 care-upkeep~"]);
    let page = github_ids("a.md", "# {{% icon %}} Moving over");
    assert!(page.unclear[0].may_give("movingover") && !page.unclear[0].may_give("moving"));
}

#[test]
fn each_dialect_has_its_own_headings() {
    let text = "#A\n\n!!! note\n\n    ## B\n\n    ```\n    # No\n    ```\n\n<div>\n## C\n</div>\n---\n";
    assert_eq!(titles_in(text, MarkdownFlavour::CommonMark), [""; 0]);
    assert_eq!(titles_in(text, MarkdownFlavour::PythonMarkdown), ["A", "B", "C"]);
    assert_eq!(titles_in(text, MarkdownFlavour::Mdx), ["B", "C"]);
    assert_eq!(titles_in("{/*\n# No\n*/}\n<Tab>\n      # A\n</Tab>", MarkdownFlavour::Mdx), ["A"]);
}

#[test]
fn a_title_in_rst_is_underlined_with_any_sign() {
    let text = "=====\n Top\n=====\n.. _Hot spot:\nGo\n\"\"\n\n``a_b`` *c*\n+++++\n\nLike this::\n\n  No\n  --\n\n\
                .. No\n   --\n\nText\nNo\n--\n\n.. raw:: html\n\n   <a id=raw></a>";
    let ids = ["2 top", "2 top~", "5 go", "5 go~", "8 a_b-c", "8 a-b-c~", "4 hot-spot", "4 Hot spot~", "25 raw"];
    assert_eq!(on_github("a.rst", text), ids);
}
