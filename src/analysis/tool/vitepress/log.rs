//! VitePress' messages.

use super::settings::page_folders;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, percent_decoded, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;
use crate::analysis::tool::written;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &["vitepress v", "Found dead link "],
    line_starts: r"vitepress v[0-9]|\(!\) Found dead link |build complete in [0-9]",
    parser: || Box::<VitePressParser>::default(),
};

#[derive(Default)]
struct VitePressParser {
    runs: Runs,
    /// The last line announced the reason why the build failed.
    expects_error: bool,
}

impl Parser for VitePressParser {
    fn line(&mut self, line: &str) {
        let line = line.trim();
        if let Some(found) = regex!(r"^vitepress v(?<version>[0-9]\S*)$").captures(line) {
            let run = self.runs.start();
            run.version = Some(group(&found, "version").to_owned());
            // The log does not show whether `ignoreDeadLinks` is set.
            run.skips_plain_links = true;
            self.expects_error = false;
        } else if let Some(warning) = dead_link(line) {
            self.runs.warn(warning);
        } else if self.expects_error && !line.is_empty() {
            self.expects_error = false;
            self.error(line);
        } else if let Some(file) = line.strip_prefix("file: ") {
            self.name_last_file(file);
        } else if self.runs.is_running() {
            self.expects_error |= line == "build error:";
            if line.starts_with("build complete in ") {
                self.runs.end(Ending::Complete);
            }
        }
    }

    fn held(&self) -> usize {
        self.runs.held()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs.finish()
    }
}

impl VitePressParser {
    fn error(&mut self, text: &str) {
        let count = regex!(r"(?<count>[0-9]+) dead link\(s\) found").captures(text);
        if let Some(counted) = count.and_then(|found| group(&found, "count").parse().ok()) {
            // Every page has been checked by now.
            let read = self.runs.latest().warnings.len();
            self.runs.end(Ending::with_count(counted, read));
        } else if text.contains("One or more pages contain dead links") {
            // Before version 1, the message gave no count.
            let read = self.runs.latest().warnings.len();
            self.runs.end(Ending::with_count(read.max(1), read));
        } else if let Some(warning) = missing_file(text) {
            self.runs.stop_at(warning);
        } else {
            self.runs.end(Ending::Died(text.to_owned()));
        }
    }

    /// The line after an error gives the page in full.
    fn name_last_file(&mut self, file: &str) {
        if let Some(warning) = self.runs.last_stop() {
            warning.origin = Origin::at(file, "");
        }
    }
}

fn dead_link(line: &str) -> Option<Warning> {
    let message = regex!(r"^\(!\) (?<message>Found dead link (?<link>.+?) in file (?<file>.+?))(?::(?<line>[0-9]+))?$");
    let found = message.captures(line)?;
    let (link, message) = (group(&found, "link"), group(&found, "message"));
    let origin = Origin::at(group(&found, "file"), group(&found, "line"));
    // A link to `localhost` is refused too, and is no reference to a page.
    if link.contains("://") {
        return Some(Warning::other(origin, message));
    }
    // VitePress adds `index` to a link that names a folder.
    let target = link.strip_suffix("index").filter(|folder| folder.ends_with('/')).unwrap_or(link);
    Some(Warning::broken(Kind::Page, target, origin, message))
}

/// A picture or a snippet. An import that names a package is no reference.
fn missing_file(text: &str) -> Option<Warning> {
    let import =
        regex!(r#"(?:Could not resolve|failed to resolve import) "(?<path>[./][^"]+)" from "(?<page>.+\.md)""#);
    let snippet = regex!(r"^\[vitepress\] ENOENT: no such file or directory, \w+ '(?<path>.+)'");
    let found = import.captures(text).or_else(|| snippet.captures(text))?;
    Some(Warning::broken(Kind::File, group(&found, "path"), Origin::at(group(&found, "page"), ""), text))
}

/// The log names pages from the folder of pages, gives no line, and spells each link in its own way.
pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    if !files.is_whole() {
        return;
    }
    written::complete_paths(warnings, &page_folders(files), files);
    written::assign(warnings, |warning, reference| {
        let page = warning.origin.file.as_deref().unwrap_or_default();
        let links = written::references(page, files.text(page).unwrap_or_default()).into_iter();
        let wanted = bare(&reference.target);
        links.filter(|(link, _)| !link.starts_with('#') && bare(link) == wanted).map(|(_, origin)| origin).collect()
    });
}

/// The link without the parts that VitePress adds or drops.
fn bare(link: &str) -> String {
    let path = percent_decoded(paths::without_fragment(link));
    regex!(r"^\./|(?:\bindex)?(?:\.md|\.html)?$").replace_all(&path, "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    fn failed(error: &str) -> String {
        format!("  vitepress v1.6.4\n\nx Build failed in 1s\nbuild error:\n{error}")
    }

    #[test]
    fn a_count_of_dead_links_that_the_log_lacks_is_no_clean_build() {
        let ending = read(&TOOL, &failed("[vitepress] 2 dead link(s) found.")).unwrap().ending;
        assert_eq!(ending, Ending::WarningsMissing { counted: 2, read: 0 });
    }

    #[test]
    fn an_early_version_has_checked_every_page_when_it_stops() {
        let stop = "build error:\nError: One or more pages contain dead links.";
        let ending = |middle: &str| read(&TOOL, &format!("vitepress v0.22.4\n{middle}{stop}")).unwrap().ending;
        assert_eq!(ending("(!) Found dead link ./a in file /w/b.md\n"), Ending::with_count(1, 1));
        assert_eq!(ending(""), Ending::WarningsMissing { counted: 1, read: 0 });
    }

    #[test]
    fn a_missing_picture_or_snippet_is_a_reference_and_a_missing_package_is_none() {
        let snippet = failed("[vitepress] ENOENT: no such file or directory, stat '/w/a.js'\nfile: /w/b.md");
        assert_eq!(references(&TOOL, &snippet), ["/w/b.md /w/a.js"]);
        let picture = failed(r#"[vite]: Rollup failed to resolve import "/a.png" from "/w/b.md"."#);
        assert_eq!(references(&TOOL, &picture), ["/w/b.md /a.png"]);
        let package = failed(r#"[vite]: Rollup failed to resolve import "left-pad" from "/w/b.md"."#);
        assert!(matches!(read(&TOOL, &package).unwrap().ending, Ending::Died(_)));
    }
}
