//! The kept runs. A file that is put here is in memory at once, and goes to storage as soon as that takes
//! it. So putting never fails, and with storage full every run can still be opened and downloaded.

mod recent;
mod storage;

use std::cell::RefCell;
use std::rc::Rc;

use futures::lock::{Mutex, OwnedMutexGuard};
use rollick_core::order::Order;
pub(crate) use rollick_core::shelf::{Kept, Label, Place};
use rollick_core::{Error, Result};

thread_local! {
    /// The newest file comes first.
    static UNSTORED: RefCell<Vec<Unstored>> = RefCell::default();
    static TURN: std::sync::Arc<Mutex<()>> = Default::default();
}

/// Where one run, sweep or search is kept. Each of its files replaces the last.
#[derive(Clone)]
pub(crate) struct Entry(Rc<RefCell<Place>>);

impl Default for Entry {
    /// No stored run has this place, so storage gives it one of its own at the first write.
    fn default() -> Self {
        Self::at(Place { id: format!("new-{}", js_sys::Math::random()), revision: 0 })
    }
}

impl Entry {
    pub(crate) fn at(place: Place) -> Self {
        Self(Rc::new(place.into()))
    }

    pub(crate) fn id(&self) -> String {
        self.0.borrow().id.clone()
    }

    /// The user's name for it, if they have given one.
    pub(crate) async fn name(&self) -> Option<String> {
        let all = list().await.ok()?;
        all.into_iter().find(|kept| kept.id == self.id())?.name.filter(|name| !name.is_empty())
    }

    /// It becomes the run that was open last.
    pub(crate) fn note_open(&self) {
        recent::note(&self.id());
    }

    /// `flush` writes it to storage. Without a `name`, it keeps the one that it has.
    pub(crate) fn put(&self, label: Label, name: Option<String>, file: Rc<Vec<u8>>) {
        let before = take_unstored(&self.id());
        let (fault, name) = before.map_or((None, name.clone()), |it| (it.fault, name.or(it.name)));
        let (entry, saved_at) = (self.clone(), js_sys::Date::now());
        let (is_tried, is_downloaded) = (false, false);
        let new = Unstored { entry, label, name, file, saved_at, fault, is_tried, is_downloaded };
        UNSTORED.with_borrow_mut(|all| all.insert(0, new));
    }
}

#[derive(Clone)]
struct Unstored {
    entry: Entry,
    label: Label,
    name: Option<String>,
    file: Rc<Vec<u8>>,
    saved_at: f64,
    /// Why the entry's latest write failed, if it did.
    fault: Option<Error>,
    is_tried: bool,
    is_downloaded: bool,
}

impl Unstored {
    fn kept(&self) -> Kept {
        let Place { id, revision } = self.entry.0.borrow().clone();
        let (label, name, bytes) = (self.label.clone(), self.name.clone(), self.file.len() as u64);
        Kept { id, revision, label, name, bytes, saved_at: self.saved_at }
    }

    async fn store(&self) -> Result<()> {
        let old = self.entry.0.borrow().clone();
        let new = match self.twin().await {
            Some(twin) => twin,
            None => storage::write(&old, &self.label, &self.file).await?,
        };
        let id = new.id.clone();
        self.entry.0.replace(new);
        if id != old.id {
            recent::rename(&old.id, &id);
        }
        match &self.name {
            Some(name) => storage::rename(&id, name).await,
            None => Ok(()),
        }
    }

    /// A file that is opened a second time takes the place of its first copy.
    async fn twin(&self) -> Option<Place> {
        if self.entry.0.borrow().revision > 0 {
            return None;
        }
        for kept in storage::list().await.ok()? {
            if kept.label == self.label && storage::read(&kept.id).await.ok()? == *self.file {
                return Some(kept.place());
            }
        }
        None
    }
}

fn with_unstored<T>(id: &str, act: impl FnOnce(&mut Unstored) -> T) -> Option<T> {
    UNSTORED.with_borrow_mut(|all| all.iter_mut().find(|it| it.entry.id() == id).map(act))
}

fn take_unstored(id: &str) -> Option<Unstored> {
    UNSTORED.with_borrow_mut(|all| all.extract_if(.., |it| it.entry.id() == id).next())
}

/// Whatever reads or changes the shelf waits for the writes that began before it.
async fn turn() -> OwnedMutexGuard<()> {
    TURN.with(Clone::clone).lock_owned().await
}

/// Writes what is new, and then tries again what failed before, until storage refuses something.
pub(crate) async fn flush() {
    let (_turn, mut is_full) = (turn().await, false);
    while let Some(next) = UNSTORED.with_borrow(|all| {
        all.iter().find(|it| !it.is_tried).or(all.first().filter(|_| !is_full)).cloned()
    }) {
        let fault = next.store().await.err();
        is_full |= fault.is_some();
        UNSTORED.with_borrow_mut(|all| {
            all.retain_mut(|now| {
                if !Rc::ptr_eq(&now.entry.0, &next.entry.0) {
                    return true;
                }
                // A newer file of the same entry may have come meanwhile.
                (now.fault, now.is_tried) = (fault.clone(), Rc::ptr_eq(&now.file, &next.file));
                now.fault.is_some() || !now.is_tried
            })
        });
    }
}

/// Every kept run, the newest first.
pub(crate) async fn list() -> Result<Vec<Kept>> {
    let _turn = turn().await;
    list_in_turn().await
}

/// The kept runs, without those that storage is about to give an id. A row that was shown under
/// the passing one would be replaced while the user types in it.
pub(crate) async fn settled() -> Result<Vec<Kept>> {
    let mut all = list().await?;
    all.retain(|kept| kept.revision > 0 || !is_stored(&kept.id));
    Ok(all)
}

async fn list_in_turn() -> Result<Vec<Kept>> {
    let stored = storage::list().await;
    let mut all: Vec<_> = UNSTORED.with_borrow(|all| all.iter().map(Unstored::kept).collect());
    for kept in stored.or_else(|error| if all.is_empty() { Err(error) } else { Ok(Vec::new()) })? {
        match all.iter_mut().find(|newer| newer.id == kept.id) {
            Some(newer) => newer.name = newer.name.take().or(kept.name),
            None => all.push(kept),
        }
    }
    all.order_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
    Ok(all)
}

/// The run that was open last in this tab, or else in any, or else the newest. It is none of `except`.
pub(crate) async fn last_open(except: &[Entry]) -> Option<Kept> {
    let (all, recent) = (list().await.ok()?, recent::ids());
    let others = all.into_iter().filter(|kept| except.iter().all(|entry| entry.id() != kept.id));
    others.min_by_key(|kept| recent.iter().position(|id| *id == kept.id).unwrap_or(usize::MAX))
}

/// A sweep or a search has no one policy, so its label has no hash.
pub(crate) fn is_sweep(kept: &Kept) -> bool {
    kept.label.weights_sha256.is_empty()
}

pub(crate) async fn read(id: &str) -> Result<Vec<u8>> {
    let _turn = turn().await;
    read_in_turn(id).await
}

async fn read_in_turn(id: &str) -> Result<Vec<u8>> {
    match with_unstored(id, |it| it.file.to_vec()) {
        Some(file) => Ok(file),
        None => storage::read(id).await,
    }
}

/// The latest file of a run, with the entry that further training goes to.
pub(crate) async fn open(id: &str) -> Result<(Entry, Label, Vec<u8>)> {
    let _turn = turn().await;
    let kept = list_in_turn().await?.into_iter().find(|kept| kept.id == id);
    let kept = kept.ok_or_else(|| Error::new("that run has been deleted"))?;
    let entry = with_unstored(id, |it| it.entry.clone()).unwrap_or_else(|| Entry::at(kept.place()));
    Ok((entry, kept.label, read_in_turn(id).await?))
}

pub(crate) async fn rename(id: &str, name: &str) -> Result<()> {
    let _turn = turn().await;
    match with_unstored(id, |it| it.name = Some(name.into())) {
        Some(()) => Ok(()),
        None => storage::rename(id, name).await,
    }
}

pub(crate) async fn remove(id: &str) -> Result<()> {
    let _turn = turn().await;
    let is_in_storage = storage::list().await.into_iter().flatten().any(|kept| kept.id == id);
    if is_in_storage {
        storage::remove(id).await?;
    }
    take_unstored(id);
    Ok(())
}

/// Whether storage has taken its latest file, or has yet to refuse it.
pub(crate) fn is_stored(id: &str) -> bool {
    with_unstored(id, |it| it.fault.is_none()).unwrap_or(true)
}

/// Whether a file is on its way to storage.
pub(crate) fn is_writing() -> bool {
    UNSTORED.with_borrow(|all| all.iter().any(|it| !it.is_tried))
}

/// The runs that storage has refused and the user has not downloaded, the newest first, each with the cause.
pub(crate) fn at_risk() -> Vec<(Kept, Error)> {
    let risk = |it: &Unstored| Some((it.kept(), it.fault.clone().filter(|_| !it.is_downloaded)?));
    UNSTORED.with_borrow(|all| all.iter().filter_map(risk).collect())
}

pub(crate) fn note_downloaded(id: &str) {
    with_unstored(id, |it| it.is_downloaded = true);
}
