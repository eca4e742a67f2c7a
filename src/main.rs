fn main() -> std::process::ExitCode {
    xref_guard::main()
}
