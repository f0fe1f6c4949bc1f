/* The start of a script: it creates what is not there yet. A change to an existing table needs a
 * new version, and statements here that bring the old one up to it. */
#include "export/export.h"

#include "export/sql_dialects.h"

#define TABLES_VERSION "1"
#define CREATE_VIEW EITHER("CREATE VIEW IF NOT EXISTS", "CREATE OR REPLACE VIEW")

static const char opening[] =
    "-- Written by " PACKAGE_STRING " for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.\n"
    "-- In a line with nested comments, SQLite reads the first half and PostgreSQL the second.\n"
    "BEGIN;\n" EITHER(
        "",
        "SET LOCAL client_min_messages = warning;") "CREATE TABLE IF NOT EXISTS clreport_tables (\n"
                                                    "  version INTEGER PRIMARY KEY CONSTRAINT "
                                                    "tables_are_version_" TABLES_VERSION
                                                    " CHECK (version = " TABLES_VERSION "));\n"
                                                    "INSERT INTO clreport_tables VALUES "
                                                    "(" TABLES_VERSION ") ON CONFLICT DO NOTHING;\n"
                                                    "CREATE TABLE IF NOT EXISTS capability_sets "
                                                    "(id TEXT PRIMARY KEY);\n"
                                                    "CREATE TABLE IF NOT EXISTS "
                                                    "capability_properties (\n"
                                                    "  capability_id TEXT NOT NULL REFERENCES "
                                                    "capability_sets ON DELETE CASCADE,\n"
                                                    "  key TEXT NOT NULL, value TEXT, number "
                                                    "BIGINT, error TEXT,\n"
                                                    "  PRIMARY KEY (capability_id, key));\n"
                                                    "CREATE TABLE IF NOT EXISTS "
                                                    "capability_extensions (\n"
                                                    "  capability_id TEXT NOT NULL REFERENCES "
                                                    "capability_sets ON DELETE CASCADE,\n"
                                                    "  extension_index INTEGER NOT NULL, extension "
                                                    "TEXT NOT NULL, revision TEXT,\n"
                                                    "  PRIMARY KEY (capability_id, "
                                                    "extension_index));\n"
                                                    "CREATE TABLE IF NOT EXISTS snapshots (\n"
                                                    "  id TEXT PRIMARY KEY,\n"
                                                    "  load_order BIGINT NOT NULL";

static const char between[] =
    ");\n"
    "CREATE INDEX IF NOT EXISTS snapshots_by_load_order ON snapshots (load_order);\n"
    "CREATE TABLE IF NOT EXISTS snapshot_facts (\n"
    "  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,\n"
    "  fact_index INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT,\n"
    "  PRIMARY KEY (snapshot_id, fact_index));\n"
    "CREATE TABLE IF NOT EXISTS drivers (\n"
    "  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,\n"
    "  driver_index INTEGER NOT NULL,\n"
    "  library TEXT NOT NULL, origin TEXT, status TEXT NOT NULL, detail TEXT,\n"
    "  PRIMARY KEY (snapshot_id, driver_index));\n"
    "CREATE TABLE IF NOT EXISTS devices (\n"
    "  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,\n"
    "  capability_id TEXT NOT NULL REFERENCES capability_sets";

static const char closing[] =
    ",\n  PRIMARY KEY (snapshot_id, device_index));\n"
    "CREATE TABLE IF NOT EXISTS device_values (\n"
    "  snapshot_id TEXT NOT NULL, device_index BIGINT NOT NULL,\n"
    "  key TEXT NOT NULL, value TEXT, number BIGINT, error TEXT,\n"
    "  PRIMARY KEY (snapshot_id, device_index, key),\n"
    "  FOREIGN KEY (snapshot_id, device_index) REFERENCES devices ON DELETE CASCADE);\n" CREATE_VIEW
    "latest_snapshots AS SELECT * FROM snapshots WHERE id IN (\n"
    "  SELECT id FROM (\n"
    "    SELECT id, row_number() OVER (\n"
    "      PARTITION BY host ORDER BY collected_at DESC NULLS LAST, load_order DESC) AS age\n"
    "    FROM snapshots) AS ranked WHERE age = 1);\n" CREATE_VIEW
    "latest_devices AS SELECT s.host, s.collected_at, d.*\n"
    "  FROM latest_snapshots s JOIN devices d ON d.snapshot_id = s.id;\n" CREATE_VIEW
    "device_properties AS\n"
    "  SELECT d.snapshot_id, d.device_index, p.key, p.value, p.number, p.error\n"
    "  FROM devices d JOIN capability_properties p ON p.capability_id = d.capability_id\n"
    "  UNION ALL SELECT snapshot_id, device_index, key, value, number, error FROM "
    "device_values;\n" CREATE_VIEW "device_extensions AS\n"
    "  SELECT d.snapshot_id, d.device_index, e.extension, e.revision\n"
    "  FROM devices d JOIN capability_extensions e ON e.capability_id = d.capability_id;\n";

static void write_columns(Text *out, const Column *columns)
{
    static const char *const types[] = {
        [COLUMN_TEXT] = "TEXT",
        [COLUMN_INTEGER] = "BIGINT",
        [COLUMN_BOOLEAN] = "BOOLEAN",
        [COLUMN_TIME] = "TIMESTAMPTZ",
    };
    for (const Column *column = columns; column->name; column++)
        if (sql_has_column(column))
            text_printf(out, ",\n  %s %s", column->name, types[column->type]);
}

void sql_write_head(Text *out)
{
    text_add(out, opening);
    write_columns(out, host_columns);
    text_add(out, between);
    write_columns(out, device_columns);
    text_add(out, closing);
}
