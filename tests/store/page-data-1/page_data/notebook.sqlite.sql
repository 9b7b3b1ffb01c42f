BEGIN TRANSACTION;
CREATE TABLE marks (
    row INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT,
    remark TEXT NOT NULL,
    at TEXT NOT NULL,
    digest TEXT NOT NULL,
    basis TEXT NOT NULL,
    PRIMARY KEY (row, name)
);
INSERT INTO "marks" VALUES(1,'Which law governs it?','Gozo','See the side letter','2026-12-31T10:25:22+00:00','40c3177b8180fde698af892a6813f493e4a06a79ccc507930f8723eb521cf462','c65550a50cb26422cfebea7d');
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    remark TEXT NOT NULL,
    terms TEXT NOT NULL,  -- of all its text, to search by
    answer TEXT,  -- an `Answer` as JSON, or else
    passage TEXT  -- an `Evidence`
);
INSERT INTO "notes" VALUES(1,'2026-12-31T10:25:22+00:00','Dearer than last year',' dearer than last year berth agreement a cost 12 night this is govern by the law of malta md',NULL,'{"kind":"document","text":"Berth Agreement\nA berth costs £12 a night.\nThis Agreement is governed by the law of Malta.","title":"Berth Agreement","collection":"uploads","file":"berth.md","path":"@ROOT@/home/page_data/uploads/uploads/berth.md","url":null,"page":null,"section":"Berth Agreement","score":0.5521640479564667,"retrieved_at":null,"notes":[],"read_by":null,"form":"text","spans":[{"start":0,"end":92}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":null,"clause":null,"passage_id":1,"document_id":1,"asked":"berth","side":0,"about":"","via":null,"signals":[["vector",0.55],["keyword",0.45],["heading",0.05],["reranker",1.1586561918258669]]}');
INSERT INTO "notes" VALUES(2,'2026-12-31T10:25:22+00:00','For the board',' for the board which law govern it this agreement is by of malta 1 berth md','{"run":"09dacd878b","question":"Which law governs it?","resolved_question":null,"route":"RAG","route_reason":"each document is asked","status":"answered","mode":"quoted","answer":"This Agreement is governed by the law of Malta [1].","short":"Malta","confidence":0.997,"working":[],"coverage":null,"sources":[{"kind":"document","text":"Berth Agreement\nA berth costs £12 a night.\nThis Agreement is governed by the law of Malta.","title":"Berth Agreement","collection":"uploads","file":"berth.md","path":"@ROOT@/home/page_data/uploads/uploads/berth.md","url":null,"page":null,"section":"Berth Agreement","score":0.0,"retrieved_at":null,"notes":[],"read_by":null,"form":"text","spans":[{"start":45,"end":92}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":null,"clause":null,"passage_id":1,"document_id":1,"asked":null,"side":0,"about":"","via":null,"signals":[]}],"claims":[{"text":"This Agreement is governed by the law of Malta.","sources":[1],"supported":true}],"closest":[],"highlights":["Malta"],"web_queries":[],"warnings":[],"error":null,"usage":{"seconds":0.081,"model_calls":0,"prompt_tokens":0,"output_tokens":0},"file":"berth.md","column":"Which law governs it?"}',NULL);
CREATE TABLE review_cells (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    row INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    confidence REAL,
    is_stated INTEGER NOT NULL,
    unit TEXT,
    size REAL,
    basis TEXT NOT NULL,
    digest TEXT NOT NULL,
    answer TEXT NOT NULL,  -- an `Answer`, as JSON
    UNIQUE (row, name)
);
INSERT INTO "review_cells" VALUES(1,1,'Which law governs it?','Malta',0.997,1,NULL,NULL,'c65550a50cb26422cfebea7d','40c3177b8180fde698af892a6813f493e4a06a79ccc507930f8723eb521cf462','{"run":"09dacd878b","question":"Which law governs it?","resolved_question":null,"route":"RAG","route_reason":"each document is asked","status":"answered","mode":"quoted","answer":"This Agreement is governed by the law of Malta [1].","short":"Malta","confidence":0.997,"working":[],"coverage":null,"sources":[{"kind":"document","text":"Berth Agreement\nA berth costs £12 a night.\nThis Agreement is governed by the law of Malta.","title":"Berth Agreement","collection":"uploads","file":"berth.md","path":"@ROOT@/home/page_data/uploads/uploads/berth.md","url":null,"page":null,"section":"Berth Agreement","score":0.0,"retrieved_at":null,"notes":[],"read_by":null,"form":"text","spans":[{"start":45,"end":92}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":null,"clause":null,"passage_id":1,"document_id":1,"asked":null,"side":0,"about":"","via":null,"signals":[]}],"claims":[{"text":"This Agreement is governed by the law of Malta.","sources":[1],"supported":true}],"closest":[],"highlights":["Malta"],"web_queries":[],"warnings":[],"error":null,"usage":{"seconds":0.081,"model_calls":0,"prompt_tokens":0,"output_tokens":0},"file":"berth.md","column":"Which law governs it?"}');
CREATE TABLE review_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    collection TEXT NOT NULL,
    document_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    file TEXT NOT NULL
);
INSERT INTO "review_rows" VALUES(1,1,'uploads',1,'@ROOT@/home/page_data/uploads/uploads/berth.md','berth.md');
CREATE TABLE reviews (id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL);
INSERT INTO "reviews" VALUES(1,'{"title":"Berths","columns":[{"name":"Which law governs it?","question":"Which law governs it?","kind":null}],"collections":["uploads"],"within":[],"as_of":null,"model":null,"ran_on":"2026-12-31"}');
CREATE TABLE watched (collection TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE INDEX review_rows_by_review ON review_rows (review);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('reviews',1);
INSERT INTO "sqlite_sequence" VALUES('review_rows',1);
INSERT INTO "sqlite_sequence" VALUES('review_cells',1);
INSERT INTO "sqlite_sequence" VALUES('notes',2);
COMMIT;
PRAGMA user_version = 1;
PRAGMA application_id = 0;
