//! Limits on the size of inputs. A larger input is refused, and never judged by a part of it. See `docs/limits.md`.

use std::io::{self, Read};

const MIB: u64 = 1 << 20;

/// A log, which is streamed.
pub(crate) const LOG: Limit = Limit { what: "log", bytes: 2048 * MIB };
/// One line of a log, or a log that is JSON. Either is held in memory.
pub(crate) const LOG_LINE: Limit = Limit { what: "line of a log", bytes: 256 * MIB };
/// A log, an artifact or an archive of the sources, as it comes over the network.
pub(crate) const DOWNLOAD: Limit = Limit { what: "download", bytes: 512 * MIB };
/// All files of an artifact together.
pub(crate) const UNPACKED_ARTIFACT: Limit = Limit { what: "unpacked artifact", bytes: 1024 * MIB };
pub(crate) const PATCH: Limit = Limit { what: "patch", bytes: 256 * MIB };
/// A larger file is known by its name only, so its findings keep the tool's own line.
pub(crate) const SOURCE_FILE: Limit = Limit { what: "source file", bytes: 16 * MIB };
/// The text of all source files together.
pub(crate) const SOURCES: Limit = Limit { what: "text of the sources", bytes: 2048 * MIB };
/// The files of one dependent that hold a name which the change removes. Its other files are not kept.
pub(crate) const DEPENDENT: Limit = Limit { what: "text that holds the removed names", bytes: 32 * MIB };
/// Each dependent costs four requests, and a workflow's token has 1,000 requests an hour.
pub(crate) const MAX_DEPENDENTS: usize = 100;
pub(crate) const CONFIGURATION: Limit = Limit { what: "configuration", bytes: MIB / 16 };
/// One page of a built site, or its `objects.inv` unpacked.
pub(crate) const PAGE: Limit = Limit { what: "page", bytes: 64 * MIB };
/// The pages of a built site together. Pictures, scripts and the like are not read.
pub(crate) const SITE: Limit = Limit { what: "text of the site's pages", bytes: 8192 * MIB };
/// A browser follows at most this many redirects in a row, so a link into a longer chain is broken.
pub(crate) const REDIRECTS: usize = 20;

pub(crate) fn check_site_files(count: usize) -> io::Result<()> {
    if count <= 1_000_000 {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, "the site has more files than the limit of 1 million"))
}

/// Refuses a log with too many warnings. A warning takes several times the memory of its line, so the limit on the
/// log's size is not enough.
pub(crate) fn check_warnings(count: usize) -> io::Result<()> {
    if count <= 2_000_000 {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, "the log has more warnings than the limit of 2 million"))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    what: &'static str,
    pub(crate) bytes: u64,
}

impl Limit {
    pub(crate) fn check(self, size: u64) -> io::Result<()> {
        if size <= self.bytes {
            return Ok(());
        }
        let (amount, unit) = if self.bytes < MIB { (self.bytes >> 10, "KiB") } else { (self.bytes / MIB, "MiB") };
        let message = format!("the {} is larger than the limit of {amount} {unit}", self.what);
        Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
    }

    pub(crate) fn read_all(self, reader: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.take(self.bytes + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }
}
