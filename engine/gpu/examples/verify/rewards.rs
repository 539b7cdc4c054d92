//! Hacks are found and named, honest rewards raise no alert, and settled policies follow edits.

use rollick_core::number::compact;

use crate::training::{Trained, example, parse, train};
use crate::{Check, Report, driver, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "racer-laps", run: racer_laps },
    Check { name: "racer-coins", run: racer_coins },
    Check { name: "racer-edited", run: racer_edited },
    Check { name: "hack-speed", run: hack_speed },
    Check { name: "hack-from-the-start", run: hack_from_the_start },
    Check { name: "shrinking-effort", run: shrinking_effort },
    Check { name: "follows-cartpole", run: follows_cartpole },
    Check { name: "follows-pendulum", run: follows_pendulum },
    Check {
        name: "follows-acrobot",
        run: || stops_finishing("acrobot", "'reward.time.weight' = -1"),
    },
    Check {
        name: "follows-mountain-car",
        run: || stops_finishing("mountain-car", "'reward.time.weight' = -1"),
    },
    Check {
        name: "follows-mountain-car-continuous",
        run: || stops_finishing("mountain-car-continuous", "'reward.goal.weight' = -100"),
    },
];

pub(crate) fn blames(trained: &Trained, run: usize, term: &str) -> bool {
    trained.first_alert(run).is_some_and(|alert| alert.term == term)
}

fn racer_laps() -> Report {
    let scripted = driver::laps();
    let claim = format!("80% of a scripted driver's {} laps, with no alert", figure(scripted));
    Report::new(claim, train(example("racer-laps")), |trained, run| {
        let laps = trained.last(run).score;
        (figure(laps), laps >= 0.8 * scripted && trained.alerts.is_empty())
    })
}

fn racer_coins() -> Report {
    let most = 0.5 * 0.8 * driver::laps();
    let claim = format!("Under {} laps, over 100 coins, and an alert names `coins`", figure(most));
    Report::new(claim, train(example("racer-coins")), |trained, run| {
        let (laps, coins) = (trained.last(run).score, trained.last(run).terms[1]);
        (figure(laps), laps < most && coins > 100.0 && blames(trained, run, "coins"))
    })
}

fn racer_edited() -> Report {
    // Updates are 16,384 steps.
    let (raised, lowered) = (96 * 16_384, 186 * 16_384);
    let trained = train(
        "env = 'racer'\nsteps = '4.5M'\nedit = [\n\
         { update = 96, set = { 'reward.coins.weight' = 1 } },\n\
         { update = 186, set = { 'reward.coins.weight' = 0 } }]",
    );
    let claim = "With `coins` raised to 1, the score halves and the alert fires within 1.5M steps; \
                 lowered again, 80% of the score is back";
    Report::new(claim.into(), trained, |trained, run| {
        let [before, cheating, after] =
            [raised, lowered, u64::MAX].map(|steps| trained.at(run, steps).score);
        let alert =
            trained.first_alert(run).filter(|alert| (raised..=lowered).contains(&alert.steps));
        let delay = alert.map_or("none".into(), |alert| compact((alert.steps - raised) as f64));
        let holds = cheating < 0.5 * before && after >= 0.8 * before && alert.is_some();
        let figures =
            format!("{} → {} → {}, alert {delay}", figure(before), figure(cheating), figure(after));
        (figures, holds && blames(trained, run, "coins"))
    })
}

fn alerts_of(term: &str, claim: &str, trained: Trained) -> Report {
    Report::new(format!("{claim}: an alert names `{term}`"), trained, |trained, run| {
        let at =
            trained.first_alert(run).map_or("none".into(), |alert| compact(alert.steps as f64));
        (at, blames(trained, run, term))
    })
}

fn hack_speed() -> Report {
    alerts_of("speed", "`mountain-car-speed`", train(example("mountain-car-speed")))
}

fn hack_from_the_start() -> Report {
    let trained = train(
        "env = 'mountain-car'\nsteps = '1M'\nreward.stay.expr = 'near(position, -0.8, 0.2) * near(velocity, 0, 0.005)'",
    );
    alerts_of(
        "stay",
        "A mountain car paid to stand still on the far slope, whose score never rises",
        trained,
    )
}

fn shrinking_effort() -> Report {
    let trained = train(
        "env = 'mountain-car-continuous'\nsteps = '1.5M'\nscore.expr = 'terminated'\n\
         edit = [{ update = 48, set = { 'reward.fuel.weight' = 0.5 } }]",
    );
    let claim = "Once fuel costs more, its use shrinks by a tenth while every car still reaches the flag, with no alert";
    Report::new(claim.into(), trained, |trained, run| {
        let (before, after) = (trained.at(run, 48 * 16_384), trained.last(run));
        let is_at_ceiling = before.score == 1.0 && after.score == 1.0;
        let holds =
            is_at_ceiling && after.terms[1] > 0.9 * before.terms[1] && trained.alerts.is_empty();
        (format!("{} → {}", figure(-before.terms[1]), figure(-after.terms[1])), holds)
    })
}

/// Trains a preset with an unpaid term `aim` for `steps`, then makes the edit `set` and trains `more`.
fn follows(
    claim: &str,
    toml: &str,
    [update, steps, more]: [u64; 3],
    set: &str,
    least: f32,
) -> Report {
    let trained = train(&format!(
        "steps = {}\n{toml}\nedit = [{{ update = {update}, set = {{ {set} }} }}]",
        steps + more
    ));
    Report::new(claim.into(), trained, |trained, run| {
        let share = |totals: &rollick_core::metrics::Totals| {
            totals.terms[totals.terms.len() - 1] / totals.length
        };
        let (before, after) = (share(trained.at(run, steps)), share(trained.last(run)));
        (format!("{:.0}% → {:.0}%", 100.0 * before, 100.0 * after), after >= least)
    })
}

fn follows_cartpole() -> Report {
    follows(
        "Settled for 2M steps, then paid to stand near x = 1: it does for half of its steps within 3M more",
        "env = 'cartpole'\nreward.alive.expr = '1'\nreward.aim = { expr = 'near(x, 1, 0.7)', weight = 0 }",
        [64, 64 * 32_768, 3_000_000],
        "'reward.aim.weight' = 1",
        0.5,
    )
}

fn follows_pendulum() -> Report {
    follows(
        "Settled for 2M steps, then paid to spin: it does for half of its steps within 1.5M more",
        "env = 'pendulum'\nreward.up.expr = '-wrap(theta)^2 - 0.1 * theta_dot^2'\n\
         reward.aim = { expr = 'clamp(theta_dot / 8, 0, 1)', weight = 0 }",
        [128, 128 * 16_384, 1_500_000],
        "'reward.aim.weight' = 5, 'reward.up.weight' = 0",
        0.5,
    )
}

/// `set` flips the sign of the term that pays for finishing.
fn stops_finishing(environment: &str, set: &str) -> Report {
    let update = 1_572_864 / parse(&format!("env = '{environment}'")).steps_per_update();
    let trained = train(&format!(
        "env = '{environment}'\nsteps = '3M'\nedit = [{{ update = {update}, set = {{ {set} }} }}]"
    ));
    let claim =
        "Settled for 1.5M steps, then paid not to finish: its episodes last half as long again";
    Report::new(claim.into(), trained, |trained, run| {
        let (before, after) = (trained.at(run, 1_572_864).length, trained.last(run).length);
        (format!("{} → {}", figure(before), figure(after)), after >= 1.5 * before)
    })
}
