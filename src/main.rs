//! The `mwrs` program.

// glibc's allocator is slow when small records are kept among short-lived trees.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mwrs::run()
}
