//! `include_dir!` embeds these folders, and Cargo cannot see by itself that the crate depends on them.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=references");
    println!("cargo::rerun-if-changed=scenes/images");
}
