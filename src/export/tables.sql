-- The start of every script: it creates whatever does not exist yet. A change to an existing table
-- needs a new version number, and statements here that migrate the old table.
--
-- In a line with nested comments, SQLite reads the first half and PostgreSQL the second. Empty
-- lines and comments such as this one are left out of the program. WITHOUT ROWID makes SQLite keep a
-- table in the index of its key, and not in both.

CREATE TABLE IF NOT EXISTS clreport_tables (
  version INTEGER PRIMARY KEY CONSTRAINT tables_are_version_1 CHECK (version = 1));
INSERT INTO clreport_tables VALUES (1) ON CONFLICT DO NOTHING;

-- The answers that identical devices share are stored once, as a capability set.
CREATE TABLE IF NOT EXISTS capability_sets (id TEXT PRIMARY KEY) /* /* */ WITHOUT ROWID; -- */ ;

CREATE TABLE IF NOT EXISTS capability_properties (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (capability_id, key)) /* /* */ WITHOUT ROWID; -- */ ;

CREATE TABLE IF NOT EXISTS capability_extensions (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  extension_index INTEGER NOT NULL, extension TEXT NOT NULL, revision TEXT,
  PRIMARY KEY (capability_id, extension_index)) /* /* */ WITHOUT ROWID; -- */ ;

-- A device whose board is known only from its card has that in device_values.
CREATE TABLE IF NOT EXISTS capability_names (
  capability_id TEXT PRIMARY KEY REFERENCES capability_sets ON DELETE CASCADE,
  model TEXT, board TEXT, manufacturer TEXT) /* /* */ WITHOUT ROWID; -- */ ;

-- A snapshot is one report. Its columns, and a device's, are those of columns.c.
CREATE TABLE IF NOT EXISTS snapshots (
  id TEXT PRIMARY KEY,
  load_order BIGINT NOT NULL,
  host TEXT,
  collected_at TIMESTAMPTZ,
  source TEXT,
  os TEXT,
  kernel TEXT,
  arch TEXT,
  complete BOOLEAN,
  failed_drivers BIGINT,
  device_count BIGINT);
CREATE INDEX IF NOT EXISTS snapshots_by_load_order ON snapshots (load_order);
-- A host's name may be too long for PostgreSQL's usual index.
CREATE INDEX IF NOT EXISTS snapshots_by_host ON snapshots
/* /* */ (host); -- */ USING hash (host);

CREATE TABLE IF NOT EXISTS snapshot_facts (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  fact_index INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT,
  PRIMARY KEY (snapshot_id, fact_index)) /* /* */ WITHOUT ROWID; -- */ ;

CREATE INDEX IF NOT EXISTS machine_keys ON snapshot_facts (snapshot_id, value)
  WHERE kind = 'host' AND name = 'machine_key';

CREATE TABLE IF NOT EXISTS drivers (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  driver_index INTEGER NOT NULL,
  library TEXT NOT NULL, origin TEXT, status TEXT NOT NULL, detail TEXT,
  PRIMARY KEY (snapshot_id, driver_index)) /* /* */ WITHOUT ROWID; -- */ ;

CREATE TABLE IF NOT EXISTS devices (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  capability_id TEXT NOT NULL REFERENCES capability_sets,
  device_index BIGINT,
  platform TEXT,
  driver TEXT,
  name TEXT,
  vendor TEXT,
  type TEXT,
  driver_version TEXT,
  version TEXT,
  opencl_c_version TEXT,
  fingerprint TEXT,
  uuid TEXT,
  pci_address TEXT,
  available BOOLEAN,
  max_compute_units BIGINT,
  max_clock_frequency BIGINT,
  global_mem_size BIGINT,
  max_mem_alloc_size BIGINT,
  local_mem_size BIGINT,
  max_constant_buffer_size BIGINT,
  max_work_group_size BIGINT,
  error_correction_support BOOLEAN,
  image_support BOOLEAN,
  fp64 BOOLEAN,
  fp16 BOOLEAN,
  probe_kernel TEXT,
  PRIMARY KEY (snapshot_id, device_index)) /* /* */ WITHOUT ROWID; -- */ ;
CREATE INDEX IF NOT EXISTS devices_by_capability ON devices (capability_id);

-- The answers that differ between identical devices: identity, memory sizes and volatile values.
CREATE TABLE IF NOT EXISTS device_values (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (snapshot_id, device_index, key),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;

-- A report that has none of these facts has no row.
CREATE TABLE IF NOT EXISTS machines (
  snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
  machine_id TEXT,
  product TEXT,
  together TEXT,
  card_count BIGINT,
  cards_not_offered TEXT,
  cards_in_doubt TEXT) /* /* */ WITHOUT ROWID; -- */ ;

CREATE TABLE IF NOT EXISTS driver_details (
  snapshot_id TEXT NOT NULL, driver_index INTEGER NOT NULL, path TEXT, messages TEXT,
  PRIMARY KEY (snapshot_id, driver_index),
  FOREIGN KEY (snapshot_id, driver_index) REFERENCES drivers ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;

-- Every GPU and accelerator on the PCI bus, whether or not a platform lists it.
CREATE TABLE IF NOT EXISTS cards (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  card_index BIGINT NOT NULL,
  pci_slot TEXT,
  offered BOOLEAN,
  pci_address TEXT,
  vendor_id TEXT,
  device_id TEXT,
  subsystem_vendor_id TEXT,
  subsystem_device_id TEXT,
  revision TEXT,
  class TEXT,
  uuid TEXT,
  serial TEXT,
  unique_id TEXT,
  kernel_driver TEXT,
  vbios TEXT,
  firmware TEXT,
  virtual_function BOOLEAN,
  numa_node BIGINT,
  link_width BIGINT,
  bar_size BIGINT,
  correctable_errors BIGINT,
  uncorrectable_errors BIGINT,
  temperature BIGINT,
  PRIMARY KEY (snapshot_id, card_index)) /* /* */ WITHOUT ROWID; -- */ ;

-- Every fact of a card, so that a new row of the property table needs no new column.
CREATE TABLE IF NOT EXISTS card_values (
  snapshot_id TEXT NOT NULL, card_index BIGINT NOT NULL,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (snapshot_id, card_index, key),
  FOREIGN KEY (snapshot_id, card_index) REFERENCES cards ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;

CREATE TABLE IF NOT EXISTS card_nodes (
  snapshot_id TEXT NOT NULL, card_index BIGINT NOT NULL,
  node_index INTEGER NOT NULL, path TEXT NOT NULL, access TEXT NOT NULL,
  PRIMARY KEY (snapshot_id, card_index, node_index),
  FOREIGN KEY (snapshot_id, card_index) REFERENCES cards ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;

-- A partitioned card has several devices.
CREATE TABLE IF NOT EXISTS device_cards (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL, card_index BIGINT NOT NULL,
  PRIMARY KEY (snapshot_id, device_index),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE,
  FOREIGN KEY (snapshot_id, card_index) REFERENCES cards ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;

-- The `retired` of the last policy that was given. `pattern` is for LIKE, and null for a plain name.
CREATE TABLE IF NOT EXISTS retired_hosts (
  entry_index INTEGER PRIMARY KEY, name TEXT NOT NULL, pattern TEXT);

-- What `history` found. Its columns are those of history/rows.c, and it outlives the snapshots.
CREATE TABLE IF NOT EXISTS events (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  began_at TIMESTAMPTZ,
  ended_at TIMESTAMPTZ,
  status TEXT NOT NULL,
  severity TEXT NOT NULL,
  rule TEXT NOT NULL,
  platform TEXT,
  device TEXT,
  devices BIGINT,
  locations TEXT,
  property TEXT,
  item TEXT,
  old_value TEXT,
  new_value TEXT,
  message TEXT NOT NULL,
  cause TEXT,
  context TEXT,
  accepted BOOLEAN NOT NULL,
  before_at TIMESTAMPTZ,
  checked_at TIMESTAMPTZ,
  file TEXT,
  named_at TIMESTAMPTZ, subject_key TEXT NOT NULL, loss_key TEXT, gain_key TEXT,
  load_order BIGINT NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS events_by_host ON events
/* /* */ (host, subject_key); -- */ USING hash (host);
CREATE INDEX IF NOT EXISTS events_of_renames ON events
/* /* */ (old_value) -- */ USING hash (old_value)
  WHERE rule = 'host-renamed';

-- Deleting a snapshot deletes every row that only it used. SQLite's shell ignores foreign keys, so
-- triggers cascade instead. The last one removes rows that were orphaned before they existed.
-- An existing trigger is never replaced, so new tables get triggers with new names.
/* /* */ CREATE TRIGGER IF NOT EXISTS prune_snapshot AFTER DELETE ON snapshots BEGIN
  DELETE FROM snapshot_facts WHERE snapshot_id = old.id;
  DELETE FROM drivers WHERE snapshot_id = old.id;
  DELETE FROM devices WHERE snapshot_id = old.id;
END;
CREATE TRIGGER IF NOT EXISTS prune_device AFTER DELETE ON devices BEGIN
  DELETE FROM device_values WHERE snapshot_id = old.snapshot_id AND device_index = old.device_index;
  DELETE FROM capability_sets WHERE id = old.capability_id
    AND NOT EXISTS (SELECT 1 FROM devices WHERE capability_id = old.capability_id);
END;
CREATE TRIGGER IF NOT EXISTS prune_capability_set AFTER DELETE ON capability_sets BEGIN
  DELETE FROM capability_properties WHERE capability_id = old.id;
  DELETE FROM capability_extensions WHERE capability_id = old.id;
END;
CREATE TRIGGER IF NOT EXISTS prune_machine AFTER DELETE ON snapshots BEGIN
  DELETE FROM machines WHERE snapshot_id = old.id;
  DELETE FROM driver_details WHERE snapshot_id = old.id;
  DELETE FROM device_cards WHERE snapshot_id = old.id;
  DELETE FROM card_nodes WHERE snapshot_id = old.id;
  DELETE FROM card_values WHERE snapshot_id = old.id;
  DELETE FROM cards WHERE snapshot_id = old.id;
END;
CREATE TRIGGER IF NOT EXISTS prune_names AFTER DELETE ON capability_sets BEGIN
  DELETE FROM capability_names WHERE capability_id = old.id;
END;
CREATE TRIGGER IF NOT EXISTS adopt_no_orphans AFTER INSERT ON snapshots BEGIN
  DELETE FROM snapshot_facts WHERE snapshot_id = new.id;
  DELETE FROM drivers WHERE snapshot_id = new.id;
  DELETE FROM devices WHERE snapshot_id = new.id;
END; -- */

-- In PostgreSQL the foreign keys cascade, which leaves only the capability sets. A load may be about
-- to use one of those, so deleting snapshots first takes the lock that a load holds.
/* /* */ -- */ CREATE OR REPLACE FUNCTION clreport_prune() RETURNS trigger
/* /* */ -- */   LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
/* /* */ -- */   PERFORM pg_advisory_xact_lock(1668051557);
/* /* */ -- */   DELETE FROM capability_sets WHERE TG_WHEN = 'AFTER' AND NOT EXISTS
/* /* */ -- */     (SELECT 1 FROM devices WHERE capability_id = capability_sets.id);
/* /* */ -- */   RETURN NULL; END $$;
/* /* */ -- */ DROP TRIGGER IF EXISTS prune_snapshot ON snapshots;
/* /* */ -- */ CREATE TRIGGER prune_snapshot AFTER DELETE ON snapshots EXECUTE FUNCTION clreport_prune();
/* /* */ -- */ DROP TRIGGER IF EXISTS wait_for_load ON snapshots;
/* /* */ -- */ CREATE TRIGGER wait_for_load BEFORE DELETE ON snapshots EXECUTE FUNCTION clreport_prune();

-- The next three views have the rules of model/identity.c and model/machines.c. They are
-- replaced, as are those that follow from them, so that an old database gets the present rules.

-- A snapshot that release 0.2.0 loaded has only the machine id, from which SQL cannot make the key.
/* /* */ DROP VIEW IF EXISTS clreport_keys; CREATE VIEW -- */ CREATE OR REPLACE VIEW
clreport_keys AS SELECT s.id, s.host, s.load_order, f.value AS machine_key, m.machine_id,
/* /* */ CAST(strftime('%s', s.collected_at) AS INTEGER) -- */ CAST(extract(epoch FROM s.collected_at) AS BIGINT)
  AS seconds, coalesce(f.value, m.machine_id) AS machine
  FROM snapshots s LEFT JOIN machines m ON m.snapshot_id = s.id
  LEFT JOIN snapshot_facts f ON f.snapshot_id = s.id AND f.kind = 'host' AND f.name = 'machine_key';

/* /* */ DROP VIEW IF EXISTS clreport_card_ids; CREATE VIEW -- */ CREATE OR REPLACE VIEW
clreport_card_ids AS SELECT * FROM (
  SELECT snapshot_id, CASE WHEN ltrim(substr(uuid, 5), '0fF-:.') <> '' THEN uuid
                           WHEN ltrim(unique_id, '0fF-:.') <> '' THEN unique_id
                           WHEN ltrim(serial, '0fF-:.') <> '' THEN serial END AS card
  FROM cards) AS best WHERE card IS NOT NULL;

-- The last snapshot of each machine that has a name, or that left it for the name `renamed_to`.
-- `place < 2`, the CASE of `candidates` and each DISTINCT change no result. They keep both planners
-- from a plan that is quadratic or reads every card, so run `ci/bench sql` after any change here.
/* /* */ DROP VIEW IF EXISTS clreport_machines; CREATE VIEW -- */ CREATE OR REPLACE VIEW
clreport_machines AS WITH
by_key AS (
  SELECT *, row_number() OVER w AS age, lead(seconds) OVER w AS previous FROM clreport_keys
  WINDOW w AS (PARTITION BY host, machine ORDER BY seconds DESC NULLS LAST, load_order DESC)),
last_of_key AS (
  SELECT *, CASE WHEN machine IS NOT NULL AND EXISTS (
    SELECT 1 FROM clreport_card_ids WHERE snapshot_id = id) THEN 1 ELSE 0 END AS has_ids
  FROM by_key WHERE age = 1),
by_name AS (
  SELECT *, row_number() OVER w AS place, min(has_ids) OVER w AS all_have_ids,
    max(coalesce(previous, seconds - 43200)) OVER (PARTITION BY host) AS taken_over
  FROM last_of_key WINDOW w AS (PARTITION BY host ORDER BY seconds DESC NULLS LAST, load_order DESC)),
-- Behind the latest snapshot of a name, only another machine of the same round counts.
holders AS (SELECT * FROM by_name WHERE place < 2 OR (all_have_ids = 1 AND seconds >= taken_over)),
-- These can go on from a holder: the first and last under a name and key, and later ones of its key.
candidates AS (
  SELECT k.* FROM by_key k
  LEFT JOIN (SELECT machine, min(seconds) AS since FROM holders GROUP BY machine) AS h USING (machine)
  WHERE CASE WHEN k.previous IS NULL OR k.age = 1 OR k.seconds > h.since THEN 1 ELSE 0 END = 1),
held_cards AS (
  SELECT DISTINCT h.*, c.card FROM holders h JOIN clreport_card_ids c ON c.snapshot_id = h.id
  WHERE h.machine IS NOT NULL),
-- Where each of their cards was next, on a machine of the same name or of the same key. CROSS JOIN
-- fixes SQLite's order.
sightings AS (
  SELECT h.id, h.host, k.id AS next_id, k.host AS next_host, k.seconds,
    row_number() OVER (PARTITION BY h.id, h.card ORDER BY k.seconds, k.host) AS turn
  FROM candidates k CROSS JOIN clreport_card_ids c CROSS JOIN held_cards h
  WHERE c.snapshot_id = k.id AND h.card = c.card AND CASE WHEN k.host = h.host
    THEN (k.seconds, k.load_order) > (h.seconds, h.load_order)
    ELSE k.seconds > h.seconds AND k.machine IS NOT NULL
      AND coalesce(k.machine_key = h.machine_key, k.machine_id = h.machine_id, TRUE) END),
next_reports AS (
  SELECT DISTINCT *, (SELECT id FROM clreport_keys WHERE host = next_host AND seconds < s.seconds
                      ORDER BY seconds DESC LIMIT 1) AS before_next
  FROM sightings s WHERE turn = 1),
-- A name that already had cards of its own, or none at all, is a clone that was given the card.
successors AS (
  SELECT id, next_host, row_number() OVER (PARTITION BY id ORDER BY seconds, next_host) AS turn
  FROM next_reports n
  WHERE next_host = host OR before_next IS NULL
    OR EXISTS (SELECT 1 FROM clreport_card_ids a JOIN clreport_card_ids b USING (card)
               WHERE a.snapshot_id = before_next AND b.snapshot_id = n.id)
    OR (EXISTS (SELECT 1 FROM clreport_card_ids WHERE snapshot_id = before_next) AND NOT EXISTS (
      SELECT 1 FROM clreport_card_ids a JOIN clreport_card_ids b USING (card)
      WHERE a.snapshot_id = before_next AND b.snapshot_id = next_id)))
SELECT h.id AS snapshot_id, h.host, h.place, s.next_host AS renamed_to,
  lower(h.host) IN (SELECT lower(name) FROM retired_hosts) OR EXISTS (
    SELECT 1 FROM retired_hosts WHERE lower(h.host) LIKE lower(pattern) ESCAPE '!') AS retired
FROM holders h LEFT JOIN successors s ON s.id = h.id AND s.turn = 1
WHERE s.next_host IS NULL OR s.next_host <> h.host;

/* /* */ DROP VIEW IF EXISTS hosts; CREATE VIEW -- */ CREATE OR REPLACE VIEW
hosts AS SELECT host,
  CASE WHEN machines = 0 THEN 'renamed' WHEN retired THEN 'retired' ELSE 'active' END AS status,
  first_seen, last_seen, CASE WHEN machines = 0 THEN next_name END AS renamed_to, machines
FROM (SELECT host, retired, count(*) - count(renamed_to) AS machines,
        max(CASE WHEN place = 1 THEN renamed_to END) AS next_name
      FROM clreport_machines GROUP BY host, retired) AS names
JOIN (SELECT host, min(collected_at) AS first_seen, max(collected_at) AS last_seen
      FROM snapshots GROUP BY host) AS times USING (host);

/* /* */ DROP VIEW IF EXISTS latest_snapshots; CREATE VIEW -- */ CREATE OR REPLACE VIEW
latest_snapshots AS SELECT * FROM snapshots WHERE id IN (
  SELECT snapshot_id FROM clreport_machines WHERE renamed_to IS NULL AND NOT retired);

/* /* */ DROP VIEW IF EXISTS latest_devices; CREATE VIEW -- */ CREATE OR REPLACE VIEW
latest_devices AS SELECT s.host, s.collected_at, d.*, n.model,
    coalesce((SELECT value FROM device_values v WHERE key = 'board'
      AND (v.snapshot_id, v.device_index) = (d.snapshot_id, d.device_index)), n.board) AS board,
    n.manufacturer
  FROM latest_snapshots s JOIN devices d ON d.snapshot_id = s.id
  LEFT JOIN capability_names n ON n.capability_id = d.capability_id;

/* /* */ DROP VIEW IF EXISTS latest_cards; CREATE VIEW -- */ CREATE OR REPLACE VIEW
latest_cards AS SELECT s.host, s.collected_at, m.machine_id, m.product, c.*,
    (SELECT value FROM card_values v WHERE key = 'card.name'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS name,
    (SELECT value FROM card_values v WHERE key = 'card.part_number'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS part_number,
    (SELECT value FROM card_values v WHERE key = 'card.mig_mode'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS mig_mode,
    (SELECT value FROM card_values v WHERE key = 'card.compute_mode'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS compute_mode,
    (SELECT number FROM card_values v WHERE key = 'card.power_limit'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS power_limit,
    (SELECT number FROM card_values v WHERE key = 'card.default_power_limit'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS default_power_limit,
    (SELECT number FROM card_values v WHERE key = 'card.remapped_rows'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS remapped_rows,
    (SELECT number = 1 FROM card_values v WHERE key = 'card.row_remap_pending'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS row_remap_pending,
    (SELECT number = 1 FROM card_values v WHERE key = 'card.row_remap_failed'
      AND (v.snapshot_id, v.card_index) = (c.snapshot_id, c.card_index)) AS row_remap_failed
  FROM latest_snapshots s JOIN machines m ON m.snapshot_id = s.id
  JOIN cards c ON c.snapshot_id = s.id;

/* /* */ CREATE VIEW IF NOT EXISTS -- */ CREATE OR REPLACE VIEW
device_properties AS
  SELECT d.snapshot_id, d.device_index, p.key, p.value, p.number, p.error
  FROM devices d JOIN capability_properties p ON p.capability_id = d.capability_id
  UNION ALL SELECT snapshot_id, device_index, key, value, number, error FROM device_values;

/* /* */ CREATE VIEW IF NOT EXISTS -- */ CREATE OR REPLACE VIEW
device_extensions AS
  SELECT d.snapshot_id, d.device_index, e.extension, e.revision
  FROM devices d JOIN capability_extensions e ON e.capability_id = d.capability_id;
