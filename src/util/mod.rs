//! Textbook data structures that know nothing of puzzles.

mod bits;
mod digest;
pub mod hash;
mod lists;
pub mod modular;
mod named_enum;
pub mod parallel;
mod union_find;
pub mod words;

pub use bits::ones;
pub use digest::Digest;
pub use lists::Lists;
pub(crate) use named_enum::named_enum;
pub use union_find::UnionFind;

/// A size that may be too large to meet. In WebAssembly a `usize` has 32 bits, so a cast would wrap.
pub fn saturated(size: u64) -> usize {
    size.try_into().unwrap_or(usize::MAX)
}
