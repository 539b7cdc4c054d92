//! The bitboards of Connect Four, against a referee that looks at one cell at a time.

use std::collections::BTreeSet;

use rollick_core::message::{Command, Event, Start, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;

use super::support::tasks::preset;
use crate::host::{Options, converse};

const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];
const GAMES: u32 = 96;

/// The seat whose disc is in each cell, by column from the bottom.
#[derive(Clone, Debug, Default)]
struct Board([Vec<usize>; 7]);

impl Board {
    fn at(&self, [column, row]: [i32; 2]) -> Option<usize> {
        self.0.get(column as usize)?.get(row as usize).copied()
    }

    fn after(&self, column: usize, seat: usize) -> Self {
        assert!(self.0[column].len() < 6, "column {column} of {self:?} is full");
        let mut next = self.clone();
        next.0[column].push(seat);
        next
    }

    fn open_columns(&self) -> impl Iterator<Item = usize> {
        (0..7).filter(|column| self.0[*column].len() < 6)
    }

    /// The direction of a line of four that this seat has.
    fn four(&self, seat: usize) -> Option<usize> {
        let is_own = |cells: &[[i32; 2]; 4]| cells.iter().all(|cell| self.at(*cell) == Some(seat));
        lines().find(|(_, cells)| is_own(cells)).map(|(direction, _)| direction)
    }

    /// What the seat that is to move can force within so many moves.
    fn minimax(&self, seat: usize, depth: u32) -> i32 {
        if self.four(1 - seat).is_some() {
            return -1;
        }
        let value = |column| -self.after(column, seat).minimax(1 - seat, depth - 1);
        self.open_columns().filter(|_| depth > 0).map(value).max().unwrap_or(0)
    }

    fn observation(&self, seat: usize) -> Vec<f32> {
        let sign = |owner| if owner == seat { 1.0 } else { -1.0 };
        let mut seen =
            Vec::from_iter((0..42).map(|at| self.at([at % 7, at / 7]).map_or(0.0, sign)));
        for (above, owner) in [(0, seat), (0, 1 - seat), (1, seat), (1, 1 - seat)] {
            for (column, discs) in (0..).zip(&self.0) {
                let through = lines()
                    .filter(|(_, cells)| cells.contains(&[column, discs.len() as i32 + above]));
                let owners = through.map(|(_, cells)| cells.map(|cell| self.at(cell)));
                let unblocked = owners.filter(|owners| !owners.contains(&Some(1 - owner)));
                seen.push(
                    unblocked.map(|owners| owners.iter().flatten().count()).max().unwrap_or(0)
                        as f32,
                );
            }
        }
        seen
    }

    fn state(&self, latest: usize) -> Vec<f32> {
        let mut discs = [0; 4];
        for (column, seats) in self.0.iter().enumerate() {
            for (row, seat) in seats.iter().enumerate() {
                discs[2 * seat + row / 3] |= 1 << (row % 3 * 8 + column);
            }
        }
        let is_decided = self.four(0).or(self.four(1)).is_some();
        let head = [self.0.iter().map(Vec::len).sum(), latest, is_decided.into()];
        head.into_iter().chain(discs).map(|number| number as f32).collect()
    }
}

/// Each line of four cells, with its direction.
fn lines() -> impl Iterator<Item = (usize, [[i32; 2]; 4])> {
    let from = |(direction, [right, up]): (usize, [i32; 2])| {
        (0..42).map(move |at| {
            (direction, [0, 1, 2, 3].map(|on| [at % 7 + on * right, at / 7 + on * up]))
        })
    };
    let all = DIRECTIONS.into_iter().enumerate().flat_map(from);
    all.filter(|(_, [.., [column, row]])| *column < 7 && (0..6).contains(row))
}

/// The agent's steps in each view. An untrained policy moves nearly at random.
fn played(views: Vec<View>) -> Vec<Vec<Step>> {
    let (experiment, mut games) = (preset("connect-four", &["learner.hidden=[4]"]), Vec::new());
    let options =
        Options { headless: true, only_views: true, default_limits: true, ..Options::default() };
    pollster::block_on(converse(options, |event| {
        match event {
            Event::Ready(_) => return Some(vec![Command::Load(experiment.clone().into())]),
            Event::Loaded { .. } => {}
            Event::Viewed { viewed: Viewed::Replay(replay), .. } => games.push(replay.steps),
            Event::Viewed { viewed: Viewed::Drive { user, .. }, .. } => games.push(user),
            Event::Viewed { .. } | Event::Refused(_) | Event::Failed(_) => panic!("{event:?}"),
            _ => return Some(Vec::new()),
        }
        views.get(games.len()).map(|view| vec![Command::View { id: 0, run: 0, view: view.clone() }])
    }));
    games
}

#[test]
fn games_against_the_search_follow_the_rules_and_a_full_board_is_a_draw() {
    let episode = |index| EpisodeId { updates: 0, index };
    let replay = |index| View::Replay { checkpoint: None, start: episode(index) };
    let mut drawn =
        Board(std::array::from_fn(|column| (0..6).map(|row| (column + row / 3) % 2).collect()));
    drawn.0[0].pop();
    let restart = Some(Start::State(drawn.state(6), episode(1)));
    let mut games = played(
        (0..GAMES).map(replay).chain([View::Drive { restart, actions: vec![vec![0.0]] }]).collect(),
    );

    let last = games.pop().unwrap().remove(0);
    assert_eq!(last.next_state, drawn.after(0, 1).state(0));
    assert!(last.terminated && last.score == 0.0 && last.fault.is_none(), "{last:?}");

    let (mut directions, mut openings, mut full_columns) = (BTreeSet::new(), BTreeSet::new(), 0);
    for (game, steps) in games.iter().enumerate() {
        let (seat, mut board) = (game % 2, Board::default());
        if let Some(column) = steps[0].observation[..7].iter().position(|cell| *cell != 0.0) {
            board = board.after(column, 0);
            openings.insert(column);
        }
        for step in steps {
            assert_eq!(step.observation, board.observation(seat), "{board:?}");
            let allowed = Vec::from_iter(step.allowed.unwrap().flags(7));
            assert_eq!(allowed, board.0.each_ref().map(|discs| discs.len() < 6));
            full_columns += 7 - board.open_columns().count();

            let is_over = |board: &Board| {
                board.four(0).or(board.four(1)).is_some() || board.open_columns().count() == 0
            };
            let latest = step.next_state[1] as usize;
            board = board.after(step.action[0] as usize, seat);
            if !is_over(&board) {
                let best = board.minimax(1 - seat, 2);
                board = board.after(latest, 1 - seat);
                assert_eq!(
                    -board.minimax(seat, 1),
                    best,
                    "the search played {latest} in {board:?}"
                );
            }
            assert_eq!(
                (&step.next_state, step.terminated),
                (&board.state(latest), is_over(&board))
            );
            let [won, lost] = [seat, 1 - seat].map(|seat| f32::from(board.four(seat).is_some()));
            assert_eq!(step.score, won - lost);
        }
        assert!(steps.last().unwrap().terminated);
        directions.extend(board.four(0).or(board.four(1)));
    }
    assert_eq!((directions.len(), openings.len()), (4, 7));
    assert!(full_columns > 0);
}
