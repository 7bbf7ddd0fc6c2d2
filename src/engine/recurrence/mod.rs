//! Linear recurrences with constant coefficients: the shortest that some terms allow, its growth, and its far terms.

mod far_term;
mod fit;
mod growth_rate;
mod polynomial;
#[cfg(test)]
mod tests;

pub use far_term::far_term;
pub use fit::Fitter;
pub use growth_rate::growth_rate;
