//! The past policies that self-play meets, and the matches that rate them.

use rollick_core::experiment::Player;
use rollick_core::order::Order;
use rollick_core::standings::{Encounter, Entrant, Standing, Standings};

use crate::environment::lane;
use crate::experience::{Pass, Shape};
use crate::runtime::{Array, Kernel, LOAD, Layout, Type};

fn players(shape: &Shape) -> u32 {
    shape.plan.player_number(Player::Past(shape.plan.pool_size()))
}

fn games(shape: &Shape) -> u32 {
    shape.plan.experiment.agents.as_ref().map_or(0, |agents| agents.rating_games)
}

/// A past policy's results are those of the matches that it played when it joined the pool.
fn standing(shape: &Shape) -> Layout {
    let each = players(shape) as usize;
    Layout::new("Standing")
        .saved("age", Type::U32, "standings.age", &[])
        .saved("rating", Type::F32, "standings.rating", &[])
        .saved("wins", Type::F32.array(each), "standings.wins", &[each])
        .saved("scores", Type::F32.array(each), "standings.scores", &[each])
}

pub(super) fn arrays(shape: &Shape) -> Vec<Array> {
    if shape.plan.pool_size() == 0 {
        return Vec::new();
    }
    let lanes = Array::of("match_lanes", players(shape) * games(shape), lane::layout(&shape.plan));
    vec![
        Array::of("standings", players(shape), standing(shape)).state(),
        lanes.if_too_large(
            "the rating's games",
            "lower `seeds`, `agents.pool` or `agents.rating_games`",
        ),
    ]
}

/// The slot of the snapshot `number`. Those that are divisible by a higher power of two are replaced less often,
/// so that few slots span the whole of training, and most hold recent policies.
fn slot_of(number: u32, slots: u32) -> u32 {
    let top = slots / 2 - 1;
    match number.trailing_zeros() {
        level if level < top => 2 * level + (number >> (level + 1)) % 2,
        _ => 2 * top + (number >> top) % (slots - 2 * top),
    }
}

/// If a snapshot is due after so many updates, the policy joins the pool, meets every other player and is rated.
pub(super) fn admit(pass: &mut Pass, updates: u32) {
    let (shape, slots) = (pass.shape.clone(), pass.shape.plan.pool_size());
    let agents = shape.plan.experiment.agents.as_ref().filter(|_| slots > 0);
    let Some(every) =
        agents.map(|agents| agents.snapshot_every).filter(|every| updates.is_multiple_of(*every))
    else {
        return;
    };
    let player = shape.plan.player_number(Player::Past(slot_of(updates / every, slots)));
    let kernel = |file| Kernel::new(file).arg("player", player).arg("age", updates);
    pass.dispatch(
        kernel("experience/games/snapshot").cost(2.0 * LOAD),
        shape.networks.snapshot_size(),
    );
    play_matches(pass, player);
    let cost = 64.0 * LOAD * f64::from(players(&shape));
    pass.dispatch(kernel("experience/games/rate").group(1).cost(cost), 1);
}

/// A past policy plays each other player that there is, and its standing gets the results.
pub(crate) fn play_matches(pass: &mut Pass, player: u32) {
    let shape = pass.shape.clone();
    let (players, games) = (players(&shape), games(&shape));
    let matches = Kernel::new("experience/games/matches").arg("player", player);
    let steps = shape.plan.experiment.env.max_steps;
    pass.dispatch_steps(matches.cost(2.0 * shape.step_cost()), players * games, steps);
    let results = Kernel::new("experience/games/results").arg("player", player);
    pass.dispatch(results.cost(LOAD * f64::from(games)), players);
}

/// `words` are one run's of the buffer `standings`, and `pooled` has a bit for each slot that is filled.
pub(crate) fn standings(shape: &Shape, words: &[u32], pooled: u32) -> Standings {
    let (plan, layout) = (&shape.plan, standing(shape));
    let record = |player| &words[plan.player_number(player) as usize * layout.words()..];
    let age =
        |player| matches!(player, Player::Past(_)).then(|| layout.whole(record(player), "age"));
    let named = plan
        .opponent_names()
        .filter_map(|name| Some((plan.opponent_named(name)?, Entrant::Named(name.into()))));
    let past = (0..plan.pool_size()).filter(|slot| pooled >> slot & 1 == 1).map(Player::Past);
    let past = past.filter_map(|player| Some((player, Entrant::Past(age(player)?))));
    let mut all =
        Vec::from_iter(named.filter(|(player, _)| *player != Player::Present).chain(past));
    all.order_by_key(|(player, _)| age(*player));

    let played = |later, earlier| {
        let figure =
            |name| layout.floats(record(later), name)[plan.player_number(earlier) as usize];
        (age(later) > age(earlier))
            .then(|| Encounter { wins: figure("wins"), score: figure("scores") })
    };
    let standing = |(player, entrant): &(Player, Entrant)| {
        let against = |(other, _): &(Player, Entrant)| {
            played(*player, *other).or(played(*other, *player).map(Encounter::reversed))
        };
        let rating = layout.floats(record(*player), "rating")[0];
        Standing { entrant: entrant.clone(), rating, against: all.iter().map(against).collect() }
    };
    Standings { players: all.iter().map(standing).collect(), games: games(shape) }
}

#[cfg(test)]
mod tests {
    use super::slot_of;

    #[test]
    fn a_pool_of_any_size_fills_and_keeps_the_latest_policies_and_an_old_one() {
        for slots in 2..=16 {
            let mut pool = vec![None; slots as usize];
            (0..=1000).for_each(|number| pool[slot_of(number, slots) as usize] = Some(number));
            assert!(pool.contains(&Some(1000)) && pool.contains(&Some(999)), "{pool:?}");
            let oldest = pool.iter().min().unwrap().expect("every slot is filled");
            assert!(1000 - oldest >= 1 << (slots / 2 - 1), "{pool:?}");
        }
    }
}
