/* The rows of `history` as an SQL script. A row that is loaded again is updated, unless the stored
 * one comes from a history that reached further. */
#include "base/str.h"
#include "export/internal.h"

enum { ROWS_PER_STATEMENT = 500 };

/* The stored start and end stay if they are closer than this load can tell. */
static const char *update_clause(Arena *arena, const Strings *columns)
{
    static const char *const times[] = {"began_at", "before_at", "ended_at"};
    Text clause = {0};
    text_add(
        &clause,
        "(id) DO UPDATE SET load_order = 0,\n"
        "before_at = CASE WHEN excluded.before_at < events.began_at\n"
        "  AND coalesce(excluded.before_at > events.before_at, TRUE)\n"
        "  THEN excluded.before_at ELSE events.before_at END,\n"
        "ended_at = CASE WHEN events.ended_at < excluded.ended_at\n"
        "  AND events.status = excluded.status THEN events.ended_at ELSE excluded.ended_at END");
    FOR_EACH (const char *, column, *columns)
        if (str_index(*column, times, COUNT_OF(times)) < 0)
            text_printf(&clause, ",\n%s = excluded.%s", *column, *column);
    text_add(&clause, "\nWHERE coalesce(excluded.checked_at >= events.checked_at, TRUE)");
    return text_finish(&clause, arena);
}

/* An open row that began within a host's reports is in doubt until this load writes it again.
 * Without times, nothing says which stored row is which finding, so the new rows replace them. */
static void supersede_stored_rows(Text *out, const Node *hosts)
{
    FOR_EACH_CHILD (host, hosts) {
        const char *first = node_string(node_get(host, "first")),
                   *last = node_string(node_get(host, "last"));
        if (first)
            text_printf(
                out,
                "UPDATE events SET status = 'unsure' WHERE status = 'open' AND before_at >= '%s'\n"
                "  AND checked_at <= '%s' AND host = ",
                first, last);
        else
            text_add(out, "DELETE FROM events WHERE began_at IS NULL AND host = ");
        script_add_string(out, node_string(node_get(host, "host")));
        text_add(out, ";\n");
    }
}

static void add_value(Insert *insert, const Node *value)
{
    if (value && value->kind != NODE_STRING)
        text_printf(insert->out, ", %s", value->text);
    else
        insert_text(insert, node_string(value));
}

static void write_events(Text *out, const Rows *rows)
{
    Arena arena = {0};
    Strings others = {rows->columns.items + 1, .count = rows->columns.count - 1}; /* after the id */
    Insert insert = {out, "events", strings_join_with(&arena, &rows->columns, ", "),
                     .on_conflict = update_clause(&arena, &others)};
    script_begin(out);
    supersede_stored_rows(out, rows->hosts);
    FOR_EACH_CHILD (row, rows->list) {
        insert.parent_key = arena_printf(&arena, "'%s'", node_string(node_get(row, "id")));
        insert_row(&insert);
        FOR_EACH (const char *, column, others)
            add_value(&insert, node_get(row, *column));
        if (insert.rows == ROWS_PER_STATEMENT) {
            insert_end(&insert);
            insert.rows = 0;
        }
    }
    insert_end(&insert);
    script_add_lines(out, sql_events);
    text_add(out, "COMMIT;\n");
    arena_free(&arena);
}

const Renderer sql_renderer = {.events = write_events};
