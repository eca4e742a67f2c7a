//! For each rule, a change that needs it and a like one that it must leave alone.

use super::{Difference, RULES, SidePlaces, pair};
use crate::analysis::compare::rules::Rule;
use crate::analysis::locate::{Placed, locate};
use crate::analysis::normalize;
use crate::analysis::repo::Tree;
use crate::analysis::testing::{Case, mkdocs, sphinx};

/// The places that stay unpaired: `-a.rst:1` in the base, `+a.rst:3` in the head.
fn left_over(case: &Case, rules: &[Rule]) -> String {
    fn show<V>(sign: char, placed: &Placed<'_, V>) -> String {
        format!("{sign}{}:{}", placed.path.unwrap(), placed.line.as_ref().map_or("?".to_owned(), ToString::to_string))
    }
    let (evidence, sources) = (case.evidence(), case.sources());
    let (sources, patch) = (sources.as_ref(), evidence.patch.as_ref());
    let (base_tree, head_tree) = (Tree::new(sources, patch), Tree::new(sources, patch));
    let (base, head) = normalize::sides((&evidence.base, &base_tree), (&evidence.head, &head_tree), None);
    let difference = Difference::of(&base, &head, patch, |_| true);
    let base_places = match patch {
        Some(_) => locate(&difference.base, &base_tree, None),
        None => difference.base.iter().map(|entry| Placed::as_printed(entry, &base_tree, None)).collect(),
    };
    let pairing = pair(
        SidePlaces { side: &base, places: base_places, cannot_have_moved: &|_| false },
        SidePlaces { side: &head, places: locate(&difference.head, &head_tree, None), cannot_have_moved: &|_| false },
        patch,
        rules,
    );
    let old = pairing.only_base.iter().map(|placed| show('-', placed));
    old.chain(pairing.only_head.iter().map(|placed| show('+', placed))).collect::<Vec<_>>().join(" ")
}

/// Each page before and after, with `@` for a reference to the missing label `lost`. The logs are what Sphinx says.
fn pages(pages: &[(&str, &str, &str)]) -> Case {
    let log = |texts: Vec<(&str, &str)>| {
        let lines = texts.into_iter().flat_map(|(path, text)| {
            text.lines().zip(1..).filter(|(line, _)| line.contains('@')).map(move |(_, line)| lost(path, line))
        });
        sphinx(&lines.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>())
    };
    let base = log(pages.iter().map(|&(path, before, _)| (path, before)).collect());
    let head = log(pages.iter().map(|&(path, _, after)| (path, after)).collect());
    let text = |text: &str| text.replace('@', ":ref:`lost`") + "\n";
    pages.iter().fold(Case::new(base, head), |case, (path, before, after)| case.edit(path, &text(before), &text(after)))
}

fn lost(path: &str, line: u32) -> String {
    format!("{path}:{line}: WARNING: undefined label: 'lost' [ref.ref]")
}

fn in_docstring(path: &str, owner: &str) -> String {
    format!("{path}:docstring of {owner}:1: WARNING: undefined label: 'lost' [ref.ref]")
}

fn class(place: &str, name: &str) -> String {
    format!("{place}: WARNING: py:class reference target not found: {name} [ref.class]")
}

fn function(name: &str, docs: &str) -> String {
    format!("def {name}():\n    \"\"\"{}\"\"\"\n\n", docs.replace('@', ":ref:`lost`"))
}

fn logs(base: &[&str], head: &[&str]) -> Case {
    Case::new(sphinx(base), sphinx(head))
}

fn upgrade(base: &[&str], head: &[&str]) -> Case {
    Case::new(sphinx(base).replace("8.2.3", "7.4.7"), sphinx(head))
}

fn logs_alone(case: Case) -> Case {
    case.without_patch().without_sources()
}

/// A rule's name, a case that it must pair and one that it must not, each with what is left over.
type Cases = (&'static str, (Case, &'static str), (Case, &'static str));

fn within_a_file() -> Vec<Cases> {
    let (heat, cool) = (in_docstring("kiln.py", "kiln.heat"), in_docstring("kiln.py", "kiln.cool"));
    let shown_twice =
        |head: &[&str]| logs(&[&heat, &heat], head).file("kiln.py", &function("heat", "See @.")).without_patch();
    let filler = "\n\nOne\n\nTwo\n\n";
    vec![
        (
            "same line in the file",
            (
                pages(&[("a.rst", "", "See @"), ("b.rst", &format!("See @{filler}End"), &format!("Top{filler}See @"))]),
                "+a.rst:1",
            ),
            (pages(&[("a.rst", "See @", "See @\n\nSee @")]), "+a.rst:3"),
        ),
        (
            "same printed line",
            (logs_alone(logs(&[&lost("a.rst", 5)], &[&lost("a.rst", 1), &lost("a.rst", 5)])), "+a.rst:1"),
            (logs_alone(logs(&[&lost("a.rst", 5)], &[&lost("a.rst", 5), &lost("a.rst", 5)])), "+a.rst:5"),
        ),
        (
            "same words before",
            (pages(&[("a.rst", "Before firing read @ twice", "New @\n\nBefore firing read @ once")]), "+a.rst:1"),
            (
                pages(&[("a.rst", "Before firing read @", "Before firing read @\n\nBefore firing read @ too")]),
                "+a.rst:3",
            ),
        ),
        (
            "same words after",
            (pages(&[("a.rst", "See @ for the cones", "New @\n\nRead @ for the cones")]), "+a.rst:1"),
            (pages(&[("a.rst", "See @ for the cones", "Or @ for the cones\n\nSee @ for the cones")]), "+a.rst:1"),
        ),
        (
            "line moved to another file",
            (pages(&[("a.rst", "See @", "New @"), ("b.rst", "", "See @")]), "+a.rst:1"),
            (pages(&[("a.rst", "See @", "See @"), ("b.rst", "", "See @")]), "+b.rst:1"),
        ),
        (
            "same owner",
            (
                logs(&[&heat], &[&cool, &heat]).edit(
                    "kiln.py",
                    &function("heat", "See @"),
                    &(function("cool", "New @") + &function("heat", "Read @")),
                ),
                "+kiln.py:2",
            ),
            (
                logs(&[&heat], &[&heat, &heat]).edit(
                    "kiln.py",
                    &function("heat", "See @\n    End"),
                    &function("heat", "See @\n    and @"),
                ),
                "+kiln.py:3",
            ),
        ),
        (
            "same page",
            (
                logs(&[&lost("a.rst", 1)], &[&lost("a.rst", 1), &lost("b.rst", 1)])
                    .edit("a.rst", "See :ref:`Lost`\n", "Read :ref:`lost`\n")
                    .add("b.rst", "New :ref:`lost`\n"),
                "+b.rst:1",
            ),
            (pages(&[("a.rst", "See @", "See"), ("b.rst", "", "New @")]), "-a.rst:1 +b.rst:1"),
        ),
        (
            "same named file",
            (
                logs(&[&lost("b.rst", 1)], &[&lost("a.rst", 1), &lost("b.rst", 3)])
                    .file("a.rst", "New :ref:`lost`\n")
                    .file("b.rst", "Top\n\n.. include:: part.inc\n")
                    .file("part.inc", "See :ref:`lost`\n")
                    .without_patch(),
                "+a.rst:1",
            ),
            (pages(&[("a.rst", "See @", "See @\n\nNew @")]), "+a.rst:3"),
        ),
        (
            "repeat in the file",
            (shown_twice(&[&heat, &heat, &lost("a.rst", 1)]).file("a.rst", "New :ref:`lost`\n"), "+a.rst:1"),
            (
                logs(&[&heat, &heat], &[&heat, &cool, &cool]).edit(
                    "kiln.py",
                    &function("heat", "See @"),
                    &(function("heat", "See @") + &function("cool", "New @")),
                ),
                "+kiln.py:5",
            ),
        ),
    ]
}

fn under_another_name() -> Vec<Cases> {
    let unknown_page = "a.md:1: WARNING: unknown document: 'lost' [ref.doc]";
    let link =
        |target| format!("a.md:1: WARNING: 'myst' cross-reference target not found: '{target}' [myst.xref_missing]");
    let converted = |target| {
        logs(&[&lost("a.rst", 1)], &[&link(target)])
            .rename(("a.rst", "See :ref:`lost`\n"), ("a.md", &format!("Read [it](#{target})\n")))
    };
    let duplicate = |line, other| format!("a.rst:{line}: WARNING: duplicate label cones, other instance in {other}");
    let (pool, socket) = (":class:`db.Pool.Error`\n\nEnd\n", "Top\n\n:class:`net.Socket.Error`\n");
    let reworded =
        ["a.rst:1: WARNING: Title underline too short.", "a.rst:1: WARNING: Underline is shorter than its title."];
    let repointed = |anchor| {
        let log = |page, anchor| {
            mkdocs(&[&format!(
                "Doc file 'a.md' contains a link '{page}#{anchor}', but the doc '{page}' does not contain an \
                 anchor '#{anchor}'."
            )])
        };
        Case::new(log("kiln.md", "lost"), log("oven.md", anchor))
            .edit("docs/a.md", "See [cones](kiln.md#lost).\n", &format!("See [cones](oven.md#{anchor}).\n"))
            .rename(("docs/kiln.md", "# Heat\n"), ("docs/oven.md", "# Heat\n"))
    };
    vec![
        ("link that follows its page", (repointed("lost"), ""), (repointed("last"), "-docs/a.md:1 +docs/a.md:1")),
        (
            "same text on an untouched line",
            (logs(&[&lost("a.md", 1)], &[unknown_page]).file("a.md", "[it](lost)\n"), ""),
            (
                logs(&[&lost("a.md", 1)], &[unknown_page]).edit("a.md", "{ref}`lost`\n", "{doc}`lost`\n"),
                "-a.md:1 +a.md:1",
            ),
        ),
        (
            "same text in the file",
            (
                logs(&[&class("a.rst:1", "Cone")], &[&class("a.rst:1", "kiln.Cone")]).edit(
                    "a.rst",
                    "See :class:`Cone`\n",
                    "Read :class:`Cone`\n",
                ),
                "",
            ),
            (
                logs(&[&class("a.rst:1", "db.Pool.Error")], &[&class("a.rst:3", "net.Socket.Error")])
                    .edit("a.rst", pool, socket),
                "-a.rst:1 +a.rst:3",
            ),
        ),
        ("role rewritten as a link", (converted("Lost"), ""), (converted("last"), "-a.rst:1 +a.md:1")),
        (
            "target renamed in place",
            (logs_alone(upgrade(&[&class("a.rst:1", "Cone")], &[&class("a.rst:1", "kiln.Cone")])), ""),
            (
                logs_alone(upgrade(&[&class("a.rst:1", "db.Pool.Error")], &[&class("a.rst:3", "net.Socket.Error")])),
                "-a.rst:1 +a.rst:3",
            ),
        ),
        (
            "message with other details",
            (logs_alone(logs(&[&duplicate(1, "b.rst")], &[&duplicate(1, "c.rst")])), ""),
            (logs_alone(logs(&[&duplicate(1, "b.rst")], &[&duplicate(9, "c.rst")])), "-a.rst:1 +a.rst:9"),
        ),
        (
            "message reworded",
            (logs_alone(upgrade(&reworded[..1], &reworded[1..])), ""),
            (logs_alone(logs(&reworded[..1], &reworded[1..])), "-a.rst:1 +a.rst:1"),
        ),
    ]
}

fn across_files() -> Vec<Cases> {
    let moved = |before, after| pages(&[("a.rst", before, ""), ("b.rst", "", after)]);
    let (in_kiln, in_oven) = (in_docstring("kiln.py", "kiln.heat"), in_docstring("oven.py", "oven.heat"));
    let moved_function = |name| {
        let log = in_docstring("oven.py", &format!("oven.{name}"));
        logs(&[&in_kiln], &[&log])
            .edit("kiln.py", &function("heat", "See @"), "\n")
            .add("oven.py", &function(name, "Read @"))
    };
    let apart = "-a.rst:1 +b.rst:1";
    vec![
        (
            "moved with the words before",
            (moved("Before firing read @ twice", "Before firing read @"), ""),
            (moved("Before firing read @", "After glazing read @"), apart),
        ),
        (
            "moved with the words after",
            (moved("See @ for the cones", "@ for the cones"), ""),
            (moved("@ for the cones", "@ for the glaze"), apart),
        ),
        ("moved with its owner", (moved_function("heat"), ""), (moved_function("cool"), "-kiln.py:2 +oven.py:2")),
        (
            "reported for another file",
            (moved("See @", "Read @").without_patch(), ""),
            (moved("See @", "Read @"), apart),
        ),
        (
            "repeat anywhere",
            (
                logs(&[&in_kiln, &in_kiln], &[&in_oven, &in_oven])
                    .file("oven.py", &function("heat", "See @"))
                    .without_patch(),
                "",
            ),
            (
                logs(&[&in_kiln, &in_kiln], &[&in_kiln, &lost("a.rst", 1)])
                    .file("kiln.py", &function("heat", "See @"))
                    .add("a.rst", "New :ref:`lost`\n"),
                "+a.rst:1",
            ),
        ),
    ]
}

#[test]
fn every_rule_is_needed_for_one_case_and_leaves_a_like_one_alone() {
    let cases: Vec<_> = [within_a_file(), under_another_name(), across_files()].into_iter().flatten().collect();
    let mut wrong = Vec::new();
    for rule in RULES {
        let name = rule.name;
        let (_, (to_pair, left), (to_leave, all_left)) = cases.iter().find(|case| case.0 == name).expect(name);
        let others: Vec<_> = RULES.iter().copied().filter(|other| other.name != name).collect();
        for (case, expected) in [(to_pair, left), (to_leave, all_left)] {
            let found = left_over(case, RULES);
            wrong.extend((found != *expected).then(|| format!("{name}: `{found}` is left over, not `{expected}`")));
        }
        wrong.extend((left_over(to_pair, &others) == *left).then(|| format!("{name}: its case does not need it")));
    }
    assert_eq!(cases.len(), RULES.len());
    assert!(wrong.is_empty(), "{wrong:#?}");
}
