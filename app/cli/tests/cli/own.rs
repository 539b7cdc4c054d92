//! A user's own environment: `new-env`, `env.path` and `check --run`.

use std::fs;

use crate::{Folder, assert_refuses, assert_says, json, stderr, stdout};

const SMALL: &str =
    "--set env.count=64 --set learner.hidden=[4] --set learner.minibatches=2 --set steps=2k";

impl Folder {
    /// With the template in `worlds/mine`.
    fn with_environment() -> Self {
        let folder = Self::new();
        folder.rollick("new-env worlds/mine").assert().success();
        folder
    }

    fn edit(&self, name: &str, change: impl Fn(&str) -> String) {
        let name = format!("worlds/mine/{name}");
        self.write(&name, change(str::from_utf8(&self.read(&name)).unwrap()).as_bytes());
    }
}

#[test]
fn a_run_file_and_a_link_need_the_folder_no_more() {
    let folder = Folder::with_environment();
    folder.write("worlds/try.toml", b"env.path = 'mine/'");
    let hash = |line: &str| {
        json(&folder.rollick(line).assert().success())["runs"][0]["weights_sha256"].clone()
    };
    let trained = hash(&format!("train worlds/try.toml {SMALL} --json --out mine.rollick"));
    let link = folder.rollick(&format!("link worlds/mine {SMALL}")).assert().success();
    let link = stdout(&link).trim();

    fs::remove_dir_all(folder.0.path().join("worlds")).unwrap();
    assert_eq!(hash(&format!("train {link} --json")), trained);
    assert_eq!(hash("eval mine.rollick --json"), trained);
}

#[test]
fn a_folder_is_the_same_however_it_is_named_or_saved() {
    let folder = Folder::with_environment();
    let checked = |source: &str| {
        stdout(&folder.rollick(&format!("check {source}")).assert().success()).to_owned()
    };
    let clean = checked("worlds/mine");
    for name in ["env.toml", "env.wgsl"] {
        folder.edit(name, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    folder.write("windows.toml", br"env.path = 'worlds\mine'");
    folder.write("worlds/other.toml", b"env = 'cartpole'");
    for source in
        ["worlds/mine/env.toml", "windows.toml", "worlds/other.toml --set env.path=worlds/mine"]
    {
        assert_eq!(checked(source), clean, "{source}");
    }
}

#[test]
fn new_env_replaces_nothing_and_a_fault_names_its_file() {
    let folder = Folder::with_environment();
    folder.edit("env.wgsl", |text| format!("// Mine.\nfn spin() {{ loop {{}} }}\n{text}"));
    assert_refuses(&mut folder.rollick("new-env worlds/mine"), &["is there already"]);
    assert_refuses(
        &mut folder.rollick("train worlds/mine"),
        &["mine/env.wgsl:2:", "constant bounds"],
    );
    assert_refuses(
        &mut folder.rollick("new-env other --from pendulm"),
        &["did you mean `pendulum`?"],
    );
    assert_refuses(
        &mut folder.rollick("check cartpole --set env.path=nowhere"),
        &["cannot read", "new-env"],
    );
}

#[test]
fn a_world_that_is_too_wide_for_safari_runs_elsewhere_and_is_warned_of() {
    let folder = Folder::with_environment();
    folder.edit("env.wgsl", |text| text.replace("let x =", "var wide: array<vec4f, 600>; let x ="));
    let run = folder.rollick("check worlds/mine --run").assert().success();
    assert_says(stderr(&run), &["`step` has 9,600 bytes of variables, and Safari allows"]);
}

#[test]
fn random_actions_bring_an_environments_faults_to_light() {
    let folder = Folder::new();
    folder.rollick("new-env worlds/mine --from pendulum").assert().success();
    assert_says(
        stdout(&folder.rollick("check worlds/mine --run").assert().success()),
        &["Nothing went wrong"],
    );

    folder.edit("env.toml", |text| {
        let text = text.replace("\"Sine of the angle\", range = [-1, 1]", "\"\", range = [0, 1]");
        format!(
            "shapes = {{ crowd = 1, focus = 1 }}\n{}",
            text.replace("\"rad/s\", range = [-8, 8]", "\"\", event = true, range = [-8, 8]")
        )
    });
    folder.edit("env.wgsl", |text| {
        text.replace(
            "* speed, speed)",
            "* speed, speed * select(1.0, 1e38 * speed * speed, speed > 5.0))",
        )
    });
    folder.edit("env.wgsl", |text| {
        text.replace("0.05, GOAL", "1e38 * p.gravity, GOAL")
            .replace("(tip.x, tip.y)", "(tip.x, 1e38 * p.gravity)")
    });
    let faults = [
        "a shape of `draw_world` is not finite",
        "the signal `tip_y` is not finite",
        "`sin_theta` leaves its range of 0 to 1",
        "the state value `theta_dot` is not finite",
        "a reset leaves the event `theta_dot` behind",
        "draws more than `shapes` allows",
    ];
    assert_refuses(&mut folder.rollick("check worlds/mine --run"), &faults);
}

#[test]
fn a_wrong_preset_is_refused_though_another_learner_is_in_use() {
    let folder = Folder::with_environment();
    folder.edit("env.toml", |toml| format!("{toml}\n[presets.sac]\nlearner.gama = 0.9"));
    assert_refuses(&mut folder.rollick("check worlds/mine"), &["env.toml:", "`learner.gama`"]);
}

#[test]
fn a_step_obeys_the_mask_of_the_manuals_example() {
    let (folder, manual) =
        (Folder::new(), include_str!("../../../../docs/reference/environments.md"));
    fs::create_dir(folder.0.path().join("pile")).unwrap();
    folder.write("pile/env.toml", crate::blocks(manual, "toml")[0].as_bytes());
    folder.write("pile/env.wgsl", crate::blocks(manual, "wgsl")[0].as_bytes());

    let lines = r#"{"reset": true, "state": [4]}
        {"action": 0}
        {"action": 2}"#;
    let run = folder.rollick("step pile").write_stdin(lines).assert().code(1);
    assert_says(stdout(&run), &[r#""allowed":[true,true,true]"#, r#""allowed":[true,true,false]"#]);
    assert_says(stderr(&run), &["the choice `take_4` is not allowed", "stones = 3"]);
}
