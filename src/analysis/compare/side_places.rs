//! One side's input to the pairing.

use crate::analysis::locate::Placed;
use crate::analysis::normalize::LogSide;

/// One side's places.
pub(crate) struct SidePlaces<'a, 'f, V> {
    pub(crate) side: &'a LogSide<'a, V>,
    pub(crate) places: Vec<Placed<'a, V>>,
    /// Tells which places must not be paired with a place in another file.
    pub(crate) cannot_have_moved: &'f dyn Fn(&Placed<'a, V>) -> bool,
}
