//! `mwrs check` against what a real API server refuses.
