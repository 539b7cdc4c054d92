//! What learners are made of: runs and their buffers, rollouts, replay, logs, evaluation and preferences.

mod batch;
pub(crate) mod evaluation;
pub(crate) mod external;
pub(crate) mod games;
mod hindsight;
mod learner;
pub(crate) mod log;
mod modules;
mod novelty;
pub(crate) mod play;
pub(crate) mod preferences;
pub(crate) mod replay;
pub(crate) mod rollout;
mod run;
pub(crate) mod sequences;
pub(crate) mod settings;
mod shape;
mod tail;
pub(crate) mod update;

pub(crate) use self::batch::Batch;
pub(crate) use self::learner::{Learner, Spec, actor};
pub(crate) use self::run::Run;
pub(crate) use self::shape::Shape;

pub(crate) type Pass = crate::runtime::Pass<Shape>;
