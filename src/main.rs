//! The `qubic` command.

#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

fn main() -> std::process::ExitCode {
    qubic::main()
}
