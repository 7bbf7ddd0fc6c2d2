fn main() -> std::process::ExitCode {
    puz::cli::main()
}
