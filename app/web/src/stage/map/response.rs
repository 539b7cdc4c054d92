//! How one hidden unit responds, over the states of the policy map.

use std::sync::Arc;

use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::actor::Actor;
use rollick_core::message::Step;

use super::grid::Grid;
use super::plot::{axis, paint};
use super::survey::{Wanted, survey};
use super::{is_shown_from_nearest, measured};
use crate::browser::Media;
use crate::state::Session;
use crate::ui::colours::of_activation;

/// The states are surveyed when a unit is first asked for. A ring marks where `step` leads.
#[component]
pub(in crate::stage) fn ResponseMap(
    actor: Signal<Option<Arc<Actor>>>,
    /// A layer of `Activations`, and a place in it.
    unit: Signal<Option<[usize; 2]>>,
    step: Signal<Option<Step>>,
) -> impl IntoView {
    let (session, media, canvas) = (Session::get(), Media::get(), NodeRef::<Canvas>::new());
    let environment = StoredValue::new(session.environment()?);
    let (size, surveyed) = (measured(canvas), RwSignal::new(None));
    Effect::new(move |was_asked: Option<bool>| {
        let asks = was_asked != Some(true) && unit.get().is_some();
        if asks {
            let environment = environment.read_value();
            let grid = Grid::new(&environment, environment.map_axes());
            let wanted = Wanted { grid, from_nearest: is_shown_from_nearest(&environment) };
            spawn_local(async move { _ = surveyed.try_set(survey(session, wanted).await) });
        }
        asks || was_asked == Some(true)
    });
    let responses = Memo::new(move |_| {
        let (survey, actor) = (surveyed.get()?, actor.get()?);
        Some(Vec::from_iter(survey.cells.iter().map(|cell| actor.activations(&cell.observation))))
    });
    Effect::new(move |_| {
        let ([layer, index], survey, responses) = (unit.get()?, surveyed.get()?, responses.read());
        let values = Vec::from_iter(responses.as_ref()?.iter().map(|cell| cell[layer][index]));
        let scale = values.iter().map(|value| value.abs()).fold(1.0, f32::max);
        let colour = |cell: usize| {
            values[cell].is_finite().then(|| of_activation(values[cell] / scale, media.theme()))
        };
        paint(&canvas.get()?, size.get(), &survey, colour, true, false)
    });
    let ring = move || {
        unit.get()?;
        let place = surveyed.get()?.wanted.grid.place_of(&step.read().as_ref()?.next_state);
        let [left, bottom] = place.to_array().map(|it| format!("{}%", 100.0 * it.clamp(0.0, 1.0)));
        Some(view! { <div class="map-ring" style:left=left style:bottom=bottom /> })
    };

    Some(view! {
        <div class="map">
            <p class="map-axis map-up">{axis(environment, surveyed, 1)}</p>
            <div class="stage"><canvas node_ref=canvas role="img" aria-label="The unit over two state variables" /> {ring}</div>
            <p class="map-axis map-across">{axis(environment, surveyed, 0)}</p>
        </div>
        <p class="help">"Blue is positive, and orange negative. The ring is the agent now."</p>
    })
}
