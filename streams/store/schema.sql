CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO state VALUES ('identity', hex(randomblob(8)));

CREATE TABLE collections (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    origin TEXT UNIQUE,  -- the folders it was named after
    version INTEGER NOT NULL DEFAULT 0,
    latest_revision TEXT NOT NULL DEFAULT '',
    removals INTEGER NOT NULL DEFAULT 0,  -- tells cached indexes that pictures have gone
    items INTEGER NOT NULL DEFAULT 0,
    documents INTEGER NOT NULL DEFAULT 0,
    videos INTEGER NOT NULL DEFAULT 0,
    recordings INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0,
    missing INTEGER NOT NULL DEFAULT 0,
    copies INTEGER NOT NULL DEFAULT 0,
    wasted_bytes INTEGER NOT NULL DEFAULT 0,
    scenes INTEGER NOT NULL DEFAULT 0,
    versions INTEGER NOT NULL DEFAULT 0,
    topics INTEGER NOT NULL DEFAULT 0,
    moments INTEGER NOT NULL DEFAULT 0,
    occasions INTEGER NOT NULL DEFAULT 0,
    people INTEGER NOT NULL DEFAULT 0,
    skipped INTEGER NOT NULL DEFAULT 0
);

-- The record that holds each slot. All else is derived from this table and the features.
CREATE TABLE ledger (
    collection INTEGER NOT NULL,
    slot TEXT NOT NULL,
    subject TEXT NOT NULL,
    revision TEXT NOT NULL,
    kind TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (collection, slot, subject)
) WITHOUT ROWID;
CREATE INDEX ledger_failures ON ledger (collection, subject) WHERE kind = 'failed';

CREATE TABLE decided_items (
    collection INTEGER NOT NULL,
    item TEXT NOT NULL,  -- or one of the subjects that are not items
    decision TEXT NOT NULL,
    PRIMARY KEY (collection, item, decision)
) WITHOUT ROWID;

-- Where each standing lesson is filed: see streams.store.lessons.
CREATE TABLE lessons (
    collection INTEGER NOT NULL,
    facet TEXT NOT NULL,
    topic TEXT NOT NULL,
    item TEXT NOT NULL,  -- empty if it names none
    decision TEXT NOT NULL,
    revision TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (collection, facet, topic, item, decision)
) WITHOUT ROWID;
CREATE INDEX lessons_by_item ON lessons (collection, item, facet);
CREATE INDEX lessons_by_decision ON lessons (collection, decision);

CREATE TABLE captions (
    collection INTEGER NOT NULL,
    item TEXT NOT NULL,
    caption TEXT NOT NULL,
    PRIMARY KEY (collection, item)
) WITHOUT ROWID;

-- The items' own tags, as processors.learning.words.phrase gives them.
CREATE TABLE tags (
    collection INTEGER NOT NULL,
    tag TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (collection, tag, item)
) WITHOUT ROWID;
CREATE INDEX tags_by_item ON tags (collection, item);

-- One row for all byte-identical files.
CREATE TABLE pictures (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    model TEXT NOT NULL,  -- empty with no embedding
    face_model TEXT NOT NULL,  -- empty with no face embeddings
    facts TEXT NOT NULL,
    vector BLOB,
    faces BLOB,
    UNIQUE (collection, sha256)
);
-- Spares reading a page for each picture whose checksum is all that is wanted.
CREATE INDEX pictures_by_number ON pictures (number, sha256, collection);
CREATE INDEX pictures_by_model ON pictures (collection, model);
CREATE INDEX pictures_by_face_model ON pictures (collection, face_model);

CREATE TABLE features (picture INTEGER PRIMARY KEY, local BLOB NOT NULL, thumbnail BLOB NOT NULL);

-- See processors.matching.layout.
CREATE TABLE layouts (
    collection INTEGER NOT NULL,
    band INTEGER NOT NULL,
    picture INTEGER NOT NULL,
    layout INTEGER NOT NULL,
    PRIMARY KEY (collection, band, picture)
) WITHOUT ROWID;
CREATE INDEX layouts_by_picture ON layouts (picture);

CREATE TABLE links (
    collection INTEGER NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    link TEXT NOT NULL,
    PRIMARY KEY (collection, first, second)
) WITHOUT ROWID;
CREATE INDEX links_backwards ON links (collection, second);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    model TEXT NOT NULL,  -- empty with no embedding
    vector BLOB,
    facts TEXT NOT NULL,
    thumbnail BLOB NOT NULL,
    features BLOB NOT NULL,  -- whole and last, so that reading the others skips the text
    UNIQUE (collection, sha256)
);
CREATE INDEX documents_by_model ON documents (collection, model);

CREATE TABLE document_keys (
    collection INTEGER NOT NULL,
    key INTEGER NOT NULL,
    document INTEGER NOT NULL,
    PRIMARY KEY (collection, key, document)
) WITHOUT ROWID;
CREATE INDEX keys_by_document ON document_keys (document);

CREATE TABLE document_links (
    collection INTEGER NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    link TEXT NOT NULL,
    PRIMARY KEY (collection, first, second)
) WITHOUT ROWID;
CREATE INDEX document_links_backwards ON document_links (collection, second);

-- Videos and sound recordings. A video is also one of the pictures, by its poster.
CREATE TABLE clips (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    unheard INTEGER NOT NULL,  -- it has sound, and speech was not analysed
    storyboard TEXT NOT NULL,
    "cast" TEXT NOT NULL,  -- a track for each face of its picture
    facts TEXT NOT NULL,
    features BLOB NOT NULL,  -- without the keyframes
    UNIQUE (collection, sha256)
);
CREATE INDEX clips_unheard ON clips (collection) WHERE unheard;

CREATE TABLE keyframes (
    clip INTEGER NOT NULL,
    place INTEGER NOT NULL,
    time REAL NOT NULL,
    vector BLOB,  -- of today's model
    keyframe BLOB NOT NULL,
    UNIQUE (clip, place)
);

CREATE TABLE clip_keys (
    collection INTEGER NOT NULL,
    key INTEGER NOT NULL,
    clip INTEGER NOT NULL,
    PRIMARY KEY (collection, key, clip)
) WITHOUT ROWID;
CREATE INDEX keys_by_clip ON clip_keys (clip);

CREATE TABLE clip_links (
    collection INTEGER NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    link TEXT NOT NULL,
    PRIMARY KEY (collection, first, second)
) WITHOUT ROWID;
CREATE INDEX clip_links_backwards ON clip_links (collection, second);

-- The columns are the fields of processors.grouping.members.Member.
CREATE TABLE items (
    collection INTEGER NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    uri TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    revision TEXT NOT NULL,
    missing INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    excluded INTEGER NOT NULL,
    quality REAL NOT NULL,
    damaged INTEGER NOT NULL,
    pixels INTEGER NOT NULL,
    kind TEXT NOT NULL,
    clutter TEXT,
    camera TEXT,
    reading REAL,
    zone REAL,
    in_utc INTEGER NOT NULL,
    duration REAL NOT NULL,
    has_words INTEGER NOT NULL,
    gps_time REAL,
    day REAL,
    written REAL,
    lat REAL,
    lon REAL,
    wall REAL,
    utc_offset REAL,
    lent_offset REAL,
    copies TEXT,
    scene TEXT,
    redundant INTEGER NOT NULL,
    follows TEXT,
    anchor TEXT,
    instant REAL,
    starts INTEGER NOT NULL,
    stretch TEXT,
    moment TEXT,
    topic TEXT,
    tier INTEGER,
    gain REAL
);
CREATE UNIQUE INDEX items_by_id ON items (collection, id);
CREATE INDEX items_by_sha256 ON items (collection, sha256);
CREATE INDEX items_by_copies ON items (collection, copies) WHERE copies IS NOT NULL;
CREATE INDEX items_by_scene ON items (collection, scene) WHERE scene IS NOT NULL;
CREATE INDEX items_by_moment ON items (collection, moment) WHERE moment IS NOT NULL;
CREATE INDEX items_by_follows ON items (collection, follows) WHERE follows IS NOT NULL;
CREATE INDEX items_by_anchor ON items (collection, anchor) WHERE anchor IS NOT NULL;
CREATE INDEX items_by_day ON items (collection, day) WHERE day IS NOT NULL;
CREATE INDEX items_by_camera ON items (collection, camera, reading) WHERE camera IS NOT NULL;
CREATE INDEX items_by_stretch ON items (collection, stretch) WHERE stretch IS NOT NULL;
CREATE INDEX items_in_time ON items (collection, instant, sha256, id) WHERE instant IS NOT NULL;
CREATE INDEX items_starting ON items (collection, instant) WHERE starts;
CREATE INDEX items_zoned ON items (collection, wall, utc_offset) WHERE utc_offset IS NOT NULL;
CREATE INDEX items_unzoned ON items (collection, wall, anchor)
    WHERE utc_offset IS NULL AND follows IS NULL AND (kind <> 'document' OR day IS NOT NULL);
CREATE INDEX items_by_topic ON items (collection, topic) WHERE kind = 'document';
CREATE INDEX items_to_read ON items (collection, tier, gain DESC, sha256, id)
    WHERE has_words AND tier IS NOT NULL;
CREATE INDEX items_in_summary ON items (collection, tier, gain DESC, sha256, id, size)
    WHERE tier IS NOT NULL;
CREATE INDEX items_outside_summary ON items (collection, excluded, id, size)
    WHERE tier IS NULL AND NOT missing;

-- The columns after the first three are the fields of processors.clocks.visits.Visit.
CREATE TABLE visits (
    collection INTEGER NOT NULL,
    gps INTEGER NOT NULL,
    lot INTEGER NOT NULL,  -- the lowest make up the sample
    scene TEXT NOT NULL,
    camera TEXT NOT NULL,
    first REAL NOT NULL,
    last REAL NOT NULL,
    zone REAL,
    lat REAL,
    lon REAL
);
CREATE INDEX visits_by_scene ON visits (collection, scene);
CREATE INDEX visits_by_lot ON visits (collection, gps, lot);

-- The columns are the fields of processors.grouping.occasions.Outline.
CREATE TABLE outlines (
    collection INTEGER NOT NULL,
    moment TEXT NOT NULL,
    revision TEXT NOT NULL,
    count INTEGER NOT NULL,
    start REAL,
    "end" REAL,
    lat REAL,
    lon REAL,
    looks BLOB NOT NULL,
    concepts BLOB NOT NULL,
    occasion TEXT
);
CREATE UNIQUE INDEX outlines_by_moment ON outlines (collection, moment);
CREATE INDEX outlines_by_occasion ON outlines (collection, occasion);
CREATE INDEX outlines_in_time ON outlines (collection, start, moment);

-- From `key` on, the columns are the fields of processors.faces.sightings.Sighting.
CREATE TABLE faces (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    poor INTEGER NOT NULL,
    person TEXT,
    settled INTEGER NOT NULL DEFAULT 0,  -- the person follows from the cluster
    key TEXT NOT NULL,
    picture TEXT NOT NULL,
    photo TEXT NOT NULL,
    time REAL,
    model TEXT NOT NULL,
    embedding BLOB NOT NULL,
    attire BLOB NOT NULL,
    quality REAL NOT NULL,
    cluster TEXT NOT NULL
);
CREATE INDEX faces_by_number ON faces (collection);
CREATE UNIQUE INDEX faces_by_key ON faces (collection, key);
CREATE INDEX faces_by_picture ON faces (collection, picture, key);
CREATE INDEX faces_by_photo ON faces (collection, photo, key, cluster);
CREATE INDEX faces_by_cluster ON faces (collection, cluster, poor, key);
CREATE INDEX faces_by_person ON faces (collection, person, poor, key, picture, photo);
CREATE INDEX faces_in_time ON faces (collection, time, key) WHERE time IS NOT NULL;
CREATE INDEX faces_unsettled ON faces (collection) WHERE NOT settled;

CREATE TABLE identities (
    collection INTEGER NOT NULL,
    cluster TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT,
    PRIMARY KEY (collection, cluster)
) WITHOUT ROWID;

-- Copies, scenes, moments, occasions, people, clocks and topics.
CREATE TABLE groups (
    collection INTEGER NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    position REAL NOT NULL,  -- lists are in this order
    tally INTEGER NOT NULL,  -- what it adds to the total of its kind
    wasted_bytes INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX groups_by_id ON groups (collection, kind, id);
CREATE INDEX groups_in_order ON groups (collection, kind, position, id);

-- One field of one item in one language.
CREATE TABLE texts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    item TEXT NOT NULL,
    field TEXT NOT NULL,
    language TEXT NOT NULL,
    length INTEGER NOT NULL,
    terms BLOB NOT NULL  -- compressed; the index must be told them to forget them
);
CREATE INDEX texts_by_item ON texts (collection, item, field);
CREATE INDEX texts_by_number ON texts (collection, number, item, field, length);
CREATE VIRTUAL TABLE words USING fts5 (
    terms, content = '', columnsize = 0, tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE word_places USING fts5vocab (words, instance);

-- When each thing last changed. Its event is made from the current state when it is sent.
CREATE TABLE changes (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    version INTEGER NOT NULL,
    UNIQUE (collection, kind, id)
);

-- Journal keys that await a tombstone, or their record without its faces.
CREATE TABLE retired (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL,
    erase INTEGER NOT NULL  -- its item was deleted, so an uploaded original goes too
);
