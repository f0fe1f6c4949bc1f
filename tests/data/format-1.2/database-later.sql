-- Written by clreport 0.3.0 for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.
-- In a line with nested comments, SQLite reads the first half and PostgreSQL the second.
/* /* */ PRAGMA cache_spill = OFF; -- */ 
/* /* */ BEGIN IMMEDIATE; -- */ BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';
/* /* */  -- */ SET LOCAL client_min_messages = warning;
/* /* */  -- */ DO $tables$ BEGIN IF obj_description(to_regclass(
/* /* */  -- */   quote_ident(current_schema()) || '.clreport_tables'), 'pg_class')
/* /* */  -- */   IS DISTINCT FROM '45966194d0b30ab6' THEN
CREATE TABLE IF NOT EXISTS clreport_tables (
  version INTEGER PRIMARY KEY CONSTRAINT tables_are_version_1 CHECK (version = 1));
INSERT INTO clreport_tables VALUES (1) ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS capability_sets (id TEXT PRIMARY KEY) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_properties (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (capability_id, key)) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_extensions (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  extension_index INTEGER NOT NULL, extension TEXT NOT NULL, revision TEXT,
  PRIMARY KEY (capability_id, extension_index)) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_names (
  capability_id TEXT PRIMARY KEY REFERENCES capability_sets ON DELETE CASCADE,
  model TEXT, board TEXT, manufacturer TEXT) /* /* */ WITHOUT ROWID; -- */ ;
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
CREATE TABLE IF NOT EXISTS device_values (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (snapshot_id, device_index, key),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;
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
CREATE TABLE IF NOT EXISTS device_cards (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL, card_index BIGINT NOT NULL,
  PRIMARY KEY (snapshot_id, device_index),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE,
  FOREIGN KEY (snapshot_id, card_index) REFERENCES cards ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS retired_hosts (
  entry_index INTEGER PRIMARY KEY, name TEXT NOT NULL, pattern TEXT);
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
holders AS (SELECT * FROM by_name WHERE place < 2 OR (all_have_ids = 1 AND seconds >= taken_over)),
candidates AS (
  SELECT k.* FROM by_key k
  LEFT JOIN (SELECT machine, min(seconds) AS since FROM holders GROUP BY machine) AS h USING (machine)
  WHERE CASE WHEN k.previous IS NULL OR k.age = 1 OR k.seconds > h.since THEN 1 ELSE 0 END = 1),
held_cards AS (
  SELECT DISTINCT h.*, c.card FROM holders h JOIN clreport_card_ids c ON c.snapshot_id = h.id
  WHERE h.machine IS NOT NULL),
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
/* /* */  -- */ COMMENT ON TABLE clreport_tables IS '45966194d0b30ab6';
/* /* */  -- */ END IF; END $tables$;
COMMIT;
/* /* */ BEGIN IMMEDIATE; -- */ BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';
DELETE FROM retired_hosts;
INSERT INTO retired_hosts (entry_index, name, pattern) VALUES
(0, 'spare', NULL),
(1, 'old-*', 'old-%') ON CONFLICT DO NOTHING;
INSERT INTO snapshots (id, load_order, host, collected_at, source, os, kernel, arch, complete, failed_drivers, device_count) SELECT
'f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'gpu-02', '2026-12-31T02:00:00Z', 'live', 'Ubuntu 24.04.3 LTS', '6.8.0-49-generic', 'x86_64', TRUE, 0, 1
WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE id = 'f53ff467e6ddf366fb5664f9bcad52fb') ON CONFLICT DO NOTHING;
INSERT INTO snapshot_facts (snapshot_id, fact_index, kind, name, value) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'host', 'name', 'gpu-02'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 1, 'host', 'machine_key', 'd5ef9f4ecbc6c9e2ee5a7cfba1154021'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 2, 'host', 'os', 'Ubuntu 24.04.3 LTS'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 3, 'host', 'kernel', '6.8.0-49-generic'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 4, 'host', 'arch', 'x86_64'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 5, 'host', 'cpus', '2'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 6, 'host', 'memory', '25273536512'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 7, 'modules', 'nvidia', '580.178.04'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 8, 'labels', 'rack', 'r7'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 9, 'environment', 'OCL_ICD_VENDORS', '/opt/nvidia'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 10, 'loader', 'name', 'OpenCL ICD Loader'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 11, 'loader', 'vendor', 'OCL Icd free software'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 12, 'loader', 'version', '2.3.1'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 13, 'loader', 'opencl_version', 'OpenCL 3.0'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 14, 'loader', 'vendors', '/opt/nvidia'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 15, 'loader', 'only_driver', '/opt/nvidia/libnvidia.so')) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO machines (snapshot_id, machine_id, product, together, card_count, cards_not_offered, cards_in_doubt) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', NULL, NULL, NULL, 1, '', '')) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO drivers (snapshot_id, driver_index, library, origin, status, detail) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, '/opt/nvidia/libnvidia.so', '/opt/nvidia/nvidia.icd', 'ok', NULL)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO driver_details (snapshot_id, driver_index, path, messages) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, '/opt/nvidia/libnvidia.so', NULL)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO capability_sets (id) VALUES
('d695293aa79631b6') ON CONFLICT DO NOTHING;
INSERT INTO capability_names (capability_id, model, board, manufacturer) VALUES
('d695293aa79631b6', 'NVIDIA H100 80GB HBM3', 'H100 80GB HBM3', 'NVIDIA') ON CONFLICT DO NOTHING;
INSERT INTO capability_properties (capability_id, key, value, number, error) VALUES
('d695293aa79631b6', 'platform.name', 'NVIDIA CUDA', NULL, NULL),
('d695293aa79631b6', 'platform.vendor', 'NVIDIA Corporation', NULL, NULL),
('d695293aa79631b6', 'platform.version', 'OpenCL 3.0 CUDA 13.0.100', NULL, NULL),
('d695293aa79631b6', 'platform.numeric_version', '3.0.0', NULL, NULL),
('d695293aa79631b6', 'platform.profile', 'FULL_PROFILE', NULL, NULL),
('d695293aa79631b6', 'platform.extensions', '["cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_device_uuid", "cl_khr_external_memory", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore", "cl_khr_external_semaphore_opaque_fd", "cl_khr_fp64", "cl_khr_gl_event", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_icd", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_pci_bus_info", "cl_khr_semaphore", "cl_nv_compiler_options", "cl_nv_copy_opts", "cl_nv_create_buffer", "cl_nv_device_attribute_query", "cl_nv_kernel_attribute", "cl_nv_pragma_unroll"]', NULL, NULL),
('d695293aa79631b6', 'platform.extensions_with_version', '[{"name": "cl_khr_3d_image_writes", "version": "1.0.0"}, {"name": "cl_khr_byte_addressable_store", "version": "1.0.0"}, {"name": "cl_khr_device_uuid", "version": "1.0.0"}, {"name": "cl_khr_external_memory", "version": "1.0.0"}, {"name": "cl_khr_external_memory_opaque_fd", "version": "1.0.0"}, {"name": "cl_khr_external_semaphore", "version": "1.0.0"}, {"name": "cl_khr_external_semaphore_opaque_fd", "version": "1.0.0"}, {"name": "cl_khr_fp64", "version": "1.0.0"}, {"name": "cl_khr_gl_event", "version": "1.0.0"}, {"name": "cl_khr_global_int32_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_global_int32_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_icd", "version": "1.0.0"}, {"name": "cl_khr_int64_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_int64_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_local_int32_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_local_int32_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_pci_bus_info", "version": "1.0.0"}, {"name": "cl_khr_semaphore", "version": "1.0.0"}, {"name": "cl_nv_compiler_options", "version": "1.0.0"}, {"name": "cl_nv_copy_opts", "version": "1.0.0"}, {"name": "cl_nv_create_buffer", "version": "1.0.0"}, {"name": "cl_nv_device_attribute_query", "version": "1.0.0"}, {"name": "cl_nv_kernel_attribute", "version": "1.0.0"}, {"name": "cl_nv_pragma_unroll", "version": "1.0.0"}]', NULL, NULL),
('d695293aa79631b6', 'platform.icd_suffix_khr', 'NV', NULL, NULL),
('d695293aa79631b6', 'platform.host_timer_resolution', '0', 0, NULL),
('d695293aa79631b6', 'platform.semaphore_types_khr', NULL, NULL, 'CL_INVALID_VALUE'),
('d695293aa79631b6', 'platform.semaphore_import_handle_types_khr', '["CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"]', NULL, NULL),
('d695293aa79631b6', 'platform.semaphore_export_handle_types_khr', '[]', NULL, NULL),
('d695293aa79631b6', 'platform.external_memory_import_handle_types_khr', '["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"]', NULL, NULL),
('d695293aa79631b6', 'name', 'NVIDIA H100 80GB HBM3', NULL, NULL),
('d695293aa79631b6', 'vendor', 'NVIDIA Corporation', NULL, NULL),
('d695293aa79631b6', 'vendor_id', '4318', 4318, NULL),
('d695293aa79631b6', 'type', '{"raw": 4, "flags": ["CL_DEVICE_TYPE_GPU"]}', 4, NULL),
('d695293aa79631b6', 'available', 'true', 1, NULL),
('d695293aa79631b6', 'version', 'OpenCL 3.0 CUDA', NULL, NULL),
('d695293aa79631b6', 'numeric_version', '3.0.0', NULL, NULL),
('d695293aa79631b6', 'driver_version', '580.178.04', NULL, NULL),
('d695293aa79631b6', 'profile', 'FULL_PROFILE', NULL, NULL),
('d695293aa79631b6', 'opencl_c_version', 'OpenCL C 1.2', NULL, NULL),
('d695293aa79631b6', 'opencl_c_all_versions', '[{"name": "OpenCL C", "version": "1.0.0"}, {"name": "OpenCL C", "version": "1.1.0"}, {"name": "OpenCL C", "version": "1.2.0"}, {"name": "OpenCL C", "version": "3.0.0"}]', NULL, NULL),
('d695293aa79631b6', 'latest_conformance_version_passed', 'v2025-04-04-00', NULL, NULL),
('d695293aa79631b6', 'max_compute_units', '114', 114, NULL),
('d695293aa79631b6', 'max_clock_frequency', '1980', 1980, NULL),
('d695293aa79631b6', 'address_bits', '64', 64, NULL),
('d695293aa79631b6', 'endian_little', 'true', 1, NULL),
('d695293aa79631b6', 'execution_capabilities', '{"raw": 1, "flags": ["CL_EXEC_KERNEL"]}', 1, NULL),
('d695293aa79631b6', 'max_work_item_dimensions', '3', 3, NULL),
('d695293aa79631b6', 'max_work_item_sizes', '[1024, 1024, 64]', NULL, NULL),
('d695293aa79631b6', 'max_work_group_size', '1024', 1024, NULL),
('d695293aa79631b6', 'preferred_work_group_size_multiple', '32', 32, NULL),
('d695293aa79631b6', 'non_uniform_work_group_support', 'false', 0, NULL),
('d695293aa79631b6', 'work_group_collective_functions_support', 'false', 0, NULL),
('d695293aa79631b6', 'max_num_sub_groups', '0', 0, NULL),
('d695293aa79631b6', 'sub_group_independent_forward_progress', 'false', 0, NULL),
('d695293aa79631b6', 'local_mem_type', 'CL_LOCAL', NULL, NULL),
('d695293aa79631b6', 'max_constant_args', '9', 9, NULL),
('d695293aa79631b6', 'global_mem_cache_type', 'CL_READ_WRITE_CACHE', NULL, NULL),
('d695293aa79631b6', 'global_mem_cacheline_size', '128', 128, NULL),
('d695293aa79631b6', 'error_correction_support', 'true', 1, NULL),
('d695293aa79631b6', 'host_unified_memory', 'false', 0, NULL),
('d695293aa79631b6', 'mem_base_addr_align', '4096', 4096, NULL),
('d695293aa79631b6', 'min_data_type_align_size', '128', 128, NULL),
('d695293aa79631b6', 'svm_capabilities', '{"raw": 1, "flags": ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"]}', 1, NULL),
('d695293aa79631b6', 'generic_address_space_support', 'false', 0, NULL),
('d695293aa79631b6', 'atomic_memory_capabilities', '{"raw": 17, "flags": ["CL_DEVICE_ATOMIC_ORDER_RELAXED", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"]}', 17, NULL),
('d695293aa79631b6', 'atomic_fence_capabilities', '{"raw": 19, "flags": ["CL_DEVICE_ATOMIC_ORDER_RELAXED", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"]}', 19, NULL),
('d695293aa79631b6', 'preferred_platform_atomic_alignment', '0', 0, NULL),
('d695293aa79631b6', 'preferred_global_atomic_alignment', '0', 0, NULL),
('d695293aa79631b6', 'preferred_local_atomic_alignment', '0', 0, NULL),
('d695293aa79631b6', 'single_fp_config', '{"raw": 191, "flags": ["CL_FP_DENORM", "CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_ROUND_TO_ZERO", "CL_FP_ROUND_TO_INF", "CL_FP_FMA", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"]}', 191, NULL),
('d695293aa79631b6', 'double_fp_config', '{"raw": 63, "flags": ["CL_FP_DENORM", "CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_ROUND_TO_ZERO", "CL_FP_ROUND_TO_INF", "CL_FP_FMA"]}', 63, NULL),
('d695293aa79631b6', 'preferred_vector_width_char', '1', 1, NULL),
('d695293aa79631b6', 'preferred_vector_width_short', '1', 1, NULL),
('d695293aa79631b6', 'preferred_vector_width_int', '1', 1, NULL),
('d695293aa79631b6', 'preferred_vector_width_long', '1', 1, NULL),
('d695293aa79631b6', 'preferred_vector_width_half', '0', 0, NULL),
('d695293aa79631b6', 'preferred_vector_width_float', '1', 1, NULL),
('d695293aa79631b6', 'preferred_vector_width_double', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_char', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_short', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_int', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_long', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_half', '0', 0, NULL),
('d695293aa79631b6', 'native_vector_width_float', '1', 1, NULL),
('d695293aa79631b6', 'native_vector_width_double', '1', 1, NULL),
('d695293aa79631b6', 'image_support', 'true', 1, NULL),
('d695293aa79631b6', 'image2d_max_width', '32768', 32768, NULL),
('d695293aa79631b6', 'image2d_max_height', '32768', 32768, NULL),
('d695293aa79631b6', 'image3d_max_width', '16384', 16384, NULL),
('d695293aa79631b6', 'image3d_max_height', '16384', 16384, NULL),
('d695293aa79631b6', 'image3d_max_depth', '16384', 16384, NULL),
('d695293aa79631b6', 'image_max_array_size', '2048', 2048, NULL),
('d695293aa79631b6', 'image_pitch_alignment', '0', 0, NULL),
('d695293aa79631b6', 'image_base_address_alignment', '0', 0, NULL),
('d695293aa79631b6', 'max_read_image_args', '256', 256, NULL),
('d695293aa79631b6', 'max_write_image_args', '32', 32, NULL),
('d695293aa79631b6', 'max_read_write_image_args', '0', 0, NULL),
('d695293aa79631b6', 'max_samplers', '32', 32, NULL),
('d695293aa79631b6', 'compiler_available', 'true', 1, NULL),
('d695293aa79631b6', 'linker_available', 'true', 1, NULL),
('d695293aa79631b6', 'max_parameter_size', '32764', 32764, NULL),
('d695293aa79631b6', 'opencl_c_features', '[{"name": "__opencl_c_3d_image_writes", "version": "3.0.0"}, {"name": "__opencl_c_fp64", "version": "3.0.0"}, {"name": "__opencl_c_images", "version": "3.0.0"}, {"name": "__opencl_c_int64", "version": "3.0.0"}]', NULL, NULL),
('d695293aa79631b6', 'il_version', '[]', NULL, NULL),
('d695293aa79631b6', 'ils_with_version', '[]', NULL, NULL),
('d695293aa79631b6', 'built_in_kernels', '[]', NULL, NULL),
('d695293aa79631b6', 'built_in_kernels_with_version', '[]', NULL, NULL),
('d695293aa79631b6', 'queue_on_host_properties', '{"raw": 3, "flags": ["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE"]}', 3, NULL),
('d695293aa79631b6', 'profiling_timer_resolution', '1000', 1000, NULL),
('d695293aa79631b6', 'device_enqueue_capabilities', '{"raw": 0, "flags": [], "size": 4}', 0, NULL),
('d695293aa79631b6', 'queue_on_device_properties', '{"raw": 0, "flags": []}', 0, NULL),
('d695293aa79631b6', 'max_on_device_queues', '0', 0, NULL),
('d695293aa79631b6', 'max_on_device_events', '0', 0, NULL),
('d695293aa79631b6', 'pipe_support', 'false', 0, NULL),
('d695293aa79631b6', 'max_pipe_args', '0', 0, NULL),
('d695293aa79631b6', 'pipe_max_active_reservations', '0', 0, NULL),
('d695293aa79631b6', 'partition_max_sub_devices', '1', 1, NULL),
('d695293aa79631b6', 'partition_properties', '[]', NULL, NULL),
('d695293aa79631b6', 'partition_affinity_domain', '{"raw": 0, "flags": []}', 0, NULL),
('d695293aa79631b6', 'partition_type', '[]', NULL, NULL),
('d695293aa79631b6', 'reference_count', '1', 1, NULL),
('d695293aa79631b6', 'preferred_interop_user_sync', 'false', 0, NULL),
('d695293aa79631b6', 'extensions', '["cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_device_uuid", "cl_khr_external_memory", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore", "cl_khr_external_semaphore_opaque_fd", "cl_khr_fp64", "cl_khr_gl_event", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_icd", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_pci_bus_info", "cl_khr_semaphore", "cl_nv_compiler_options", "cl_nv_copy_opts", "cl_nv_create_buffer", "cl_nv_device_attribute_query", "cl_nv_kernel_attribute", "cl_nv_pragma_unroll"]', NULL, NULL),
('d695293aa79631b6', 'extensions_with_version', '[{"name": "cl_khr_3d_image_writes", "version": "1.0.0"}, {"name": "cl_khr_byte_addressable_store", "version": "1.0.0"}, {"name": "cl_khr_device_uuid", "version": "1.0.0"}, {"name": "cl_khr_external_memory", "version": "1.0.0"}, {"name": "cl_khr_external_memory_opaque_fd", "version": "1.0.0"}, {"name": "cl_khr_external_semaphore", "version": "1.0.0"}, {"name": "cl_khr_external_semaphore_opaque_fd", "version": "1.0.0"}, {"name": "cl_khr_fp64", "version": "1.0.0"}, {"name": "cl_khr_gl_event", "version": "1.0.0"}, {"name": "cl_khr_global_int32_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_global_int32_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_icd", "version": "1.0.0"}, {"name": "cl_khr_int64_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_int64_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_local_int32_base_atomics", "version": "1.0.0"}, {"name": "cl_khr_local_int32_extended_atomics", "version": "1.0.0"}, {"name": "cl_khr_pci_bus_info", "version": "1.0.0"}, {"name": "cl_khr_semaphore", "version": "1.0.0"}, {"name": "cl_nv_compiler_options", "version": "1.0.0"}, {"name": "cl_nv_copy_opts", "version": "1.0.0"}, {"name": "cl_nv_create_buffer", "version": "1.0.0"}, {"name": "cl_nv_device_attribute_query", "version": "1.0.0"}, {"name": "cl_nv_kernel_attribute", "version": "1.0.0"}, {"name": "cl_nv_pragma_unroll", "version": "1.0.0"}]', NULL, NULL),
('d695293aa79631b6', 'semaphore_types_khr', NULL, NULL, 'CL_INVALID_VALUE'),
('d695293aa79631b6', 'semaphore_import_handle_types_khr', '["CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"]', NULL, NULL),
('d695293aa79631b6', 'semaphore_export_handle_types_khr', '[]', NULL, NULL),
('d695293aa79631b6', 'external_memory_import_handle_types_khr', '["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"]', NULL, NULL),
('d695293aa79631b6', 'external_memory_import_assume_linear_images_handle_types_khr', '[]', NULL, NULL),
('d695293aa79631b6', 'compute_capability_major_nv', '9', 9, NULL),
('d695293aa79631b6', 'compute_capability_minor_nv', '0', 0, NULL),
('d695293aa79631b6', 'warp_size_nv', '32', 32, NULL),
('d695293aa79631b6', 'registers_per_block_nv', '65536', 65536, NULL),
('d695293aa79631b6', 'integrated_memory_nv', 'false', 0, NULL),
('d695293aa79631b6', 'gpu_overlap_nv', 'true', 1, NULL),
('d695293aa79631b6', 'attribute_async_engine_count_nv', '3', 3, NULL),
('d695293aa79631b6', 'kernel_exec_timeout_nv', 'false', 0, NULL),
('d695293aa79631b6', 'probe_kernel', '{"status": "passed"}', NULL, NULL),
('d695293aa79631b6', 'probe_fp64', '{"status": "passed"}', NULL, NULL),
('d695293aa79631b6', 'probe_fp16', '{"status": "skipped", "message": "cl_khr_fp16 is not advertised"}', NULL, NULL),
('d695293aa79631b6', 'probe_images', '{"status": "passed"}', NULL, NULL),
('d695293aa79631b6', 'kernel_preferred_work_group_size_multiple', '64', 64, NULL),
('d695293aa79631b6', 'image_formats', '{"image2d": {"read_only": ["CL_R/CL_FLOAT", "CL_RGBA/CL_UNORM_INT8"], "write_only": ["CL_RGBA/CL_UNORM_INT8"], "read_write": ["CL_RGBA/CL_UNORM_INT8"], "kernel_read_and_write": ["CL_RGBA/CL_UNORM_INT8"]}}', NULL, NULL),
('d695293aa79631b6', 'user_kernels', '[{"file": "kernels/clear.cl", "digest": "36b442db43faf6da", "status": "passed", "kernels": [{"name": "clear", "kernel_work_group_size": 1024, "kernel_private_mem_size": {"value": 0, "unit": "bytes"}, "kernel_local_mem_size": {"value": 4096, "unit": "bytes"}}]}, {"file": "kernels/scale.cl (double)", "digest": "d57a90aa3ba0482c", "source_digest": "a5cf7a21f4cf5f28", "status": "passed", "kernels": [{"name": "scale", "kernel_work_group_size": 1024, "kernel_private_mem_size": {"value": 0, "unit": "bytes"}, "kernel_local_mem_size": {"value": 4096, "unit": "bytes"}}]}]', NULL, NULL) ON CONFLICT DO NOTHING;
INSERT INTO capability_extensions (capability_id, extension_index, extension, revision) VALUES
('d695293aa79631b6', 0, 'cl_khr_3d_image_writes', '1.0.0'),
('d695293aa79631b6', 1, 'cl_khr_byte_addressable_store', '1.0.0'),
('d695293aa79631b6', 2, 'cl_khr_device_uuid', '1.0.0'),
('d695293aa79631b6', 3, 'cl_khr_external_memory', '1.0.0'),
('d695293aa79631b6', 4, 'cl_khr_external_memory_opaque_fd', '1.0.0'),
('d695293aa79631b6', 5, 'cl_khr_external_semaphore', '1.0.0'),
('d695293aa79631b6', 6, 'cl_khr_external_semaphore_opaque_fd', '1.0.0'),
('d695293aa79631b6', 7, 'cl_khr_fp64', '1.0.0'),
('d695293aa79631b6', 8, 'cl_khr_gl_event', '1.0.0'),
('d695293aa79631b6', 9, 'cl_khr_global_int32_base_atomics', '1.0.0'),
('d695293aa79631b6', 10, 'cl_khr_global_int32_extended_atomics', '1.0.0'),
('d695293aa79631b6', 11, 'cl_khr_icd', '1.0.0'),
('d695293aa79631b6', 12, 'cl_khr_int64_base_atomics', '1.0.0'),
('d695293aa79631b6', 13, 'cl_khr_int64_extended_atomics', '1.0.0'),
('d695293aa79631b6', 14, 'cl_khr_local_int32_base_atomics', '1.0.0'),
('d695293aa79631b6', 15, 'cl_khr_local_int32_extended_atomics', '1.0.0'),
('d695293aa79631b6', 16, 'cl_khr_pci_bus_info', '1.0.0'),
('d695293aa79631b6', 17, 'cl_khr_semaphore', '1.0.0'),
('d695293aa79631b6', 18, 'cl_nv_compiler_options', '1.0.0'),
('d695293aa79631b6', 19, 'cl_nv_copy_opts', '1.0.0'),
('d695293aa79631b6', 20, 'cl_nv_create_buffer', '1.0.0'),
('d695293aa79631b6', 21, 'cl_nv_device_attribute_query', '1.0.0'),
('d695293aa79631b6', 22, 'cl_nv_kernel_attribute', '1.0.0'),
('d695293aa79631b6', 23, 'cl_nv_pragma_unroll', '1.0.0') ON CONFLICT DO NOTHING;
INSERT INTO devices (snapshot_id, capability_id, device_index, platform, driver, name, vendor, type, driver_version, version, opencl_c_version, fingerprint, uuid, pci_address, available, max_compute_units, max_clock_frequency, global_mem_size, max_mem_alloc_size, local_mem_size, max_constant_buffer_size, max_work_group_size, error_correction_support, image_support, fp64, fp16, probe_kernel) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 'd695293aa79631b6', 0, 'NVIDIA CUDA', '/opt/nvidia/libnvidia.so', 'NVIDIA H100 80GB HBM3', 'NVIDIA Corporation', 'gpu', '580.178.04', 'OpenCL 3.0 CUDA', 'OpenCL C 1.2', '2c000fac5f2482ce', '01020304-0506-0708-090a-0b0c0d0e0f00', 'pci-0000:00:06.0', TRUE, 114, 1980, 85017493504, 21254373376, 49152, 65536, 1024, TRUE, TRUE, TRUE, FALSE, 'passed')) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO device_values (snapshot_id, device_index, key, value, number, error) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'uuid', '01020304-0506-0708-090a-0b0c0d0e0f00', CAST(NULL AS BIGINT), NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'driver_uuid', '00000000-1111-2222-3333-000000000100', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'luid_valid', 'false', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'node_mask', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'global_mem_size', '85017493504', 85017493504, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'max_mem_alloc_size', '21254373376', 21254373376, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'local_mem_size', '49152', 49152, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'max_constant_buffer_size', '65536', 65536, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'global_mem_cache_size', '4325376', 4325376, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'max_global_variable_size', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'global_variable_preferred_total_size', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'image_max_buffer_size', '268435456', 268435456, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'printf_buffer_size', '1048576', 1048576, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'queue_on_device_preferred_size', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'queue_on_device_max_size', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'pipe_max_packet_size', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'pci_bus_info_khr', '0000:00:06.0', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'pci_domain_id_nv', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'pci_bus_id_nv', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'pci_slot_id_nv', '6', 6, NULL)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO cards (snapshot_id, card_index, pci_slot, offered, pci_address, vendor_id, device_id, subsystem_vendor_id, subsystem_device_id, revision, class, uuid, serial, unique_id, kernel_driver, vbios, firmware, virtual_function, numa_node, link_width, bar_size, correctable_errors, uncorrectable_errors, temperature) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, '0000:00:06.0', TRUE, 'pci-0000:00:06.0', '0x10de', '0x2330', '0x10de', '0x16c0', '0xa1', '0x030200', 'GPU-00000000-1111-2222-3333-000000000200', '1650000000001', NULL, 'nvidia', '96.00.a5.00.1a', '580.178.04', CAST(NULL AS BOOLEAN), CAST(NULL AS BIGINT), 16, 274877906944, 12, 0, 41)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO card_values (snapshot_id, card_index, key, value, number, error) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.address', '0000:00:06.0', CAST(NULL AS BIGINT), NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.name', 'GH100[H100 SXM5 80GB]', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.vendor_id', '4318', 4318, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.device_id', '9008', 9008, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.subsystem_vendor_id', '4318', 4318, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.subsystem_device_id', '5824', 5824, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.revision', '161', 161, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.class', '197120', 197120, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.part_number', '692-2G520-0200-000', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.serial', '1650000000001', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.uuid', '00000000-1111-2222-3333-000000000200', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.kernel_driver', 'nvidia', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.vbios', '96.00.a5.00.1a', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.firmware', '580.178.04', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.mig_mode', 'disabled', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.compute_mode', 'default', NULL, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.power_limit', '500', 500, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.default_power_limit', '700', 700, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.link_width', '16', 16, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.bar_size', '274877906944', 274877906944, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.correctable_errors', '12', 12, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.uncorrectable_errors', '0', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.remapped_rows', '1', 1, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.row_remap_pending', 'false', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.row_remap_failed', 'false', 0, NULL),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 'card.temperature', '41', 41, NULL)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO card_nodes (snapshot_id, card_index, node_index, path, access) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 0, '/dev/nvidia0', 'ok'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 1, '/dev/nvidiactl', 'ok'),
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 2, '/dev/nvidia-uvm', 'ok')) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
INSERT INTO device_cards (snapshot_id, device_index, card_index) SELECT * FROM (VALUES
('f53ff467e6ddf366dd3b681ab2b20ce5', 0, 0)) AS v
WHERE (SELECT load_order FROM snapshots WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5') = 0 ON CONFLICT DO NOTHING;
UPDATE snapshots SET load_order = (SELECT max(load_order) + 1 FROM snapshots)
WHERE id = 'f53ff467e6ddf366dd3b681ab2b20ce5' AND (load_order = 0);
DELETE FROM capability_sets WHERE NOT EXISTS
  (SELECT 1 FROM devices WHERE capability_id = capability_sets.id);
COMMIT;
-- Written by clreport 0.3.0 for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.
-- In a line with nested comments, SQLite reads the first half and PostgreSQL the second.
/* /* */ PRAGMA cache_spill = OFF; -- */ 
/* /* */ BEGIN IMMEDIATE; -- */ BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';
/* /* */  -- */ SET LOCAL client_min_messages = warning;
/* /* */  -- */ DO $tables$ BEGIN IF obj_description(to_regclass(
/* /* */  -- */   quote_ident(current_schema()) || '.clreport_tables'), 'pg_class')
/* /* */  -- */   IS DISTINCT FROM '45966194d0b30ab6' THEN
CREATE TABLE IF NOT EXISTS clreport_tables (
  version INTEGER PRIMARY KEY CONSTRAINT tables_are_version_1 CHECK (version = 1));
INSERT INTO clreport_tables VALUES (1) ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS capability_sets (id TEXT PRIMARY KEY) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_properties (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (capability_id, key)) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_extensions (
  capability_id TEXT NOT NULL REFERENCES capability_sets ON DELETE CASCADE,
  extension_index INTEGER NOT NULL, extension TEXT NOT NULL, revision TEXT,
  PRIMARY KEY (capability_id, extension_index)) /* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS capability_names (
  capability_id TEXT PRIMARY KEY REFERENCES capability_sets ON DELETE CASCADE,
  model TEXT, board TEXT, manufacturer TEXT) /* /* */ WITHOUT ROWID; -- */ ;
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
CREATE TABLE IF NOT EXISTS device_values (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL,
  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,
  PRIMARY KEY (snapshot_id, device_index, key),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;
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
CREATE TABLE IF NOT EXISTS device_cards (
  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL, card_index BIGINT NOT NULL,
  PRIMARY KEY (snapshot_id, device_index),
  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE,
  FOREIGN KEY (snapshot_id, card_index) REFERENCES cards ON DELETE CASCADE)
/* /* */ WITHOUT ROWID; -- */ ;
CREATE TABLE IF NOT EXISTS retired_hosts (
  entry_index INTEGER PRIMARY KEY, name TEXT NOT NULL, pattern TEXT);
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
holders AS (SELECT * FROM by_name WHERE place < 2 OR (all_have_ids = 1 AND seconds >= taken_over)),
candidates AS (
  SELECT k.* FROM by_key k
  LEFT JOIN (SELECT machine, min(seconds) AS since FROM holders GROUP BY machine) AS h USING (machine)
  WHERE CASE WHEN k.previous IS NULL OR k.age = 1 OR k.seconds > h.since THEN 1 ELSE 0 END = 1),
held_cards AS (
  SELECT DISTINCT h.*, c.card FROM holders h JOIN clreport_card_ids c ON c.snapshot_id = h.id
  WHERE h.machine IS NOT NULL),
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
/* /* */  -- */ COMMENT ON TABLE clreport_tables IS '45966194d0b30ab6';
/* /* */  -- */ END IF; END $tables$;
COMMIT;
/* /* */ BEGIN IMMEDIATE; -- */ BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';
UPDATE events SET status = 'unsure' WHERE status = 'open' AND before_at >= '2026-12-30T02:00:00Z'
  AND checked_at <= '2026-12-31T02:00:00Z' AND host = 'gpu-02';
INSERT INTO events (id, host, began_at, ended_at, status, severity, rule, platform, device, devices, locations, property, item, old_value, new_value, message, cause, context, accepted, before_at, checked_at, file, named_at, subject_key, loss_key, gain_key) VALUES
('fb1484b4279a3a0a', 'gpu-02', '2026-12-31T02:00:00Z', NULL, 'open', 'regression', 'limit-reduced', 'NVIDIA CUDA', 'NVIDIA H100 80GB HBM3', 1, '0000:00:06.0', 'max_compute_units', NULL, '132', '114', 'max_compute_units fell from 132 to 114 (-13.6%)', NULL, NULL, false, '2026-12-30T02:00:00Z', '2026-12-31T02:00:00Z', 'h100-later.json', '2026-12-31T02:00:00Z', 'e41471b2b1d264e1', 'b8407f518c3bfec7', NULL),
('c662197cef183482', 'gpu-02', '2026-12-31T02:00:00Z', NULL, 'open', 'warning', 'performance-reduced', 'NVIDIA CUDA', 'NVIDIA H100 80GB HBM3', 1, '0000:00:06.0', 'card.power_limit', NULL, '700', '500', 'power_limit fell from 700 W to 500 W (-28.6%)', NULL, NULL, false, '2026-12-30T02:00:00Z', '2026-12-31T02:00:00Z', 'h100-later.json', '2026-12-31T02:00:00Z', '2ad93d2689d41cdb', 'a65851f4c50e2129', NULL),
('933f584c82b97450', 'gpu-02', '2026-12-31T02:00:00Z', NULL, 'other', 'info', 'host-renamed', NULL, NULL, NULL, NULL, NULL, NULL, 'gpu-01', 'gpu-02', 'the host was renamed from gpu-01 to gpu-02', NULL, NULL, false, '2026-12-30T02:00:00Z', '2026-12-31T02:00:00Z', 'h100-later.json', '2026-12-31T02:00:00Z', '08d2a0588d76f2af', NULL, NULL) ON CONFLICT (id) DO UPDATE SET load_order = 0,
before_at = CASE WHEN excluded.before_at < events.began_at
  AND coalesce(excluded.before_at > events.before_at, TRUE)
  THEN excluded.before_at ELSE events.before_at END,
ended_at = CASE WHEN events.ended_at < excluded.ended_at
  AND events.status = excluded.status THEN events.ended_at ELSE excluded.ended_at END,
host = excluded.host,
status = excluded.status,
severity = excluded.severity,
rule = excluded.rule,
platform = excluded.platform,
device = excluded.device,
devices = excluded.devices,
locations = excluded.locations,
property = excluded.property,
item = excluded.item,
old_value = excluded.old_value,
new_value = excluded.new_value,
message = excluded.message,
cause = excluded.cause,
context = excluded.context,
accepted = excluded.accepted,
checked_at = excluded.checked_at,
file = excluded.file,
named_at = excluded.named_at,
subject_key = excluded.subject_key,
loss_key = excluded.loss_key,
gain_key = excluded.gain_key
WHERE coalesce(excluded.checked_at >= events.checked_at, TRUE);
UPDATE events SET load_order = (SELECT max(load_order) + 1 FROM events) WHERE load_order = 0;
UPDATE events SET (host, named_at) = (
  SELECT r.host, r.named_at FROM events r WHERE r.rule = 'host-renamed'
    AND r.old_value = events.host AND r.before_at >= events.named_at ORDER BY r.began_at LIMIT 1)
WHERE EXISTS (
  SELECT 1 FROM events r WHERE r.rule = 'host-renamed'
    AND r.old_value = events.host AND r.before_at >= events.named_at);
UPDATE events SET status = 'replaced' WHERE EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.before_at < events.began_at AND events.before_at < o.began_at
    AND coalesce(events.ended_at > o.began_at, TRUE) AND o.load_order <> events.load_order
    AND (o.checked_at, o.load_order) > (events.checked_at, events.load_order));
UPDATE events SET (before_at, began_at) = (
  SELECT o.before_at, o.began_at FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.status = 'replaced' AND o.before_at >= events.before_at AND o.began_at <= events.began_at
  ORDER BY o.began_at LIMIT 1)
WHERE status <> 'replaced' AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.status = 'replaced' AND o.before_at >= events.before_at AND o.began_at <= events.began_at);
DELETE FROM events WHERE status = 'replaced';
UPDATE events SET (status, ended_at, checked_at) = (
  SELECT o.status, o.ended_at, o.checked_at FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.before_at IS NULL
    AND o.began_at >= events.began_at AND o.began_at <= events.checked_at
    AND o.checked_at > events.checked_at ORDER BY o.checked_at DESC LIMIT 1)
WHERE ended_at IS NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.before_at IS NULL
    AND o.began_at >= events.began_at AND o.began_at <= events.checked_at
    AND o.checked_at > events.checked_at);
DELETE FROM events WHERE before_at IS NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.loss_key IS NOT NULL
    AND (o.began_at < events.began_at OR (o.began_at = events.began_at AND o.before_at IS NOT NULL))
    AND coalesce(o.ended_at > events.began_at, TRUE));
UPDATE events SET (status, ended_at, checked_at) = (
  SELECT CASE WHEN events.status = 'other' THEN 'other' ELSE 'resolved' END,
    min(o.began_at), min(o.began_at) FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.gain_key = events.loss_key AND o.began_at > events.checked_at)
WHERE ended_at IS NULL AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.gain_key = events.loss_key AND o.began_at > events.checked_at
    AND NOT EXISTS (
      SELECT 1 FROM events rival WHERE (rival.host, rival.subject_key) = (o.host, o.subject_key)
        AND rival.loss_key = o.gain_key AND rival.id <> events.id
        AND rival.ended_at IS NULL AND rival.began_at < o.began_at));
DELETE FROM events WHERE gain_key IS NOT NULL AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.loss_key = events.gain_key AND o.ended_at = events.began_at);
UPDATE events SET status = 'unsure' WHERE status = 'open' AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND (o.gain_key IS NOT NULL OR (o.loss_key = events.loss_key AND o.locations IS NOT NULL))
    AND o.began_at > events.checked_at);
COMMIT;
