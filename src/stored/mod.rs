//! Opening what earlier releases stored. Each file here turns an old format into today's.

pub mod undo;
