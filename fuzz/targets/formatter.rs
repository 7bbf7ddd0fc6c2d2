#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| puz::fuzz::formatter(text));
