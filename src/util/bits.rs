//! Sets as the bits of a number.

use num_traits::PrimInt;

/// The places of the bits that are set, from the lowest.
#[inline]
pub fn ones<T: PrimInt>(mut set: T) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (!set.is_zero()).then(|| set.trailing_zeros() as usize)?;
        set = set & (set - T::one());
        Some(place)
    })
}
