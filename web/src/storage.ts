// The scenes that this browser keeps, in IndexedDB.

export interface Kept {
  /** What the panel calls it. */
  name: string;
  /** The name of the file that holds it, which is a ZIP archive if it has models or pictures. */
  file: string;
  bytes: ArrayBuffer;
  /** When it was saved, in milliseconds. */
  saved: number;
}

const STORE = "scenes";
let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("lissom", 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore(STORE, { keyPath: "name" }).createIndex("saved", "saved");
    request.onsuccess = () => {
      // Safari closes it while a page sleeps.
      request.result.onclose = () => {
        database = undefined;
      };
      resolve(request.result);
    };
    request.onerror = () => reject(request.error);
  });
}

/** Settles once the browser has committed the change. Transactions run in the order of their calls. */
async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  database ??= open();
  const transaction = (await database).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const keepScene = (scene: Kept) => transact("readwrite", (store) => store.put(scene));
export const deleteScene = (name: string) => transact("readwrite", (store) => store.delete(name));
export const readScene = (name: string) => transact<Kept | undefined>("readonly", (store) => store.get(name));

/** The latest first. A browser that refuses all storage has none. */
export async function sceneNames(): Promise<string[]> {
  const names = await transact("readonly", (store) => store.index("saved").getAllKeys()).catch(() => []);
  return names.map(String).reverse();
}
