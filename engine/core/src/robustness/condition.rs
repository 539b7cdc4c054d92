//! What an axis of a robustness grid can vary: a parameter, the delay of actions or the noise on observations.

use crate::experiment::{Env, Kind, NoiseLevels, Param};
use crate::{Environment, Error, Experiment, Result, limits};

const DELAY: &str = "action_delay";
const NOISE: &str = "observation_noise";

/// They stand in the order that they are set in, so one observation's noise overrides that of all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    Param(String),
    Delay,
    Noise,
    NoiseOf(String),
}

impl Condition {
    /// The name of each that this experiment has, with the parameters first.
    pub fn names(experiment: &Experiment) -> Vec<String> {
        let (env, environment) = (&experiment.env, experiment.environment());
        let each = env.visible(&environment).map(|(name, _)| format!("{NOISE}.{name}"));
        let can_delay = environment.check_can_delay().is_ok() && environment.agents.is_none();
        let delay = can_delay.then(|| DELAY.into());
        env.params.keys().cloned().chain(delay).chain([NOISE.into()]).chain(each).collect()
    }

    /// It may also be named by its setting's whole key.
    pub fn named(experiment: &Experiment, name: &str) -> Result<Self> {
        let (known, param) = (Self::names(experiment), name.trim_start_matches("env.params."));
        let setting = name.trim_start_matches("env.");
        if experiment.env.params.contains_key(param) {
            return Ok(Self::Param(param.into()));
        }
        match setting.split_once('.') {
            None if setting == DELAY => {
                experiment.environment().check_can_delay().map(|()| Self::Delay)
            }
            None if setting == NOISE => Ok(Self::Noise),
            Some((NOISE, of)) if known.iter().any(|one| one == setting) => {
                Ok(Self::NoiseOf(of.into()))
            }
            Some((NOISE, of)) => {
                let error = Error::new(format!("the policy has no observation `{of}`"));
                let observations = known.iter().filter_map(|one| Some(one.split_once('.')?.1));
                Err(error.suggesting(of, observations))
            }
            _ => {
                let message =
                    format!("{} has no parameter `{param}`", experiment.environment().name);
                Err(Error::new(message).suggesting(param, known.iter().map(String::as_str)))
            }
        }
    }

    /// The values that it can take.
    pub(super) fn kind(&self, environment: &Environment) -> Kind {
        match self {
            Self::Param(name) => {
                let [least, most] = environment.params[name].range;
                Kind::Number(least, most)
            }
            Self::Delay => {
                let fitting = limits::WAITING_NUMBERS / environment.action_width();
                Kind::Whole(0, limits::ACTION_DELAY.min(fitting as u64))
            }
            Self::Noise | Self::NoiseOf(_) => Kind::Number(0.0, limits::NOISE_LEVEL),
        }
    }

    /// Its least and its greatest value in training.
    pub(super) fn trained(&self, env: &Env, environment: &Environment) -> [f64; 2] {
        let levels = &env.observation_noise;
        match self {
            Self::Param(name) => env.params[name].bounds(),
            Self::Delay => env.action_delay.bounds().map(f64::from),
            Self::Noise => (env.visible(environment).map(|one| levels.of(one).bounds()))
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
                .unwrap_or_default(),
            Self::NoiseOf(name) => levels.of((name, &environment.observation[name])).bounds(),
        }
    }

    pub fn set(&self, env: &mut Env, environment: &Environment, value: f64) {
        let fixed = Param::Fixed(value);
        match self {
            Self::Param(name) => env.params[name] = fixed,
            Self::Delay => env.action_delay = Param::Fixed(value as u32),
            Self::Noise => env.observation_noise = NoiseLevels::All(fixed),
            Self::NoiseOf(name) => {
                let level = |one: (&String, _)| {
                    (
                        one.0.clone(),
                        if one.0 == name { fixed } else { env.observation_noise.of(one) },
                    )
                };
                let levels = environment.observation.iter().map(level).collect();
                env.observation_noise = NoiseLevels::Each(levels);
            }
        }
    }
}
