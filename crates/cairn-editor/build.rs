//! The gallery holds copies of the scenes, which the compiler does not know to watch.

fn main() {
    println!("cargo::rerun-if-changed=../../scenes");
}
