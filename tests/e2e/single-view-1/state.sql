-- state.db as release 0.2.0 wrote it. Never regenerate this; a new version gets a new folder.
PRAGMA application_id = 1380270922;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, status TEXT, time INTEGER, cause TEXT,
    job INTEGER, review INTEGER, undoes INTEGER, key TEXT, reason TEXT, message TEXT,
    expired INTEGER DEFAULT 0);
CREATE TABLE heartbeat (id INTEGER PRIMARY KEY, time INTEGER);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, options TEXT, cause TEXT, call TEXT,
    session TEXT, created INTEGER, status TEXT, started INTEGER, finished INTEGER, done INTEGER,
    total INTEGER, counts TEXT, error TEXT);
CREATE TABLE mentions (hash INTEGER, entry INTEGER, PRIMARY KEY (hash, entry)) WITHOUT ROWID;
CREATE TABLE plans (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, plan BLOB);
CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT, resource BLOB UNIQUE, call TEXT, session TEXT,
    due INTEGER, attempts INTEGER DEFAULT 0, key TEXT, error TEXT);
CREATE TABLE review_members (
    hash INTEGER, review INTEGER REFERENCES reviews ON DELETE CASCADE,
    PRIMARY KEY (hash, review)) WITHOUT ROWID;
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, status TEXT, topic TEXT, reason TEXT,
    message TEXT, detail TEXT, created INTEGER, seen INTEGER, decided INTEGER, merge INTEGER,
    plan BLOB);
CREATE INDEX entries_by_job ON entries (job);
CREATE INDEX entries_by_key ON entries (key);
CREATE INDEX entries_pending ON entries (id) WHERE status IN ('adding', 'removing');
CREATE INDEX reviews_by_topic ON reviews (topic);
CREATE INDEX reviews_by_status ON reviews (status);
CREATE INDEX reviews_by_merge ON reviews (merge);
CREATE INDEX review_members_by_review ON review_members (review);
CREATE INDEX queue_by_due ON queue (due);
DELETE FROM "sqlite_sequence";
COMMIT;
