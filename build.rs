//! Tells Cargo what it cannot see by itself.

fn main() {
    // `cfg(browser)` marks the code that only the page in web/ has.
    println!("cargo::rustc-check-cfg=cfg(browser)");
    if std::env::var_os("CARGO_FEATURE_WEB").is_some() && std::env::var("TARGET").is_ok_and(|it| it.starts_with("wasm"))
    {
        println!("cargo::rustc-cfg=browser");
    }
    // `include_dir!` embeds these folders.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=references");
    println!("cargo::rerun-if-changed=scenes/images");
}
