use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Start, Step, View, Viewed};
use rollick_engine::host::{Options, converse};

pub(crate) fn parse(toml: &str) -> Experiment {
    Experiment::parse("test.toml", toml, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// A pendulum with a term for each expression.
pub(crate) fn pendulum_with(expressions: &[String], rest: &str) -> Experiment {
    let term = |(index, text)| format!("reward.t{index}.expr = '{text}'\n");
    let terms: String = expressions.iter().enumerate().map(term).collect();
    parse(&format!("env.id = 'pendulum'\n{rest}\n{terms}"))
}

/// Sends `first`, then whatever `answer` gives for each event, until that is `None`.
pub(crate) fn talk(
    options: Options,
    first: Vec<Command>,
    mut answer: impl FnMut(Event) -> Option<Vec<Command>>,
) {
    let options = Options { headless: true, default_limits: true, ..options };
    pollster::block_on(converse(options, |event| match event {
        Event::Ready(_) => Some(first.clone()),
        Event::Refused(error) => panic!("{error}"),
        Event::Failed(failure) => panic!("{failure}"),
        event => answer(event),
    }));
}

/// One episode from each start, with the same actions.
pub(crate) fn drive(
    experiment: &Experiment,
    starts: &[Start],
    actions: &[Vec<f32>],
) -> Vec<Vec<Step>> {
    let view =
        |start: &Start| View::Drive { restart: Some(start.clone()), actions: actions.to_vec() };
    let views = starts.iter().map(|start| Command::View { id: 0, run: 0, view: view(start) });
    let commands = [Command::Load(experiment.clone().into())].into_iter().chain(views).collect();
    let mut episodes = Vec::new();
    talk(Options { only_views: true, ..Options::default() }, commands, |event| {
        if let Event::Viewed { viewed: Viewed::Drive { user, .. }, .. } = event {
            episodes.push(user);
        }
        (episodes.len() < starts.len()).then(Vec::new)
    });
    episodes
}

pub(crate) fn at(state: &[f32]) -> Start {
    Start::State(state.to_vec(), Default::default())
}

pub(crate) fn is_close(got: f32, want: f64, tolerance: f64) -> bool {
    (f64::from(got) - want).abs() <= tolerance * (1.0 + want.abs())
}
