//! What the machine has to give: memory and threads.

pub mod memory;
pub mod threads;
