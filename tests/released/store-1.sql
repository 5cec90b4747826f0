-- A store as version 1 wrote it, less the pixels. It must open in every later version.
BEGIN TRANSACTION;
CREATE TABLE games (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        created TEXT NOT NULL,
        setup TEXT NOT NULL,  -- a game file without rounds, with every setting spelt out
        taught TEXT
    );
INSERT INTO "games" VALUES('stored-game','','2026-12-25T03:41:59+00:00','{"version": 1, "rules": "cambio", "options": {"rounds": 1, "target": null, "penalty": 10, "decks": 1, "jokers": 0, "pairs_cancel": true, "values": {"A": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 0, "J": 10, "Q": 10, "K": -1, "JOKER": 0}}, "players": ["Ana", "Ben"], "rounds": []}',NULL);
CREATE TABLE images (
        photo TEXT PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
        jpeg BLOB NOT NULL
    );
INSERT INTO "images" VALUES('f39616e48fc4dc1b',X'FFD8');
CREATE TABLE photos (
        id TEXT PRIMARY KEY,
        round TEXT NOT NULL REFERENCES rounds (id) ON DELETE CASCADE,
        role TEXT NOT NULL,
        status TEXT NOT NULL,
        reading TEXT,
        models TEXT
    );
INSERT INTO "photos" VALUES('f39616e48fc4dc1b','1ad0861b696ef727','table','read','{"needs_review": true, "warnings": ["a card is face down"], "notes": [{"code": "face_down", "values": {}, "round": null, "player": null}], "cards": [{"label": "AS", "confidence": 0.997, "alternatives": ["AC", "3S", "2S", "AD"], "corners": [[0.1614, 0.1616], [0.5138, 0.1585], [0.534, 0.8899], [0.1802, 0.9051]]}, {"label": "BACK", "confidence": 0.921, "alternatives": [], "corners": [[0.5694, 0.18], [0.8988, 0.1792], [0.901, 0.9042], [0.5697, 0.9064]]}], "groups": [[0], [1]], "ignored": []}','b8eaca69ac63137b');
CREATE TABLE rounds (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        draft TEXT NOT NULL,
        confirmed TEXT  -- the draft as it was confirmed; only this counts
    );
INSERT INTO "rounds" VALUES(1,'1ad0861b696ef727','stored-game','{"seats":[{"version":2,"content":{"entries":[{"label":"AS","group":null,"ignored":false,"photo":"f39616e48fc4dc1b","place":0},{"label":"5H","group":null,"ignored":false,"photo":"f39616e48fc4dc1b","place":1}],"applied":["f39616e48fc4dc1b"],"checked":["f39616e48fc4dc1b"],"sum":null,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":["f39616e48fc4dc1b"]},{"version":1,"content":{"entries":[],"applied":[],"checked":[],"sum":2,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":[]}],"caller":0,"called":true,"dead_pile_gone":false}','{"seats":[{"version":2,"content":{"entries":[{"label":"AS","group":null,"ignored":false,"photo":"f39616e48fc4dc1b","place":0},{"label":"5H","group":null,"ignored":false,"photo":"f39616e48fc4dc1b","place":1}],"applied":["f39616e48fc4dc1b"],"checked":["f39616e48fc4dc1b"],"sum":null,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":["f39616e48fc4dc1b"]},{"version":1,"content":{"entries":[],"applied":[],"checked":[],"sum":2,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":[]}],"caller":0,"called":true,"dead_pile_gone":false}');
INSERT INTO "rounds" VALUES(2,'ad2621e18da4f2e7','stored-game','{"seats":[{"version":0,"content":{"entries":[],"applied":[],"checked":[],"sum":null,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":[]},{"version":0,"content":{"entries":[],"applied":[],"checked":[],"sum":null,"empty":false,"kamikaze":false,"dead_pile":null,"dirty":[]},"photos":[]}],"caller":null,"called":false,"dead_pile_gone":false}',NULL);
CREATE INDEX rounds_of_game ON rounds (game);
CREATE INDEX photos_of_round ON photos (round);
CREATE INDEX photos_by_status ON photos (status);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rounds',2);
COMMIT;
PRAGMA user_version = 1;
