use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::analysis::pipeline;
use crate::analysis::testing::{Case, mkdocs, sphinx};

pub(super) fn change() -> Case {
    Case::new(mkdocs(&[]), mkdocs(&[]))
}

/// What a change that adds one file gets: each new finding as its target, and its fix if it has one.
pub(super) fn written(path: &str, text: &str) -> Vec<String> {
    let report = change().add(path, &format!("{text}\n")).report();
    let silent = report.new.iter().filter(|finding| finding.noun.starts_with("link "));
    let described = silent.map(|finding| match (finding.target.as_deref().unwrap(), &finding.suggestion) {
        (target, Some(fix)) => format!("{target} -> {}", fix.for_people()),
        (target, None) => target.to_owned(),
    });
    described.collect()
}

#[test]
fn markdown_that_is_no_link_is_found_with_its_fix() {
    for (text, expected) in [
        ("See [the `guide`] (guide.md).", "[the `guide`] (guide.md) -> [the `guide`](guide.md)"),
        ("See (the guide)[https://e.org].", "(the guide)[https://e.org] -> [the guide](https://e.org)"),
        ("See [the guide][https://e.org].", "[the guide][https://e.org] -> [the guide](https://e.org)"),
        ("See [the guide](guide.md and more.", "[the guide](guide.md -> [the guide](guide.md)"),
        ("See the guide](guide.md).", "](guide.md)"),
        ("See [the guide(guide.md) now.", "[the guide(guide.md) -> [the guide](guide.md)"),
        ("See [the guide]https://e.org) now.", "[the guide]https://e.org) -> [the guide](https://e.org)"),
        ("See [the guide]docs/guide.md) now.", "[the guide]docs/guide.md) -> [the guide](docs/guide.md)"),
        ("See [the guide]((guide.md) now.", "[the guide]((guide.md) -> [the guide](guide.md)"),
        ("See the [firing guide] first.", "firing guide"),
        ("Call [`fire`] and then [`cool`].\n\n[`fire`]: https://e.org", "`cool`"),
        ("See [#12].(https://e.org/12) now.", "[#12].(https://e.org/12) -> [#12](https://e.org/12)"),
        ("See [the guide][guide.md].", "[the guide][guide.md] -> [the guide](guide.md)"),
        ("Start with [README.md], please.", "[README.md] -> [README.md](README.md)"),
        ("It is hot. See [README.md].", "[README.md] -> [README.md](README.md)"),
        ("See [it](#Options for \"cones\" here).", "[it](#Options for \"cones\" here)"),
        ("See [`fire](guide.md#fire)` now.", "[`fire](guide.md#fire)` -> [`fire`](guide.md#fire)"),
        ("See [it all](my guide.md).", "[it all](my guide.md) -> [it all](my%20guide.md)"),
        ("See :ref:`oiling`.", ":ref:`oiling`"),
        ("See `the site <https://e.org>`_.", "`the site <https://e.org>`_ -> [the site](https://e.org)"),
        ("See {ref} `oiling`.", "{ref} `oiling` -> {ref}`oiling`"),
        ("See [the guide][giude].\r\n\r\n[Guide]: https://e.org\r", "giude -> Guide"),
        ("See the [guide][] first.", "guide"),
        ("See {ref}``fire` <firing>` now.", "{ref}``fire` <firing>` -> {ref}`fire <firing>`"),
        ("See [the guide][guide.md) now.", "[the guide][guide.md) -> [the guide](guide.md)"),
        ("See [the guide]\\(guide.md) now.", "[the guide]\\(guide.md) -> [the guide](guide.md)"),
        ("Start in [quiet mode].\n\n[quiet-mode]: https://e.org", "quiet mode -> quiet-mode"),
        ("For [gas-kilns.md](Gas kilns), ask.", "[gas-kilns.md](Gas kilns) -> [Gas kilns](gas-kilns.md)"),
        ("Wait for [it](Cooling down).\n\n## Cooling down\n", "[it](Cooling down)"),
        ("Read [it] (../setup / #wiring).", "[it] (../setup / #wiring)"),
        ("![A cone] (/img/cones / blue.png)", "[A cone] (/img/cones / blue.png)"),
        ("Read [_Firing rules_ for more.\n\n[Firing rules]: https://e.org", "[_Firing rules_"),
        ("Read [*rules*] now.\n\n[Rules]: https://e.org", "*rules* -> Rules"),
        ("!!! note\n\n    See the [guide][1] first.", "1"),
        ("See [the guide][guide].\n[guide]: https://e.org", "guide"),
    ] {
        assert_eq!(written("README.md", text), [expected], "{text}");
    }
}

#[test]
fn brackets_in_prose_and_code_are_sound() {
    for text in [
        "Take a[i][j], f()[0][1], `[a b][c]` and $[a b][c]$, as shown [1][2] and [Smith 2020].",
        "## [1.2.0] - 2024\n\n- [Core][Bug fix] Close the lid\n- [x] (https://e.org) done",
        "Match [a-z][0-9], run kiln [-v][-o FILE] or [OPTIONS][FILE], and pass [string][] or \\[a b\\][c].",
        "Use [the rack][kiln.Rack] or [`Rack`][crate::Rack], and a note [like this][^1].\n\n[^1]: A note.",
        "[a link][x] [text]({{ site }}/a b.md) [size] (optional) {ref}`a` `:ref:`\n\n[x]: https://e.org",
        "Press the [Save] button, see [1 and 2], and pass [`name`] or a [long value].",
        "- [`vent`] Open it with [`--wide`], as [`fire`] does.\n\n[`fire`]: https://e.org",
        "- [README.md] Fix a typo\n- docs: [README.md] Fix it, as in [other.md]",
        "[Call load(a.png) first], in the range [0, size(a.png)\nor more].",
        "End each entry of the changelog with `#XXXX <https://e.org/pull/XXXX>`_.",
        "Pass [the flag] (/a or /b), in the range [low, high).\n\nRead [low].\n\n[low]: https://e.org",
        "Its type is [`Map`](https://e.org)[`Name`][`\"key\"`].",
        "Write `[a](b.md)`, or end it with [`a](b.md)`] or [`a[0](b)` as you like.",
        "<div>\n[a b][c]\n</div>\n\n<!-- [a b][c] -->\n\n```\n[a b] (c.md)\n```\n\n    [a b][c]",
        "```{note}\nSee [the guide][x].\n```\n\n```{eval-rst}\nSee :ref:`a`.\n```\n\n[x]: https://e.org",
    ] {
        assert_eq!(written("README.md", text), [""; 0], "{text}");
    }
    let after_expression = "See [one][a] and [two][b].\n\n{/* keep */}\n[a]: https://e.org\n[b]: https://e.org";
    assert_eq!(written("docs/a.mdx", after_expression), [""; 0]);
    assert_eq!(written("changes/12.feature.md", "Added the option [`cool_down`][]."), [""; 0]);
    assert_eq!(written("benchmark_samples/links.md", "See [the guide][none]."), [""; 0]);
    assert_eq!(written("tests/input.md", "See [the guide][none]."), [""; 0]);
}

#[test]
fn rst_that_is_no_link_is_found_with_its_fix() {
    for (text, expected) in [
        ("See :ref: `oiling`.", ":ref: `oiling` -> :ref:`oiling`"),
        ("See :ref:` oiling`.", ":ref:` oiling` -> :ref:`oiling`"),
        ("See ref:`oiling`.", "ref:`oiling` -> :ref:`oiling`"),
        ("See :py:class`Rack`.", ":py:class`Rack` -> :py:class:`Rack`"),
        ("See :doc:care`.", ":doc:care` -> :doc:`care`"),
        ("See :doc:`care now.", ":doc:`care"),
        ("See :doc:``care``.", ":doc:``care`` -> :doc:`care`"),
        ("See:doc:`care`.", ":doc:`care` ->  :doc:`care`"),
        ("Two :term:`cone`s bend.", ":term:`cone` -> :term:`cone`\\ "),
        ("Call :func:`fire`() now.", ":func:`fire` -> :func:`fire`\\ "),
        ("**Read :doc:`care` first.**", ":doc:`care`"),
        ("See *`it <https://e.org>`_*, too.", "`it <https://e.org>`_"),
        ("See ``cones``_ now.\n\n.. _cones: https://e.org", "``cones``_ -> `cones`_"),
        ("See (`pull 7_`).\n\n.. _pull 7: https://e.org", "`pull 7_` -> `pull 7`_"),
        ("See `pull 7`_` now.\n\n.. _pull 7: https://e.org", "`pull 7`_` -> `pull 7`_"),
        ("See `:py:class:`~a.Rack` now.", "`:py:class:`~a.Rack` -> :py:class:`~a.Rack`"),
        ("From :class:`Cone to :class:`Rack`.", ":class:`Cone"),
        ("Fixed (:issue: `7`).", ":issue: `7` -> :issue:`7`"),
        ("See ```kiln.py`` <https://e.org>`_.", "<https://e.org>`_"),
        ("See `the ``kiln`` module <https://e.org>`_.", "<https://e.org>`_"),
        ("See `it <https://e.org>_ now.", "`it <https://e.org>_ -> `it <https://e.org>`_"),
        ("See [all of\nit](https://e.org).", "[all of\nit](https://e.org) -> `all of\nit <https://e.org>`__"),
        ("See {doc}`care`.", "{doc}`care` -> :doc:`care`"),
        ("See `it <https://e.org>`.", "`it <https://e.org>` -> `it <https://e.org>`_"),
        ("See (#7 <https://e.org/7>_; by Al).", "<https://e.org/7>_"),
        ("See [it](https://e.org).", "[it](https://e.org) -> `it <https://e.org>`__"),
        (".. include: care.rst", ".. include: care.rst -> .. include:: care.rst"),
        ("See `the giude`_.\n\n.. _the guide: https://e.org", "the giude -> the guide"),
    ] {
        assert_eq!(written("README.rst", text), [expected], "{text}");
    }
}

#[test]
fn sound_rst_is_left_alone() {
    for text in [
        ":ref:`a <b>`, (:py:class:`~a.B`), :external+py:doc:`a`, :rst:role:`ref`, :mod:`a`\\ s and `a`:ref:.",
        "The class: `Rack`, the ``:ref: `a` `` role, :samp:`a <https://e.org>`, and the doc's data: 'a'.",
        "**Note:** see :doc:`a`, *or* :doc:`b` *too*. Pass *args to :func:`f`, and **kwargs too. 2 * :data:`n` * 3",
        "* :doc:`a`\n* :doc:`b`\n\n:doc:`*a* <b>`",
        "Read `coef_`, :attr:`size_`, ``a_`` and ``a``\\ _, and write ```name`_`` or `:ref:`a``.",
        "Call ``fire``, as `the guide <https://e.org>`_ and ``cool``\n`its page <https://e.org>`__ say.",
        "Write ``a <https://e.org>_ b``, or just <https://e.org>.",
        ".. note::\n   :class: tip\n\n:type: `int`\n:data: ``1``\n\nWrite::\n\n   [a](https://e.org) ref:`a`",
        "Use\n===\n\n`Use`_, `a\nb <https://e.org>`_ and `A b`_.\n\n.. a comment with ref:`a`",
    ] {
        assert_eq!(written("README.rst", text), [""; 0], "{text}");
    }
}

#[test]
fn a_name_that_is_written_with_its_unused_target_lacks_an_underscore() {
    let (prose, target) = ("Use `Cone Kit`, since `Cone Kit` is small.\n", "\n.. _`cone kit`: https://e.org\n");
    assert_eq!(written("README.rst", &format!("{prose}{target}")), ["`Cone Kit` -> `Cone Kit`_"]);
    for used in ["`Cone Kit`_", "`it <cone kit_>`_", "|cone kit|_"] {
        assert_eq!(written("README.rst", &format!("{prose}\nSee {used}.\n{target}")), [""; 0], "{used}");
    }
    for sound in ["Use ``Cone Kit``.\n", "Use :samp:`Cone Kit`.\n", "Use `Cone Kit`:samp:.\n"] {
        assert_eq!(written("README.rst", &format!("{sound}{target}")), [""; 0], "{sound}");
    }
    // An older name, or an older target, says nothing of what the author means.
    change().edit("README.rst", prose, &format!("{prose}{target}")).check(&["pass"]);
    change().edit("README.rst", &format!("Hello.\n{target}"), &format!("{prose}{target}")).check(&["pass"]);
}

#[test]
fn backticks_around_a_page_are_a_part_of_its_address() {
    let report = change().file("guide.md", "").add("README.md", "See [`it`](`guide.md`).\n").report();
    assert_eq!(report.new.iter().map(|it| it.target.as_deref()).collect::<Vec<_>>(), [Some("`guide.md`")]);
    let sound = "[a](`crate::Rack`), ``[a](`none.md`)`` and <code>[a](`none.md`)</code>\n";
    change().add("README.md", sound).check(&["pass"]);
}

#[test]
fn an_old_fault_is_unchanged_when_it_moves_and_fixed_when_it_goes() {
    let text = "Read about it in [the guide][none] before you start.\n";
    let moved = change().edit("README.md", text, "Hello.\n").add("INSTALL.md", text);
    moved.check(&["pass"]);
    assert_eq!(moved.report().unchanged, 1);
    change().edit("README.md", text, "Hello.\n").check(&["pass", "fixed README.md:1 none"]);
}

#[test]
fn markup_that_the_log_reports_too_is_one_finding() {
    let warning = "docs/a.rst:1: WARNING: Mismatch: both interpreted text role prefix and reference suffix.";
    let case = Case::new(sphinx(&[]), sphinx(&[warning])).add("docs/a.rst", "Read\n:doc:`care`_ now.\n");
    case.check(&["fail", "new docs/a.rst:2 :doc:`care`_, fix :doc:`care`"]);
    let warning = "docs/a.rst:: ERROR: Anonymous hyperlink mismatch: 2 references but 1 targets.";
    let before = "`One`__\n\n__ https://e.org\n";
    let case = Case::new(sphinx(&[]), sphinx(&[warning])).edit("docs/a.rst", before, &format!("{before}\n`Two`__\n"));
    case.check(&["fail", "new docs/a.rst:5 `Two`__"]);
}

#[test]
fn the_sources_are_asked_for_unless_links_are_off() {
    let case = change().edit("README.md", "Hello.\n", "See [the guide][none].\n");
    let mut evidence = case.evidence();
    assert!(pipeline::compare(&evidence, None).needs_sources);
    evidence.config.links = false;
    assert!(pipeline::compare(&evidence, case.sources().as_ref()).report.new.is_empty());
}

fn markup_soup() -> impl Strategy<Value = String> {
    let pieces = [
        "[",
        "]",
        "(",
        ")",
        "][",
        "`",
        "``",
        ":",
        ":ref:",
        "ref",
        "{doc}",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "a.md",
        "é",
        "（",
        "\\",
        "_",
        "<https://e.org>",
        "[a b]",
        "[a]: x",
        "'",
        "\u{feff}",
        ".. ",
        "$",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_title_above_any_text_breaks_nothing(text in markup_soup()) {
        for path in ["README.md", "README.rst"] {
            let (before, after) = (format!("One.\n\n{text}\n"), format!("Title\n\nOne.\n\n{text}\n"));
            prop_assert!(change().edit(path, &before, &after).report().new.is_empty());
        }
    }
}

#[test]
fn a_text_and_a_label_in_backquotes_lack_their_role() {
    let docs = |text: &str| {
        let case = Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", "");
        case.file("docs/index.rst", ".. _slow-firing:\n\nFiring\n======\n").add("docs/a.rst", text)
    };
    docs("See `this part <slow-firing>`.\n")
        .check(&["fail", "new docs/a.rst:1 `this part <slow-firing>`, fix :ref:`this part <slow-firing>`"]);
    docs("Run `kiln fire <cone-number>`, and see :ref:`it <slow-firing>`.\n").check(&["pass"]);
}

#[test]
fn an_unknown_role_that_is_meant_as_a_link_is_a_broken_reference() {
    let with = |role: &str, place: &str, path, text: &str| {
        let warning = format!("{place}: ERROR: Unknown interpreted text role \"{role}\". [docutils]");
        Case::new(sphinx(&[]), sphinx(&[&warning])).add(path, text)
    };
    with("py:method", "docs/a.rst:1", "docs/a.rst", "Call\n:py:method:`fire`.\n")
        .check(&["fail", "new docs/a.rst:2 :py:method:`fire`, fix :py:meth:`fire`"]);
    let code = "import os\n\n\ndef fire():\n    \"\"\"Heats.\n\n    See :clas:`Shelf`.\n    \"\"\"\n";
    with("clas", "kiln.py:docstring of kiln.fire:3", "kiln.py", code)
        .check(&["fail", "new kiln.py:7 :clas:`Shelf`, fix :class:`Shelf`"]);
    assert_eq!(with("bold", "docs/a.rst:1", "docs/a.rst", ":bold:`Hot`\n").report().verdict.as_str(), "pass");
}

#[test]
fn a_space_in_the_wrong_place_keeps_a_link_in_rst_from_working() {
    assert_eq!(written("a.rst", "See ` the guide`_ now."), ["` the guide`_ -> `the guide`_"]);
    assert_eq!(written("a.rst", "See `it<https://e.org>`_: now."), ["`it<https://e.org>`_ -> `it <https://e.org>`_"]);
}

#[test]
fn a_role_around_a_url_gets_no_fix() {
    assert_eq!(written("a.rst", "See :doc:`it <https://e.org>`_ now."), [":doc:`it <https://e.org>`_"]);
}

#[test]
fn an_underscore_inside_the_backquotes_of_a_phrase_is_a_slip() {
    let case = |text| Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", "").add("docs/a.rst", text);
    case("See `pull 12_`.\n").check(&["fail", "new docs/a.rst:1 `pull 12_`, fix `pull 12`_"]);
    case("Pass `class_`.\n").check(&["pass"]);
}

/// The fix for the one new finding in a file, `no fix`, or `pass`.
pub(super) fn outcome(case: Case, path: &str, text: &str) -> String {
    match &case.add(path, &format!("{text}\n")).report().new[..] {
        [] => "pass".to_owned(),
        [finding] => finding.suggestion.as_ref().map_or("no fix".to_owned(), |fix| fix.target.clone()),
        several => panic!("{several:?}"),
    }
}

#[test]
fn round_brackets_with_more_than_an_address_make_no_link() {
    let result = |text| outcome(Case::without_build().file("a.md", "# Setup\n"), "README.md", text);
    assert_eq!(result("See [it](./a.\nmd#setup)."), "[it](./a.md#setup)");
    assert_eq!(result("See [https://e.org/a](the site)."), "[the site](https://e.org/a)");
    let without_fix =
        ["[it](a.md #setup)", "[it](a.md#Set up)", "[it](a.md \"title)", "[it](a.md title)", "[it](## Set up)"];
    assert_eq!(without_fix.map(result), ["no fix"; 5]);
    let sound =
        ["[it](a.md\n\"title\")", "![it](a.png =200x)", "[x](see below)", "[a.md](if any)", "[it]({{ a }}/a.md)"];
    assert_eq!(sound.map(result), ["pass"; 5]);
}

#[test]
fn markdown_in_a_block_of_html_is_no_link() {
    let result = |path, text| outcome(Case::without_build(), path, text);
    let block = "<details>\n<summary>More</summary>\nSee [it](https://e.org/a).\n</details>";
    assert_eq!([result("README.md", block), result("docs/a.md", block)], ["no fix", "pass"]);
    for sound in [
        "<details>\n\nSee [it](https://e.org/a).\n\n</details>",
        "<div markdown>\n[it](https://e.org/a)\n</div>",
        "<!--\n[it](https://e.org/a)\n-->",
        "<pre>\n[it](https://e.org/a)\n</pre>",
        "<p>Write `[it](https://e.org/a)` or a[i](b.c).</p>",
    ] {
        assert_eq!(result("README.md", sound), "pass", "{sound}");
    }
}

#[test]
fn the_target_of_a_role_must_be_a_name() {
    let result = |text: &str| {
        let case = super::api::project().file("kiln/__init__.py", super::api::SHELF);
        outcome(case, "docs/a.rst", &format!("See :class:`{text}`."))
    };
    for slip in
        ["it <~kiln.Shelf>", "it <kiln.Shelf", "it <kiln.Shelf()", "it kiln.Shelf>", "it kiln.Shelf", "<it> kiln.Shelf"]
    {
        assert_eq!(result(slip), "it <kiln.Shelf>", "{slip}");
    }
    assert_eq!(["kiln.\nShelf", "kiln.Shelf,"].map(result), ["kiln.Shelf"; 2]);
    assert_eq!(result("~Shelf."), "~Shelf");
    assert_eq!(result("kiln.Shelf(2)"), "kiln.Shelf(2) <kiln.Shelf>");
    assert_eq!(result("kiln.Shelf <a shelf>"), "a shelf <kiln.Shelf>");
    assert_eq!(
        ["list of kiln.Shelf", "os.Path(2)", "a os.Path", "it <kiln.Shelf>", "!kiln.Shelf."].map(result),
        ["pass"; 5]
    );
}

#[test]
fn a_link_in_rst_needs_a_space_in_front() {
    let result = |text| outcome(Case::without_build(), "README.rst", text);
    assert_eq!(result("See`it <https://e.org>`_."), " `it <https://e.org>`_");
    assert_eq!(result("See (`it <https://e.org>`_) and ``a``, `b <https://e.org>`_."), "pass");
}

#[test]
fn a_misshapen_role_may_have_a_wrong_name_too() {
    let result = |text| outcome(Case::without_build(), "README.rst", text);
    assert_eq!(result("See :py:method::`Shelf.load`."), ":py:meth:`Shelf.load`");
    assert_eq!(result("The method:`load` is slow."), "pass");
}

#[test]
fn jekyll_allows_a_space_in_an_address_only_with_kramdown() {
    let verdict = |settings| {
        let site = change().file("docs/_config.yml", settings).file("docs/my guide.md", "# Guide\n");
        site.add("docs/a.md", "Read [it](my guide.md).\n").report().verdict.as_str()
    };
    assert_eq!([verdict("markdown: GFM\n"), verdict("title: Kiln\n")], ["fail", "pass"]);
    let left_behind = change().file("docs/_config.yml", "").file("docs/book.toml", "");
    assert_eq!(left_behind.add("docs/a.md", "Read [it](my guide.md).\n").report().new.len(), 1);
}

#[test]
fn the_angle_brackets_of_a_rest_link_must_be_whole() {
    for link in ["`the guide <https://e.org`_", "`the guide https://e.org>`_", "`the guide <https://e.org> `_"] {
        let expected = format!("{link} -> `the guide <https://e.org>`_");
        assert_eq!(written("NOTES.rst", &format!("Read {link} now.")), [expected]);
    }
    assert_eq!(written("NOTES.rst", "Read `the guide <https://e.org>`_ or `see https://e.org`_."), [""; 0]);
}

#[test]
fn a_note_for_the_next_release_may_be_in_the_changelogs_markup() {
    let note = "* Close the lid `#7 <https://e.org/7>`_";
    assert_eq!(written("RELEASE.md", &format!("Release type: patch\n\n{note}")).len(), 0);
    assert_eq!(written("RELEASE.md", note).len(), 1);
}
