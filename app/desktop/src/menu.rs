//! The menu bar of macOS, where a shortcut works only if a menu has it.

use std::sync::Arc;

use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem as Standard, Submenu};

use crate::Result;

const QUIT: &str = "quit";

/// The bar stays until the result is dropped.
pub(crate) fn install(on_quit: impl Fn() + Send + Sync + 'static) -> Result<Menu> {
    // The standard Quit ends the process at once, before the page has saved its run.
    let quit = MenuItem::with_id(QUIT, "Quit Rollick", true, Some("Cmd+Q".parse()?));
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        if event.id == QUIT {
            on_quit();
        }
    })));
    let application = Submenu::with_items(
        "Rollick",
        true,
        &[
            &Standard::hide(Some("Hide Rollick")),
            &Standard::hide_others(None),
            &Standard::separator(),
            &quit,
        ],
    )?;
    let edit = Submenu::with_items(
        "Edit",
        true,
        &[
            &Standard::undo(None),
            &Standard::redo(None),
            &Standard::separator(),
            &Standard::cut(None),
            &Standard::copy(None),
            &Standard::paste(None),
            &Standard::select_all(None),
        ],
    )?;
    let window = Submenu::with_items(
        "Window",
        true,
        &[&Standard::minimize(None), &Standard::close_window(None)],
    )?;
    let bar = Menu::with_items(&[&application, &edit, &window])?;
    bar.init_for_nsapp();
    Ok(bar)
}
