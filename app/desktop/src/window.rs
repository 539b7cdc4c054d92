//! The window, its web view and their events.

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rollick_core::link;
use rollick_engine::host;
use serde_json::json;
use tao::dpi::LogicalSize;
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoopBuilder};
use tao::window::WindowBuilder;
use wry::{DragDropEvent, WebContext};

use crate::bridge::{Bridge, Wish};
use crate::manual::Manual;
use crate::site::{self, Destination, HOME, Site};
use crate::{Arguments, Result, view};

/// A page that has not let the window close in this long can be overruled, by closing it again.
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) fn run(arguments: Arguments) -> Result<Infallible> {
    let site = Site::new()?;
    let fragment = arguments.source.map(|source| fragment(&site, source)).transpose()?;
    let data = arguments.data.or_else(rollick_system::data_folder);
    let data = data.ok_or("there is no data folder; name one with `--data`")?;
    std::fs::create_dir_all(&data)
        .map_err(|error| format!("cannot make `{}`: {error}", data.display()))?;

    // Before GTK loads libraries that may be older than those which a driver brings.
    let _drivers = host::load_drivers();
    let events = EventLoopBuilder::with_user_event().build();
    let proxy = events.create_proxy();
    let wish = move |wish| drop(proxy.send_event(wish));
    let (on_signal, on_drop) = (wish.clone(), wish.clone());
    rollick_system::on_stop(move || on_signal(Wish::Close))?;
    #[cfg(target_os = "macos")]
    let _menu = crate::menu::install({
        let on_quit = wish.clone();
        move || on_quit(Wish::Close)
    })?;
    let mut context = WebContext::new(Some(data.join("webview")));
    context.set_allows_automation(arguments.automation);
    let bridge = Arc::new(Bridge::new(data.clone(), site, wish));

    let window =
        WindowBuilder::new().with_title("Rollick").with_inner_size(LogicalSize::new(1440, 900));
    let window = window.with_min_inner_size(LogicalSize::new(360, 400)).build(&events)?;
    let settings = json!({ "key": bridge.key, "base": arguments.base });
    let view = view::builder(&mut context, &bridge, Destination::Page)
        .with_initialization_script_for_main_only(
            format!("window.rollickDesktop = {settings};"),
            true,
        )
        .with_drag_drop_handler(move |event| match event {
            DragDropEvent::Drop { paths, .. } => {
                paths.into_iter().next().map(|path| on_drop(Wish::Open(path))).is_some()
            }
            _ => false,
        })
        .with_url(format!("{HOME}#{}", fragment.unwrap_or_default()));
    let view = view::attach(view, &window)?;

    let (mut closed_at, mut manual) = (None::<Instant>, None::<Manual>);
    events.run(move |event, events, flow| {
        *flow = ControlFlow::Wait;
        let wish = match event {
            Event::UserEvent(wish) => wish,
            Event::WindowEvent { event: WindowEvent::CloseRequested, window_id, .. } => {
                match manual.as_ref().filter(|manual| manual.is_in(window_id)) {
                    Some(manual) => return manual.hide(),
                    None => Wish::Close,
                }
            }
            _ => return,
        };
        let go_to = |fragment: String| {
            drop(view.evaluate_script(&format!("location.hash = {}", json!(fragment))));
            window.set_focus();
        };
        match wish {
            Wish::AskWhere { name, answer } => {
                let chosen =
                    rfd::AsyncFileDialog::new().set_parent(&window).set_file_name(name).save_file();
                thread::spawn(move || answer.send(pollster::block_on(chosen).map(Into::into)));
            }
            Wish::Open(path) => go_to(bridge.site.offer(path)),
            Wish::Follow(fragment) => go_to(fragment),
            Wish::Read(url) => match &manual {
                Some(manual) => manual.show(),
                None => match Manual::open(&url, data.join("webview-manual"), &bridge, events) {
                    Ok(opened) => manual = Some(opened),
                    Err(error) => eprintln!("error: {error}"),
                },
            },
            Wish::Close if closed_at.get_or_insert_with(Instant::now).elapsed() < PATIENCE => {
                drop(view.evaluate_script("dispatchEvent(new Event('rollick-close'))"));
            }
            Wish::Close | Wish::Quit => *flow = ControlFlow::Exit,
        }
    })
}

/// The one that opens a file or a link. The page reads either, and says what is wrong with it.
fn fragment(site: &Site, source: OsString) -> Result<String> {
    let text = source.to_string_lossy();
    match Path::new(&source) {
        path if path.is_file() => Ok(site.offer(path.into())),
        _ if link::is_link(&text) => Ok(site::encoded(&text)),
        _ => Err(format!("there is no file `{text}`").into()),
    }
}
