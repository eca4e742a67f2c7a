/// A huge log's warnings are many small allocations, for which this takes far fewer page faults than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    xref_guard::main()
}
