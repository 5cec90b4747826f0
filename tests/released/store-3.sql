BEGIN TRANSACTION;
CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    time REAL NOT NULL,
    undo TEXT
);
INSERT INTO "changes" VALUES('first-change','stored-game',1.79870612271567797664e+09,'{"": {"players": [2, 3], "player 2": [null, "Cy"]}}');
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created TEXT NOT NULL,
    setup TEXT NOT NULL,  -- a game file without rounds, with every setting spelt out
    taught TEXT
, extras TEXT NOT NULL DEFAULT '{}', revision INTEGER NOT NULL DEFAULT 0);
INSERT INTO "games" VALUES('stored-game','Easter','2026-12-31T08:35:21+00:00','{"version": 1, "rules": "cambio", "options": {"rounds": 5, "target": null, "penalty": 0, "decks": 1, "jokers": 0, "pairs_cancel": true, "values": {"A": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 0, "J": 10, "Q": 10, "K": -1, "JOKER": 0}}, "players": ["Ana", "Ben", "Cy"], "rounds": [], "start": {"Ben": 3}}',NULL,'{"seating": [], "remarks": [], "origin": "", "learnt": [], "reported": null}',16);
CREATE TABLE images (
    photo TEXT PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
INSERT INTO "images" VALUES('d7dc9aaab23a5c4d',X'FFD8FFD9');
CREATE TABLE photos (
    id TEXT PRIMARY KEY,
    round TEXT NOT NULL REFERENCES rounds (id) ON DELETE CASCADE,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    reading TEXT,
    models TEXT
, dropped REAL, digest TEXT, part_of TEXT, frames TEXT, freed INTEGER NOT NULL DEFAULT 0);
INSERT INTO "photos" VALUES('d7dc9aaab23a5c4d','5d23760636378570','table','read','{"deck": "standard", "needs_review": false, "warnings": [], "notes": [], "places": [], "cards": [{"label": "AS", "confidence": 0.995, "alternatives": ["AC", "AH", "3S", "AD"], "corners": [[0.171, 0.1591], [0.5041, 0.1576], [0.5236, 0.8836], [0.1867, 0.9025]]}, {"label": "7H", "confidence": 0.997, "alternatives": ["7C", "7D", "8H", "7S"], "corners": [[0.5706, 0.1794], [0.8967, 0.1859], [0.898, 0.9004], [0.568, 0.9034]]}], "groups": [[0], [1]], "ignored": []}','8c463e66c759ae8f',NULL,'9453abe061cd4ca286709b134c08cdf955d58edb4c3aa9cd532ede9df4afa7f9',NULL,NULL,0);
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO "revision" VALUES(16);
CREATE TABLE rounds (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    draft TEXT NOT NULL,
    confirmed TEXT  -- the draft as it was confirmed; only this counts
, deleted REAL);
INSERT INTO "rounds" VALUES(1,'5d23760636378570','stored-game','{"version": 1, "editor": null, "since": 0, "owners": ["p0", "p1"], "hands": {"p0": {"version": 1, "editor": null, "since": 0, "content": {"entries": [{"label": "AS", "group": null, "ignored": false, "face_up": false, "photo": "d7dc9aaab23a5c4d", "place": 0}, {"label": "7H", "group": null, "ignored": false, "face_up": false, "photo": "d7dc9aaab23a5c4d", "place": 1}], "applied": ["d7dc9aaab23a5c4d"], "checked": [], "accepted": [], "sum": null, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": ["d7dc9aaab23a5c4d"], "origin": "", "moved_from": null}, "p1": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 4, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}}, "caller": null, "called": true, "dead_pile_gone": false, "doubled": false, "table": null}','{"version": 1, "editor": null, "since": 0, "owners": ["p0", "p1"], "hands": {"p0": {"version": 1, "editor": null, "since": 0, "content": {"entries": [{"label": "AS", "group": null, "ignored": false, "face_up": false, "photo": "d7dc9aaab23a5c4d", "place": 0}, {"label": "7H", "group": null, "ignored": false, "face_up": false, "photo": "d7dc9aaab23a5c4d", "place": 1}], "applied": ["d7dc9aaab23a5c4d"], "checked": [], "accepted": [], "sum": null, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": ["d7dc9aaab23a5c4d"], "origin": "", "moved_from": null}, "p1": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 4, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}}, "caller": null, "called": true, "dead_pile_gone": false, "doubled": false, "table": null}',NULL);
INSERT INTO "rounds" VALUES(2,'f4dda6ef687ea88c','stored-game','{"version": 1, "editor": null, "since": 0, "owners": ["p0", "p1", "p2"], "hands": {"p0": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 5, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p1": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 6, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p2": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 7, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}}, "caller": null, "called": true, "dead_pile_gone": false, "doubled": false, "table": null}','{"version": 1, "editor": null, "since": 0, "owners": ["p0", "p1", "p2"], "hands": {"p0": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 5, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p1": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 6, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p2": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 7, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}}, "caller": null, "called": true, "dead_pile_gone": false, "doubled": false, "table": null}',NULL);
INSERT INTO "rounds" VALUES(3,'967ea3785960feba','stored-game','{"version": 0, "editor": null, "since": 0, "owners": ["p0", "p1", "p2"], "hands": {"p0": {"version": 1, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": 9, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p1": {"version": 0, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": null, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}, "p2": {"version": 0, "editor": null, "since": 0, "content": {"entries": [], "applied": [], "checked": [], "accepted": [], "sum": null, "points": null, "absent": false, "entering": false, "empty": false, "no_melds": false, "kamikaze": false, "dead_pile": null, "dirty": []}, "photos": [], "origin": "", "moved_from": null}}, "caller": null, "called": false, "dead_pile_gone": false, "doubled": false, "table": null}',NULL,NULL);
CREATE TABLE rule_sets (name TEXT PRIMARY KEY, file TEXT NOT NULL);
INSERT INTO "rule_sets" VALUES('flip 7','{"version": 1, "name": "Flip 7", "rules": "custom", "options": {"rounds": null, "target": 200, "deck": null, "decks": null, "values": {}, "scoring": "own_hand", "penalty": 0, "best": "highest"}}');
CREATE INDEX photos_of_round ON photos (round);
CREATE INDEX photos_by_status ON photos (status);
CREATE INDEX rounds_of_game ON rounds (game, deleted, position);
CREATE INDEX deleted_rounds ON rounds (deleted) WHERE deleted IS NOT NULL;
CREATE INDEX dropped_photos ON photos (dropped) WHERE dropped IS NOT NULL;
CREATE INDEX changes_of_game ON changes (game);
CREATE INDEX changes_to_undo ON changes (time) WHERE undo IS NOT NULL;
CREATE INDEX photos_by_digest ON photos (digest);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rounds',3);
COMMIT;
PRAGMA user_version = 3;
