/* The statements of a script that both SQLite and PostgreSQL can load. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "export/internal.h"

/* Where the two databases need different syntax, a line has both forms. PostgreSQL nests block
 * comments and SQLite does not, so each reads only its own half. */
#define SQLITE_HALF "/* /* */ "
#define POSTGRESQL_HALF " -- */ "
#define ONLY_POSTGRESQL SQLITE_HALF POSTGRESQL_HALF

/* A transaction starts by taking a lock, so that concurrent loads wait for each other. SQLite
 * applies its busy timeout only to a lock taken before the first read. The number of PostgreSQL's
 * advisory lock is arbitrary, and tables.sql has it too. */
#define BEGIN_TRANSACTION                                                                          \
    SQLITE_HALF "BEGIN IMMEDIATE;" POSTGRESQL_HALF                                                 \
                "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';\n"

static void write_hex(Text *out, const char *text)
{
    for (; *text; text++)
        text_printf(out, "%02x", (uint8_t)*text);
}

/* Text with a backslash or anything but printable ASCII is written in hex, so that no client
 * encoding, server setting or line-based SQL shell can misinterpret it. */
void script_add_string(Text *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '\\' && !utf8_starts_inline_command(end))
        end++;
    if (*end) {
        text_add(out, SQLITE_HALF "CAST(X'");
        write_hex(out, text);
        text_add(out, "' AS TEXT)" POSTGRESQL_HALF "convert_from(decode('");
        write_hex(out, text);
        text_add(out, "', 'hex'), 'UTF8')\n");
        return;
    }
    text_add_char(out, '\'');
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1) {
        text_add_bytes(out, text, (size_t)(quote - text));
        text_add(out, "''");
    }
    text_add(out, text);
    text_add_char(out, '\'');
}

void insert_text(Insert *insert, const char *text)
{
    text_add(insert->out, text ? ", " : ", NULL");
    if (text)
        script_add_string(insert->out, text);
}

/* In a subquery, PostgreSQL infers the type text for a column of bare NULLs, so the first row has a
 * cast. */
void insert_null(Insert *insert, const char *type)
{
    if (insert->condition && insert->rows == 1)
        text_printf(insert->out, ", CAST(NULL AS %s)", type);
    else
        text_add(insert->out, ", NULL");
}

/* A number too large for the signed BIGINT becomes NULL, but `value` still has it as text. */
void insert_number(Insert *insert, bool is_known, uint64_t number)
{
    if (!is_known || number > INT64_MAX) {
        insert_null(insert, "BIGINT");
        return;
    }
    text_add(insert->out, ", ");
    text_add_uint(insert->out, number);
}

void insert_boolean(Insert *insert, bool is_known, bool value)
{
    if (is_known)
        text_add(insert->out, value ? ", TRUE" : ", FALSE");
    else
        insert_null(insert, "BOOLEAN");
}

void insert_row(Insert *insert)
{
    if (insert->rows++ == 0)
        text_printf(insert->out, "INSERT INTO %s (%s) %sVALUES\n(%s", insert->table,
                    insert->columns, insert->condition ? "SELECT * FROM (" : "",
                    insert->parent_key);
    else
        text_printf(insert->out, "),\n(%s", insert->parent_key);
}

void insert_indexed_row(Insert *insert, size_t index)
{
    insert_row(insert);
    insert_number(insert, true, index);
}

void insert_end(const Insert *insert)
{
    if (insert->rows == 0)
        return;
    if (insert->condition)
        text_printf(insert->out, ")) AS v\nWHERE %s", insert->condition);
    else
        text_add_char(insert->out, ')');
    text_printf(insert->out, " ON CONFLICT %s;\n", str_or(insert->on_conflict, "DO NOTHING"));
}

void script_add_lines(Text *out, const char *const *lines)
{
    for (; *lines; lines++)
        text_add(out, *lines);
}

void script_begin_transaction(Text *out)
{
    text_add(out, BEGIN_TRANSACTION);
}

/* In PostgreSQL, even a definition that changes nothing needs the tables' owner, and locks readers
 * out. So the definitions run only if a comment does not yet have their digest, and in a
 * transaction of their own. SQLite lets readers in until a commit, as long as it keeps the changes
 * in memory. */
void script_begin(Text *out)
{
    uint64_t digest = 0;
    for (const char *const *line = sql_tables; *line; line++)
        digest = hash_string(digest, *line);
    text_add(out,
             "-- Written by " PACKAGE_STRING " for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.\n"
             "-- In a line with nested comments, SQLite reads the first half and PostgreSQL the "
             "second.\n" SQLITE_HALF "PRAGMA cache_spill = OFF;" POSTGRESQL_HALF
             "\n" BEGIN_TRANSACTION);
    text_printf(
        out,
        ONLY_POSTGRESQL
        "SET LOCAL client_min_messages = warning;\n" ONLY_POSTGRESQL
        "DO $tables$ BEGIN IF obj_description(to_regclass(\n" ONLY_POSTGRESQL
        "  quote_ident(current_schema()) || '.clreport_tables'), 'pg_class')\n" ONLY_POSTGRESQL
        "  IS DISTINCT FROM '%016" PRIx64 "' THEN\n",
        digest);
    script_add_lines(out, sql_tables);
    text_printf(out,
                ONLY_POSTGRESQL "COMMENT ON TABLE clreport_tables IS '%016" PRIx64
                                "';\n" ONLY_POSTGRESQL "END IF; END $tables$;\n"
                                "COMMIT;\n" BEGIN_TRANSACTION,
                digest);
}
