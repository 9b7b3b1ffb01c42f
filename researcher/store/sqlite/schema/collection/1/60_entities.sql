-- The entity graph. A `key` is a name without its case, accents, article or legal form.
-- Every row hangs on the passage that states it, so the graph follows changes and removals.
CREATE TABLE entity_mentions (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (passage_id, key, kind)
) WITHOUT ROWID;
CREATE INDEX entity_mentions_by_key ON entity_mentions (key);

CREATE TABLE entity_links (
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    PRIMARY KEY (passage_id, subject, relation, object)
) WITHOUT ROWID;
CREATE INDEX entity_links_by_subject ON entity_links (subject);
CREATE INDEX entity_links_by_object ON entity_links (object);
