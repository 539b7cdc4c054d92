//! What a game of several agents takes, and what it refuses.

use rollick_core::{Environment, Experiment, Plan};

use crate::{accepted, refused};

const KUHN: &str = "env = 'kuhn'";

#[test]
fn what_a_game_cannot_have_is_refused_with_the_cause() {
    let cases = [
        ("env.history=2", "remembers for one agent"),
        ("env.action_delay=1", "remembers for one agent"),
        ("learner.memory=8", "remembers for one agent"),
        ("reward.chips.observe=true", "neither observed nor learned"),
        ("baseline.mine.action=prev(luck)", "cannot remember"),
        ("agents.train_against=baselines", "no opponent `baselines`"),
        ("agents.evaluate_against=equilibrum", "no opponent `equilibrum`"),
        ("reward.chips.expr=team(1 + opponents(hand))", "cannot be nested"),
        ("reward.chips.expr=luck", "unknown name `luck`"),
        ("reward.chips.expr=team(hand, 1)", "wrong number of arguments"),
    ];
    for (set, cause) in cases {
        let error = refused(KUHN, &[set]);
        assert!(error.message.contains(cause), "{set}: {error}");
    }
}

#[test]
fn one_agent_has_no_team_and_no_table_of_agents() {
    assert!(refused("env = 'cartpole'", &["agents.sharing=1"]).message.contains("has one agent"));
    let error = refused("env = 'cartpole'", &["reward.alive.expr=team(x)"]);
    assert!(error.to_string().contains("several agents"), "{error}");
    assert!(!accepted("env = 'cartpole'", &[]).to_toml().contains("agents"));
}

#[test]
fn a_setting_that_goes_back_from_the_games_own_default_is_kept() {
    let general = "agents={ mixed = false, past_share = 0.5, pool = 12, snapshot_every = 8, rating_games = 64 }";
    let experiment = accepted(KUHN, &[general]);
    assert_eq!(experiment.agents, Some(Default::default()));
    assert_eq!(Experiment::parse("saved", &experiment.to_toml(), &[]).unwrap(), experiment);
}

#[test]
fn a_drag_of_the_sharing_restarts_exploration_once_it_has_gone_far() {
    let edits = [(3, 0.1), (4, 0.2), (5, 0.3), (6, 0.4)].map(|(update, sharing)| {
        format!("[[edit]]\nupdate = {update}\nset.agents.sharing = {sharing}\n")
    });
    let experiment = accepted(&format!("{KUHN}\n{}", edits.concat()), &[]);
    let Plan { restarts, .. } = experiment.after_edits(4).unwrap();
    assert_eq!((restarts.learning, restarts.exploration, restarts.lanes), (6, 5, 0));
}

#[test]
fn a_games_declaration_is_checked() {
    let cases = [
        ("agents.count = 9", "from 2 to 8"),
        ("agents = { count = 4, teams = 3 }", "must divide"),
        ("agents = { count = 4, teams = 0 }", "must divide"),
        ("agents = { count = 2, tree = { draws = 0, moves = 2 } }", "two opponents who take turns"),
        (
            "agents = { count = 2, teams = 2, turns = true, tree = { draws = 99, moves = 99 } }",
            "4,096 paths",
        ),
        ("agents.count = 2\nbaseline.random.action = '0'", "stands for another opponent"),
        ("agents.count = 2\nsignals.agent = {}", "means something else"),
        ("advice.best = {}", "needs `[agents]`"),
    ];
    for (declared, cause) in cases {
        let toml = format!(
            "interface = 1\nname = 'Game'\nstate.x = {{}}\nchoices = {{ a = {{}}, b = {{}} }}\ndefaults = {{}}\n{declared}"
        );
        let error = Environment::new("", &toml, "").unwrap_err();
        assert!(error.message.contains(cause), "{declared}: {error}");
    }
}
