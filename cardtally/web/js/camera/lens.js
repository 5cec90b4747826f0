// The camera's stream: which lens, its focus and its torch.

/** A camera gives the nearest that it has. A whole table needs every pixel. */
const SIZE = { width: { ideal: 4032 }, height: { ideal: 3024 } };
const CHOSEN = "cardtally-lens-1";
/** Android numbers its main lens 0, but may give a wide or fixed one for "environment". */
const MAIN_LENS = /^camera2? 0, facing back/;

/** Their labels are known only once the camera has been allowed. */
export const lenses = async () =>
  ((await navigator.mediaDevices?.enumerateDevices()) ?? []).filter(
    ({ kind }) => kind === "videoinput",
  );

/** @param {MediaStreamTrack} track @param {object} wanted */
export const adjust = (track, wanted) =>
  track.applyConstraints({ ...track.getConstraints(), advanced: [wanted] }).catch(() => {});

/** @param {MediaStreamTrack} track */
export const hasTorch = (track) => Boolean(Reflect.get(track.getCapabilities?.() ?? {}, "torch"));

async function preferred() {
  const [all, chosen] = [await lenses(), localStorage.getItem(CHOSEN)];
  const lens = all.find(({ deviceId }) => deviceId === chosen);
  return (lens ?? all.find(({ label }) => MAIN_LENS.test(label)))?.deviceId;
}

/** Rejects if there is no camera, or if it is refused. @returns {Promise<MediaStreamTrack>} */
export async function openLens() {
  const exact = await preferred();
  /** @param {MediaTrackConstraints} lens */
  const open = (lens) => navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...lens } });
  const any = () => open({ facingMode: "environment" });
  const [track] = (await (exact ? open({ deviceId: { exact } }).catch(any) : any())).getTracks();
  const better = !exact && (await preferred());
  if (better && better !== track.getSettings().deviceId) {
    track.stop();
    return openLens();
  }
  adjust(track, { focusMode: "continuous" });
  return track;
}

/** Choose the one after this for the next `openLens`. @param {MediaStreamTrack} track */
export async function chooseNextLens(track) {
  const all = (await lenses()).map(({ deviceId }) => deviceId);
  const next = (all.indexOf(track.getSettings().deviceId ?? "") + 1) % all.length;
  localStorage.setItem(CHOSEN, all[next]);
}
