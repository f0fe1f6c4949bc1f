/* The rows of a script. Every key follows from the contents, and every insert yields to a row
 * that is there, so loading a report again changes nothing. */
#include "export/export.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "base/utf8.h"
#include "format/json.h"
#include "format/value_node.h"
#include "model/version.h"

/* One script serves SQLite and PostgreSQL. Where they share no syntax, a line says it both ways:
 * PostgreSQL nests block comments and SQLite does not, so each sees only its own half. */
#define SQLITE_HALF "/* /* */ "
#define POSTGRESQL_HALF " -- */ "

/* The lines of tables.sql, which the build turns into C. NULL ends them. */
extern const char *const sql_tables[];

/* PostgreSQL cannot index a long text, and the key of a property is part of an index. */
enum { SNAPSHOTS_A_TRANSACTION = 500, LONGEST_KEY = 200 };

/* One statement with any number of rows. */
typedef struct {
    Text *out;
    const char *table, *columns;
    const char *owner; /* the literals that start each row */
    size_t rows;
} Insert;

static void write_hex(Text *out, const char *text)
{
    for (; *text; text++)
        text_printf(out, "%02x", (uint8_t)*text);
}

/* Anything but printable ASCII goes in hex, as does the backslash. Then no client encoding, no
 * setting and no shell that reads the script line by line can take it for something else. */
static void write_string(Text *out, const char *text)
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

static void add_text(Insert *insert, const char *text)
{
    text_add(insert->out, text ? ", " : ", NULL");
    if (text)
        write_string(insert->out, text);
}

/* BIGINT is signed. What does not fit is still exact as the property's `value`. */
static void add_number(Insert *insert, bool is_known, uint64_t number)
{
    bool fits = is_known && number <= INT64_MAX;
    text_add(insert->out, fits ? ", " : ", NULL");
    if (fits)
        text_add_uint(insert->out, number);
}

static void begin_row(Insert *insert)
{
    if (insert->rows++ == 0)
        text_printf(insert->out, "INSERT INTO %s (%s) VALUES\n(%s", insert->table, insert->columns,
                    insert->owner);
    else
        text_printf(insert->out, "),\n(%s", insert->owner);
}

static void finish(const Insert *insert)
{
    if (insert->rows)
        text_add(insert->out, ") ON CONFLICT DO NOTHING;\n");
}

static bool has_column(const Column *column)
{
    /* Extensions and labels have tables of their own. */
    return !str_equal(column->name, "extensions") && !str_equal(column->name, "labels");
}

static const char *column_list(Arena *arena, const char *first, const Column *columns)
{
    Text list = {0};
    text_add(&list, first);
    for (const Column *column = columns; column->name; column++)
        if (has_column(column))
            text_printf(&list, ", %s", column->name);
    return text_finish(&list, arena);
}

static void write_cells(Text *out, const char *table, const char *owner_columns, const char *owner,
                        const Column *columns, const CellSource *source)
{
    Insert insert = {out, table, column_list(source->arena, owner_columns, columns), owner, 0};
    begin_row(&insert);
    for (const Column *column = columns; column->name; column++) {
        if (!has_column(column))
            continue;
        Cell cell = column_cell(column, source);
        if (column->type == COLUMN_BOOLEAN && cell.is_known)
            text_add(out, cell.number ? ", TRUE" : ", FALSE");
        else if (column->type == COLUMN_INTEGER)
            add_number(&insert, cell.is_known, cell.number);
        else
            add_text(&insert, cell.text);
    }
    finish(&insert);
}

/* A scalar as itself, and anything else as its JSON. */
static const char *plain_text(Arena *arena, const Node *node)
{
    const Node *amount = node_get(node, "unit") ? node_get(node, "value") : NULL;
    if (amount || node->text)
        return amount ? amount->text : node->text;
    Text json = {0};
    json_write_inline(&json, node);
    return text_finish(&json, arena);
}

static void add_answer(Insert *insert, Arena *arena, const Property *property, const Value *value)
{
    Node *holder = node_new(arena, NODE_LIST);
    bool is_number = property->type == TYPE_NUMBER || property->type == TYPE_BOOL ||
                     property->type == TYPE_FLAGS;
    value_write(holder, NULL, property, value);
    begin_row(insert);
    add_text(insert, property_full_key(arena, property));
    add_text(insert, value->is_error ? NULL : plain_text(arena, holder->first));
    add_number(insert, is_number && !value->is_error, value->number);
    add_text(insert, value->is_error ? value->text : NULL);
}

static void add_answers(Insert *insert, Arena *arena, const Answers *answers, bool individual)
{
    FOR_EACH_PROPERTY (property)
        if (answers->of[property_id(property)] && property_is_individual(property) == individual)
            add_answer(insert, arena, property, answers->of[property_id(property)]);
}

static void write_capability_set(Text *out, Arena *arena, const char *id, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    Insert set = {out, "capability_sets", "id", id, 0};
    begin_row(&set);
    finish(&set);

    Insert properties = {out, "capability_properties", "capability_id, key, value, number, error",
                         id, 0};
    add_answers(&properties, arena, &listing->platform->answers, false);
    add_answers(&properties, arena, answers, false);
    finish(&properties);

    Insert extensions = {out, "capability_extensions",
                         "capability_id, extension_index, extension, revision", id, 0};
    const Value *names = answers_value(answers, DEVICE_extensions),
                *revisions = answers_value(answers, DEVICE_extensions_with_version);
    for (size_t i = 0; names && i < names->count; i++) {
        const Item *revision = revisions ? value_find_name(revisions, names->items[i].name) : NULL;
        begin_row(&extensions);
        add_number(&extensions, true, i);
        add_text(&extensions, names->items[i].name);
        add_text(&extensions, revision ? version_format(arena, revision->number) : NULL);
    }
    finish(&extensions);
}

static bool any_property(const Property *property)
{
    (void)property;
    return true;
}

static void write_device(Export *run, const char *snapshot_id, const CellSource *source)
{
    Text *out = &run->out;
    Arena *arena = source->arena;
    const Listing *listing = source->device;
    uint64_t set = hash_number(device_shared_hash(listing->device),
                               answers_hash(&listing->platform->answers, any_property));
    const char *set_id = arena_printf(arena, "'%016" PRIx64 "'", set);
    if (map_mark(run->arena, &run->written, set))
        write_capability_set(out, arena, set_id, listing);
    write_cells(out, "devices", "snapshot_id, capability_id",
                arena_printf(arena, "%s, %s", snapshot_id, set_id), device_columns, source);

    Insert values = {
        out, "device_values", "snapshot_id, device_index, key, value, number, error",
        arena_printf(arena, "%s, %td", snapshot_id, listing - source->snapshot->devices.items), 0};
    add_answers(&values, arena, &listing->device->answers, true);
    FOR_EACH_CHILD (newer, listing->device->extra_answers.properties) {
        if (strlen(newer->key) > LONGEST_KEY)
            continue;
        begin_row(&values);
        add_text(&values, newer->key);
        add_text(&values, plain_text(arena, newer));
        text_add(out, ", NULL, NULL");
    }
    finish(&values);
}

static void add_fact(Insert *insert, Arena *arena, const char *kind, const Node *fact)
{
    begin_row(insert);
    add_number(insert, true, insert->rows - 1);
    add_text(insert, kind);
    add_text(insert, fact->key);
    add_text(insert, plain_text(arena, fact));
}

static void write_facts(Text *out, Arena *arena, const char *snapshot_id, const Report *report)
{
    Insert insert = {out, "snapshot_facts", "snapshot_id, fact_index, kind, name, value",
                     snapshot_id, 0};
    FOR_EACH_CHILD (fact, report->host) {
        if (fact->kind != NODE_MAP || str_equal(fact->key, "memory"))
            add_fact(&insert, arena, "host", fact);
        else
            FOR_EACH_CHILD (member, fact)
                add_fact(&insert, arena, fact->key, member);
    }
    FOR_EACH_CHILD (fact, report->loader)
        add_fact(&insert, arena, "loader", fact);
    finish(&insert);
}

static void write_drivers(Text *out, const char *snapshot_id, const Report *report)
{
    Insert insert = {out, "drivers", "snapshot_id, driver_index, library, origin, status, detail",
                     snapshot_id, 0};
    FOR_EACH (const Driver, driver, report->drivers) {
        begin_row(&insert);
        add_number(&insert, true, insert.rows - 1);
        add_text(&insert, driver->library);
        add_text(&insert, driver->origin);
        add_text(&insert, driver_status_names[driver->status]);
        add_text(&insert, driver->detail);
    }
    finish(&insert);
}

/* A snapshot's id is the same for one report in any notation, and in every release. */
static const char *identify(Arena *arena, const Snapshot *snapshot)
{
    const Report *report = snapshot->report;
    uint64_t occasion =
        hash_string(hash_string(report->source, snapshot->host), report->collected_at);
    uint64_t contents =
        hash_number(node_hash(report->host), node_hash(report->loader)) + report->incomplete.count;
    FOR_EACH (const Driver, driver, report->drivers)
        contents =
            hash_string(hash_string(contents + driver->status, driver->library), driver->detail);
    FOR_EACH (const Platform, platform, report->platforms) {
        contents = hash_number(contents, answers_core_hash(&platform->answers, any_property));
        FOR_EACH (const Device, device, platform->devices)
            contents = hash_number(contents, answers_core_hash(&device->answers, any_property));
    }
    return arena_printf(arena, "'%016" PRIx64 "%016" PRIx64 "'", occasion, contents);
}

static void write_tables(Export *run)
{
    text_add(&run->out,
             "-- Written by " PACKAGE_STRING " for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.\n"
             "-- In a line with nested comments, SQLite reads the first half and PostgreSQL the "
             "second.\n"
             "BEGIN;\n");
    for (const char *const *line = sql_tables; *line; line++)
        text_add(&run->out, *line);
}

static void write_snapshot(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    Text *out = &run->out;
    const char *id = identify(scratch, snapshot);
    CellSource source = {scratch, snapshot, NULL};
    if (run->reports % SNAPSHOTS_A_TRANSACTION == 0)
        text_add(out, "COMMIT;\nBEGIN;\n");
    write_cells(
        out, "snapshots", "id, load_order",
        arena_printf(scratch, "%s, (SELECT coalesce(max(load_order), 0) + 1 FROM snapshots)", id),
        host_columns, &source);
    write_facts(out, scratch, id, snapshot->report);
    write_drivers(out, id, snapshot->report);
    FOR_EACH (const Listing, listing, snapshot->devices) {
        source.device = listing;
        write_device(run, id, &source);
    }
}

static bool commit(Export *run, Error *error)
{
    (void)error;
    text_add(&run->out, "COMMIT;\n");
    return true;
}

const Exporter sql_exporter = {.begin = write_tables, .add = write_snapshot, .end = commit};
