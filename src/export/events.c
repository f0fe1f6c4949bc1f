/* The rows of `history` as an SQL script. A row that is loaded again is updated, unless the stored
 * one comes from a history that reached further. */
#include "base/str.h"
#include "export/internal.h"

enum { ROWS_PER_STATEMENT = 500 };

/* The start is not updated, since the stored one may be closer than this load can tell. */
static const char *update_clause(Arena *arena, const Strings *columns)
{
    Text clause = {0};
    text_add(&clause, "(id) DO UPDATE SET load_order = 0,\n"
                      "before_at = CASE WHEN excluded.before_at < events.began_at\n"
                      "  AND coalesce(excluded.before_at > events.before_at, TRUE)\n"
                      "  THEN excluded.before_at ELSE events.before_at END");
    FOR_EACH (const char *, column, *columns)
        if (!str_equal(*column, "began_at") && !str_equal(*column, "before_at"))
            text_printf(&clause, ",\n%s = excluded.%s", *column, *column);
    text_add(&clause, "\nWHERE coalesce(excluded.checked_at >= events.checked_at, TRUE)");
    return text_finish(&clause, arena);
}

/* Without times, nothing says which stored row is which finding, so the new rows replace them. */
static void delete_undated(Text *out, Arena *arena, const Rows *rows)
{
    Map seen = {0};
    FOR_EACH_CHILD (row, rows->list) {
        const char *host = node_string(node_get(row, "host"));
        if (node_get(row, "began_at") || !map_mark(arena, &seen, text_key(host)))
            continue;
        text_add(out, "DELETE FROM events WHERE began_at IS NULL AND host = ");
        script_add_string(out, host);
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
    delete_undated(out, &arena, rows);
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
