"""A camera that plays what a test shows it, in any browser."""

import base64

from playwright.sync_api import expect

PLAYED_CAMERA = """(() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1200, height: 900 });
  const context = canvas.getContext("2d");
  let picture;
  window.played = { tracks: [], asked: [], constraints: [], grabbed: 0, waiting: [] };
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...where) {
    if (source instanceof HTMLVideoElement) played.grabbed += 1;
    drawImage.call(this, source, ...where);
  };
  window.showCamera = async (address) => {
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    picture = image;
    if (canvas.width !== image.width || canvas.height !== image.height)
      [canvas.width, canvas.height] = [image.width, image.height];
  };
  setInterval(() => {
    if (!played.tracks.some((track) => track.readyState === "live")) return;
    picture ? context.drawImage(picture, 0, 0) : context.fillRect(0, 0, 1200, 900);
  }, 150);
  const lenses = ["camera2 2, facing back", "camera2 0, facing back"].map((label) => ({
    kind: "videoinput", label, deviceId: label,
  }));
  if (!navigator.mediaDevices) return;
  navigator.mediaDevices.enumerateDevices = async () => lenses;
  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    played.askedInTap = window.event?.isTrusted && window.event.type === "click";
    if (played.slow) await new Promise((resolve) => played.waiting.push(resolve));
    if (played.refuses) throw new DOMException("no", "NotAllowedError");
    const stream = canvas.captureStream();
    const deviceId = video.deviceId?.exact ?? lenses[0].deviceId;
    played.asked.push(deviceId);
    played.tracks.push(Object.assign(stream.getTracks()[0], {
      getSettings: () => ({ deviceId, width: canvas.width, height: canvas.height }),
      getCapabilities: () => ({ torch: true }),
      applyConstraints: async ({ advanced }) => void played.constraints.push(...advanced),
    }));
    return stream;
  };
})()"""


def show(phone, jpeg):
    address = "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
    phone.page.evaluate("(address) => showCamera(address)", address)


def filming(phone):
    return phone.page.evaluate("played.tracks.some((track) => track.readyState === 'live')")


def frames_read(phone, count):
    """A frame is grabbed once the one before it has been read."""
    grabbed = phone.page.evaluate("played.grabbed")
    phone.page.wait_for_function("(most) => played.grabbed > most", arg=grabbed + count)


def title(phone, text):
    expect(phone.dialog.locator(".title")).to_have_text(text)


def hide(phone, hidden=True):
    phone.page.evaluate(
        """(hidden) => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
