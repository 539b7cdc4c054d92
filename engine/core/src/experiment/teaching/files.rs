//! Teaching as two parts of a run file: an outline in TOML, and its numbers as tensors.

use std::error::Error;

use serde::{Deserialize, Serialize};

use super::spaces::Spaces;
use super::{
    Answer, Answers, Choice, Demonstration, Demonstrations, Demonstrator, Policy, Teaching,
};
use crate::environment::Allowed;
use crate::order::gathered;
use crate::tensors::{Tensor, Tensors, Words};

pub(crate) const OUTLINE: &str = "teaching.toml";
pub(crate) const NUMBERS: &str = "teaching.safetensors";
const OBSERVATIONS: &str = "demonstrations.observation";
const ACTIONS: &str = "demonstrations.action";
const ALLOWED: &str = "demonstrations.allowed";
const CLIPS: &str = "answers.clips";
const POLICY: &str = "policy.";

/// Every type that is named here is part of the format.
#[derive(Default, Serialize, Deserialize)]
struct Outline {
    demonstrations: Option<Listed<Episode>>,
    answers: Option<Listed<Given>>,
    policy: Option<Listed<(String, String)>>,
}

#[derive(Serialize, Deserialize)]
struct Listed<T> {
    about: Spaces,
    list: Vec<T>,
}

impl<T> Listed<T> {
    fn of(about: &Spaces, list: impl Iterator<Item = T>) -> Option<Self> {
        Some(Self { about: about.clone(), list: list.collect() })
    }
}

#[derive(Serialize, Deserialize)]
struct Episode {
    by: Demonstrator,
    steps: u32,
    score: f32,
}

#[derive(Serialize, Deserialize)]
struct Given {
    choice: Choice,
    update: u32,
    undone: Option<u32>,
    steps: [u32; 2],
}

fn matrix<'a>(rows: impl Iterator<Item = &'a Vec<f32>>, width: usize) -> Tensor {
    let words: Vec<_> = rows.flatten().map(|number| number.to_bits()).collect();
    Tensor { kind: Words::Floats, shape: vec![words.len() / width, width], words }
}

type Read<T> = Result<T, Box<dyn Error>>;

/// Hands out a matrix's rows in turn.
fn rows(tensors: &Tensors, name: &'static str, width: usize) -> impl FnMut(u32) -> Read<Vec<f32>> {
    let found = tensors.0.get(name).filter(|found| found.shape.get(1) == Some(&width) && width > 0);
    let mut rest = found.map_or(&[][..], |found| &found.words);
    move |count| {
        let taken = rest.split_off(..(count as usize).saturating_mul(width)).filter(|_| width > 0);
        let taken = taken.ok_or_else(|| format!("`{name}` is missing or too short"))?;
        Ok(taken.iter().copied().map(f32::from_bits).collect())
    }
}

impl Teaching {
    /// Returns each part with its name. Without teaching there are no parts.
    pub(crate) fn to_parts(&self) -> Vec<(&'static str, Vec<u8>)> {
        let (mut outline, mut tensors) = (Outline::default(), Tensors::default());
        if let Some(all @ Demonstrations { spaces, episodes }) = self.demonstrations.as_deref() {
            let episode = |&Demonstration { by, steps, score, .. }| Episode { by, steps, score };
            outline.demonstrations = Listed::of(spaces, episodes.iter().map(episode));
            let observations =
                matrix(episodes.iter().map(|one| &one.observations), spaces.observations.len());
            let actions = matrix(episodes.iter().map(|one| &one.actions), spaces.action_width());
            tensors.0.extend([(OBSERVATIONS.into(), observations), (ACTIONS.into(), actions)]);
            if episodes.iter().any(|one| !one.allowed.is_empty()) {
                let words = Vec::from_iter(all.allowed().map(|allowed| allowed.0));
                let masks = Tensor { kind: Words::Whole, shape: vec![words.len()], words };
                tensors.0.insert(ALLOWED.into(), masks);
            }
        }
        if let Some(answers) = &self.answers {
            let given = |&Answer { choice, update, undone, ref clips }| Given {
                choice,
                update,
                undone,
                steps: clips.each_ref().map(|clip| (clip.len() / answers.width()) as u32),
            };
            outline.answers = Listed::of(&answers.spaces, answers.all.iter().map(given));
            let clips = answers.all.iter().flat_map(|one| &one.clips);
            tensors.0.insert(CLIPS.into(), matrix(clips, answers.width()));
        }
        if let Some(policy) = &self.policy {
            outline.policy = Listed::of(&policy.spaces, policy.settings.iter().cloned());
            for (name, tensor) in &policy.tensors.0 {
                tensors.0.insert(format!("{POLICY}{name}"), tensor.clone());
            }
        }
        let outline = toml::Table::try_from(outline).expect("it has a TOML spelling").to_string();
        let parts = [(OUTLINE, outline.into()), (NUMBERS, tensors.to_bytes())];
        parts.into_iter().filter(|_| !self.is_empty()).collect()
    }

    pub(crate) fn from_parts(outline: &str, numbers: &[u8]) -> Read<Self> {
        let outline: Outline = outline.parse::<toml::Table>()?.try_into()?;
        let (tensors, mut teaching) = (Tensors::read(numbers)?, Self::default());
        if let Some(Listed { about, list }) = outline.demonstrations {
            let mut observations = rows(&tensors, OBSERVATIONS, about.observations.len());
            let mut actions = rows(&tensors, ACTIONS, about.action_width());
            let masks = tensors.0.get(ALLOWED).into_iter().flat_map(|masks| &masks.words);
            let mut masks = masks.copied().map(Allowed);
            let episode = |Episode { by, steps, score }| {
                let allowed = masks.by_ref().take(steps as usize).collect();
                let (observations, actions) = (observations(steps)?, actions(steps)?);
                Ok(Demonstration { by, steps, score, observations, actions, allowed })
            };
            let episodes: Vec<_> = list.into_iter().map(episode).collect::<Read<_>>()?;
            teaching.demonstrations =
                (!episodes.is_empty()).then(|| Demonstrations { spaces: about, episodes }.into());
        }
        if let Some(Listed { about, list }) = outline.answers {
            let mut answers = Answers { spaces: about, all: Vec::new() };
            let mut clip = rows(&tensors, CLIPS, answers.width());
            for Given { choice, update, undone, steps: [left, right] } in list {
                let clips = [clip(left)?, clip(right)?];
                answers.all.push(Answer { choice, update, undone, clips });
            }
            teaching.answers = (!answers.all.is_empty()).then(|| answers.into());
        }
        if let Some(Listed { about, list }) = outline.policy {
            let own = tensors.0.iter().filter_map(|(name, tensor)| {
                Some((name.strip_prefix(POLICY)?.into(), tensor.clone()))
            });
            let tensors = Tensors(gathered(own));
            teaching.policy = Some(Policy { spaces: about, settings: list, tensors }.into());
        }
        Ok(teaching)
    }
}
