//! The order in which kept runs were last open, in this tab and in any.

use web_sys::Storage;

use crate::browser::WebStorage;

const KEY: &str = "rollick.recent";
const MOST: usize = 50;

/// This tab's comes first. Where storage is blocked, the order of saving stands in for both.
fn storages() -> impl Iterator<Item = Storage> {
    [WebStorage::Session, WebStorage::Local].into_iter().filter_map(WebStorage::open)
}

fn read(storage: &Storage) -> Vec<String> {
    storage.get_item(KEY).ok().flatten().unwrap_or_default().lines().map(Into::into).collect()
}

fn change(change: impl Fn(&mut Vec<String>)) {
    for storage in storages() {
        let mut ids = read(&storage);
        change(&mut ids);
        ids.truncate(MOST);
        drop(storage.set_item(KEY, &ids.join("\n")));
    }
}

/// The latest comes first. An id may come twice, or be of a run that is gone.
pub(super) fn ids() -> Vec<String> {
    storages().flat_map(|storage| read(&storage)).collect()
}

pub(super) fn note(id: &str) {
    change(|ids| {
        ids.retain(|other| other != id);
        ids.insert(0, id.into());
    });
}

/// A run keeps its turn when storage gives it another id.
pub(super) fn rename(old: &str, new: &str) {
    change(|ids| ids.iter_mut().filter(|id| *id == old).for_each(|id| *id = new.into()));
}
