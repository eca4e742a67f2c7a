//! Which warnings are the same on both sides. Nothing here names a tool.

mod candidate;
mod difference;
mod pairing;
mod repeats;
mod rules;
mod side_places;
#[cfg(test)]
mod tests;

pub(crate) use self::difference::Difference;
pub(crate) use self::pairing::{Pairing, pair};
pub(crate) use self::rules::RULES;
pub(crate) use self::side_places::SidePlaces;
