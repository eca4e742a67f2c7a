//! The files that a text may pull in, in the syntax of any tool.

use super::written::Markup;
use crate::analysis::text::{paths, regex};

/// The names of the pages and fragments that a text may include. Without their folders they fit too many files, which
/// errs on the side of calling a link sound.
pub(crate) fn included_names(text: &str) -> Vec<&str> {
    // `.. include::`, `{include}`, `{{#include`, `<Include`, `include_str!`, `{% include`, `{{< readfile`, `{!a.md!}`,
    // `--8<--`, `import A from "a.mdx"`, and Doxygen's front page.
    let opening = regex!(
        r#"(?x-u) include(?:_str!|[:(}]) | [{<\#@][\ -]*(?i:include) | \{[{%][<%\sa-z_.-]*(?:include|read|import|embed|snippet)
        | \{! | 8<- | \sfrom\ ['"] | MAINPAGE\ *="#
    );
    let (mut names, mut read_to) = (Vec::new(), 0);
    for found in opening.find_iter(text) {
        // `files.include("README.md")` adds to a list of files.
        let is_method = found.as_str() == "include(" && text.get(..found.start()).is_some_and(|it| it.ends_with('.'));
        if found.start() < read_to || is_method {
            continue;
        }
        let arguments = arguments_in(text.get(found.end()..).unwrap_or_default(), found.as_str());
        read_to = found.end() + arguments.len();
        let words = arguments.split(|sign: char| !sign.is_alphanumeric() && !"_.-".contains(sign));
        names.extend(words.map(|word| word.trim_end_matches(['.', '-'])).filter(|word| is_text_file(word)));
    }
    names
}

/// The front of `rest` that may name files: the line and an indented line below it, or a whole block of snippets.
fn arguments_in<'t>(rest: &'t str, opening: &str) -> &'t str {
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    if opening == "8<-" && first.trim().trim_matches('-').is_empty() {
        return rest.split_inclusive("8<-").next().unwrap_or_default();
    }
    let second = lines.next().filter(|line| line.starts_with([' ', '\t'])).unwrap_or_default();
    rest.get(..first.len() + second.len()).unwrap_or_default()
}

fn is_text_file(name: &str) -> bool {
    Markup::of(name).is_some() || matches!(paths::extension(name), Some("txt" | "inc" | "html"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_include_names_its_file() {
        for text in [
            ".. include:: ../links.md",
            "```{include} ../links.md",
            "{{#include ../links.md:top}}",
            "<!--@include: ./links.md-->",
            "#![doc = include_str!(\"../links.md\")]",
            "{%\n  include-markdown \"links.md\"\n%}",
            "{% include_relative links.md %}",
            "{{< readfile file=\"links.md\" >}}",
            "{!docs/links.md!}",
            "--8<-- \"links.md\"",
            "--8<--\nlogo.png\n\nlinks.md\n--8<--\n\nRead other.md.",
            "import Links from './links.md';",
            "USE_MDFILE_AS_MAINPAGE = links.md",
        ] {
            assert_eq!(included_names(text), ["links.md"], "{text}");
        }
    }

    #[test]
    fn prose_and_links_include_nothing() {
        assert!(included_names("Kits include [a glaze](glaze.md).\nSee {{< ref \"cones.md\" >}}.").is_empty());
        assert!(included_names("rdoc.files.include('README.md')").is_empty());
    }
}
