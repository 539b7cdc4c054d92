// The CSV files of the logs that this browser keeps, by their hashes. docs/reference/formats.md specifies the database.

import { openDB, type IDBPDatabase } from "idb";

const STORE = "files";

/** Every log that this page has had. It stands in where storage refuses one, or another tab removes it. */
const seen = new Map<string, Promise<Blob>>();

/** The connection is closed after each use, so that it never holds up a newer release. */
async function withDatabase<T>(use: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  const database = await openDB("rollick-logs", 1, {
    upgrade: (database) => void database.createObjectStore(STORE),
  });
  return use(database).finally(() => {
    database.close();
  });
}

/** A file is copied, since it can no longer be read once it changes on disk. */
export function remember(hash: string, file: Blob): void {
  if (seen.has(hash) && !(file instanceof File)) return;
  const copy = file.arrayBuffer().then((bytes) => new Blob([bytes]));
  seen.set(hash, copy);
  copy.catch(() => seen.delete(hash));
}

export async function read(hash: string): Promise<Blob | undefined> {
  if (!seen.has(hash)) {
    const bytes = await withDatabase<unknown>((database) => database.get(STORE, hash));
    if (bytes instanceof ArrayBuffer) seen.set(hash, Promise.resolve(new Blob([bytes])));
  }
  return seen.get(hash);
}

/** A visitor who has never given a log gets no database. */
export async function hasAny(): Promise<boolean> {
  return seen.size > 0 || (await indexedDB.databases()).some(({ name }) => name === "rollick-logs");
}

/** Makes storage hold just these logs. One that is removed stays in memory, for a deletion to be undone. */
export async function keepOnly(hashes: string[]): Promise<void> {
  await withDatabase(async (database) => {
    const stored = (await database.getAllKeys(STORE)) as string[];
    for (const hash of stored.filter((hash) => !hashes.includes(hash))) {
      await read(hash);
      await database.delete(STORE, hash);
    }
    for (const [hash, file] of seen) {
      if (hashes.includes(hash) && !stored.includes(hash))
        await database.put(STORE, await (await file).arrayBuffer(), hash);
    }
  });
}
