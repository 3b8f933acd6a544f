//! The `ballstorm` program.

fn main() -> std::process::ExitCode {
    ballstorm::cli::main()
}
