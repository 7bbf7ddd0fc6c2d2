//! `meter FILE COMMAND...` runs a command and writes its CPU seconds, wall seconds and peak bytes to the file.
//!
//! A process inherits the peak memory of the one that forked it, so Python cannot measure small programs itself.

use std::ffi::{c_int, c_long};
use std::process::{Command, ExitCode};
use std::time::Instant;

#[repr(C)]
#[derive(Default)]
struct Time {
    seconds: c_long,
    micros: c_int,
}

/// `struct rusage` on 64-bit Linux and macOS.
#[repr(C)]
#[derive(Default)]
struct Usage {
    times: [Time; 2],
    peak: c_long,
    rest: [c_long; 13],
}

const SIGTERM: c_int = 15;
const RUSAGE_CHILDREN: c_int = -1;
const PEAK_UNIT: c_long = if cfg!(target_os = "macos") { 1 } else { 1024 };

extern "C" {
    fn getrusage(who: c_int, usage: &mut Usage) -> c_int;
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn wait(status: &mut c_int) -> c_int;
    #[cfg(target_os = "linux")]
    fn prctl(option: c_int, ...) -> c_int;
}

extern "C" fn carry_on(_: c_int) {}

fn main() -> std::io::Result<ExitCode> {
    let args: Vec<_> = std::env::args_os().collect();
    // The time cap ends the whole process group. The meter outlives it, and adopts orphans so that they count too.
    // SAFETY: the handler does nothing, and `prctl` is given plain numbers.
    unsafe {
        signal(SIGTERM, carry_on);
        #[cfg(target_os = "linux")]
        {
            const PR_SET_CHILD_SUBREAPER: c_int = 36;
            prctl(PR_SET_CHILD_SUBREAPER, 1 as c_long);
        }
    }
    let start = Instant::now();
    let status = Command::new(&args[2]).args(&args[3..]).status()?;
    let wall = start.elapsed().as_secs_f64();
    let mut usage = Usage::default();
    // SAFETY: both calls write only through the references that they are given.
    unsafe {
        while wait(&mut 0) > 0 {}
        getrusage(RUSAGE_CHILDREN, &mut usage);
    }
    let cpu: f64 = usage.times.iter().map(|time| time.seconds as f64 + f64::from(time.micros) / 1e6).sum();
    std::fs::write(&args[1], format!("{cpu} {wall} {}", usage.peak * PEAK_UNIT))?;
    Ok(ExitCode::from(status.code().map_or(u8::MAX, |code| code as u8)))
}
