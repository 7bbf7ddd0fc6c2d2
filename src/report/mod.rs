//! Answers as text, JSON and SVG. Knows nothing of engines.
