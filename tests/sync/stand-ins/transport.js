// Each request waits in `sent` until a test answers or refuses it.

export const sent = [];
export const edition = undefined;
export const prompt = () => true;
export const request = (method, path, body) =>
  new Promise((answer, refuse) => sent.push({ method, path, body, answer, refuse }));

export let changedElsewhere;
export function listen(changed) {
  changedElsewhere = changed;
}

// An open channel would keep Node running.
globalThis.BroadcastChannel = class {
  postMessage() {}
};
