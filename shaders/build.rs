fn main() {
    // `include_dir!` does not notice new files by itself.
    for folder in ["common", "envs", "learners", "modules", "nn", "rollout", "view"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
