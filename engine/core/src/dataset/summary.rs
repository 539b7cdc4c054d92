//! What a log holds, in words and figures.

use serde::{Deserialize, Serialize};

use super::{Binding, Dataset, Ending, Role};
use crate::Plan;
use crate::metrics::Spread;
use crate::number::{counted, grouped, significant};

/// Episodes that all end for good at one length look like a time limit, once there are this many.
const SUSPECT_EPISODES: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub episodes: u32,
    pub steps: u32,
    /// Each column that the policy sees or gives, and each that terms can read: its role and name, and its range.
    pub ranges: Vec<(String, [f32; 2])>,
    /// Whole sentences: its size, how its episodes end, its returns, and how it will be used.
    pub sentences: Vec<String>,
}

fn spanned(Spread { mean, low, high }: Spread) -> String {
    let [mean, low, high] = [mean, low, high].map(|number| significant(number, 4));
    if low == high { low } else { format!("{low} to {high}, with a mean of {mean}") }
}

impl Dataset {
    pub fn summary(&self, plan: &Plan, binding: &Binding) -> Summary {
        let (count, lengths) = (self.episodes.len(), Spread::of(&self.episodes, |one| one.steps));
        let size =
            format!("{} steps in {}", grouped(self.steps().into()), counted(count, "episode"));
        let mut sentences = vec![format!("The log has {size}, of length {}.", spanned(lengths))];
        sentences.extend(self.describe_endings(lengths));
        if let Some(place) = self.places(Role::Reward).next() {
            let returns = Spread::of(&self.episodes, |episode| {
                episode.rows().map(|row| f64::from(self.row(row)[place])).sum::<f64>()
            });
            sentences.push(format!("An episode's `reward` sums to {}.", spanned(returns)));
        }
        let share = plan.experiment.held_out_share();
        let held = (0..count).filter(|episode| self.is_held_out(*episode, share)).count();
        sentences
            .extend((held > 0).then(|| {
                format!("Training leaves {} for the estimate.", counted(held, "episode"))
            }));
        sentences.extend(binding.remarks(&plan.environment));
        for (place, (name, control)) in binding.actions.iter().zip(&plan.environment.controls) {
            let [low, high] = control.range;
            let outside = self.column(*place).filter(|value| !(low..=high).contains(value)).count();
            let share = 100 * outside as u64 / u64::from(self.steps());
            sentences.extend((share > 0).then(|| {
                format!("In {share}% of the steps, `{name}` is outside {low} to {high}, and counts as the nearer end.")
            }));
        }
        sentences.extend(self.remarks.iter().cloned());

        let shown = [Role::Observation, Role::Choice, Role::Control, Role::Reward, Role::Signal];
        let range = |place: usize| {
            let (role, name) = (self.columns[place].role, &self.columns[place].name);
            let name = match role {
                Role::Choice => format!("choice {name}"),
                Role::Reward => name.clone(),
                Role::Control => format!("control {name}"),
                _ => format!("{} {name}", role.prefix()),
            };
            (name, self.range(place))
        };
        let ranges = shown.into_iter().flat_map(|role| self.places(role)).map(range).collect();
        Summary { episodes: count as u32, steps: self.steps(), ranges, sentences }
    }

    fn describe_endings(&self, lengths: Spread) -> Vec<String> {
        let count =
            |ending| self.episodes.iter().filter(|episode| episode.ending == ending).count();
        let ways = [
            (Ending::Terminated, "terminated"),
            (Ending::Truncated, "truncated"),
            (Ending::Cut, "cut by `data.cut_every`"),
            (Ending::Unfinished, "unmarked, which counts as truncated"),
        ];
        let ways = ways
            .map(|(ending, words)| (count(ending), words))
            .into_iter()
            .filter(|(count, _)| *count > 0);
        let ways =
            Vec::from_iter(ways.map(|(count, words)| format!("{} {words}", grouped(count as u64))));
        let mut sentences = vec![format!("Their endings: {}.", ways.join(", "))];
        if lengths.low == lengths.high
            && count(Ending::Terminated) >= self.episodes.len().max(SUSPECT_EPISODES)
        {
            sentences.push(
                "Every episode terminates at the same step. If that is a time limit, name its column as `data.truncated`.".into(),
            );
        }
        sentences
    }
}
