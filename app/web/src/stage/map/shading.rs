//! What a map shows, and in which colours.

use colorous::Gradient;
use rollick_core::Environment;
use rollick_core::message::Step;
use rollick_core::number::significant;
use rollick_core::scene::CATEGORIES;

use super::reading::{Reading, share};
use crate::ui::colours::{mixed, packed};

const UNDECIDED: u32 = 0xe8e6e0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    /// The likeliest, paler where the policy is less sure.
    Choice,
    Control(usize),
    Value,
    Reward,
    Reading(Reading),
}

impl Shown {
    pub(super) fn all(
        environment: &Environment,
        has_values: bool,
        readings: Vec<(Reading, String)>,
    ) -> Vec<(Self, String)> {
        let control = |(index, name)| (Self::Control(index), format!("Action: {name}"));
        let mut all = Vec::from_iter(environment.controls.keys().enumerate().map(control));
        all.extend(environment.is_discrete().then(|| (Self::Choice, "Action".into())));
        all.extend(has_values.then(|| (Self::Value, "Value".into())));
        all.push((Self::Reward, "Reward".into()));
        all.extend(readings.into_iter().map(|(reading, name)| (Self::Reading(reading), name)));
        all
    }

    pub(super) fn reading(self) -> Option<Reading> {
        if let Self::Reading(reading) = self { Some(reading) } else { None }
    }

    /// Counts of visits hold everywhere, and all else only near where agents go.
    pub(super) fn is_estimate(self) -> bool {
        self.reading() != Some(Reading::Visits)
    }

    fn number(self, step: &Step) -> f32 {
        match self {
            Self::Choice => step.policy[step.action[0] as usize],
            Self::Control(index) => step.policy[index],
            Self::Value => step.value,
            Self::Reward if step.fault.is_some() => f32::NAN,
            Self::Reward => step.reward,
            Self::Reading(reading) => reading.number(step),
        }
    }

    pub(super) fn describe(self, environment: &Environment, step: &Step) -> String {
        let number = self.number(step);
        let choice = || environment.choices.keys()[step.action[0] as usize].clone();
        match self {
            Self::Choice => format!("{}, {:.0}%", choice(), 100.0 * number),
            Self::Reading(Reading::Visits) => step.visits.unwrap_or(0).to_string(),
            _ if number.is_finite() => significant(number.into(), 3),
            _ => "undefined".into(),
        }
    }
}

/// The colours of one map.
#[derive(Clone, PartialEq)]
pub(super) struct Shading {
    shown: Shown,
    /// The numbers at the two ends of the scale.
    pub(super) ends: [f32; 2],
}

impl Shading {
    pub(super) fn new(shown: Shown, environment: &Environment, cells: &[Step]) -> Self {
        let numbers =
            || cells.iter().map(|step| shown.number(step)).filter(|number| number.is_finite());
        let ends = match shown {
            Shown::Choice => [1.0 / environment.choices.len() as f32, 1.0],
            Shown::Control(index) => environment.controls[index].range,
            _ => [f32::min, f32::max].map(|pick| numbers().reduce(pick).unwrap_or(0.0)),
        };
        Self { shown, ends }
    }

    /// As 0xRRGGBB. There is none for a number that is undefined.
    pub(super) fn colour(&self, step: &Step) -> Option<u32> {
        let number = self.shown.number(step);
        let share = share(number, self.ends, self.shown.reading());
        number.is_finite().then(|| match self.gradient() {
            Some(gradient) => packed(gradient.eval_continuous(share.into())),
            None => mixed(UNDECIDED, of_choice(step.action[0] as usize), 0.2 + 0.8 * share),
        })
    }

    /// Evenly spaced colours from one end to the other, unless the map is of choices.
    pub(super) fn ramp(&self) -> Option<[u32; 9]> {
        let gradient = self.gradient()?;
        Some(std::array::from_fn(|stop| packed(gradient.eval_rational(stop, 9))))
    }

    fn gradient(&self) -> Option<Gradient> {
        match self.shown {
            Shown::Choice => None,
            Shown::Control(_) => Some(colorous::RED_YELLOW_BLUE),
            Shown::Value | Shown::Reward | Shown::Reading(_) => Some(colorous::VIRIDIS),
        }
    }
}

pub(super) fn of_choice(index: usize) -> u32 {
    CATEGORIES[index % CATEGORIES.len()]
}
