//! The program that holds the rivals, and their fastest build for this processor.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use workloads::Dimension;

pub const RAPIER: &str = "Rapier";

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");
/// GNU ld does Jolt's link-time optimisation, which the lld that Rust uses on this target cannot.
const RUSTFLAGS: &str = if cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu")) {
    "-C target-cpu=native -C linker-features=-lld"
} else {
    "-C target-cpu=native"
};
const ENVIRONMENT: [(&str, &str); 6] = [
    ("RUSTFLAGS", RUSTFLAGS),
    ("CFLAGS", "-O3 -march=native -DNDEBUG"),
    ("CXXFLAGS", "-O3 -march=native -DNDEBUG -flto -ffat-lto-objects"),
    ("CARGO_PROFILE_RELEASE_LTO", "fat"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"),
    ("CARGO_PROFILE_RELEASE_PANIC", "abort"),
];

pub fn names(dimension: Dimension) -> &'static [&'static str] {
    dimension.pick(&["Box2D", RAPIER], &["Box3D", "Jolt", RAPIER])
}

/// Without links, since CMake refuses a build folder that it first saw under another name.
fn target_folder() -> PathBuf {
    let folder = Path::new(WORKSPACE).join("target/rivals");
    folder.canonicalize().unwrap_or(folder)
}

pub fn program() -> PathBuf {
    target_folder().join("release/rivals").with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn build() -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "rivals", "--target-dir"]).arg(target_folder());
    let status = cargo.current_dir(WORKSPACE).envs(ENVIRONMENT).status().context("cannot run cargo")?;
    ensure!(status.success(), "the rivals did not build; they need cmake and a C++ compiler");
    Ok(())
}
