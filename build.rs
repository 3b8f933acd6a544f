//! `include_dir!` embeds these folders, and Cargo cannot see by itself that the crate depends on them.

fn main() {
    // `cfg(browser)` marks the code that only the page in web/ has.
    println!("cargo::rustc-check-cfg=cfg(browser)");
    if std::env::var_os("CARGO_FEATURE_WEB").is_some() {
        println!("cargo::rustc-cfg=browser");
    }
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=references");
    println!("cargo::rerun-if-changed=scenes/images");
}
