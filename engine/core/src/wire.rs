//! Messages as bytes, between two parts of one build.
//!
//! Postcard needs a fraction of the code that a self-describing format does, and the page has a budget
//! for its size. So no type in a message may skip a field or be untagged.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has an encoding")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> postcard::Result<T> {
    postcard::from_bytes(bytes)
}

/// An experiment does both, so it travels as its text, with its teaching and the rows of its tables.
pub(crate) mod as_toml {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Experiment;

    pub(crate) fn serialize<S: Serializer>(
        experiment: &Experiment,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        (experiment.to_toml(), &experiment.teaching, &experiment.table_data).serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Box<Experiment>, D::Error> {
        let (text, teaching, table_data) = <(String, _, _)>::deserialize(from)?;
        let read = text.parse::<toml::Table>().and_then(toml::Table::try_into::<Experiment>);
        Ok(Box::new(Experiment { teaching, table_data, ..read.map_err(D::Error::custom)? }))
    }
}

/// A baseline's rule does both too, so it travels as a pair of its fields.
pub(crate) mod as_pair {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::experiment::Rule;

    pub(crate) fn serialize<S: Serializer>(rule: &Rule, to: S) -> Result<S::Ok, S::Error> {
        let Rule { action, constants } = rule;
        (action, constants).serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Rule, D::Error> {
        Deserialize::deserialize(from).map(|(action, constants)| Rule { action, constants })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Experiment;
    use crate::message::{Command, View};

    #[test]
    fn an_experiment_arrives_to_the_bit_and_with_its_terms_in_order() {
        let text = "env = { id = 'cartpole', params.gravity = [1, 2] }
            reward = { z = { expr = 'x', weight = 0.30000000000000004 }, a.potential = 'x' }
            edit = [{ update = 3, set = { 'reward.z' = false, 'learner.gamma' = 1e-300 } }]";
        let sent = Experiment::parse("test", text, &[]).unwrap();
        let Ok(Command::Load(arrived)) = decode(&encode(&Command::Load(sent.clone().into())))
        else {
            panic!("no load")
        };
        assert_eq!(*arrived, sent);
        assert!(arrived.reward.keys().eq(["z", "a"]));
    }

    #[test]
    fn a_rule_arrives_with_or_without_constants() {
        for (id, name) in [("cartpole", "lean"), ("mountain-car", "rock"), ("racer", "pursuit")] {
            let sent = Experiment::preset(id, &[]).unwrap().rule(name).unwrap();
            let arrived = decode(&encode(&View::Baseline(sent.clone(), View::Visits.into())));
            assert!(matches!(arrived, Ok(View::Baseline(rule, _)) if rule == sent), "{id}");
        }
    }
}
