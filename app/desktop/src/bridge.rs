//! Answers the page's requests. They come through the window's own scheme, and never over a network.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use rollick_core::shelf::{Label, Place};
use rollick_engine::host::{self, Listed};
use rollick_system::{Shelf, replace};
use serde::Deserialize;
use serde_json::{json, to_vec};
use uuid::Uuid;
use wry::http::header::CONTENT_TYPE;
use wry::http::{Method, Request, Response, StatusCode};

use crate::Result;
use crate::engine::Engine;
use crate::site::Site;

/// What only the window's own thread can do.
pub(crate) enum Wish {
    /// Shows a save dialog. Its answer is `None` if it was cancelled.
    AskWhere {
        name: String,
        answer: mpsc::Sender<Option<PathBuf>>,
    },
    Open(PathBuf),
    /// Holds an address within the manual.
    Read(String),
    /// Holds the fragment of a link that was followed from the manual.
    Follow(String),
    /// Ends once the page has saved.
    Close,
    Quit,
}

/// A request's body is one of these as a line of JSON, and then any bytes that it needs.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Start,
    Send,
    Events,
    Adapters,
    ChooseAdapter { name: String },
    List,
    Read { id: String },
    Write { place: Option<Place>, label: Label },
    Rename { id: String, name: String },
    Remove { id: String },
    SaveAs { name: String },
    Quit,
}

pub(crate) struct Bridge {
    /// Each call must bring this, which only the window's main frame is told.
    pub(crate) key: String,
    pub(crate) site: Site,
    shelf: Shelf,
    /// Holds the name of the adapter that the user chose.
    adapter_file: PathBuf,
    engine: Mutex<Option<Arc<Engine>>>,
    pub(crate) wish: Box<dyn Fn(Wish) + Send + Sync>,
}

impl Bridge {
    pub(crate) fn new(
        data: PathBuf,
        site: Site,
        wish: impl Fn(Wish) + Send + Sync + 'static,
    ) -> Self {
        let (shelf, adapter_file) = (Shelf::new(&data), data.join("adapter.txt"));
        Self {
            key: Uuid::new_v4().to_string(),
            site,
            shelf,
            adapter_file,
            engine: Mutex::default(),
            wish: Box::new(wish),
        }
    }

    /// It may wait for the engine or for the user.
    pub(crate) fn answer(&self, request: &Request<Vec<u8>>) -> Response<Cow<'static, [u8]>> {
        let has_key = request.headers().get("rollick-key").is_some_and(|key| *key == self.key);
        let answer = match *request.method() {
            Method::GET => self.site.file(request.uri().path()),
            _ if has_key => self
                .call(request.body())
                .map(|bytes| ("application/octet-stream".into(), bytes.into())),
            _ => Err("only Rollick's own page may ask that".into()),
        };
        let (status, (media_type, body)) = match answer {
            Ok(answer) => (StatusCode::OK, answer),
            Err(error) => (
                StatusCode::BAD_REQUEST,
                ("text/plain".into(), error.to_string().into_bytes().into()),
            ),
        };
        Response::builder()
            .status(status)
            .header(CONTENT_TYPE, media_type)
            .body(body)
            .expect("the header is valid")
    }

    fn call(&self, body: &[u8]) -> Result<Vec<u8>> {
        let mut parts = body.splitn(2, |byte| *byte == b'\n');
        let (call, bytes) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let engine = || self.engine.lock().expect("no holder panics");
        let running = || engine().clone().ok_or("the engine has not been started");
        match serde_json::from_slice(call)? {
            Call::Events => {
                let engine = running()?;
                return Ok(engine.events());
            }
            Call::Adapters => {
                let (names, chosen) = self.adapters();
                return Ok(to_vec(&json!({ "names": names, "chosen": chosen }))?);
            }
            Call::List => return Ok(to_vec(&self.shelf.list()?)?),
            Call::Read { id } => return Ok(self.shelf.read(&id)?),
            Call::Write { place, label } => {
                return Ok(to_vec(&self.shelf.write(place, label, bytes)?)?);
            }
            Call::SaveAs { name } => return Ok(to_vec(&self.save_as(name, bytes)?)?),
            // A page that has been loaded anew replaces its engine.
            Call::Start => engine()
                .replace(Engine::start(self.adapters().1).into())
                .iter()
                .for_each(|old| old.stop()),
            Call::Send => running()?.send(bytes)?,
            Call::ChooseAdapter { name } => replace(&self.adapter_file, name.as_bytes())?,
            Call::Rename { id, name } => self.shelf.rename(&id, name)?,
            Call::Remove { id } => self.shelf.remove(&id)?,
            Call::Quit => (self.wish)(Wish::Quit),
        }
        Ok(Vec::new())
    }

    /// Their names, and which of them the user chose, if it is still there.
    fn adapters(&self) -> (Vec<String>, Option<usize>) {
        let mut names = Vec::new();
        for Listed { adapter, .. } in pollster::block_on(host::adapters()).0 {
            let name = format!("{} ({})", adapter.name, adapter.backend);
            let twins = names.iter().filter(|other: &&String| other.starts_with(&name)).count();
            names.push(if twins == 0 { name } else { format!("{name}, number {}", twins + 1) });
        }
        let chosen = fs::read_to_string(&self.adapter_file).ok();
        let chosen = names.iter().position(|name| Some(name) == chosen.as_ref());
        (names, chosen)
    }

    /// Whether the user chose a place.
    fn save_as(&self, name: String, bytes: &[u8]) -> Result<bool> {
        let (answer, path) = mpsc::channel();
        (self.wish)(Wish::AskWhere { name, answer });
        Ok(path.recv()?.map(|path| replace(&path, bytes)).transpose()?.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_without_the_key_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let bridge = Bridge::new(folder.path().into(), Site::default(), drop);
        let status = |key: &str| {
            let request =
                Request::post("/").header("rollick-key", key).body(br#"{"call":"list"}"#.into());
            bridge.answer(&request.unwrap()).status()
        };
        assert_eq!([status(&bridge.key), status(""), status("other")], [200, 400, 400]);
    }
}
