//! The manual's window. Its view is not told the bridge's key, so it can only read the site.

use std::path::PathBuf;
use std::sync::Arc;

use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::window::{Window, WindowBuilder, WindowId};
use wry::{WebContext, WebView};

use crate::bridge::{Bridge, Wish};
use crate::site::Destination;
use crate::{Result, view};

/// Once made it is only hidden, so that it keeps the reader's place.
pub(crate) struct Manual {
    _view: WebView,
    _context: WebContext,
    window: Window,
}

impl Manual {
    /// `folder` holds what the view stores.
    pub(crate) fn open(
        url: &str,
        folder: PathBuf,
        bridge: &Arc<Bridge>,
        events: &EventLoopWindowTarget<Wish>,
    ) -> Result<Self> {
        let window = WindowBuilder::new().with_title("Rollick's manual");
        let window = window.with_inner_size(LogicalSize::new(1200, 900)).build(events)?;
        let mut context = WebContext::new(Some(folder));
        let builder = view::builder(&mut context, bridge, Destination::Manual).with_url(url);
        Ok(Self { _view: view::attach(builder, &window)?, _context: context, window })
    }

    pub(crate) fn is_in(&self, window: WindowId) -> bool {
        self.window.id() == window
    }

    pub(crate) fn show(&self) {
        self.window.set_visible(true);
        self.window.set_focus();
    }

    pub(crate) fn hide(&self) {
        self.window.set_visible(false);
    }
}
