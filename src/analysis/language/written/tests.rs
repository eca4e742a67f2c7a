use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each link as its span shows it, which is also its URL unless it has escapes.
fn found<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    links(path, text, Markup::of(path), false).into_iter().map(|link| &text[link.span]).collect()
}

#[test]
fn markdown_links_are_found_in_every_form() {
    let text = "\u{feff}[![a](a.svg)](b.md 'B') [c][x] [again][x] <https://e.org/d> ![](<e f.png>)\r\n\r\n\
                <img\r\n src=g.png srcset='h.png 1x, i.png 2x'> [https://e.org/j](https://e.org/j)\r\n\r\n\
                [x]: c.md\r\n[unused]: no.md\r\n";
    let all = ["a.svg", "b.md", "https://e.org/d", "e f.png", "g.png", "h.png", "i.png", "https://e.org/j", "c.md"];
    assert_eq!(found("a.md", text), all);
}

#[test]
fn samples_comments_and_templates_in_markdown_hold_no_links() {
    for text in [
        "`[a](no.md)` and ``<a href='no.md'>``",
        "- item\n\n  ~~~\n  [a](no.md) https://e.org/no\n  ~~~",
        "text\n\n    [a](no.md)",
        "<!-- [a](no.md)\n\nhttps://e.org/no -->",
        "{/* [a](no.md) */}",
        "<pre>\n<a href='no.md'>\n</pre> <code>[a](no.md)</code>",
        "<details>\n```\n<img src='no.png'>\n```\n</details>",
        "```{code-block} md\n[a](no.md)\n```\n\n```{r}\nx[1](no)\n```",
        "[a]({{site}}/no.md) <a href={url}> https://e.org/<version>/no $f[i](x)$",
        "---\ncanonical: https://e.org/no\n---\n",
        "<!-- ALL-CONTRIBUTORS-LIST:START -->\n<a href='#code-me'>\n<!-- ALL-CONTRIBUTORS-LIST:END -->",
        "[^1]: no.md\n\nText[^1]",
    ] {
        assert_eq!(found("a.md", text), [""; 0], "{text}");
    }
}

#[test]
fn admonitions_and_tabs_hold_links_and_samples_of_their_own() {
    let text = "!!! note\n\n    [a](a.md)\n\n    === \"Tab\"\n\n        [b](b.md)\n\n            [c](no.md)\n\n\
                ````{note}\n[d](d.md)\n```\n[e](no.md)\n```\n````\n```{eval-rst}\n`f <f.html>`_\n```\n";
    assert_eq!(found("a.md", text), ["a.md", "b.md", "d.md", "f.html"]);
}

#[test]
fn mdx_has_links_between_tags_and_at_any_depth() {
    let text = "<Note>\r\n  [a](/a)\r\n</Note>\r\n\r\n<Steps>\n    <Step title=\"é\">\n\n        See [b\n        c](/b) or\n        \
                <Card href=\"/c\" />\n        ```md\n        [d](/no)\n        ```\n    </Step>\n</Steps>\n";
    assert_eq!(found("a.mdx", text), ["/a", "/b", "/c"]);
}

#[test]
fn a_sample_right_below_a_tag_of_mdx_hides_no_later_link() {
    let text = "<CodeGroup>\n```md\nText\n\n[a](/no)\n```\n</CodeGroup>\n\n[b](/b)\n";
    assert_eq!(found("a.mdx", text), ["/b"]);
}

#[test]
fn the_script_in_mdx_holds_no_links() {
    let text =
        "export const run = (event) => {\n\n    handlers[event.name](event)\n}\n\n<pre>\n[a](/no)\n</pre>\n\n[b](/b)";
    assert_eq!(found("a.mdx", text), ["/b"]);
}

#[test]
fn an_empty_link_counts_unless_it_is_an_idiom() {
    assert_eq!(found("a.md", "[soon]() [![badge](a.svg)]() [](){#id} calls[0]()"), ["[soon]()", "a.svg"]);
}

#[test]
fn rst_links_are_found_in_every_form() {
    let text = "See `a\nb <a.html>`_, `<b.html>`__, `c <name_>`_ and https://e.org/c.\n\n.. _d: d.html\n.. _label:\n\n\
                .. |e| image:: e.png\n   :target: f.html\n\n.. note:: `g <g.html>`_\n\n.. raw:: html\n\n   <a href=\"h.html\">\n";
    assert_eq!(
        found("a.rst", text),
        ["a.html", "b.html", "https://e.org/c", "d.html", "e.png", "f.html", "g.html", "h.html"]
    );
}

#[test]
fn samples_and_comments_in_rst_hold_no_links() {
    for text in [
        "Write::\n\n    `a <no.html>`_\n\n    https://e.org/no",
        ".. code-block:: rst\n\n   .. _a: no.html",
        ".. a comment\n   `a <no.html>`_",
        "```a <no.html>`_`` and ``https://e.org/no`` and :samp:`https://e.org/no` and :ref:`a <label>`",
        ">>> get('https://e.org/no')\n'https://e.org/no'",
        "<a href='no.html'> is text here, and `mail <me@e.org>`_ no page",
    ] {
        assert_eq!(found("a.rst", text), [""; 0], "{text}");
    }
}

#[test]
fn a_url_in_code_ends_where_a_reader_would_end_it() {
    let text = "# (See https://e.org/a.html#b.) 'https://e.org/c_(d)', \"https://e.org/e\\n\"";
    assert_eq!(found("a.py", text), ["https://e.org/a.html#b", "https://e.org/c_(d)", "https://e.org/e"]);
    let unfinished =
        "'https://e.org/' + page, f'https://e.org/{page}', 'https://e.org/%s.html', ('https://e.org/a'\n 'b.html')";
    assert_eq!(found("a.py", unfinished), [""; 0]);
}

#[test]
fn cards_and_buttons_hold_addresses_unless_they_hold_references() {
    let rst =
        ".. card:: A\n   :link: a.html\n\n.. card::\n   :link-type: doc\n   :link: no\n\n.. button-link:: b.html\n";
    assert_eq!(found("a.rst", rst), ["a.html", "b.html"]);
    let myst = ":::{card} A\n:link: a.html\n:::\n\n```{grid-item-card}\n:link: b.html\n\nText\n```\n\n\
                ```{button-link} c.html\n```\n\n:::{button-link} d.html\n:::\n\n```rst\n:link: no.html\n```\n";
    assert_eq!(found("a.md", myst), ["a.html", "b.html", "c.html", "d.html"]);
}

#[test]
fn components_objects_and_image_lists_hold_addresses() {
    let text = "<Card icon={<Star />} href=\"/a\"> <Link to={'/b'}> <Range to=\"9\" src=\"no\"> <Link to={'/no' + id}>\n\n\
                <object data=\"c.svg\"> <img srcset=\"d.png 1x,e,f.png 2x, g.png, h.png\" data-src=\"no\">";
    assert_eq!(found("a.mdx", text), ["/a", "/b", "c.svg", "d.png", "e,f.png", "g.png", "h.png"]);
}

#[test]
fn an_unused_definition_is_no_link_unless_other_pages_share_it() {
    assert_eq!(found("a.md", "Some text.\n\nMore.\n\n[old]: https://e.org/no\n"), [""; 0]);
    assert_eq!(
        found("links.md", "[a]: https://e.org/a\n[b]: https://e.org/b\n"),
        ["https://e.org/a", "https://e.org/b"]
    );
}

fn markup_soup() -> impl Strategy<Value = String> {
    let pieces = [
        "[",
        "]",
        "(",
        ")",
        "](",
        "<",
        ">",
        "`",
        "``",
        "```",
        "`_",
        "::",
        ".. ",
        "_a: ",
        "{note}",
        "{eval-rst}",
        "!!! ",
        "\n",
        "\r\n",
        "    ",
        "<a href=",
        "\"",
        "<!--",
        "---",
        "[a]: ",
        "[a]",
        "https://e.org/",
        "a.md",
        "é",
        "\u{feff}",
        "\\",
        "!",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A fix replaces a link's span, so a span must be whole characters.
    #[test]
    fn every_link_in_any_text_has_a_span_in_it(text in markup_soup()) {
        for path in ["a.md", "a.mdx", "a.rst", "a.py"] {
            for link in links(path, &text, Markup::of(path), false) {
                prop_assert!(text.get(link.span).is_some_and(|written| !written.is_empty()));
            }
        }
        for (path, markup) in [("a.md", Markup::Markdown), ("a.mdx", Markup::Markdown), ("a.rst", Markup::Rst)] {
            prop_assert_eq!(ScannedMarkup::of(path, &text, markup).running_text(&text).len(), text.len());
        }
    }
}
