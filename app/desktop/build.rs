fn main() {
    // Without a site the program still builds, for linters and tests, and says so when it starts.
    println!("cargo::rerun-if-changed=../../dist");
}
