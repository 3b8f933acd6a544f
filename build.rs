//! `include_dir!` embeds the shaders, and Cargo cannot see by itself that the crate depends on them.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
}
