//! Games of several agents: what the command says of them, and tournaments.

use serde_json::{Value, json};

use crate::{Folder, assert_refuses, assert_says, json, number, stdout, without_adapter};

const SMALL: &str = "--set env.count=64 --set steps=4096 --set learner.hidden=[4] \
    --set learner.learning_rate=0.05 --set evaluation.episodes=100 --set agents.rating_games=16";

fn player<'a>(tournament: &'a Value, name: &str) -> (usize, &'a Value) {
    let mut players = tournament["players"].as_array().unwrap().iter().enumerate();
    players.find(|(_, player)| player["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn the_list_counts_agents_and_a_game_can_be_copied() {
    let listed = json(&without_adapter(&["envs", "--json"]).assert().success());
    let seats = |id: &str| {
        let found = listed.as_array().unwrap().iter().find(|one| one["id"] == id).unwrap();
        json!([found["agents"], found["teams"], found["turns"]])
    };
    assert_eq!(
        ["cartpole", "commons", "connect-four"].map(seats),
        [json!([1, 1, false]), json!([4, 1, false]), json!([2, 2, true])]
    );
    let folder = Folder::new();
    folder.rollick("new-env mine --from connect-four").assert().success();
    let agents = |source| {
        json(&folder.rollick(&format!("check {source} --json")).assert().success())["agents"].take()
    };
    assert_eq!(agents("mine"), agents("connect-four"));
}

#[test]
fn runs_of_a_game_are_rated_and_play_a_tournament() {
    let folder = Folder::new();
    let trained = &folder.runs(&format!("train kuhn {SMALL} --set seeds=2 --out a.rollick"))[0];
    assert_eq!(trained["opponents"], json!(["equilibrium"]));
    assert!(number(&trained["exploitability"]) > 0.0 && trained["rating"].is_number());
    let line = "eval a.rollick --set agents.evaluate_against=random";
    let evaluated = &folder.runs(line)[0];
    assert_eq!(evaluated["opponents"], json!(["random"]));
    assert_eq!(evaluated["exploitability"], trained["exploitability"]);
    assert_says(
        stdout(&folder.rollick(line).assert().success()),
        &["against", "rating", "exploitability"],
    );

    let tournament = |line: &str| {
        json(&folder.rollick(line).arg("--json").assert().success())["tournament"].take()
    };
    let alone = tournament("compare a.rollick");
    let [(first, ours), (second, theirs)] =
        ["a.rollick, seed 0", "a.rollick, seed 1"].map(|name| player(&alone, name));
    assert_eq!(number(&ours["wins"][second]) + number(&theirs["wins"][first]), 1.0);
    assert!(ours["wins"][first].is_null() && player(&alone, "random").1["rating"] == 0.0);

    // Beside a wider network that sees less and normalises, each plays the very games that it played before.
    let other = "--set learner.hidden=[6] --set env.hide=[\"played_0\"] --set learner.normalize_observations=true \
        --set learner.observation_clip=1";
    folder.runs(&format!("train kuhn {SMALL} {other} --out b.rollick"));
    let (other, together) =
        (tournament("compare b.rollick"), tournament("compare a.rollick b.rollick"));
    let score = |tournament, [own, rival]: [&str; 2]| {
        number(&player(tournament, own).1["scores"][player(tournament, rival).0])
    };
    for pair in [["a.rollick, seed 0", "a.rollick, seed 1"], ["a.rollick, seed 1", "equilibrium"]] {
        assert!((score(&together, pair) - score(&alone, pair)).abs() < 0.01, "{together}\n{alone}");
    }
    let pair = ["b.rollick", "random"];
    assert!((score(&together, pair) - score(&other, pair)).abs() < 0.01, "{together}\n{other}");
    let table = folder.rollick("compare a.rollick b.rollick").assert().success();
    assert_says(
        stdout(&table),
        &["player", "a.rollick, seed 1", "equilibrium", "512 games", "mean scores"],
    );

    assert!(tournament("compare a.rollick run.rollick").is_null(), "CartPole is no game");
    let mut scores_alone = without_adapter(&["compare", "a.rollick", "--no-tournament"]);
    scores_alone.current_dir(&folder.0).assert().success();
    let crowd = format!("compare{}", " a.rollick".repeat(17));
    assert_refuses(&mut folder.rollick(&crowd), &["1 to 32 runs, not 34", "--no-tournament"]);
}
