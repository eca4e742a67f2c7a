//! What the fuzzer calls, kept in the crate so that the tests can replay its finds. See `docs/architecture.md`.

use clap::ValueEnum;

use crate::analysis::build::Build;
use crate::analysis::links::Hosting;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::FailOn;
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::report::{self, Format, RenderContext, ScanFormat};
use crate::analysis::site::{Site, SiteFile};

/// Parts of an input are separated by a form feed, which no format here gives a meaning.
const SEPARATOR: u8 = 0x0c;

/// A log, then any number of files, each a line with its path and then its text.
pub fn log(input: &[u8]) {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let Ok(build) = Build::read(parts.next().unwrap_or_default(), &[]) else { return };
    let scan = pipeline::scan(&[build], None, &Config::default(), snapshot(parts).as_ref(), &Hosting::default());
    for &format in ScanFormat::value_variants() {
        report::render_scan(&scan, format);
    }
}

/// The base's log, the head's, a patch, then the head's files.
pub fn comparison(input: &[u8]) {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let mut builds = || Build::read(parts.next().unwrap_or_default(), &[]).into_iter().collect();
    let (base, head) = (builds(), builds());
    let patch = parts.next().and_then(|patch| Patch::parse(patch).ok());
    let evidence = Evidence { base, head, patch, fail_on: FailOn::NewWarnings, ..Evidence::default() };
    let report = pipeline::compare(&evidence, snapshot(parts).as_ref()).report;
    for &format in Format::value_variants() {
        report::render(&report, format, &RenderContext::default());
    }
}

/// A configuration, then a log to apply it to.
pub fn configuration(input: &[u8]) {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let Ok(config) = Config::parse(parts.next().unwrap_or_default()) else { return };
    if let Ok(build) = Build::read(parts.next().unwrap_or_default(), &config.patterns) {
        pipeline::scan(&[build], None, &config, None, &Hosting::default());
    }
}

/// A patch, then files. Those below `base-site/` and `head-site/` are the two sites, and the rest are the sources.
pub fn site(input: &[u8]) {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let patch = parts.next().and_then(|patch| Patch::parse(patch).ok());
    let [base_site, head_site] = ["base-site/", "head-site/"].map(|folder| {
        let mut site = Site::default();
        for (path, content) in parts.clone().filter_map(|file| file.strip_prefix(folder.as_bytes())).map(named) {
            site.add(SiteFile::read(path, || Ok(content)).ok()?).ok()?;
        }
        Some(site)
    });
    let sources = snapshot(parts.filter(|file| !file.starts_with(b"base-site/") && !file.starts_with(b"head-site/")));
    let evidence = Evidence { base_site, head_site, patch, ..Evidence::default() };
    let report = pipeline::compare(&evidence, sources.as_ref()).report;
    for &format in Format::value_variants() {
        report::render(&report, format, &RenderContext::default());
    }
}

/// A file's path and content.
fn named(file: &[u8]) -> (String, &[u8]) {
    let mut halves = file.splitn(2, |&byte| byte == b'\n');
    (String::from_utf8_lossy(halves.next().unwrap_or_default()).into_owned(), halves.next().unwrap_or_default())
}

fn snapshot<'a>(files: impl Iterator<Item = &'a [u8]>) -> Option<Snapshot> {
    let mut snapshot = None;
    for (path, text) in files.map(named) {
        snapshot.get_or_insert_with(Snapshot::default).add(path, text.len() as u64, text).ok()?;
    }
    snapshot
}

#[cfg(test)]
mod tests {
    /// A panic is the failure.
    #[test]
    fn no_saved_input_panics() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/regressions");
        let inputs: Vec<_> =
            fs_err::read_dir(folder).unwrap().map(|file| fs_err::read(file.unwrap().path()).unwrap()).collect();
        assert!(!inputs.is_empty());
        for input in &inputs {
            super::log(input);
            super::comparison(input);
            super::configuration(input);
            super::site(input);
        }
    }
}
