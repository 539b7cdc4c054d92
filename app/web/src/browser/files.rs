//! Files and text that enter and leave the page, through `js/files.ts`.

use std::cell::Cell;

use js_sys::Uint8Array;
use leptos::prelude::{RwSignal, Set};
use leptos::task::spawn_local;
use rollick_core::experiment::{Data, Outside, text_of};
use rollick_core::film::Film;
use rollick_core::{Error, Experiment, Result, limits, run_file};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

pub(crate) enum Contents {
    Experiment(Box<Experiment>),
    /// The engine checks it.
    Run(Vec<u8>),
    /// An experiment's file, by its name and its text, that names only a log. It can be read once that log has been.
    OfLog(Box<Data>, [String; 2]),
}

pub(crate) async fn read(name: &str, blob: &Blob) -> Result<Contents> {
    // One byte past the limit is enough to refuse a text.
    let start = blob.slice_with_i32_and_i32(0, limits::FILE_BYTES as i32 + 1);
    let start = bytes_of(name, &start.expect("a blob can be sliced")).await?;
    if !run_file::looks_like_one(name, &start) {
        let read = Experiment::read(name, &start, &[]).map(|it| Contents::Experiment(it.into()));
        return read.or_else(|error| of_log(name, &start).ok_or(error));
    }
    limits::check_run_file_size(blob.size() as u64)?;
    bytes_of(name, blob).await.map(Contents::Run)
}

fn of_log(name: &str, bytes: &[u8]) -> Option<Contents> {
    let (text, wanted) = (text_of(name, bytes).ok()?, Cell::new(None));
    let note = |outside: Outside| {
        if let Outside::Log(data) = outside {
            wanted.set(Some(data.clone()));
        }
        Err(Error::new("it has not been read"))
    };
    drop(Experiment::parse_among(name, text, &[], Some(&note)));
    Some(Contents::OfLog(wanted.take()?.into(), [name, text].map(String::from)))
}

pub(crate) async fn read_log(name: &str, blob: &Blob) -> Result<Vec<u8>> {
    limits::check_csv_size(name, blob.size() as u64)
        .map_err(|error| error.with_help("the `rollick` command reads larger logs"))?;
    bytes_of(name, blob).await
}

pub(crate) async fn read_csv(name: &str, blob: &Blob) -> Result<Vec<u8>> {
    limits::check_csv_size(name, blob.size() as u64)?;
    bytes_of(name, blob).await
}

async fn bytes_of(name: &str, blob: &Blob) -> Result<Vec<u8>> {
    let buffer = JsFuture::from(blob.array_buffer()).await;
    Ok(Uint8Array::new(&buffer.map_err(failed(&format!("`{name}` could not be read")))?).to_vec())
}

/// A file of the page's own site.
async fn fetch_own(path: &str) -> Result<Blob> {
    let blob = js::fetch_own(path).await;
    Ok(blob.map_err(failed(&format!("`{path}` could not be fetched")))?.unchecked_into())
}

pub(crate) async fn fetch(path: &str) -> Result<Contents> {
    read(path, &fetch_own(path).await?).await
}

/// The recording of an entry of the gallery.
pub(crate) async fn fetch_film(id: &str) -> Option<Film> {
    let path = format!("gallery/{id}.film");
    Film::read(&bytes_of(&path, &fetch_own(&path).await.ok()?).await.ok()?)
}

/// The trained weights of an entry of the gallery.
pub(crate) async fn fetch_policy(id: &str) -> Result<Vec<u8>> {
    let path = format!("gallery/{id}.safetensors");
    bytes_of(&path, &fetch_own(&path).await?).await
}

/// Whether the user took it. `ending` follows the title in the file's name.
pub(crate) async fn download(title: &str, ending: &str, bytes: &[u8]) -> Result<bool> {
    let taken =
        js::download(&format!("{}{ending}", run_file::file_stem(title)), bytes.into()).await;
    Ok(taken.map_err(failed("the file could not be saved"))?.is_truthy())
}

/// Copies a text to the clipboard, and sets `outcome` to what the user should be told.
pub(crate) fn copy(text: String, outcome: RwSignal<&'static str>) {
    spawn_local(async move {
        let copied = js::copy(&text).await;
        outcome.try_set(copied.map_or("Select it, and copy it yourself.", |()| "Copied."));
    });
}

/// Turns what JavaScript threw into an error with this message.
pub(crate) fn failed(message: &str) -> impl Fn(JsValue) -> Error {
    move |thrown| match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) if error.message().length() > 0 => {
            Error::new(message).with_help(error.message())
        }
        Some(error) => Error::new(message).with_help(error.name()),
        None => Error::new(message),
    }
}

mod js {
    use super::*;

    type Result<T> = std::result::Result<T, JsValue>;

    #[wasm_bindgen(js_namespace = ["widgets", "files"])]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub(super) async fn download(name: &str, bytes: Uint8Array) -> Result<JsValue>;

        #[wasm_bindgen(catch)]
        pub(super) async fn copy(text: &str) -> Result<()>;

        #[wasm_bindgen(catch, js_name = fetchOwn)]
        pub(super) async fn fetch_own(path: &str) -> Result<JsValue>;
    }
}
