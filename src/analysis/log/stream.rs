//! Turns the bytes of a log into clean lines, one block at a time.

use std::borrow::Cow;
use std::io::{self, Read, Take};
use std::sync::LazyLock;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::read::MultiGzDecoder;
use memchr_n::MemchrN;

use crate::analysis::model::limits;

const BLOCK: u64 = 128 << 10;
const GZIP: &[u8] = b"\x1f\x8b";

pub(super) struct BlockReader<'a> {
    reader: Take<DecodeReaderBytes<Box<dyn Read + 'a>, Vec<u8>>>,
    buffer: Vec<u8>,
    /// How much of the buffer the last block took.
    taken: usize,
    total: u64,
    ended: bool,
}

impl<'a> BlockReader<'a> {
    pub(super) fn new(mut log: impl Read + 'a) -> io::Result<Self> {
        let mut magic = Vec::new();
        log.by_ref().take(GZIP.len() as u64).read_to_end(&mut magic)?;
        let is_gzip = magic == GZIP;
        let log = io::Cursor::new(magic).chain(log);
        let reader: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(log)) } else { Box::new(log) };
        let reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader).take(0);
        Ok(Self { reader, buffer: Vec::new(), taken: 0, total: 0, ended: false })
    }

    /// The start of the log, which the first block will hold as well.
    pub(super) fn opening(&mut self) -> io::Result<String> {
        self.fill()?;
        Ok(decode(&self.buffer).into_owned())
    }

    pub(super) fn rest(mut self) -> io::Result<String> {
        while !self.ended {
            self.fill()?;
        }
        Ok(decode(&self.buffer).into_owned())
    }

    /// The next block of whole lines, and whether it is the last block.
    pub(super) fn next(&mut self) -> io::Result<Option<(Cow<'_, str>, bool)>> {
        self.buffer.drain(..self.taken);
        self.taken = loop {
            let searched = self.buffer.len();
            self.fill()?;
            if self.ended {
                break self.buffer.len();
            }
            let fresh = self.buffer.get(searched..).unwrap_or_default();
            if let Some(end) = memchr::memrchr(b'\n', fresh) {
                break searched + end + 1;
            }
        };
        let block = self.buffer.get(..self.taken).filter(|block| !block.is_empty());
        Ok(block.map(|block| (decode(block), self.ended)))
    }

    fn fill(&mut self) -> io::Result<()> {
        if !self.ended {
            self.reader.set_limit(BLOCK);
            let size = self.reader.read_to_end(&mut self.buffer)? as u64;
            self.ended = size < BLOCK;
            self.total += size;
        }
        limits::LOG.check(self.total)?;
        limits::LOG_LINE.check(self.buffer.len() as u64)
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// Without colour codes, and with `\n` as the only line ending. A carriage return ends a line too, as it does on a
/// terminal where progress is redrawn.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    const ESCAPE: u8 = 0x1b;
    if memchr::memchr2(ESCAPE, b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    // Line by line, since an unterminated sequence would swallow all that follows.
    for line in lines(text).flat_map(|line| line.trim_end_matches('\r').split('\r')) {
        match line.contains(char::from(ESCAPE)) {
            true => plain.extend(anstream::adapter::strip_str(line)),
            false => plain.push_str(line),
        }
        plain.push('\n');
    }
    plain.into()
}

/// Several times as fast as `str::lines`.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    static LINE_FEED: LazyLock<MemchrN> = LazyLock::new(|| MemchrN::new(b"\n"));
    let unterminated = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut start = 0;
    let ends = LINE_FEED.iter(text.as_bytes()).chain(unterminated);
    ends.filter_map(move |end| text.get(std::mem::replace(&mut start, end + 1)..end))
}
