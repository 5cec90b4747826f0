import assert from "node:assert/strict";
import { test } from "node:test";
import { recordsIn } from "./js/sync/database.js";
import { blankGame, blankRound, foreseen, foreseenGame, noContent } from "./js/sync/foresight.js";
import { waitingChanges } from "./js/sync/migrations.js";

const rules = { settings: {}, hand: { parts: ["table"], out_is_empty: false } };
const game = blankGame({ id: "g", round: "r", players: ["Ana", "Ben"] }, rules);
const round = blankRound(game, "r");
const typed = (hand, sum) => ({ kind: "set_hand", hand, content: { ...noContent(), sum } });

test("a typed sum shows at once, without points, and the answer is left as it was", () => {
  const shown = foreseen({ ...round, ready: true }, [typed("p1", 7)], rules);
  const { value, points, status } = shown.hands[1];
  assert.deepEqual([value, points, status, shown.ready], [7, null, "saving", false]);
  assert.equal(round.hands[1].status, "missing");
});

test("a later change follows the hand that was given to another player", () => {
  const changes = [{ kind: "give_hand", hand: "p0", player: 1 }, typed("p0", 5)];
  const { hands } = foreseen(round, changes, rules);
  assert.deepEqual([hands[0].value, hands[1].player, hands[1].value], [null, "Ben", 5]);
});

test("a photo of the table replaces every hand but one that sits out", () => {
  const absent = { kind: "set_hand", hand: 0, content: { ...noContent(), absent: true } };
  const { hands } = foreseen(round, [absent, typed(1, 7), { kind: "add_table_photo" }], rules);
  assert.deepEqual([hands[0].content.absent, hands[1].status], [true, "sending"]);
  assert.equal(hands[1].value, null);
});

test("a starting total and the first turn stay with a renamed player", () => {
  const before = { ...game, start: { Ben: 10 }, starter: "Ben" };
  const after = foreseenGame(before, [{ kind: "rename_player", player: 1, name: "Bea" }]);
  assert.deepEqual([after.start, after.starter], [{ Ana: 0, Bea: 10 }, "Bea"]);
});

test("waiting changes of each earlier version open, oldest first", async () => {
  const [path, target] = ["/games/g/rounds/r", "/games/g/rounds/r/hands/0"];
  const content = { entries: [], sum: 4 };
  await recordsIn("uploads").put({ id: "a", time: 1, path, player: 0, file: new Blob(["jpeg"]) });
  const changes = recordsIn("changes");
  await changes.put({ id: "c", time: 3, target, operations: [{ kind: "set_hand", content }] });
  await changes.put({ id: "b", time: 2, target, kind: "hand", path: target, body: { content } });
  const [photo, ...sums] = await waitingChanges();
  assert.deepEqual([photo.operations[0].kind, photo.photo.byteLength], ["add_photo", 4]);
  const whole = { ...noContent(), sum: 4 };
  assert.deepEqual(
    sums.map(({ id, operations }) => [id, operations[0].content]),
    [
      ["b", whole],
      ["c", whole],
    ],
  );
  assert.deepEqual(await recordsIn("uploads").all(), []);
});
