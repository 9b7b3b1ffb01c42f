-- A path is the one that `store/mounts.py` gives, which is the same on every machine. Lists are JSON.
CREATE TABLE roots (path text COLLATE "C" PRIMARY KEY, exclude text NOT NULL);

CREATE TABLE files (
    path text COLLATE "C" PRIMARY KEY,
    size bigint NOT NULL,
    modified bigint NOT NULL,
    digest text,
    reading text NOT NULL,
    problem text,
    pictures text NOT NULL
);

CREATE TABLE skipped (path text COLLATE "C" PRIMARY KEY, file text NOT NULL, reason text NOT NULL);

CREATE TABLE readings (
    id bigint GENERATED ALWAYS AS IDENTITY,
    image text NOT NULL,
    model text NOT NULL,
    text text NOT NULL,
    whole boolean NOT NULL,
    PRIMARY KEY (image, model)
);

CREATE TABLE changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    episode text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    file text NOT NULL,
    action text NOT NULL,
    facts text NOT NULL
);
CREATE INDEX ON changes (path);
