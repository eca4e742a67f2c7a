//! Any other tool, through a regular expression in the configuration.

use std::collections::HashMap;

use super::description::Tool;
use crate::analysis::model::config::Pattern;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::name::Name;
use crate::analysis::text::{group, paths, words};

/// Each match is compared with at most this many warnings about the same target.
const MAX_NAMESAKES: usize = 2000;

/// Stands for every pattern once its warnings are read. It has no log format, since each line is matched directly.
pub(crate) static TOOL: Tool = Tool { sources: &["md", "mdx", "rst", "adoc", "html", "txt"], ..Tool::new("pattern") };

pub(crate) struct PatternMatcher<'a> {
    pattern: &'a Pattern,
    warnings: Vec<Warning>,
}

impl<'a> PatternMatcher<'a> {
    pub(crate) fn new(pattern: &'a Pattern) -> Self {
        Self { pattern, warnings: Vec::new() }
    }

    pub(crate) fn name(&self) -> &'a str {
        &self.pattern.name
    }

    pub(crate) fn line(&mut self, line: &str) {
        for found in self.pattern.regex.captures_iter(line).filter(|found| !group(found, "target").is_empty()) {
            let origin = Origin::at(group(&found, "path"), group(&found, "line"));
            let message = found.get(0).map_or(line, |whole| whole.as_str());
            self.warnings.push(Warning::broken(Kind::Any, group(&found, "target"), origin, message.trim()));
        }
    }

    pub(crate) fn held(&self) -> usize {
        self.warnings.len()
    }

    /// `known` are the warnings that the tools' own parsers read in the same output. A match that repeats a known
    /// warning is dropped.
    pub(crate) fn finish<'w>(mut self, known: impl Iterator<Item = &'w Warning>) -> Option<Run> {
        if self.warnings.is_empty() {
            return None;
        }
        let mut by_target: HashMap<Name, Vec<&Warning>> = HashMap::new();
        for warning in known {
            if let Some(target) = target_of(warning) {
                by_target.entry(target).or_default().push(warning);
            }
        }
        self.warnings.retain(|own| {
            let namesakes = target_of(own).and_then(|target| by_target.get(&target));
            !namesakes.into_iter().flatten().take(MAX_NAMESAKES).any(|known| is_same_message(own, known))
        });
        (!self.warnings.is_empty()).then(|| Run { warnings: self.warnings, ..Run::default() })
    }
}

/// A pattern's group may take in a sigil that the tool's parser leaves out.
fn target_of(warning: &Warning) -> Option<Name> {
    let target = warning.reference.as_ref()?.target.trim_start_matches('@');
    Some(Name::path(target.strip_suffix("/index").unwrap_or(target)))
}

/// Whether two warnings about one target come from one message. Two tools in one job may each miss the same target.
fn is_same_message(own: &Warning, known: &Warning) -> bool {
    if let Some((own, known)) = own.origin.file.as_deref().zip(known.origin.file.as_deref()) {
        return paths::ends_with(own, known) || paths::ends_with(known, own);
    }
    // Either message may hold a part of the line that the other lacks, but both have the words before the target.
    let target = own.reference.as_ref().map_or("", |reference| &reference.target);
    let (before, after) = own.message.split_once(target).unwrap_or_default();
    let mut neighbours = words(before).rev().take(2).chain(words(after).take(1));
    neighbours.all(|word| words(&known.message).any(|known| known == word))
}

#[cfg(test)]
mod tests {
    use crate::analysis::build::Build;
    use crate::analysis::model::config::Pattern;
    use crate::analysis::text::compile;

    fn tools_that_warn(log: &str, pattern: &str) -> Vec<String> {
        let pattern = Pattern { name: "own".into(), regex: compile(pattern) };
        let build = Build::read(log.as_bytes(), &[pattern]).unwrap();
        build.runs.iter().flat_map(|run| run.warnings.iter().map(|_| run.tool.to_string())).collect()
    }

    #[test]
    fn a_message_that_a_parser_reads_is_not_reported_again() {
        let log =
            "ERROR [en] REF_NOT_FOUND: Ref \"a.md\": \"/w/b.md:7:29\": page not found\nlint: no page a.md in c.md\n";
        assert_eq!(tools_that_warn(log, r#"Ref "(?<target>[^"]+)": "(?<path>[^:]+):(?<line>\d+)"#), ["hugo"]);
        assert_eq!(tools_that_warn(log, r#"ERROR .* Ref "(?<target>[^"]+)""#), ["hugo"]);
        assert_eq!(tools_that_warn(log, r"no page (?<target>\S+) in (?<path>\S+)"), ["hugo", "own"]);
        assert_eq!(tools_that_warn(log, r"lint: no page (?<target>\S+)"), ["hugo", "own"]);
    }
}
