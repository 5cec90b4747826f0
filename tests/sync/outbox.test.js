import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { setTimeout as wait } from "node:timers/promises";
import { changedElsewhere, sent } from "./js/transport.js";

const { Refusal } = await import("./js/refusal.js");
const { answerTo, ask, learn } = await import("./js/sync/answers.js");
const { recordsIn } = await import("./js/sync/database.js");
const { drop, held, outbox, post } = await import("./js/sync/outbox.js");

const ROUND = "/games/g/rounds/r";
const change = (target) => post({ game: "g", target, operations: [{ kind: "confirm" }] });
const stored = async () => (await recordsIn("changes").all()).map(({ id }) => id);
const refusal = (status) => new Refusal(status, { error: "no" });

async function nextRequest() {
  while (!sent.length) await wait(5);
  return sent.shift();
}

async function nothingIsSent() {
  await wait(50);
  assert.deepEqual(sent, []);
}

afterEach(() => drop([...outbox]));

test("a change is stored before it is sent, and until it is answered", async () => {
  const { id, taken } = change(ROUND);
  const request = await nextRequest();
  assert.deepEqual(await stored(), [id]);
  request.answer({ rounds: [{ id: "r", version: 2 }] });
  assert.equal(await taken, true);
  await nothingIsSent();
  assert.deepEqual([await stored(), answerTo(ROUND).version], [[], 2]);
});

test("changes go one at a time, and a cut connection sends the same one again", async () => {
  const [first, second] = [change(`${ROUND}/hands/0`), change(`${ROUND}/hands/1`)];
  const cut = await nextRequest();
  await nothingIsSent();
  cut.refuse(refusal(0));
  const again = await nextRequest();
  assert.equal(again.path, cut.path);
  assert.ok(again.path.includes(first.id));
  again.answer({});
  const next = await nextRequest();
  assert.ok(next.path.includes(second.id));
  next.answer({});
  await second.taken;
});

test("a refused change stays and holds what builds on it, but nothing else", async () => {
  const refused = change(`${ROUND}/hands/1`);
  change(`${ROUND}/hands/1/photos/p`);
  const apart = change(`${ROUND}/hands/10`);
  (await nextRequest()).refuse(refusal(409));
  assert.equal(await refused.taken, false);
  const next = await nextRequest();
  assert.ok(next.path.includes(apart.id));
  next.answer({});
  await nothingIsSent();
  assert.deepEqual(outbox.map(held), [true, true]);
  assert.equal((await stored()).length, 2);
});

test("a change to a round that was gone is tried again when something changes", async () => {
  const { id } = change(ROUND);
  (await nextRequest()).refuse(refusal(404));
  await nothingIsSent();
  changedElsewhere();
  const again = await nextRequest();
  assert.ok(again.path.includes(id));
  again.answer({});
  await nothingIsSent();
  assert.deepEqual(outbox, []);
});

test("an answer that a change has overtaken is asked for again", async () => {
  const asked = ask("/games/other");
  const stale = await nextRequest();
  learn("/games/other", { version: 2 });
  stale.answer({ version: 1 });
  const again = await nextRequest();
  assert.equal(answerTo("/games/other").version, 2);
  again.answer({ version: 3 });
  assert.deepEqual(await asked, [{ version: 3 }]);
});
