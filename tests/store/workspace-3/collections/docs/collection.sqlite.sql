PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES('embedder','all-MiniLM-L6-v2');
INSERT INTO meta VALUES('settled','3-6-3 1798613291247940797');
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    title TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]',
    url TEXT,
    retrieved_at TEXT
, first_passage INTEGER NOT NULL DEFAULT 0, passage_count INTEGER NOT NULL DEFAULT 0, has_sections INTEGER NOT NULL DEFAULT 0);
INSERT INTO documents VALUES(1,'@ROOT@/docs/mooring.md','mooring.md','Mooring rules','[]',NULL,NULL,4,2,1);
INSERT INTO documents VALUES(2,'@ROOT@/docs/amendment.md','amendment.md','Amendment to the Mooring rules','[]',NULL,NULL,6,1,0);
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
INSERT INTO sections VALUES(1,1,'1','Fees','1. Fees',1,NULL);
INSERT INTO sections VALUES(2,0,'','Amendment to the Mooring rules','Amendment to the Mooring rules',1,NULL);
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
INSERT INTO passages VALUES(4,1,0,0,'[]',NULL,'text',0,replace('Mooring rules\nEffective from 1 May 2020.','\n',char(10)),'[[0, 0, 13], [14, 15, 26]]',X'',NULL);
INSERT INTO passages VALUES(5,1,1,1,'["1. Fees"]',NULL,'text',0,replace('1. Fees\nA berth costs £12 a night.','\n',char(10)),'[[0, 43, 7], [8, 52, 26]]',X'',NULL);
INSERT INTO passages VALUES(6,2,0,0,'["Amendment to the Mooring rules"]',NULL,'text',0,replace('Amendment to the Mooring rules\nFrom 1 May 2022 a berth costs £15 a night.','\n',char(10)),'[[0, 0, 30], [31, 32, 42]]',X'',NULL);
CREATE TABLE roots (path TEXT PRIMARY KEY, exclude TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO roots VALUES('@ROOT@/docs','[]');
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    digest TEXT,
    reading TEXT NOT NULL,
    problem TEXT
) WITHOUT ROWID;
INSERT INTO files VALUES('@ROOT@/docs/amendment.md',77,1798613289880588627,'0ee2c9d1cb6b6b6ce52e4f75ec0b40f4ccb795c5ae18eaccb796c2eea3d27465','3 1000 200',NULL);
INSERT INTO files VALUES('@ROOT@/docs/mooring.md',84,1798613289880431483,'7f71ad12ed791b74eb756dd2f20d5f198d779ff9e13bf28d0ccecb2edccc42f1','3 1000 200',NULL);
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    vector BLOB NOT NULL
);
INSERT INTO embeddings VALUES(1,X'2b4016011ab5ba229af4346e06a35b43',X'222f4ba46a286e2c3da8e18edea638aa5ba862a1c4ac91ade7a57329a5a910224b29d7aca128fe286ca1242831ab66a69d29a6a62b29472c632606a712aaad229aa55aa9d223732d712b23adb1abe12b642c42a17a21cb2691297c28e32056a4fc96f02b751b0916091d63a3d5a99fa8680163220a23b128c324af2a3f9fb0a04a9955a82faf69a51ba4daa9e4aef1a7e9246cab44a8fe2087278caa551d601f76ad0ea73f25069f619cd1ace62bfb2596a43a28942c1daceda85c2b6b985b266cac5c2ed2a2a222cca6ed2737a7ab28e0ac292b76271028302563af49abb0290da3c00387ab762e48a3a0a82e2ba42a4b2c8b21282e859cd0ac33ac81240080f7a83ca81fac01a9392ec6aa23aaf62855a1d62b552648a838217fadb52e3dae052a95a5fba78caf2faceba428283eabb0a83bab582b2daa402c6b2a1e1371abd720219135a6882b1e2812a86fadcb9b08ae69a8ac9a802bb6ad4eaa1b0319a3439f8f2cf6114da729a95029cfa8ebac349eb82ba020af2014a520a653281c9a77a98ca4672f4aa9a6a987add0a6332be82c05a60aac5029db28a9a6a42d0f2cd7ab392d102634a28b25fca5a62cc62a9da9e52907a5042c3e26a8acf72f00008e15ad2588a85c9455a8c524c52d68aa072bf72594b16527f22a9c298fa8bdaeb8a95b1f312e8228bb2989250d22579fb595822d6ba9d69e8bae1328121e43951eaac5a1b0ae662a202b342c9ba7b6298b27b5a7ec2582a94e1921a4ffa474aa312f6d99cea06529d51d6a2728a51ea50ca9269f821e6911342d082c65abb225ae2a652a0aa89bab21293316bdadf4a63ba8042cf6a72d2ba32b0d2574286a20d72126a9552735a3312c89b00e2f7825d7220da80622cba5351918aa0da200802ba716a93f9dc12e92a7c3ab231f9c2870a7762bc62a9ea977280fac8ba99728459fe21e9ca30fa03a22bb919daa4b2794aa6d1e85270a2e992859a8202b582651299428d223c5aa9db0d626dda3aa2b0cad23aa37a80aa89c2dac2f57ae98226babeda46d2f9320c02ef92efb2bf02c1d2d552ce9a3f51fadaaeaa05ba484a7');
INSERT INTO embeddings VALUES(2,X'360320f5a7854967fb57257a2202cd96',X'6c25571c222e7029bba5fea072ad1badb8af63a57f2bec2df6a3c62cf4a6ff2dbc258da825aa42281728a3295eac04201aacaca503a86624bd27a222e521289b31a717acb19e792afa2a2fad7d20d02d9b18d0ae571ec52b172c0628ea2999a219a49929a1a841a253296aa1cba437a811a53ea0192affa8c92b76261cad7e965ba47aa22ca8bdaaeb289da7d4a88da703aa131d10a9ae2dd0283da9f526bfad69ae45ac3d2912ab02a502a95b20252bd72b8f26cc2487a44ba9642eb4adf2a3c3ac292a36a59a2d41a9dc28caaef1ab7fa694237e25b4208dab74aee3aab3293f19722017a9212c421c239790222ba0382c84251b2f052576a881265ea500805ea4d7a954aa76265d2b35ad26a999a68d25f928262250a181a90ab08e2c8cb01729daab2fa711adfc1fe3aea71a14acb59ef3a5b32cdb93cc28262ee82c17ada2a858a8dea8512d48a7f3a674a8e027eca98aa56729a61e85a703a6ac27d42a961d50281726fc261d1f172790a0ada9a9a8eca154a49f9b3b2c382a19a43ca920ace9a65e30e3216caa2cab189e5c2bbda9fbaa87ac20a8892f3d1f222f402c8faa8730662c4d2058a12fa43b2c4b2c89a1812812a4e7281627bca2ff2d00807d20ef2bceaa182cf1a992a29b2b672b622cdeab5aad6fa5c12c0b28c6a0deac8da193a2b51d85a62f2543244cac9e2ab3a8b829cdac68a80dadeda0f3aa91ac512843a210aefc25fd26b48791207128ce296428221c8221a0ad8e28e22975a2b52d922a6da3d42af8270399db26f921009dcba719ace229d7a6e9281fabbaa1cf2ce522aaa23fab732c4ca42ba1cba78eb0baa69faa7321532985a361a56b9df9a2cb20f0ab5b28582d08ab2c260fa8532acda633263aa212aa4125c61c00802baa4a299ca5432eec26352904224da7b49b11a9912df6268d20b2a8659ea91f06214f2b8dac4da862a7aba87e2c97247eaccea52e1d642ea79c39283d2cc22294a5a428eda6202b33b2582c759adf2b0fa78228b816e92ab52c8727a3aa001dd6ab01a8122d63210c30d62d752a272e362d48a83ea9b3a4c6a690aae1a80728');
INSERT INTO embeddings VALUES(3,X'c3e348a26e505bde97797fba94838825',X'622c3f26602d122bcea72b2014ac12aa53aa451c29ad5aaacda89224b7aa28221629dba7b7107a264d24972a98ab6c28c02634a8ef284a2c092d7ca075ab7b28e2a81eaab321a6289b2a51adcfa89227aa29a4a933a2d1286429732be48c82a76ea36b2d2724b425e396c3aab9aa47a917299e219129a42982229523cca28aa213a16da472ae4fa89da76aa292adf4a3c12cefadfba6e3220a2603a6fa2622a516ac519bfa237ba44994ddad302c9b2b4782d7270d2a4bae3aaa542c19a5922545add52b13285f247fa63a2a8ca8a12181adcf20c5231227fe2843af80a8d8269e2184a52bac702ccba528ac272c67159e2ced27572cdfa026aeb8ac52a7008014ac04a9aaa6239ac72bc2abc7a6602acc201722542818abba9925ae0c2e40af0f28c79289a57eae73a81daade28fba92ea7c1a7922b52acf52b482b1d2487ac9a27f52004a8831dc52c12a9e7ac0ba86aacc09e390c0729c5a9f5a836256f28ca98012a6aa5f6202ea98322b0abc9adf5a55126baa3532352a18011962c731a20aa47a1262e89a92da8c5acd4a87228072937a7bbad2525f02db9a95f2d622c08ac952e342c41a6f72b3cac492cb92e1a210727c71fbc246225a8a8fb2d0000742001282faa63a5eea0fba3e02d14a77e2b712093aff624b62a122a40a957ae39ab3599332d2a28df298a21792805a0c8191c2fc59e921d5cae3b270bace4a121aa502693aae0203f2ca92d2fab6a287a28aa9445261ba6d223c6a636ac6aaaac306ea0d71d9d2917244925baa656a55ca47ba543287328da2a5b2ba0a996a43b2c122c3fa188adce2a0c985fa922aa21a854294ba8e2297a2e11288f28bd9d5122b9abc22719a88b2829b0522d122bd2a3c71ca9a98b20c1a289acf1a000800ba866a8b8a8ee2e8c2079adcca47f2892a1a6287d2c64a6842e11a9e4ac1f2864aab5a8f2a56aa7bb20dc20b99513258aa553910c25532f5a28c71dd82aa121ff0d86286c24aaa47eb1fa2b72a5d229b9ad30ab76aa1a9cb52e642c20af762726ac2aaba32dbd25732f6c2deb2c3e2d872de52857a519261aac18a99fa8e7a4');
CREATE TABLE passage_keys (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    key BLOB NOT NULL
);
INSERT INTO passage_keys VALUES(4,X'360320f5a7854967fb57257a2202cd96');
INSERT INTO passage_keys VALUES(5,X'2b4016011ab5ba229af4346e06a35b43');
INSERT INTO passage_keys VALUES(6,X'c3e348a26e505bde97797fba94838825');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','keywords','keywords',0,'CREATE VIRTUAL TABLE keywords USING fts5 (title, headings, text, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'keywords_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO keywords_data VALUES(1,X'0309071e');
INSERT INTO keywords_data VALUES(10,X'000000000106060006010101020101030101040101050101060101');
INSERT INTO keywords_data VALUES(137438953473,X'0000009e0230310106010206010c010102010202020132020601020701043230323001060102080101610208010204060105626572746802060102050104636f73740206010206010665666665637401060102040103666565020c0101030102030203726f6d010601020501036d6179010601020702036f6f7201080201020201020201056e696768740206010209010472756c650108030102030102030410080b090c0b0d0d0a0a0e0c');
INSERT INTO keywords_data VALUES(274877906945,X'000000a60230310306010208020135030601020e010432303232030601020a010161030801020b0602046d656e64030e0201010201020201056265727468030601020c0104636f7374030601020d010466726f6d030601020701036d6179030601020902036f6f72030e0501010501020501056e696768740306010210010472756c65030e060101060102060103746865030e0401010401020402016f030e030101030102030408080b090f0c0b0b0a0e0c0f0e');
INSERT INTO keywords_data VALUES(412316860417,X'00000069023031010101010201320201010432303230010101016102010105626572746802010104636f7374020101066566666563740101010366656502010203726f6d010101036d6179010102036f6f720101010101056e696768740201010472756c6501010101040705080509080a0707070909');
INSERT INTO keywords_data VALUES(549755813889,X'0000009e0230310406010206010c010102010202020132050601020701043230323004060102080101610508010204060105626572746805060102050104636f73740506010206010665666665637404060102040103666565050c0101030102030203726f6d040601020501036d6179040601020702036f6f7204080201020201020201056e696768740506010209010472756c650408030102030102030410080b090c0b0d0d0a0a0e0c');
INSERT INTO keywords_data VALUES(687194767361,X'00000067023031030102013503010104323032320301010161030102046d656e6403010105626572746803010104636f73740301010466726f6d030101036d6179030102036f6f72030101056e696768740301010472756c6503010103746865030102016f03010405050805080908080707090807');
INSERT INTO keywords_data VALUES(824633720833,X'000000a60230310606010208020135060601020e010432303232060601020a010161060801020b0602046d656e64060e0201010201020201056265727468060601020c0104636f7374060601020d010466726f6d060601020701036d6179060601020902036f6f72060e0501010501020501056e696768740606010210010472756c65060e060101060102060103746865060e0401010401020402016f060e030101030102030408080b090f0c0b0b0a0e0c0f0e');
CREATE TABLE IF NOT EXISTS 'keywords_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO keywords_idx VALUES(1,X'',2);
INSERT INTO keywords_idx VALUES(2,X'',2);
INSERT INTO keywords_idx VALUES(3,X'',2);
INSERT INTO keywords_idx VALUES(4,X'',2);
INSERT INTO keywords_idx VALUES(5,X'',2);
INSERT INTO keywords_idx VALUES(6,X'',2);
CREATE TABLE IF NOT EXISTS 'keywords_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO keywords_content VALUES(4,'moor rule','','moor rule effect from 1 may 2020');
INSERT INTO keywords_content VALUES(5,'moor rule','1 fee','1 fee a berth cost 12 a night');
INSERT INTO keywords_content VALUES(6,'amend to the moor rule','amend to the moor rule','amend to the moor rule from 1 may 2022 a berth cost 15 a night');
CREATE TABLE IF NOT EXISTS 'keywords_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO keywords_docsize VALUES(4,X'020007');
INSERT INTO keywords_docsize VALUES(5,X'020208');
INSERT INTO keywords_docsize VALUES(6,X'05050f');
CREATE TABLE IF NOT EXISTS 'keywords_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO keywords_config VALUES('version',4);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','cards','cards',0,'CREATE VIRTUAL TABLE cards USING fts5 (title, opening, names, tokenize = "ascii tokenchars ''.+#''")');
CREATE TABLE IF NOT EXISTS 'cards_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO cards_data VALUES(1,X'02071e00');
INSERT INTO cards_data VALUES(10,X'000000000106060006010101020101030101040101050101060101');
INSERT INTO cards_data VALUES(137438953473,X'0000008e023031010801010605020132010601010e0104323032300106010108010161010801010b0601056265727468010601010c0104636f7374010601010d010665666665637401060101040103666565010601010a0203726f6d010601010501036d6179010601010702036f6f7201080201010201056e696768740106010110010472756c650108030101030409080b090c0b0d0a0a0a0b0c');
INSERT INTO cards_data VALUES(274877906945,X'000000970230310206010108020135020601010e010432303232020601010a010161020801010b0602046d656e6402080201010201056265727468020601010c0104636f7374020601010d010466726f6d020601010701036d6179020601010902036f6f7202080501010501056e696768740206010110010472756c65020806010106010374686502080401010402016f0208030101030408080b090c0c0b0b0a0b0c0c0b');
INSERT INTO cards_data VALUES(412316860417,X'0000006302303101010201320101010432303230010101016101010105626572746801010104636f7374010101066566666563740101010366656501010203726f6d010101036d6179010102036f6f72010101056e696768740101010472756c650101040505080509080a0707070709');
INSERT INTO cards_data VALUES(549755813889,X'0000008e023031010801010605020132010601010e0104323032300106010108010161010801010b0601056265727468010601010c0104636f7374010601010d010665666665637401060101040103666565010601010a0203726f6d010601010501036d6179010601010702036f6f7201080201010201056e696768740106010110010472756c650108030101030409080b090c0b0d0a0a0a0b0c');
INSERT INTO cards_data VALUES(687194767361,X'00000067023031020102013502010104323032320201010161020102046d656e6402010105626572746802010104636f73740201010466726f6d020101036d6179020102036f6f72020101056e696768740201010472756c6502010103746865020102016f02010405050805080908080707090807');
INSERT INTO cards_data VALUES(824633720833,X'000000970230310206010108020135020601010e010432303232020601010a010161020801010b0602046d656e6402080201010201056265727468020601010c0104636f7374020601010d010466726f6d020601010701036d6179020601010902036f6f7202080501010501056e696768740206010110010472756c65020806010106010374686502080401010402016f0208030101030408080b090c0c0b0b0a0b0c0c0b');
CREATE TABLE IF NOT EXISTS 'cards_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO cards_idx VALUES(1,X'',2);
INSERT INTO cards_idx VALUES(2,X'',2);
INSERT INTO cards_idx VALUES(3,X'',2);
INSERT INTO cards_idx VALUES(4,X'',2);
INSERT INTO cards_idx VALUES(5,X'',2);
INSERT INTO cards_idx VALUES(6,X'',2);
CREATE TABLE IF NOT EXISTS 'cards_content'(id INTEGER PRIMARY KEY, c0, c1, c2);
INSERT INTO cards_content VALUES(1,'moor rule','moor rule effect from 1 may 2020 1 fee a berth cost 12 a night','');
INSERT INTO cards_content VALUES(2,'amend to the moor rule','amend to the moor rule from 1 may 2022 a berth cost 15 a night','');
CREATE TABLE IF NOT EXISTS 'cards_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO cards_docsize VALUES(1,X'020f00');
INSERT INTO cards_docsize VALUES(2,X'050f00');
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
INSERT INTO mention_keys VALUES('#12','amount','£12',1,1);
INSERT INTO mention_keys VALUES('#15','amount','£15',2,1);
INSERT INTO mention_keys VALUES('amendment','capitalised','Amendment',2,2);
INSERT INTO mention_keys VALUES('effective','capitalised','Effective',1,1);
INSERT INTO mention_keys VALUES('fees','capitalised','Fees',1,2);
INSERT INTO mention_keys VALUES('may','name','May',1,1);
INSERT INTO mention_keys VALUES('may','name','May',2,1);
INSERT INTO mention_keys VALUES('mooring','capitalised','Mooring',1,2);
INSERT INTO mention_keys VALUES('mooring','name','Mooring',2,2);
CREATE TABLE editions (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    made TEXT,
    effective TEXT,
    draft INTEGER NOT NULL,
    relation TEXT NOT NULL,
    target TEXT NOT NULL
);
INSERT INTO editions VALUES(1,'2020-05-01','2020-05-01',0,'','');
INSERT INTO editions VALUES(2,'2022-05-01','2022-05-01',0,'amends','');
CREATE TABLE lineage (
    later INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    relation TEXT NOT NULL,
    earlier INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    effective TEXT,
    PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
INSERT INTO lineage VALUES(2,'amends',1,'2022-05-01');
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
INSERT INTO changes VALUES(1,'2026-12-26T16:38:11.839+00:00','@ROOT@/docs/mooring.md','mooring.md','added','["dated 2020-05-01", "takes effect 2020-05-01"]');
INSERT INTO changes VALUES(2,'2026-12-26T16:38:11.839+00:00','@ROOT@/docs/amendment.md','amendment.md','added','["dated 2022-05-01", "takes effect 2022-05-01"]');
CREATE TABLE entity_mentions (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (passage_id, key, kind)
) WITHOUT ROWID;
INSERT INTO entity_mentions VALUES(4,'may','May','name');
INSERT INTO entity_mentions VALUES(4,'mooring rules','Mooring rules','document');
INSERT INTO entity_mentions VALUES(6,'amendment to the mooring rules','Amendment to the Mooring rules','document');
INSERT INTO entity_mentions VALUES(6,'may','May','name');
INSERT INTO entity_mentions VALUES(6,'mooring','Mooring','name');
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
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES(13);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    question TEXT NOT NULL,
    state TEXT NOT NULL,
    content TEXT NOT NULL,  -- a `Draft`, as JSON
    UNIQUE (document_id, question)
);
INSERT INTO cells VALUES(1,2,'acts','3307523054 1','[[0.004, 0.004, 0.004, 0.004, 0.984]]');
INSERT INTO cells VALUES(2,2,'98a6ef56f3076a796336fa7f35da8966','19ee191ed625ccc18490ca435f8f4e03','{"status":"answered","mode":"quoted","text":"From 1 May 2022 a berth costs £15 a night [1].","short":"£15 a night","confidence":0.941,"working":[],"coverage":null,"sources":[{"kind":"document","text":"Amendment to the Mooring rules\nFrom 1 May 2022 a berth costs £15 a night.","title":"Amendment to the Mooring rules","collection":"docs","file":"amendment.md","path":"@ROOT@/docs/amendment.md","url":null,"page":null,"section":"Amendment to the Mooring rules","score":0.25,"retrieved_at":null,"notes":[],"form":"text","spans":[{"start":32,"end":74}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":"2022-05-01","clause":null,"passage_id":6,"document_id":2,"asked":null,"side":0,"about":"","via":null,"signals":[["vector",0.55],["keyword",0.45]]}],"claims":[{"text":"From 1 May 2022 a berth costs £15 a night.","sources":[1],"supported":true}],"closest":[],"highlights":["£15 a night"]}');
INSERT INTO cells VALUES(3,1,'98a6ef56f3076a796336fa7f35da8966','19ee191ed625ccc18490ca435f8f4e03','{"status":"answered","mode":"quoted","text":"A berth costs £12 a night [1].\nFrom 1 May 2022 a berth costs £15 a night [2].","short":"£12 a night","confidence":0.612,"working":[],"coverage":null,"sources":[{"kind":"document","text":"1. Fees\nA berth costs £12 a night.","title":"Mooring rules","collection":"docs","file":"mooring.md","path":"@ROOT@/docs/mooring.md","url":null,"page":null,"section":"1. Fees","score":0.24959681862686978,"retrieved_at":null,"notes":[],"form":"text","spans":[{"start":52,"end":78}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":"2020-05-01","clause":null,"passage_id":5,"document_id":1,"asked":null,"side":0,"about":"","via":null,"signals":[["vector",0.548387274507479],["keyword",0.45]]},{"kind":"document","text":"Amendment to the Mooring rules\nFrom 1 May 2022 a berth costs £15 a night.","title":"Amendment to the Mooring rules","collection":"docs","file":"amendment.md","path":"@ROOT@/docs/amendment.md","url":null,"page":null,"section":"Amendment to the Mooring rules","score":0.21898075412411627,"retrieved_at":null,"notes":[],"form":"text","spans":[{"start":32,"end":74}],"boxes":[],"short":null,"said":"","coverage":null,"role":"match","standing":"current","effective":"2022-05-01","clause":null,"passage_id":6,"document_id":2,"asked":null,"side":0,"about":"","via":null,"signals":[["vector",0.55],["keyword",0.32592301649646505]]}],"claims":[{"text":"A berth costs £12 a night.","sources":[1],"supported":true},{"text":"From 1 May 2022 a berth costs £15 a night.","sources":[2],"supported":true}],"closest":[],"highlights":["£12 a night"]}');
CREATE TABLE cell_sources (
    cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    PRIMARY KEY (cell_id, passage_id)
) WITHOUT ROWID;
INSERT INTO cell_sources VALUES(2,4);
INSERT INTO cell_sources VALUES(3,4);
INSERT INTO cell_sources VALUES(3,5);
INSERT INTO cell_sources VALUES(1,6);
INSERT INTO cell_sources VALUES(2,6);
INSERT INTO cell_sources VALUES(3,6);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('documents',2);
INSERT INTO sqlite_sequence VALUES('passages',6);
INSERT INTO sqlite_sequence VALUES('embeddings',3);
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
