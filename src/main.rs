fn main() -> std::process::ExitCode {
    zdiag::main()
}
