//! A search's generations, and then its winner.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::client::Job;
use rollick_core::compare::Comparison;
use rollick_core::experiment::sweep::label;
use rollick_core::metrics::Spread;
use rollick_core::number::{counted, significant};
use rollick_core::search::{Member, Search};
use rollick_core::statistics::Estimate;

use crate::state::Settings;
use crate::study::controls::{button, headings, help, results_frame, table};
use crate::study::interval::{bar, scale_of};
use crate::study::progress::progress;
use crate::study::settings::name_of;
use crate::study::state::Study;
use crate::study::verdict::report;
use crate::ui::{Chart, Line, Style};

pub(super) fn results() -> AnyView {
    let study = Study::get();
    let count = Memo::new(move |_| study.with_search(|progress| progress.search.generations.len()));
    let verdict = Memo::new(move |_| study.with_search(|progress| progress.verdict.clone())?);
    let search = move || untrack(|| study.with_search(|progress| progress.search.clone()));
    let title = move || {
        let (done, effort) = (count.get()?, study.with_search(|progress| progress.search.effort)?);
        let seeds = counted(effort.final_seeds as usize, "seed");
        Some(match done == effort.generations as usize {
            true => format!("The winner and the start, on {seeds} that the search never saw"),
            false => format!("Generation {} of {}", done + 1, effort.generations),
        })
    };

    let content = view! {
        <h3>{title}</h3>
        {progress(Job::Search, Signal::derive(move || verdict.read().is_some()))}
        {move || verdict.get().zip(search()).map(|(verdict, search)| winner(&search, &verdict))}
        {move || count.get().filter(|count| *count > 0).and(search()).map(|search| generations(&search))}
    };
    results_frame(untrack(|| study.is_busy()), content.into_any())
}

fn generations(search: &Search) -> AnyView {
    let range = |members: &Vec<Member>| {
        let scores: Vec<_> = members.iter().filter_map(|member| member.score).collect();
        Some(Estimate { value: *scores.first()?, low: *scores.last()?, high: *scores.first()? })
    };
    let scale = scale_of(&Vec::from_iter(search.generations.iter().filter_map(range)));
    let row = |(index, members): (usize, &Vec<Member>)| {
        let cell = |value: &f64| view! { <td>{significant(*value, 4)}</td> };
        let values = members[0].values.iter().map(cell).collect_view();
        let failed = members.iter().filter(|member| member.score.is_none()).count();
        let scores = range(members).map(|range| {
            let [low, high] = [range.low, range.high].map(|score| significant(score, 4));
            bar(range, scale, format!("{low} to {high}"), "interval")
        });
        view! { <tr><th scope="row">{index + 1}</th> <td>{scores}</td> <td class:study-failed={failed > 0}>{failed}</td> {values}</tr> }
    };
    let mut head = Vec::from(["Generation", "Scores", "Failed"].map(String::from));
    head.extend(search.knobs.iter().map(|knob| name_of(&knob.key)));
    let rows = search.generations.iter().enumerate().map(row).collect_view();
    let point = |(generation, members): (u32, &Vec<Member>)| {
        let Estimate { value, low, high } = range(members)?;
        Some((generation.into(), Spread { mean: value, low, high }))
    };
    let points = (1..).zip(&search.generations).filter_map(point).collect();
    let best =
        Line { style: Style::new("Best, in a band down to the worst", "--evaluation"), points };
    let lines = Memo::new(move |_| vec![best.clone()]);

    view! {
        <Chart name="the scores of each generation" unit="generation" lines />
        {table("Generations", headings(head), rows.into_any())}
        {help("Each row has the settings of a generation's best. Each generation has other seeds, so scores may fall, and the best is flattered by luck: trust the fresh seeds.")}
    }
    .into_any()
}

fn winner(search: &Search, verdict: &Comparison) -> AnyView {
    let (settings, study) = (Settings::get(), Study::get());
    let adopted: StoredValue<Option<Experiment>> = StoredValue::new(search.adopted().ok());
    let is_adopted =
        Memo::new(move |_| adopted.read_value().as_ref() == Some(&*settings.experiment.read()));
    let adopt = Callback::new(move |()| {
        study.fault.set(adopted.get_value().and_then(|adopted| settings.change(adopted).err()))
    });
    let can_adopt = Signal::derive(move || !is_adopted.get());
    // The winner is the second.
    let has_won = verdict.variants.get(1).is_some_and(|winner| winner.is_best);
    let note = move || match (is_adopted.get(), has_won) {
        (true, true) => "These are now the page's settings. Restart trains them from nothing.",
        (true, false) => "These are the page's settings.",
        (false, true) => "",
        (false, false) => "On fresh seeds, it did no better than the start.",
    };

    view! {
        <div class="bar bar-start">
            {button(if has_won { "primary" } else { "" }, "Adopt the winner".into(), can_adopt, adopt)}
            <p class="grows study-estimate"><strong>{label(&search.winner())}</strong> " " <span role="status">{note}</span></p>
        </div>
        {report(verdict)}
    }
    .into_any()
}
