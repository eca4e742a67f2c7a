//! Which warnings are the same on both sides. Nothing here names a tool.

mod candidate;
mod difference;
mod pairing;
mod repeats;
mod rules;
#[cfg(test)]
mod tests;

pub(crate) use self::difference::Difference;
pub(crate) use self::pairing::{Pairing, SidePlaces, pair};
pub(crate) use self::rules::RULES;
