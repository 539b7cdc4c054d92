// The runs that this browser keeps. docs/reference/formats.md specifies the database.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";

/** What the list shows of a run file. Mirrors `Label` in `rollick_core::shelf`. */
export interface Label {
  title: string;
  /** The fragment of the link to its settings. */
  fragment: string;
  steps: number;
  score: number | undefined;
  weights_sha256: string;
  /** Of a search. Only Rust reads it. */
  search?: unknown;
}

/** A write names the revision that it replaces, so that it never replaces another tab's. */
export interface Place {
  id: string;
  revision: number;
}

/** Mirrors `Kept` in `rollick_core::shelf`. */
export interface Kept extends Place {
  label: Label;
  /** The user's own, which takes the place of the title. */
  name: string | undefined;
  bytes: number;
  /** In milliseconds since 1970. */
  saved_at: number;
}

interface Schema extends DBSchema {
  runs: { key: string; value: Kept };
  files: { key: string; value: Uint8Array };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => (opened = undefined);
  opened ??= openDB<Schema>("rollick", 1, {
    upgrade(database) {
      database.createObjectStore("runs", { keyPath: "id" });
      database.createObjectStore("files");
    },
    // A newer release, in another tab, is waiting to upgrade it.
    blocking(_from, _to, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  return opened;
}

async function change() {
  const transaction = (await database()).transaction(["runs", "files"], "readwrite");
  const { done } = transaction;
  // A request that fails says so itself, before anyone waits for this.
  done.catch(() => undefined);
  return { runs: transaction.objectStore("runs"), files: transaction.objectStore("files"), done };
}

export async function list(): Promise<Kept[]> {
  return (await database()).getAll("runs");
}

export async function read(id: string): Promise<Uint8Array> {
  const file = await (await database()).get("files", id);
  if (!file) throw new Error("it has been deleted");
  return file;
}

let hasAskedToPersist = false;

/** A browser that agrees no longer clears the runs to make room. It may ask the user, so nothing waits. */
function askToPersist(): void {
  if (hasAskedToPersist) return;
  hasAskedToPersist = true;
  const persist = async () => navigator.storage.persist();
  persist().catch(() => undefined);
}

/** To a new place, if `place` has been written or deleted since. */
export async function write(
  place: Place | undefined,
  label: Label,
  file: Uint8Array,
): Promise<Place> {
  askToPersist();
  const { runs, files, done } = await change();
  const found = place && (await runs.get(place.id));
  const { id, revision, name } =
    found && found.revision === place.revision
      ? found
      : { id: crypto.randomUUID(), revision: 0, name: undefined };
  const next = { id, revision: revision + 1 };
  await files.put(file, id);
  await runs.put({ ...next, label, name, bytes: file.length, saved_at: Date.now() });
  await done;
  return next;
}

export async function rename(id: string, name: string): Promise<void> {
  const { runs, done } = await change();
  const found = await runs.get(id);
  if (found) await runs.put({ ...found, name });
  await done;
}

export async function remove(id: string): Promise<void> {
  const { runs, files, done } = await change();
  await Promise.all([runs.delete(id), files.delete(id), done]);
}
