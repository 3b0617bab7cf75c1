#pragma once

#include "reconciler/sqlite/database.hpp"

namespace reconciler::state {

// docs/single-view.md describes this format. A released step never changes: add one.
inline const sqlite::Format kViewFormat = {0x52454356,
                                           {R"(
  CREATE TABLE sources (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, id_field TEXT, system TEXT,
    shape INTEGER, document TEXT);
  CREATE TABLE fields (name TEXT);

  CREATE TABLE masters (id INTEGER PRIMARY KEY AUTOINCREMENT, heir INTEGER);
  CREATE INDEX masters_by_heir ON masters (heir) WHERE heir IS NOT NULL;
  CREATE TABLE members (source INTEGER PRIMARY KEY, master INTEGER);
  CREATE INDEX members_by_master ON members (master);

  CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, review INTEGER, master INTEGER, field TEXT,
    value TEXT, created INTEGER);
  CREATE INDEX decisions_by_master ON decisions (master);
  CREATE INDEX decisions_by_review ON decisions (review);
  CREATE TABLE decided_sources (
    decision INTEGER REFERENCES decisions ON DELETE CASCADE, source INTEGER, is_other INTEGER,
    PRIMARY KEY (decision, source)) WITHOUT ROWID;
  CREATE INDEX decided_sources_by_source ON decided_sources (source);

  CREATE TABLE planned (
    job INTEGER, id INTEGER, source INTEGER, was INTEGER, becomes INTEGER,
    PRIMARY KEY (job, id, source)) WITHOUT ROWID;

  CREATE TABLE tally (sources INTEGER, changes INTEGER);
  INSERT INTO tally VALUES (0, 0);
  CREATE TABLE model (saved TEXT);
  INSERT INTO model VALUES ('');
)",
                                            R"(
  ALTER TABLE model ADD report TEXT DEFAULT 'null';

  ALTER TABLE decisions ADD actor TEXT DEFAULT '';
  ALTER TABLE decisions ADD note TEXT DEFAULT '';
  CREATE TABLE outbox (
    token TEXT, action TEXT, actor TEXT, note TEXT, time INTEGER, job INTEGER, review INTEGER,
    members TEXT, detail TEXT);
  INSERT INTO outbox
    SELECT 'upgrade', iif(review = 0, iif(kind = 'apart', 'take-out', kind),
                          iif(kind = 'merge', 'accept', 'reject')), '', '', created, 0, review,
      (SELECT json_group_array(sources.id) FROM sources WHERE serial IN (
         SELECT source FROM decided_sources WHERE decision = decisions.id
         UNION SELECT source FROM members WHERE master = decisions.master)),
      json_object('decision', CAST(id AS TEXT))
    FROM decisions ORDER BY id;

  ALTER TABLE tally ADD owes_reviews INTEGER DEFAULT 0;
  ALTER TABLE sources ADD own_id TEXT;
  ALTER TABLE sources ADD uncorrected TEXT;
  CREATE UNIQUE INDEX sources_by_own_id ON sources (own_id, system) WHERE own_id IS NOT NULL;

  CREATE TABLE columns (
    id INTEGER PRIMARY KEY, system TEXT, name TEXT, field TEXT, is_given INTEGER,
    brought_by INTEGER, UNIQUE (system, name));
  INSERT INTO columns SELECT NULL, coalesce(system, ''), name, name, 0, 0
    FROM fields LEFT JOIN (SELECT DISTINCT system FROM sources) ORDER BY fields.rowid;
  DROP TABLE fields;
  CREATE TABLE renamings (system TEXT PRIMARY KEY, renaming TEXT) WITHOUT ROWID;

  CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, system TEXT, actor TEXT, columns TEXT,
    counts TEXT, created INTEGER, undone INTEGER DEFAULT 0, has_written INTEGER, is_exact INTEGER,
    serial_before INTEGER, serial_after INTEGER, master_before INTEGER, sources_before INTEGER,
    changes_before INTEGER);
  CREATE INDEX exact_imports ON imports (id) WHERE is_exact;
  CREATE TABLE former_sources (
    import INTEGER REFERENCES imports ON DELETE CASCADE, serial INTEGER, id TEXT, id_field TEXT,
    system TEXT, shape INTEGER, document TEXT, own_id TEXT, uncorrected TEXT,
    PRIMARY KEY (import, serial));
  CREATE INDEX former_sources_by_id ON former_sources (id);
  CREATE TABLE former_members (
    import INTEGER REFERENCES imports ON DELETE CASCADE, source INTEGER, master INTEGER,
    PRIMARY KEY (import, source)) WITHOUT ROWID;
  CREATE TABLE former_masters (
    import INTEGER REFERENCES imports ON DELETE CASCADE, id INTEGER, heir INTEGER,
    PRIMARY KEY (import, id)) WITHOUT ROWID;
  CREATE TABLE former_columns (
    import INTEGER REFERENCES imports ON DELETE CASCADE, id INTEGER, system TEXT, name TEXT,
    field TEXT, is_given INTEGER, brought_by INTEGER, PRIMARY KEY (import, id)) WITHOUT ROWID;
  CREATE TABLE former_model (
    import INTEGER PRIMARY KEY REFERENCES imports ON DELETE CASCADE, saved TEXT, report TEXT);

  CREATE TABLE erased (hash TEXT PRIMARY KEY, tag INTEGER) WITHOUT ROWID;
  CREATE TABLE secret (key BLOB);
  INSERT INTO secret VALUES (randomblob(32));
)",
                                            R"(
  CREATE TABLE freed_ids (hash TEXT PRIMARY KEY, system TEXT) WITHOUT ROWID;
)"}};

}  // namespace reconciler::state
