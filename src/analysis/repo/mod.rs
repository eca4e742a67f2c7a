//! The repository before and after the change: the patch, the head's files, and the base's, made by undoing the patch.

mod excerpt;
mod file;
mod file_change;
mod packages;
pub(crate) mod pairing;
pub(crate) mod patch;
mod rebuild;
mod revision;
mod rewritten;
mod search;
mod second_name;
pub(crate) mod snapshot;
mod tree;

pub(crate) use self::file::SourceFile;
pub(crate) use self::revision::Revision;
pub(crate) use self::search::{Holders, Vocabulary};
pub(crate) use self::tree::{Tree, mismatch};
