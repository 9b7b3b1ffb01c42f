PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES('embedder','all-MiniLM-L6-v2');
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    title TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]',
    url TEXT,
    retrieved_at TEXT
, first_passage INTEGER NOT NULL DEFAULT 0, passage_count INTEGER NOT NULL DEFAULT 0, has_sections INTEGER NOT NULL DEFAULT 0);
INSERT INTO documents VALUES(1,'@ROOT@/home/web_cache/20261226T163828Z-tides-e4132399.md','20261226T163828Z-tides-e4132399.md','Tides','[]','http://127.0.0.1:37455/pages/1','2026-12-26T16:38:28+00:00',1,1,0);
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
INSERT INTO sections VALUES(1,0,'','','',0,NULL);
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
INSERT INTO passages VALUES(1,1,0,0,'[]',NULL,'text',0,'Home Tides A spring tide happens twice in each lunar month.','[[0, 0, 59]]',X'',NULL);
CREATE TABLE roots (path TEXT PRIMARY KEY, exclude TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    digest TEXT,
    reading TEXT NOT NULL,
    problem TEXT
) WITHOUT ROWID;
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    vector BLOB NOT NULL
);
INSERT INTO embeddings VALUES(1,X'3b8f98f05127760c541d20f8d289e5c6',X'c72613ab732bd29f7eacb0a20ea9edaec8a5daa7162ca2a3752609a6652c2e295cab5d9ca029112487244ba983aa942877a502258ca5cb2584a4f424caa9852de2accca426abc02522ae02a86a2872a6b0253eab9d2a82a7eaa16929142435a7f42cb424ef2ce1a73aac582c091666a973add927f42bae2a97a88e2eb7ab5529512df72974aaab240a20b0ab3729870e242c172bb9262cade8a1659ae62b6ea4a6b01faea4a86822c59db1a92d1c86ab8d262e2a8726f321e52554296aa1711ff8a6452a612c9d191da99b24b72a662bf12825ae4eac43a31ba80a2ba6a28f290930212a1e29a298e2a64c29eba9719bdda860a0419fddaae724b5a96b2200808128119ff72bd8a8c82a4c1e55aad92ab6252b9aa2a5a6a868aa312863ac03293b28e51f1d22782acfa7681c2a1854ad98abdba562289a9cd718812b792e4b241128132b0525f486d52a0f2621aaaf1c1c28f617e6a24324ba225cac1c25be9c023006a87428d11dd0aaaf229f23d02d00a429a8dea9ff2b4ea8b9a8692d2fa95d2bfbaa252da82c30ae19a87d910dae2fa0dda8b4a737a8a83148ab0c2dba2a1cac5ea93c3082a52ca6c12adba248a953a7642a09268a24d52bc0a62aa400804dac5504b5a95b21fd2c0c9d4aa96e2851a7962ec2a32aa9fd299329c5ac469a742c40295fa8352cc123d82ab62a0499cba335a27cab132bc3188b23eea854a8052804b04225842b9e287faacda80a292224d0ac9b2aeaacb828a7258e2ce02da5118d132ba9f5a2c4ac759e36a587a13aa31f28f01e4cac21ab0ca990a7fea87dab862a22aaf9ac2badf22c12ae4c999dae5eacf8a8a222e1ac37a6852401a7e3ab7d253aa9622d12b10caca5a69b1d439a3d28f69c752266ad522896a80080e12f05a0312eb0a48d260aa9cc2afc2b36aa44ad6720122a87a585b09025d8a24aa5c7241dadebae4026e2260830e02549a4509ab8a27a2fbaaaeea76b252eac82a472aed7aba390c4a71ba8ca2683984e951da99f163c2c9e25842b152d66a015279a2861a4e327582dc3a4692b07307da9a5ace8a65a291fa6081d60222521');
CREATE TABLE passage_keys (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    key BLOB NOT NULL
);
INSERT INTO passage_keys VALUES(1,X'3b8f98f05127760c541d20f8d289e5c6');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','keywords','keywords',0,'CREATE VIRTUAL TABLE keywords USING fts5 (title, headings, text, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'keywords_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO keywords_data VALUES(1,X'0101000b');
INSERT INTO keywords_data VALUES(10,X'000000000101010001010101');
INSERT INTO keywords_data VALUES(137438953473,X'000000740230610106010204010465616368010601020a010668617070656e010601020702036f6d6501060102020102696e010601020901056c756e6172010601020b01056d6f6e7468010601020c0106737072696e670106010205010474696465010a0201020305020477696365010601020804080b0d0a090c0c0d0d');
CREATE TABLE IF NOT EXISTS 'keywords_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO keywords_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'keywords_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO keywords_content VALUES(1,'tide','','home tide a spring tide happen twice in each lunar month');
CREATE TABLE IF NOT EXISTS 'keywords_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO keywords_docsize VALUES(1,X'01000b');
CREATE TABLE IF NOT EXISTS 'keywords_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO keywords_config VALUES('version',4);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','cards','cards',0,'CREATE VIRTUAL TABLE cards USING fts5 (title, opening, names, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'cards_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO cards_data VALUES(1,X'01060b00');
INSERT INTO cards_data VALUES(10,X'000000000101010001010101');
INSERT INTO cards_data VALUES(137438953473,X'000000ab093032303236313232360102050908743136333832387a0102030101610106010104010865343133323339390102040203616368010601010a010668617070656e010601010702036f6d6501060101020102696e010601010901056c756e6172010601010b01056d6f6e7468010601010c0106737072696e6701060101050107743136333832380102060203696465010a0201010305020477696365010601010801017a010207040d0d080d0a0d0a090c0c0d0c0c0b');
CREATE TABLE IF NOT EXISTS 'cards_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO cards_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'cards_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO cards_content VALUES(1,'tide 20261226t163828z e4132399 20261226 t163828 z','home tide a spring tide happen twice in each lunar month','');
CREATE TABLE IF NOT EXISTS 'cards_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO cards_docsize VALUES(1,X'060b00');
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
CREATE TABLE editions (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    made TEXT,
    effective TEXT,
    draft INTEGER NOT NULL,
    relation TEXT NOT NULL,
    target TEXT NOT NULL
);
INSERT INTO editions VALUES(1,NULL,NULL,0,'','');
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
CREATE TABLE entity_mentions (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (passage_id, key, kind)
) WITHOUT ROWID;
INSERT INTO entity_mentions VALUES(1,'tides','Tides','document');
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
INSERT INTO web_finds VALUES(1,'How often does a spring tide happen?');
CREATE TABLE tables (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (document_id, position)
);
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES(4);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    question TEXT NOT NULL,
    state TEXT NOT NULL,
    content TEXT NOT NULL,  -- a `Draft`, as JSON
    UNIQUE (document_id, question)
);
CREATE TABLE cell_sources (
    cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    PRIMARY KEY (cell_id, passage_id)
) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('documents',1);
INSERT INTO sqlite_sequence VALUES('passages',1);
INSERT INTO sqlite_sequence VALUES('embeddings',1);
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
CREATE INDEX cell_sources_by_passage ON cell_sources (passage_id);
CREATE TRIGGER cells_follow_sources AFTER DELETE ON cell_sources BEGIN
    DELETE FROM cells WHERE id = old.cell_id;
END;
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=3;
