-- One row. Every write begins by raising `revision`, so writers take turns and can never deadlock.
-- Any release must be able to read the first three columns.
CREATE TABLE state (
    name text NOT NULL,
    version integer NOT NULL,
    is_ready boolean NOT NULL DEFAULT false,  -- false until `share` has brought all of it
    made uuid NOT NULL DEFAULT gen_random_uuid(),
    revision bigint NOT NULL DEFAULT 0,
    content bigint NOT NULL DEFAULT 0,  -- raised when a passage or a vector comes or goes
    settled bigint,  -- the `content` that the timeline was worked out from
    next_document bigint NOT NULL DEFAULT 1,
    next_passage bigint NOT NULL DEFAULT 1,
    passages bigint NOT NULL DEFAULT 0,
    terms bigint NOT NULL DEFAULT 0,  -- in all the passages, for their mean length
    dimensions integer,
    lists integer NOT NULL DEFAULT 0  -- of the vectors' index; 0 is none
);

CREATE TABLE meta (key text PRIMARY KEY, value text NOT NULL);

-- The files that wait to be indexed. The row whose path is empty is the collection's lock.
CREATE TABLE queue (path text COLLATE "C" PRIMARY KEY, size bigint, holder text, until timestamptz);
