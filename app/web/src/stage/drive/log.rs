//! Gathers the user's drives into a log, to download.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::dataset::Dataset;
use rollick_core::number::counted;
use rollick_core::{Error, Plan, Result};

use super::driver::Driver;
use crate::logs::download_log;
use crate::stage::StageState;
use crate::state::{Autosave, Session, halted};

/// Adds the steps so far to the log. One that has other columns is begun anew.
pub(super) fn add(stage: StageState, session: Session, driver: Driver) -> Result<()> {
    let plan = Plan::new(session.settings.get_untracked().ok_or_else(halted)?)?;
    let (empty, mut log) = (Dataset::of_plan(&plan), stage.drives.write());
    if log.columns != empty.columns {
        *log = empty;
    }
    log.push(&plan, &driver.start_state.read_value(), &driver.episode.read_untracked().user)
}

/// It is shown once the log has a drive.
pub(super) fn offer(fault: RwSignal<Option<Error>>) -> impl IntoView {
    let (drives, autosave) = (StageState::get().drives, Autosave::get());
    let download = move |_| {
        spawn_local(async move {
            _ = fault.try_set(download_log(autosave, drives.get_untracked()).await.err())
        })
    };

    view! {
        <div class="bar bar-start" hidden=move || drives.read().episodes.is_empty()>
            <button class="small" on:click=download>{move || format!("Download the log of {}", counted(drives.read().episodes.len(), "drive"))}</button>
            <button class="small" on:click=move |_| drives.set(Dataset::default())>"Empty the log"</button>
        </div>
    }
}
