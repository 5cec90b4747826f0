// The camera's stream: which lens, its focus and its torch.

/** A camera gives the nearest that it has. A whole table needs every pixel. */
const SIZE = { width: { ideal: 4032 }, height: { ideal: 3024 } };
const CHOSEN = "cardtally-lens-1";
/** Android numbers its main lens 0, but may give a wide or fixed one for "environment". */
const MAIN_LENS = /^camera2? 0, facing back/;

/** As they were last listed. Their labels are known only once the camera has been allowed. @type {MediaDeviceInfo[] | undefined} */
export let knownLenses;

export async function lenses() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  knownLenses = devices.filter(({ kind }) => kind === "videoinput");
  return knownLenses;
}

/** @param {MediaStreamTrack} track @param {object} wanted */
export const adjust = (track, wanted) =>
  track.applyConstraints({ ...track.getConstraints(), advanced: [wanted] }).catch(() => {});

/** @param {MediaStreamTrack} track */
export const hasTorch = (track) => Boolean(Reflect.get(track.getCapabilities?.() ?? {}, "torch"));

function preferred() {
  const chosen = localStorage.getItem(CHOSEN);
  const lens = knownLenses?.find(({ deviceId }) => deviceId === chosen);
  return (lens ?? knownLenses?.find(({ label }) => MAIN_LENS.test(label)))?.deviceId;
}

/** @param {MediaTrackConstraints} lens */
async function open(lens) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...lens } });
  return stream.getTracks()[0];
}

/**
 * Rejects if there is no camera, or if it is refused. It asks before it awaits anything, since iOS
 * asks its user again unless the request comes from a tap.
 * @returns {Promise<MediaStreamTrack>}
 */
export async function openLens() {
  const exact = preferred();
  const any = () => open({ facingMode: "environment" });
  const track = await (exact ? open({ deviceId: { exact } }).catch(any) : any());
  await lenses().catch(() => {});
  const better = !exact && preferred();
  if (better && better !== track.getSettings().deviceId) {
    track.stop();
    return openLens();
  }
  adjust(track, { focusMode: "continuous" });
  return track;
}

/** Choose the one after this for the next `openLens`. @param {MediaStreamTrack} track */
export function chooseNextLens(track) {
  const all = (knownLenses ?? []).map(({ deviceId }) => deviceId);
  const next = (all.indexOf(track.getSettings().deviceId ?? "") + 1) % all.length;
  localStorage.setItem(CHOSEN, all[next]);
}
