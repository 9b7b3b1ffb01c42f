-- A passage's terms in order, each between two spaces of its own, for finding phrases.
CREATE TABLE keywords (
    id bigint PRIMARY KEY,
    document_id bigint NOT NULL,
    length integer NOT NULL,
    title text NOT NULL,
    headings text NOT NULL,
    text text NOT NULL
);
CREATE INDEX ON keywords (document_id);

-- Where a term stands, in up to 64 passages of one document from `block` on. `postings.py` has the layout.
-- Its index by term is built once the collection is ready, which is much quicker than keeping it up.
CREATE TABLE postings (
    document_id bigint NOT NULL,
    block bigint NOT NULL,
    held bigint NOT NULL,
    term text COLLATE "C" NOT NULL,
    entries integer[] NOT NULL
);
CREATE INDEX ON postings (document_id);

CREATE TABLE embeddings (key bytea PRIMARY KEY, vector halfvec NOT NULL);

-- Only a table's owner may index it, so this runs as the owner, for any writer.
CREATE FUNCTION index_vectors(wanted integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF wanted > 0 THEN
        EXECUTE format(
            'CREATE INDEX next_near ON embeddings USING ivfflat ((vector::halfvec(%s)) halfvec_ip_ops) WITH (lists = %s)',
            (SELECT dimensions FROM state), wanted
        );
    END IF;
    DROP INDEX IF EXISTS near;  -- last, since readers wait from here to the commit
    ALTER INDEX IF EXISTS next_near RENAME TO near;
    UPDATE state SET lists = wanted;
END $$;
REVOKE ALL ON FUNCTION index_vectors FROM PUBLIC;
