// Photos on their way to the service. They wait in IndexedDB, so a reload loses none.

import { newId, passing, pause, photoForm, request } from "./api.js";

const VERSION = 1;
export const uploads = [];
export const uploadEvents = new EventTarget();

const database = await new Promise((resolve) => {
  const opening = indexedDB.open("cardtally", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore("uploads", { keyPath: "id" });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = opening.onblocked = () => resolve(null);
}).catch(() => null);

/** A browser that refuses storage still uploads; only a reload then loses what was waiting. */
const stored = (work) =>
  new Promise((resolve) => {
    const transaction = database.transaction("uploads", "readwrite");
    const asked = work(transaction.objectStore("uploads"));
    transaction.oncomplete = () => resolve(asked.result);
    transaction.onabort = () => resolve(null);
  }).catch(() => null);

const announce = (detail) => uploadEvents.dispatchEvent(new CustomEvent("change", { detail }));

export async function dropUpload(upload, answer) {
  if (uploads.includes(upload)) uploads.splice(uploads.indexOf(upload), 1);
  announce(answer);
  await stored((store) => store.delete(upload.id));
}

async function deliver(upload) {
  const { path, player, id, role, version } = upload;
  while (uploads.includes(upload)) {
    const ahead = uploads.find(
      (other) => other.path === path && other.player === player && !other.refusal,
    );
    if (ahead !== upload) {
      await pause(100);
      continue;
    }
    try {
      const url = `${path}/hands/${player}/photos/${id}?role=${role}&version=${version}`;
      const round = await request("PUT", url, photoForm(upload.file));
      return dropUpload(upload, round);
    } catch (error) {
      if (error.status === 404) return dropUpload(upload);
      if (!passing(error)) {
        upload.refusal = error;
        return announce();
      }
      await pause(2000);
    }
  }
}

/** `target` is the round's path, the player, the role and the version of the hand. */
export async function addUpload(target, file) {
  const upload = { ...target, id: newId(), time: Date.now(), file };
  uploads.push(upload);
  announce();
  await stored((store) => store.put(upload));
  deliver(upload);
}

for (const upload of (await stored((store) => store.getAll())) ?? []) uploads.push(upload);
uploads.sort((first, second) => first.time - second.time).forEach(deliver);
