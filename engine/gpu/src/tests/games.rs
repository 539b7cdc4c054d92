//! Games of several agents: who is paid for what, who meets whom, and the exact measure of a small one.

use fastrand::Rng;
use rollick_core::Experiment;
use rollick_core::environment::Source;
use rollick_core::message::{Command, Event, Goal, NewGame, Start, Step, View, Viewed};
use rollick_core::metrics::{EpisodeId, RATING};
use rollick_core::standings::Entrant;

use super::support::assert_close;
use super::support::host::{Host, load};
use super::support::rig::{Rig, open_gpu};
use super::support::slopes::{check_padding, random_twin};
use super::support::tasks::preset;
use super::support::twin::{Twin, log_softmax};
use crate::experience::{games, update};

const SMALL: [&str; 7] = [
    "learner.hidden=[8]",
    "env.count=64",
    "learner.horizon=4",
    "learner.minibatches=1",
    "evaluation.episodes=100",
    "agents={ pool = 4, snapshot_every = 2, rating_games = 64, past_share = 0.5 }",
    "steps=4096",
];

fn own_game(toml: &str, wgsl: &str, set: &[&str]) -> Experiment {
    let text = Experiment::of_source(&Source::new(toml, wgsl).unwrap()).unwrap().to_toml();
    let set = Vec::from_iter(SMALL.iter().chain(set).map(|set| set.parse().unwrap()));
    Experiment::parse("game", &text, &set).unwrap()
}

fn drive(host: &Host, index: u32, actions: &[f32]) -> Vec<Step> {
    let restart = Some(Start::Episode(EpisodeId { updates: 0, index }));
    match host.view(View::Drive {
        restart,
        actions: actions.iter().map(|action| vec![*action]).collect(),
    }) {
        Viewed::Drive { user, .. } => user,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_seat_is_paid_its_own_its_teams_and_its_opponents() {
    let toml = "interface = 1\nname = 'Sixes'\nagents = { count = 6, teams = 3 }
        state.pushes = { count = 6, range = [-1, 1] }\nobservation.push = {}\nsignals = { worth = {}, pushed = {} }
        controls.force.range = [-1, 1]\ndefaults = { env.max_steps = 3, score.expr = 'agent', reward.own.expr = 'worth' }";
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
        fn step(s: State, a: array<Action, AGENTS>, p: Params, rng: ptr<function, Rng>) -> Outcome {
            return Outcome(State(array(a[0].force, a[1].force, a[2].force, a[3].force, a[4].force, a[5].force)), false);
        }
        fn observe(s: State, agent: u32, p: Params) -> Observation { return Observation(f32(agent)); }
        fn measure(s: State, agent: u32, p: Params) -> Signals { var all = s.pushes; return Signals(f32(1u << agent), all[agent]); }";
    let terms = [
        "agents.sharing=0.25",
        "reward.ours.expr=team(worth)",
        "reward.theirs.expr=opponents(prev(worth))",
        "reward.mismatch.expr=opponents(abs(force - pushed)) + abs(force - pushed)",
    ];
    let host = load(own_game(toml, wgsl, &terms));
    for seat in 0..6 {
        let step = drive(&host, seat, &[0.7]).remove(0);
        let (own, team) = (f64::from(1 << seat), f64::from(3 << (seat / 2 * 2)));
        let want = [0.75 * own + 0.25 * team / 2.0, team / 2.0, (63.0 - team) / 4.0, 0.0];
        assert_close("terms", &step.terms, &want);
        assert_eq!([step.score, step.observation[0]], [seat as f32; 2]);
        assert_eq!(step.next_state[seat as usize], 0.7);
    }
}

/// Whoever takes the last of seven stones wins. With a mask, nobody can take more than there are.
fn nim(set: &[&str]) -> Experiment {
    let toml = "interface = 1\nname = 'Nim'\naction_mask = true\nagents = { count = 2, teams = 2, turns = true }
        state = { stones.range = [0, 7], mover = {} }\nobservation.left = { count = 8 }\nsignals.result.range = [-1, 1]
        choices = { one = {}, two = {} }\nbaseline.greedy.action = 'two'
        defaults = { env.max_steps = 9, score.expr = 'result', reward.result.expr = 'result' }";
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(7.0, 0.0); }
        fn turn(s: State, p: Params) -> u32 { return u32(s.mover); }
        fn allowed(s: State, agent: u32, choice: Action, p: Params) -> bool { return f32(choice) < s.stones; }
        fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
            return Outcome(State(s.stones - f32(a + 1u), 1.0 - s.mover), s.stones == f32(a + 1u));
        }
        fn observe(s: State, agent: u32, p: Params) -> Observation { var seen = Observation(); seen.left[u32(s.stones)] = 1.0; return seen; }
        fn measure(s: State, agent: u32, p: Params) -> Signals { return Signals(f32(s.stones == 0.0) * select(1.0, -1.0, u32(s.mover) == agent)); }";
    own_game(toml, wgsl, set)
}

#[test]
fn a_person_meets_the_opponent_of_their_choice_and_sees_their_own_move_first() {
    let host = load(preset("kuhn", &SMALL));
    let play = |restart, actions: &[f32]| {
        let actions = actions.iter().map(|action| vec![*action]).collect();
        host.view(View::Game { restart, actions })
    };
    assert!(matches!(play(None, &[0.0]), Viewed::Refused(_)), "no game is under way");
    let named = |name: &str, updates| NewGame {
        start: EpisodeId { updates, index: 1 },
        opponent: Some(name.into()),
        policy: None,
    };
    assert!(matches!(play(Some(named("nobody", 0)), &[]), Viewed::Refused(_)));
    // The state has two cards, and then whether each move was a bet.
    let opening_bets = |name| {
        let bet = |deal| match play(Some(named(name, deal)), &[]) {
            Viewed::Game { steps, .. } => steps[0].next_state[2],
            other => panic!("{other:?}"),
        };
        (0..24).map(bet).sum::<f32>()
    };
    assert!(opening_bets("self") > 0.0);
    assert_eq!(opening_bets("equilibrium"), 0.0, "this baseline never opens");

    // A bet after that check must be answered, which ends the hand and turns a card over.
    let Viewed::Game { steps, own_move } = play(None, &[1.0]) else { panic!() };
    assert!(steps[0].terminated && steps[0].score != 0.0);
    assert!(own_move.is_some_and(|own| !own.is_empty() && own != steps[0].drawing));
}

#[test]
fn self_play_solves_a_game_of_turns_rates_its_past_and_resumes_with_its_pool() {
    let experiment = || {
        let terms = [
            "reward.moves={ expr = 'moved', weight = 0 }",
            "reward.replies={ expr = 'opponents(moved)', weight = 0 }",
        ];
        nim(&[
            &terms[..],
            &["steps=10240", "learner.learning_rate=0.03", "learner.entropy_coef=0.02"],
        ]
        .concat())
    };
    let host = load(experiment());
    let whole = host.train(Goal::default());
    assert!(whole.metrics[39].measures[RATING] > 100.0, "{:?}", whole.metrics[39]);
    // It wins from both seats against a player who always takes two.
    assert_eq!(whole.outcomes[0].evaluation.as_ref().unwrap().0.mean.score, 1.0);

    // The second seat finds six stones, and the move that the opponent's win follows gets the loss.
    let steps = drive(&host, 1, &[0.0, 0.0]);
    assert_eq!([steps[0].observation[6], steps[1].observation[3]], [1.0; 2]);
    assert_eq!([&steps[0].terms[..], &steps[1].terms], [[0.0, 1.0, 1.0], [-1.0, 1.0, 1.0]]);
    assert!(steps[1].terminated);

    let Viewed::Standings(standings) = host.view(View::Standings) else { panic!() };
    let entrants = Vec::from_iter(standings.players.iter().map(|player| player.entrant.clone()));
    let named = ["random", "greedy"].map(|name| Entrant::Named(name.into()));
    assert_eq!(entrants, [&named[..], &[34, 36, 38, 40].map(Entrant::Past)].concat());
    let (greedy, latest) = (&standings.players[1], &standings.players[5]);
    assert_eq!(latest.rating, whole.metrics[39].measures[RATING]);
    assert_eq!([latest.against[1].unwrap().wins, greedy.against[5].unwrap().score], [1.0, -1.0]);
    assert_eq!(
        latest.against[4].unwrap().wins,
        0.5,
        "perfect players each win from the first seat"
    );

    host.obey(Command::Load(experiment().into()), |event| matches!(event, Event::Loaded { .. }));
    (0..7).for_each(|_| host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused)));
    host.obey(Command::Open(host.save()), |event| matches!(event, Event::Restored { .. }));
    let resumed = host.train(Goal::default());
    assert_eq!(resumed.hash(), whole.hash());
    assert_eq!(resumed.metrics.last().unwrap().measures, whole.metrics[39].measures);
}

/// By trying each of the responder's 64 plans, in each seat.
fn kuhns_exploitability(twin: &Twin) -> f64 {
    fn value(
        twin: &Twin,
        cards: [usize; 2],
        moves: &[usize],
        responder: usize,
        plan: usize,
    ) -> f64 {
        let showdown = if cards[responder] > cards[1 - responder] { 1.0 } else { -1.0 };
        let mover = moves.len() % 2;
        match moves {
            [0, 0] => return showdown,
            [.., 1, 1] => return 2.0 * showdown,
            [.., 1, 0] => return if mover == responder { 1.0 } else { -1.0 },
            _ => {}
        }
        let after = |choice| value(twin, cards, &[moves, &[choice]].concat(), responder, plan);
        if mover == responder {
            return after(plan >> (2 * cards[mover] + moves.last().unwrap_or(&0)) & 1);
        }
        let mut seen = [0.0; 11];
        (seen[mover], seen[2 + cards[mover]]) = (1.0, 1.0);
        moves.iter().enumerate().for_each(|(at, choice)| seen[5 + 2 * at + choice] = 1.0);
        let log_chances = log_softmax(&twin.head("actor", &seen));
        log_chances[0].exp() * after(0) + log_chances[1].exp() * after(1)
    }
    let deals = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]];
    let worth = |responder, plan| {
        deals.map(|cards| value(twin, cards, &[], responder, plan)).iter().sum::<f64>() / 6.0
    };
    [0, 1]
        .map(|responder| (0..64).map(|plan| worth(responder, plan)).fold(f64::MIN, f64::max))
        .iter()
        .sum::<f64>()
        / 2.0
}

#[test]
fn the_exploitability_of_kuhn_poker_is_exact() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(7));
    let rig = Rig::new(&gpu, rollick_core::Plan::new(preset("kuhn", &SMALL)).unwrap());
    let mut twins = [(); 4].map(|()| random_twin(rig.shape(), &mut rng));
    twins[0].weights.values_mut().for_each(|tensor| tensor.fill(0.0));
    assert_close("uniform play", &[kuhns_exploitability(&twins[0])], &[11.0 / 24.0]);
    for twin in &twins {
        rig.set_weights(&twin.weights);
        rig.run(0, games::measure);
        let found = update::metrics(rig.shape(), &rig.record()).measures["exploitability"];
        assert_close("exploitability", &[found], &[kuhns_exploitability(twin)]);
    }
}

#[test]
fn a_critic_that_sees_the_state_learns_from_it_and_its_actor_does_not() {
    let (gpu, set) = (open_gpu(), [&SMALL[..], &["learner.critic_sees_state=true"]].concat());
    let rig = Rig::new(&gpu, rollick_core::Plan::new(preset("kuhn", &set)).unwrap());
    rig.run_only(0, &["Collect", "Values", "Advantages"]);
    rig.differentiate();
    let gradient = rig.gradient();
    assert_eq!(gradient["actor.linear0.weight"].len(), 8 * 11);
    // The first two of the state are the cards, and a flag for each seat comes last.
    let critics = &gradient["critic.linear0.weight"][11..11 + 6 + 2];
    assert!([0, 1, 6, 7].iter().all(|at| critics[*at] != 0.0), "{critics:?}");
    check_padding(&rig);
}

#[test]
fn each_role_learns_a_policy_of_its_own_beside_the_others() {
    // The seats see the same, and are paid when the first picks `a` and the second `b`.
    let toml = "interface = 1\nname = 'Apart'\nagents.count = 2\nstate.apart = {}\nobservation.nothing = {}\nchoices = { a = {}, b = {} }
        defaults = { env.max_steps = 2, score.expr = 'apart', reward.apart.expr = 'apart' }";
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
        fn step(s: State, a: array<Action, AGENTS>, p: Params, rng: ptr<function, Rng>) -> Outcome { return Outcome(State(f32(a[0] < a[1])), true); }
        fn observe(s: State, agent: u32, p: Params) -> Observation { return Observation(); }";
    let experiment = own_game(toml, wgsl, &["agents.by_role=true", "seeds=3"]);
    assert!(
        experiment.check_whole_games(2..4).is_ok() && experiment.check_whole_games(1..3).is_err()
    );
    let outcomes = load(experiment).train(Goal::default()).outcomes;
    let scores =
        Vec::from_iter(outcomes.iter().map(|run| run.evaluation.as_ref().unwrap().0.mean.score));
    assert_eq!(scores, [1.0; 4]);
}
