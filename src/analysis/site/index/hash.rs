//! The hash that stands in for a text of which a site has too many to keep.

use std::hash::BuildHasher;

pub(super) fn hash(bytes: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(bytes)
}
