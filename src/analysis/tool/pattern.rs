//! Any other tool, through a regular expression in the configuration.

use super::Tool;
use crate::analysis::model::config::Pattern;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::group;

/// Stands for every pattern once its warnings are read. It has no log format, since each line is matched directly.
pub(crate) static TOOL: Tool = Tool { sources: &["md", "mdx", "rst", "adoc", "html", "txt"], ..Tool::new("pattern") };

pub(crate) struct Matcher<'a> {
    pattern: &'a Pattern,
    warnings: Vec<Warning>,
}

impl<'a> Matcher<'a> {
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

    pub(crate) fn finish(self) -> Option<Run> {
        (!self.warnings.is_empty()).then(|| Run { warnings: self.warnings, ..Run::default() })
    }
}
