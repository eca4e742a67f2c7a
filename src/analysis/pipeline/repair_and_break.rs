//! A law for every tool: a change that repairs one reference and breaks another fails, whatever else it does.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::analysis::testing::{CHECKOUT, Case, outline};
use crate::analysis::tool::log_formats;

/// How a tool's users write a reference, and what it prints. The texts know `{page}`, `{outer}`, `{inner}`, `{line}`
/// and `{version}`, and a target is `{inner}` within `{outer}`.
#[derive(Debug)]
struct Dialect {
    tool: &'static str,
    path: &'static str,
    reference: &'static str,
    log: &'static str,
}

const DIALECTS: &[Dialect] = &[
    Dialect {
        tool: "sphinx",
        path: "docs/{page}.rst",
        reference: "See :meth:`{outer}.{inner}`.",
        log: "Running Sphinx v8.2.{version}\n\
              {checkout}/docs/{page}.rst:{line}: WARNING: py:meth reference target not found: {outer}.{inner} [ref.meth]\n\
              build succeeded, 1 warning.\n",
    },
    Dialect {
        tool: "latex",
        path: "{page}.tex",
        reference: "See \\ref{{outer}:{inner}}.",
        log: "This is pdfTeX, Version 3.141592653-2.6-1.40.2{version} (TeX Live 2022) (preloaded format=pdflatex)\n(./{page}.tex\n\n\
              LaTeX Warning: Reference `{outer}:{inner}' on page 1 undefined on input line {line}.\n\n)\n\
              Output written on {page}.pdf (1 page, 9000 bytes).\n",
    },
    Dialect {
        tool: "mkdocs",
        path: "docs/{page}.md",
        reference: "See [it]({outer}/{inner}.md).",
        log: "INFO    -  Building documentation to directory: {checkout}/site\n\
              WARNING -  Doc file '{page}.md' contains a link '{outer}/{inner}.md', but the target is not found among documentation files.\n\
              INFO    -  Documentation built in 0.1{version} seconds\n",
    },
    Dialect {
        tool: "zensical",
        path: "docs/{page}.md",
        reference: "[it]({outer}/{inner}.md)",
        log: "Build started\nWarning: page does not exist\n   ╭─[ {page}.md:{line}:6 ]\n {line} │ [it]({outer}/{inner}.md\n   \
              │      ──┬─────────────────────────────\n1 issue found\nBuild finished in 0.1{version}s\n",
    },
    Dialect {
        tool: "docusaurus",
        path: "docs/{page}.md",
        reference: "See [it](/docs/{outer}/{inner}).",
        log: "[INFO] [en] Creating an optimized production build...\n[WARNING] Docusaurus found broken links!\n\n\
              Exhaustive list of all broken links found:\n- Broken link on source page path = /docs/{page}:\n   \
              -> linking to /docs/{outer}/{inner}\n\n[SUCCESS] Generated static files in \"build\".\n",
    },
    Dialect {
        tool: "asciidoctor",
        path: "{page}.adoc",
        reference: "See <<{outer}.{inner}>>.",
        log: "asciidoctor: INFO: possible invalid reference: {outer}.{inner}\n",
    },
    Dialect {
        tool: "doxygen",
        path: "include/{page}.h",
        reference: "/// See \\ref {outer}::{inner} here.",
        log: "Doxygen version used: 1.9.{version}\n\
              {checkout}/include/{page}.h:{line}: warning: unable to resolve reference to '{outer}::{inner}' for \\ref command\n\
              finished...\n",
    },
    Dialect {
        tool: "rustdoc",
        path: "src/{page}.rs",
        reference: "/// See [`{outer}::{inner}`].",
        log: " Documenting kiln v0.1.{version} ({checkout})\nwarning: unresolved link to `{outer}::{inner}`\n \
              --> src/{page}.rs:{line}:11\n\n    Finished `dev` profile [unoptimized + debuginfo] target(s) in 1.00s\n   \
              Generated {checkout}/target/doc/kiln/index.html\n",
    },
    Dialect {
        tool: "typedoc",
        path: "src/{page}.ts",
        reference: "/** See {@link {outer}.{inner}}. */ export function fire() {}",
        log: "[warning] Failed to resolve link to \"{outer}.{inner}\" in comment for fire\n[info] html generated at ./site\n",
    },
    Dialect {
        tool: "javadoc",
        path: "src/{page}.java",
        reference: "/** See {@link {outer}#{inner}}. */",
        log: "Constructing Javadoc information...\nStandard Doclet version 17.0.{version}\n\
              src/{page}.java:{line}: error: reference not found\n/** See {@link {outer}#{inner}}. */\n               ^\n\
              Generating api/help-doc.html...\n1 error\n",
    },
    Dialect {
        tool: "hugo",
        path: "content/{page}.md",
        reference: "[it]({{< relref \"/{outer}/{inner}\" >}})",
        log: "Start building sites …\nhugo v0.14{version}.0 linux/amd64\n\
              ERROR [en] REF_NOT_FOUND: Ref \"/{outer}/{inner}\": \"{checkout}/content/{page}.md:{line}:6\": page not found\n\
              ERROR error building site: logged 1 error(s)\n",
    },
    Dialect {
        tool: "mdbook",
        path: "src/{page}.md",
        reference: "{{#include {outer}/{inner}.rs}}",
        log: " INFO Book building has started\nERROR Error updating \"{{#include {outer}/{inner}.rs}}\", Could not read file \
              for link {{#include {outer}/{inner}.rs}} ({checkout}/src/{outer}/{inner}.rs)\n INFO HTML book written to `book`\n",
    },
    Dialect {
        tool: "vitepress",
        path: "docs/{page}.md",
        reference: "See [it](/{outer}/{inner}).",
        log: "vitepress v1.6.{version}\n(!) Found dead link /{outer}/{inner} in file {page}.md\nbuild error:\n\
              [vitepress] 1 dead link(s) found.\n",
    },
    Dialect {
        tool: "astro",
        path: "src/content/docs/{page}.md",
        reference: "See [it](/{outer}/{inner}/).",
        log: "[build] output: \"static\"\n  ╭─ {page}.md\n{line} | /{outer}/{inner}/\n  ·  ╰── invalid link\n\
              · Found 1 invalid link in 1 file. ·\n",
    },
    Dialect {
        tool: "quarto",
        path: "{page}.qmd",
        reference: "See [it]({outer}/{inner}.qmd).",
        log: "[1/1] {page}.qmd\nWARN: Unable to resolve link target: {outer}/{inner}.qmd\nOutput created: _site/index.html\n",
    },
    Dialect {
        tool: "mystmd",
        path: "{page}.md",
        reference: "See [it](#{outer}:{inner}).",
        log: "🌎 Building MyST site\n⚠️  {page}.md:{line} No target for internal reference \"#{outer}:{inner}\" was found.\n\
              📚 Built 1 page for project in 9 ms.\n",
    },
];

/// One side: a page with one broken reference among lines that both sides have.
#[derive(Clone, Copy, Debug)]
struct SampleSide {
    page: &'static str,
    outer: &'static str,
    inner: &'static str,
    line: usize,
    version: u8,
}

impl SampleSide {
    fn fill(self, text: &str) -> String {
        let Self { page, outer, inner, line, version } = self;
        let text = text
            .replace("{checkout}", CHECKOUT)
            .replace("{page}", page)
            .replace("{outer}", outer)
            .replace("{inner}", inner);
        text.replace("{line}", &(2 * line + 1).to_string()).replace("{version}", &version.to_string())
    }

    fn text(self, dialect: &Dialect) -> String {
        let mut lines: Vec<_> = (0..12).map(|number| format!("// Step {number}.\n\n")).collect();
        lines.insert(self.line, self.fill(dialect.reference) + "\n\n");
        lines.concat()
    }
}

#[test]
fn every_tool_has_a_dialect() {
    // Jekyll stops at its first broken reference, so its log never shows that another was repaired.
    let names: Vec<_> = DIALECTS.iter().map(|dialect| dialect.tool).chain(["jekyll"]).collect();
    assert!(log_formats().all(|(name, _)| names.contains(&name)), "add the new tool to {names:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn repairing_one_reference_and_breaking_another_fails(
        lines in (0..=12_usize, 0..=12_usize),
        // A shared last word is what tempts a loose rule.
        inner in prop::sample::select(&["close", "open"][..]),
        page in prop::sample::select(&["guide", "manual"][..]),
        version in 2..=3_u8,
        has_sources: bool,
    ) {
        let base = SampleSide { page: "guide", outer: "Pool", inner: "close", line: lines.0, version: 2 };
        let head = SampleSide { page, outer: "Socket", inner, line: lines.1, version };
        for dialect in DIALECTS {
            let case = Case::new(base.fill(dialect.log), head.fill(dialect.log))
                .rename((&base.fill(dialect.path), &base.text(dialect)), (&head.fill(dialect.path), &head.text(dialect)));
            let report = if has_sources { case } else { case.without_sources() }.report();
            let counts = (report.verdict.as_str(), report.new.len(), report.fixed.len());
            prop_assert_eq!(counts, ("fail", 1, 1), "{}: {:?}", dialect.tool, outline(&report));
        }
    }
}
