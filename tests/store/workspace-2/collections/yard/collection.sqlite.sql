PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES('apart','yes');
INSERT INTO meta VALUES('embedder','all-MiniLM-L6-v2');
INSERT INTO meta VALUES('settled','2-2-2 1798303096700643237');
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    title TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]',
    url TEXT,
    retrieved_at TEXT
, first_passage INTEGER NOT NULL DEFAULT 0, passage_count INTEGER NOT NULL DEFAULT 0, has_sections INTEGER NOT NULL DEFAULT 0);
INSERT INTO documents VALUES(1,'@ROOT@/yard/hire.md','hire.md','Hire','[]',NULL,NULL,1,1,0);
INSERT INTO documents VALUES(2,'@ROOT@/yard/slipway.pdf','slipway.pdf','slipway','[]',NULL,NULL,2,1,0);
CREATE TABLE sections (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    title TEXT NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    page INTEGER,
    PRIMARY KEY (document_id, position)
) WITHOUT ROWID;
INSERT INTO sections VALUES(1,0,'','Hire','Hire',1,NULL);
INSERT INTO sections VALUES(2,0,'','','',0,NULL);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    section INTEGER NOT NULL,
    headings TEXT NOT NULL,
    page INTEGER,
    kind TEXT NOT NULL,
    ocr INTEGER NOT NULL,
    text TEXT NOT NULL
, runs TEXT NOT NULL DEFAULT '[]', layout BLOB NOT NULL DEFAULT x'', table_position INTEGER);
INSERT INTO passages VALUES(1,1,0,0,'["Hire"]',NULL,'table',0,replace('Item | Price\nCrane | £90\nTrailer | £25','\n',char(10)),'[[0, 6, 38]]',X'',0);
INSERT INTO passages VALUES(2,2,0,0,'[]',1,'text',0,'The slipway closes at dusk.','[[0, 0, 27]]',X'00000000010005000700f0411b72221f0f0087421b7f231f0d0094431b6b241f050080441bbf241f0b00d4441b89251f',NULL);
CREATE TABLE roots (path TEXT PRIMARY KEY, exclude TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO roots VALUES('@ROOT@/yard','[]');
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    digest TEXT,
    reading TEXT NOT NULL,
    problem TEXT
) WITHOUT ROWID;
INSERT INTO files VALUES('@ROOT@/yard/hire.md',46,1798303090723905855,'0e8b7feabc4c526f3dfbe8b01f4f544836d2c1ca0a943f6f345f7222370e1acc','2 1000 200',NULL);
INSERT INTO files VALUES('@ROOT@/yard/slipway.pdf',771,1798303090723964712,'994e20edefd143b57e15dd11602eb502ff84f369ea0f7a59f798802cf0fdb473','2 1000 200 ocr',NULL);
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    vector BLOB NOT NULL
);
INSERT INTO embeddings VALUES(1,X'bebdbdc221769f54abadccf3f48c1dcb',X'77ac292513a501269226d72109a810298aaa3d227e209ba4272651283aaa5d2c3829c0a792aaa9a8cfa4c69cfc9a1da9c3247f2807a8062a01293220361fc2987226a899f82e382d87a3f4aa2eac369cb028efa9e7a935aa08a8db28c1222e245e986f25f92324a288196ba948a8aca7df26ee1b3e2a12a95e283c2cb4ab22a559a4c7a5d3adecac8eadca950e2950add92234a8fc2540a3132fabadbbaa6b2884ac219e8aa7aca672ac619e592d4d2817a0cd2717255facdaaae82a0b1f8a27fe29632d65aa08285a25c79a302105a6c5ad009d45a79824972133aa2aaa64acd0a876a4f9972baf25ac02a58aa8ff235830e69e852a63a70dafa6a8969e008076a6b926759d8722a72ce9227222372e2c289730a328d41c67a93c2020a488aa682829a11da1df2496adfba644a30ba2f3266da77a2a882a782dc12a85a57123b0252da72eac40ac17ab6eaee6ac871cf722eaa6e2ab1b20062a12a8c0281aa960a19324ca197799d3aacb2673ac5aa89e283ca8dc25db231ca82d28e12c7ba9c82491ad302ceda623190529149cb22eb22ca1a7dfa50a293f2b662aad2b85204cac9e2a5529cf1c1c2cf5a762a1809e931d232a67a71e20e5aeb7afb4290000312734248eab8ea5362c322d062a05ac9e1eaf2d98b045a674292a29e524fe221baa06af272b602bd12cfb249827ac2e0c982e22dcae8a279926499769a74eabbb9f042b83ae73255f2dd32abc2bfe26c12afaab911afeaa83a646b056a36bac342bd6a6182a4d2e8eaef52869ac4aa5c42299ac622ba226c6285f2874296e27d49dc2a70b2e5bae22a9fb9942a620254b2ec6a63bac6aa4c929d7984c30e5a5582997accb2f39264ba97d98b92abd2ea92706a409a56825fc9f19a5182a008049aaef2486a17724561ae3ac0622352e7a9d25a41a29c9aec4a9962821a92d1f43257b9a9a251fae9f13f92e659c009a53ae75a9a0ac8929ca9a56a5a89b14282ea8dba6f42b3daa1fab9b9e2bac4327592c2327ccaf5aa6b32ff12f11ad24ad37ac5aa9822a4fa3c826432dcf28cd25d520baa4811f2f2c20a816a9bd28371e');
INSERT INTO embeddings VALUES(2,X'2c3894916369c855b78e7bf46eafd6e4',X'43229ca04e26662e6c9c981cb92abda7182bcca817281aa578a5cb9cb0a4252bea9e3e29472af5a93aacdb2b53259d1d8ab0881be02a732862a8d0ad5bae8ea3a8aee9a1e0271c2b0720582da62c972d9928d1ac092cd2a806a5692c6fa65624332371297a25a221b39f982a2fa8242afba6c4291da4a41fa22e27ab8cad7d246d1d7198c2acd0ae7124faa1cba921a5ff2435219baafead272b67a4149d55a34d1ee58a11933b2817262b28be2a432f74219d2183a79b9d23ab5d21b12708a4a1a9a99e14abfa2721a2e996dfa80b29fb2a1c28b2a567a6a4a455299f270a2980290aa0f0ab0f222ead0a2e78984727a821322e58a0019dd6aa819f95250080ada8b4aa93b045ac1d2f31a782aab1959faf9b2d402726b0e2ac71abbd28d3a9862b0c2d2fada1ab9a29f1252b243ea81da765246a2652a0a82c4924488de5a28927302dcb29352b99a6deaad5a6d3ac15ae26a990af82220ea9bea9882f2a2cd12b80252a2c15a942a9ffac66a6a6a2bba3632971a80b2aa69e27a0632be5b04e22729a7c2035a1e29c15abe0a410a97229d997d31cd222ad2499a11631e9ac4eaa2b22a4273f90b02c7eab59a6e52d9ca5d0281cafed217421c029fc2100004e2cc11938ab9e2ebd225a25b5a8f79f7ea83b2c56a32b2c2682d9a1292c32a7332f182d5f9d601c71a9f5a9d6ae362356a35b2c3628ff20bab04a1948a8f2a458a489ab95a3f22cf7addba90daca41f8d22c39d422a7e29789e412700acbf2c189fc319d62417a8832c69a7efa77030dc1e291add22afa93c2cea208ca22a2c802b9aa733ac5dab0dad2525de2af21ff29be2a941a1bfa57d2b55aa52236b9a3e2761ac4a260f29a0a8e1a4eaa91f9e00262e2e79283c2b05a589215ba000808521e32a55246bab552474ac9e2ec62bfd226c2b2a2cce9af528be2fe820b5a457a2dd2488a82ca2e5a2f5a73e2c8fa61626adaae38c9d2c2a2b3ca0ab2cc0227e242ea5c9adb02a54a10229ec2ab32ea82436a8011eb724b4aecf29bc15569cb6aded2939a7faaa9fa1b1299b1e74a3fe96dda14dacc31662b07222ba1a18a6');
CREATE TABLE passage_keys (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    key BLOB NOT NULL
);
INSERT INTO passage_keys VALUES(1,X'bebdbdc221769f54abadccf3f48c1dcb');
INSERT INTO passage_keys VALUES(2,X'2c3894916369c855b78e7bf46eafd6e4');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','keywords','keywords',0,'CREATE VIRTUAL TABLE keywords USING fts5 (title, headings, text, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'keywords_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO keywords_data VALUES(1,X'0202010b');
INSERT INTO keywords_data VALUES(10,X'000000000102020002010101020101');
INSERT INTO keywords_data VALUES(137438953473,X'0000005303303235010601020701023930010601020501056372616e65010601020401046869726501080201010201046974656d01060102020105707269636501060102030107747261696c657201060102060409090c0c0b0c');
INSERT INTO keywords_data VALUES(274877906945,X'0000003d0330617402060102050105636c6f7365020601020401046475736b02060102060107736c69707761790208020102030103746865020601020204090c0b0f');
CREATE TABLE IF NOT EXISTS 'keywords_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO keywords_idx VALUES(1,X'',2);
INSERT INTO keywords_idx VALUES(2,X'',2);
CREATE TABLE IF NOT EXISTS 'keywords_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO keywords_content VALUES(1,'hire','hire','item price crane 90 trailer 25');
INSERT INTO keywords_content VALUES(2,'slipway','','the slipway close at dusk');
CREATE TABLE IF NOT EXISTS 'keywords_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO keywords_docsize VALUES(1,X'010106');
INSERT INTO keywords_docsize VALUES(2,X'010005');
CREATE TABLE IF NOT EXISTS 'keywords_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO keywords_config VALUES('version',4);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','cards','cards',0,'CREATE VIRTUAL TABLE cards USING fts5 (title, opening, names, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'cards_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO cards_data VALUES(1,X'02020b00');
INSERT INTO cards_data VALUES(10,X'000000000102020002010101020101');
INSERT INTO cards_data VALUES(137438953473,X'0000005003303235010601010701023930010601010501056372616e65010601010401046869726501020201046974656d01060101020105707269636501060101030107747261696c657201060101060409090c090b0c');
INSERT INTO cards_data VALUES(274877906945,X'0000003d0330617402060101050105636c6f7365020601010401046475736b02060101060107736c69707761790208020101030103746865020601010204090c0b0f');
CREATE TABLE IF NOT EXISTS 'cards_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO cards_idx VALUES(1,X'',2);
INSERT INTO cards_idx VALUES(2,X'',2);
CREATE TABLE IF NOT EXISTS 'cards_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO cards_content VALUES(1,'hire','item price crane 90 trailer 25','');
INSERT INTO cards_content VALUES(2,'slipway','the slipway close at dusk','');
CREATE TABLE IF NOT EXISTS 'cards_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO cards_docsize VALUES(1,X'010600');
INSERT INTO cards_docsize VALUES(2,X'010500');
CREATE TABLE IF NOT EXISTS 'cards_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO cards_config VALUES('version',4);
CREATE TABLE mention_keys (
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    uses INTEGER NOT NULL,
    PRIMARY KEY (key, kind, text, document_id)
) WITHOUT ROWID;
INSERT INTO mention_keys VALUES('#25','amount','£25',1,1);
INSERT INTO mention_keys VALUES('#90','amount','£90',1,1);
INSERT INTO mention_keys VALUES('crane','capitalised','Crane',1,1);
INSERT INTO mention_keys VALUES('hire','capitalised','Hire',1,1);
INSERT INTO mention_keys VALUES('item','capitalised','Item',1,1);
INSERT INTO mention_keys VALUES('price','capitalised','Price',1,1);
INSERT INTO mention_keys VALUES('trailer','capitalised','Trailer',1,1);
CREATE TABLE editions (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    made TEXT,
    effective TEXT,
    draft INTEGER NOT NULL,
    relation TEXT NOT NULL,
    target TEXT NOT NULL
);
INSERT INTO editions VALUES(1,NULL,NULL,0,'','');
INSERT INTO editions VALUES(2,NULL,NULL,0,'','');
CREATE TABLE lineage (
    later INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    relation TEXT NOT NULL,
    earlier INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    effective TEXT,
    PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
CREATE TABLE versions (
    clause INTEGER NOT NULL,
    place INTEGER,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    text TEXT NOT NULL,
    effective TEXT
);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    episode TEXT NOT NULL,  -- when the run began
    path TEXT NOT NULL,
    file TEXT NOT NULL,
    action TEXT NOT NULL,
    facts TEXT NOT NULL
);
INSERT INTO changes VALUES(1,'2026-12-26T16:38:15.052+00:00','@ROOT@/yard/hire.md','hire.md','added','[]');
INSERT INTO changes VALUES(2,'2026-12-26T16:38:15.052+00:00','@ROOT@/yard/slipway.pdf','slipway.pdf','added','[]');
CREATE TABLE entity_mentions (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (passage_id, key, kind)
) WITHOUT ROWID;
INSERT INTO entity_mentions VALUES(1,'hire','Hire','document');
INSERT INTO entity_mentions VALUES(2,'slipway','slipway','document');
CREATE TABLE entity_links (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    PRIMARY KEY (passage_id, subject, relation, object)
) WITHOUT ROWID;
CREATE TABLE web_finds (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    query TEXT NOT NULL,
    PRIMARY KEY (document_id, query)
) WITHOUT ROWID;
CREATE TABLE tables (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (document_id, position)
);
INSERT INTO tables VALUES(1,0,'{"caption":"Hire","header":["Item","Price"],"rows":[["Crane","£90"],["Trailer","£25"]],"section":0,"page":null,"start":6,"end":44}');
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES(10);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('documents',2);
INSERT INTO sqlite_sequence VALUES('passages',2);
INSERT INTO sqlite_sequence VALUES('embeddings',2);
CREATE INDEX passages_by_document ON passages (document_id, position);
CREATE INDEX passage_keys_by_key ON passage_keys (key);
CREATE TRIGGER keywords_follow_passages AFTER DELETE ON passages BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;
CREATE TRIGGER cards_follow_documents AFTER DELETE ON documents BEGIN
    DELETE FROM cards WHERE rowid = old.id;
END;
CREATE INDEX mention_keys_by_document ON mention_keys (document_id);
CREATE INDEX lineage_by_earlier ON lineage (earlier);
CREATE INDEX versions_by_passage ON versions (passage_id);
CREATE INDEX versions_by_clause ON versions (clause);
CREATE INDEX entity_mentions_by_key ON entity_mentions (key);
CREATE INDEX entity_links_by_subject ON entity_links (subject);
CREATE INDEX entity_links_by_object ON entity_links (object);
CREATE INDEX entity_titles ON entity_mentions (key) WHERE kind = 'document';
CREATE INDEX entity_links_by_relation ON entity_links (relation);
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=2;
