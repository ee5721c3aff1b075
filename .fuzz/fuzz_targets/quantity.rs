#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| mwrs::fuzzing::quantity(input));
