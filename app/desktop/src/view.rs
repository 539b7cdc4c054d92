//! What the page's web view and the manual's have in common.

use std::sync::Arc;
use std::thread;

use tao::window::Window;
use wry::{NewWindowResponse, WebContext, WebView, WebViewBuilder};

use crate::Result;
use crate::bridge::{Bridge, Wish};
use crate::site::{self, Destination, SCHEME};

/// A view that shows only what belongs to `own`, and sends every other address where that belongs.
pub(crate) fn builder<'a>(
    context: &'a mut WebContext,
    bridge: &Arc<Bridge>,
    own: Destination,
) -> WebViewBuilder<'a> {
    let [answerer, navigator, opener] = [(); 3].map(|()| bridge.clone());
    WebViewBuilder::new_with_web_context(context)
        .with_asynchronous_custom_protocol(SCHEME.into(), move |_, request, responder| {
            let bridge = answerer.clone();
            thread::spawn(move || responder.respond(bridge.answer(&request)));
        })
        .with_navigation_handler(move |url| {
            let stays = site::destination(&url) == own;
            if !stays {
                send(&navigator, url);
            }
            stays
        })
        .with_new_window_req_handler(move |url, _| {
            send(&opener, url);
            NewWindowResponse::Deny
        })
        .with_clipboard(true)
        .with_hotkeys_zoom(true)
}

fn send(bridge: &Bridge, url: String) {
    match site::destination(&url) {
        Destination::Page => {
            (bridge.wish)(Wish::Follow(url.split_once('#').unwrap_or_default().1.into()))
        }
        Destination::Manual => (bridge.wish)(Wish::Read(url)),
        Destination::Browser => {
            if let Err(error) = open::that_detached(url) {
                eprintln!("error: cannot open a browser: {error}");
            }
        }
        Destination::Nowhere => {}
    }
}

pub(crate) fn attach(view: WebViewBuilder, window: &Window) -> Result<WebView> {
    let needs = if cfg!(windows) { ". Rollick needs Microsoft's WebView2 Runtime" } else { "" };
    Ok(build(view, window).map_err(|error| format!("cannot start the web view: {error}{needs}"))?)
}

#[cfg(target_os = "linux")]
fn build(view: WebViewBuilder, window: &Window) -> wry::Result<WebView> {
    use tao::platform::unix::WindowExtUnix;
    wry::WebViewBuilderExtUnix::build_gtk(
        view,
        window.default_vbox().expect("the window has its default box"),
    )
}

#[cfg(not(target_os = "linux"))]
fn build(view: WebViewBuilder, window: &Window) -> wry::Result<WebView> {
    // The clipboard is offered only to secure pages.
    #[cfg(windows)]
    let view = wry::WebViewBuilderExtWindows::with_https_scheme(view, true);
    view.build(window)
}
