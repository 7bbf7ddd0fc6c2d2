//! Both families on `ga`.

use super::Job;
use crate::control::Halt;
use crate::model::{Fact, Outcome};

pub fn run(job: Job) -> Result<Outcome, Halt> {
    todo!()
}

pub fn explain(job: Job) -> Result<Vec<Fact>, Halt> {
    todo!()
}
