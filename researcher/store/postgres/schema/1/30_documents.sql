-- There are no foreign keys, whose checks would cost more than the rows. `documents.py` deletes by `document_id`.
CREATE TABLE documents (
    id bigint PRIMARY KEY,
    path text COLLATE "C" NOT NULL UNIQUE,
    file text NOT NULL,
    title text NOT NULL,
    first_passage bigint NOT NULL,
    passages integer NOT NULL,
    terms bigint NOT NULL,
    facts text NOT NULL  -- the rest of what the catalogue shows, as JSON
);

CREATE TABLE contents (
    document_id bigint PRIMARY KEY,
    sections text NOT NULL,
    tables text NOT NULL,
    card text NOT NULL,
    card_terms text[] NOT NULL
);
CREATE INDEX ON contents USING gin (card_terms);

CREATE TABLE passages (
    id bigint PRIMARY KEY,
    document_id bigint NOT NULL,
    key bytea NOT NULL,  -- of its vector
    text text NOT NULL,
    layout bytea NOT NULL,
    place text NOT NULL  -- its section, headings, page and offsets, as JSON
);
CREATE INDEX ON passages (document_id) INCLUDE (id, key);
CREATE INDEX ON passages (key);

-- SP-GiST takes a key of any length, which a B-tree does not.
CREATE TABLE mentions (
    document_id bigint NOT NULL,
    key text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    text text NOT NULL,
    uses integer NOT NULL
);
CREATE INDEX ON mentions (document_id);
CREATE INDEX ON mentions USING spgist (key);

CREATE TABLE entities (
    document_id bigint NOT NULL,
    passage_id bigint NOT NULL,
    key text COLLATE "C" NOT NULL,
    name text NOT NULL,
    kind text NOT NULL
);
CREATE INDEX ON entities (document_id);
CREATE INDEX ON entities (passage_id);
CREATE INDEX ON entities USING spgist (key);

CREATE TABLE links (
    document_id bigint NOT NULL,
    passage_id bigint NOT NULL,
    subject text COLLATE "C" NOT NULL,
    relation text NOT NULL,
    object text COLLATE "C" NOT NULL
);
CREATE INDEX ON links (document_id);
CREATE INDEX ON links (relation);
CREATE INDEX ON links USING spgist (subject);
CREATE INDEX ON links USING spgist (object);

CREATE TABLE lineage (
    later bigint,
    relation text NOT NULL,
    earlier bigint,
    effective text,
    PRIMARY KEY (later, earlier)
);

CREATE TABLE versions (
    document_id bigint NOT NULL,
    position integer NOT NULL,
    clause integer NOT NULL,
    place integer,
    passage_id bigint NOT NULL,
    text text NOT NULL,
    effective text
);
