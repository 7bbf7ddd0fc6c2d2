//! Text to a tree with spans. Knows nothing of meaning.
