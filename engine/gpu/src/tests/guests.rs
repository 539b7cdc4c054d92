//! The gallery's policies, which were trained beforehand.

use rollick_core::film::Film;
use rollick_core::message::{View, Viewed};
use rollick_core::tensors::Tensors;
use rollick_core::{Plan, gallery};

use super::support::host::load;
use super::support::tasks::preset;
use crate::learners::shape_of;
use crate::runtime::Tuning;

fn weights(id: &str) -> Vec<u8> {
    let path = format!("../../public/gallery/{id}.safetensors");
    std::fs::read(&path).expect(&path)
}

#[test]
fn every_entry_has_a_policy_and_a_film_that_fit_it() {
    for (id, experiment) in gallery::examples().chain(gallery::presets()) {
        let film = std::fs::read(format!("../../public/gallery/{id}.film")).expect(id);
        let bounds = Film::read(&film).map(|film| film.bounds);
        assert_eq!(bounds, Some(experiment.environment().view), "run `./x gallery --films {id}`");
        let shape = shape_of([Plan::new(experiment).unwrap()], Tuning::GPU);
        let mut array = shape.array("weights");
        array.record.tensors.retain(|tensor| !tensor.name.starts_with("pool."));
        let unpacked = array.unpack(shape.runs(), &Tensors::read(&weights(id)).unwrap());
        assert!(unpacked.is_ok(), "run `./x gallery {id}`");
    }
}

#[test]
fn guests_balance_while_the_untrained_policy_still_falls() {
    let host = load(preset("cartpole", &[]));
    let upright = |view| {
        let Viewed::Swarm(frames) = host.view(view) else { panic!("no swarm") };
        frames[63].iter().filter(|agent| agent.t == 63).count()
    };
    let guests = |id| View::Guests { agents: 100, frames: 64, weights: weights(id).into() };

    assert!(upright(guests("cartpole")) >= 90);
    assert!(upright(View::Swarm { agents: 100, frames: 64 }) <= 10);
    assert!(matches!(host.view(guests("racer")), Viewed::Refused(_)));
}
