//! Menus, and what the user has typed, picked or pressed.

use glam::IVec2;
use leptos::ev::{Event, KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use rollick_core::Value;
use web_sys::{File, HtmlInputElement, HtmlSelectElement};

/// The direction of an arrow key, with y pointing up. The key is then kept from scrolling the page.
pub(crate) fn take_arrow(event: &KeyboardEvent) -> Option<IVec2> {
    let direction = match event.key().as_str() {
        "ArrowLeft" => IVec2::NEG_X,
        "ArrowRight" => IVec2::X,
        "ArrowUp" => IVec2::Y,
        "ArrowDown" => IVec2::NEG_Y,
        _ => return None,
    };
    event.prevent_default();
    Some(direction)
}

/// The picker is emptied, so that the same file can be chosen again after a refusal.
pub(crate) fn take_file(event: &Event) -> Option<File> {
    let picker = event_target::<HtmlInputElement>(event);
    let file = picker.files()?.get(0);
    picker.set_value("");
    file
}

/// Text that is no TOML value stays text, for the setting's own check to read or refuse.
pub(crate) fn parse_value(text: &str) -> Value {
    let text = text.trim().replace('−', "-");
    text.parse().unwrap_or_else(|_| text.into())
}

/// A menu of named values. `chosen` may track signals, and the menu follows them.
pub(crate) fn menu<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &str,
    options: impl IntoIterator<Item = (T, impl Into<String>)>,
    chosen: impl Fn() -> T + Copy + Send + 'static,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    let (values, names): (Vec<T>, Vec<_>) = options.into_iter().unzip();
    let option = |(name, &value): (String, &T)| view! { <option prop:selected=move || chosen() == value>{name}</option> };
    let options = names.into_iter().map(Into::into).zip(&values).map(option).collect_view();
    let pick = move |event| {
        choose(values[event_target::<HtmlSelectElement>(&event).selected_index() as usize])
    };
    view! { <select class="small" aria-label=label.to_string() on:change=pick>{options}</select> }
        .into_any()
}

/// The second click of a double click would act again, or land on whatever the first has put under the pointer.
pub(crate) fn is_first_click(event: &MouseEvent) -> bool {
    event.detail() < 2
}
