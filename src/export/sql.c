/* The rows of a script. Every key follows from the contents, and a snapshot gets its rows only
 * from the load that adds it, so loading a report again adds nothing. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "export/export.h"
#include "format/format.h"

/* One script serves SQLite and PostgreSQL. Where they share no syntax, a line says it both ways:
 * PostgreSQL nests block comments and SQLite does not, so each sees only its own half. */
#define SQLITE_HALF "/* /* */ "
#define POSTGRESQL_HALF " -- */ "

/* Each takes the lock that makes loads queue. SQLite heeds a busy timeout only if that comes before
 * the first read. The advisory lock's number is arbitrary. */
#define BEGIN_TRANSACTION                                                                          \
    SQLITE_HALF "BEGIN IMMEDIATE;" POSTGRESQL_HALF                                                 \
                "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';\n"

/* A capability set is written before it is known whether its snapshot is new. */
#define END_TRANSACTION                                                                            \
    "DELETE FROM capability_sets WHERE NOT EXISTS\n"                                               \
    "  (SELECT 1 FROM devices WHERE capability_id = capability_sets.id);\n"                        \
    "COMMIT;\n"

/* The lines of tables.sql, which the build turns into C. NULL ends them. */
extern const char *const sql_tables[];

/* PostgreSQL cannot index a long text, and the key of a property is part of an index. */
enum { SNAPSHOTS_A_TRANSACTION = 500, LONGEST_KEY = 200 };

/* One statement with any number of rows. */
typedef struct {
    Text *out;
    const char *table, *columns;
    const char *owner;     /* the literals that start each row */
    const char *condition; /* under which the rows go in; NULL is always */
    size_t rows;
} Insert;

/* What the statements of one snapshot share. */
typedef struct {
    Text *out;
    Arena *arena;
    const char *id;     /* as a literal */
    const char *is_new; /* a condition: this load is adding the snapshot */
} Load;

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

/* In a subquery, PostgreSQL takes a column of bare NULLs for text. One typed row settles it. */
static void add_null(Insert *insert, const char *type)
{
    if (insert->condition && insert->rows == 1)
        text_printf(insert->out, ", CAST(NULL AS %s)", type);
    else
        text_add(insert->out, ", NULL");
}

/* BIGINT is signed. What does not fit is still exact as the property's `value`. */
static void add_number(Insert *insert, bool is_known, uint64_t number)
{
    if (!is_known || number > INT64_MAX) {
        add_null(insert, "BIGINT");
        return;
    }
    text_add(insert->out, ", ");
    text_add_uint(insert->out, number);
}

static void add_boolean(Insert *insert, bool is_known, bool value)
{
    if (is_known)
        text_add(insert->out, value ? ", TRUE" : ", FALSE");
    else
        add_null(insert, "BOOLEAN");
}

static void begin_row(Insert *insert)
{
    if (insert->rows++ == 0)
        text_printf(insert->out, "INSERT INTO %s (%s) %sVALUES\n(%s", insert->table,
                    insert->columns, insert->condition ? "SELECT * FROM (" : "", insert->owner);
    else
        text_printf(insert->out, "),\n(%s", insert->owner);
}

static void finish(const Insert *insert)
{
    if (insert->rows && insert->condition)
        text_printf(insert->out, ")) AS v\nWHERE %s ON CONFLICT DO NOTHING;\n", insert->condition);
    else if (insert->rows)
        text_add(insert->out, ") ON CONFLICT DO NOTHING;\n");
}

/* Another release may have numbered a snapshot's cards differently, so one that is there already
 * gets no further rows. */
static Insert insert_if_new(const Load *load, const char *table, const char *columns)
{
    return (Insert){load->out, table, columns, load->id, load->is_new, 0};
}

static bool has_column(const Column *column)
{
    /* These go into other tables: the first two have their own, and the last is a device's value.
     */
    return !str_equal(column->name, "extensions") && !str_equal(column->name, "labels") &&
           !str_equal(column->name, "also_listed_by");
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

static void add_cell(Insert *insert, const Column *column, Cell cell)
{
    if (column->type == COLUMN_INTEGER)
        add_number(insert, cell.is_known, cell.number);
    else if (column->type == COLUMN_TEXT)
        add_text(insert, cell.text);
    else
        add_boolean(insert, cell.is_known, cell.number);
}

static void add_cells(Insert *insert, const Column *columns, const CellSource *source)
{
    for (const Column *column = columns; column->name; column++)
        if (has_column(column))
            add_cell(insert, column, column_cell(column, source));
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
    add_number(insert, is_number && !value->is_error,
               unit_is_fractional(property->unit) ? (value->number + THOUSANDTHS / 2) / THOUSANDTHS
                                                  : value->number);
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
    Insert set = {out, "capability_sets", "id", id, NULL, 0};
    begin_row(&set);
    finish(&set);

    Insert properties = {
        out, "capability_properties", "capability_id, key, value, number, error", id, NULL, 0};
    add_answers(&properties, arena, &listing->platform->answers, false);
    add_answers(&properties, arena, answers, false);
    finish(&properties);

    Insert extensions = {out,
                         "capability_extensions",
                         "capability_id, extension_index, extension, revision",
                         id,
                         NULL,
                         0};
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

static void add_plain_value(Insert *insert, const char *key, const char *text)
{
    begin_row(insert);
    add_text(insert, key);
    add_text(insert, text);
    add_null(insert, "BIGINT");
    add_text(insert, NULL);
}

/* Properties of a later release. */
static void add_extra_answers(Insert *insert, Arena *arena, const char *prefix,
                              const ExtraAnswers *extra)
{
    FOR_EACH_CHILD (newer, extra->properties)
        if (strlen(newer->key) <= LONGEST_KEY)
            add_plain_value(insert, arena_printf(arena, "%s%s", prefix, newer->key),
                            plain_text(arena, newer));
}

static void write_device(Export *run, const Load *load, const CellSource *source)
{
    Arena *arena = load->arena;
    const Listing *listing = source->device;
    uint64_t set = capability_set_id(listing);
    const char *set_id = arena_printf(arena, "'%016" PRIx64 "'", set);
    if (map_mark(run->arena, &run->written, number_key(set)))
        write_capability_set(load->out, arena, set_id, listing);

    Insert device = insert_if_new(load, "devices",
                                  column_list(arena, "snapshot_id, capability_id", device_columns));
    begin_row(&device);
    text_printf(load->out, ", %s", set_id);
    add_cells(&device, device_columns, source);
    finish(&device);

    Insert values = insert_if_new(load, "device_values",
                                  "snapshot_id, device_index, key, value, number, error");
    values.owner =
        arena_printf(arena, "%s, %td", load->id, listing - source->snapshot->devices.items);
    add_answers(&values, arena, &listing->device->answers, true);
    add_extra_answers(&values, arena, "", &listing->device->extra_answers);
    Cell others = named_cell(device_columns, "also_listed_by", source);
    if (others.is_known)
        add_plain_value(&values, "also_listed_by", others.text);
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

static void write_facts(const Load *load, const Report *report)
{
    Arena *arena = load->arena;
    Insert insert =
        insert_if_new(load, "snapshot_facts", "snapshot_id, fact_index, kind, name, value");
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

static void write_drivers(const Load *load, const Report *report)
{
    Insert insert = insert_if_new(load, "drivers",
                                  "snapshot_id, driver_index, library, origin, status, detail");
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

static void write_driver_details(const Load *load, const Report *report)
{
    Insert insert =
        insert_if_new(load, "driver_details", "snapshot_id, driver_index, path, messages");
    FOR_EACH (const Driver, driver, report->drivers) {
        if (!driver->path && driver->messages.count == 0)
            continue;
        Text lines = {0};
        for (size_t i = 0; i < driver->messages.count; i++)
            text_printf(&lines, "%s%s", i ? "\n" : "", driver->messages.items[i]);
        begin_row(&insert);
        add_number(&insert, true, (uint64_t)(driver - report->drivers.items));
        add_text(&insert, driver->path);
        add_text(&insert, driver->messages.count ? text_finish(&lines, load->arena) : NULL);
    }
    finish(&insert);
}

static void write_machine(const Load *load, const Snapshot *snapshot)
{
    CellSource source = {load->arena, snapshot, NULL, NULL};
    bool knows_any = false;
    for (const Column *column = machine_columns; column->name; column++)
        knows_any |= column_cell(column, &source).is_known;
    if (!knows_any)
        return;
    Insert insert =
        insert_if_new(load, "machines", column_list(load->arena, "snapshot_id", machine_columns));
    begin_row(&insert);
    add_cells(&insert, machine_columns, &source);
    finish(&insert);
}

static void write_card_details(const Load *load, const Card *card, ptrdiff_t index)
{
    Insert values =
        insert_if_new(load, "card_values", "snapshot_id, card_index, key, value, number, error");
    Insert nodes =
        insert_if_new(load, "card_nodes", "snapshot_id, card_index, node_index, path, access");
    values.owner = nodes.owner = arena_printf(load->arena, "%s, %td", load->id, index);
    FOR_EACH_PROPERTY (property)
        if (property->scope == SCOPE_CARD && card->answers.of[property_id(property)])
            add_answer(&values, load->arena, property, card->answers.of[property_id(property)]);
    add_extra_answers(&values, load->arena, "card.", &card->extra_answers);
    finish(&values);
    FOR_EACH (const DeviceNode, node, card->nodes) {
        begin_row(&nodes);
        add_number(&nodes, true, nodes.rows - 1);
        add_text(&nodes, node->path);
        add_text(&nodes, access_names[node->access]);
    }
    finish(&nodes);
}

static void write_cards(const Load *load, const Snapshot *snapshot)
{
    const Report *report = snapshot->report;
    Insert cards = insert_if_new(
        load, "cards",
        column_list(load->arena, "snapshot_id, card_index, pci_slot, offered", card_columns));
    FOR_EACH (const Card, card, report->cards) {
        begin_row(&cards);
        add_number(&cards, true, cards.rows - 1);
        add_text(&cards, answers_text(&card->answers, CARD_address));
        add_boolean(&cards, card->is_offered != ANSWER_UNKNOWN, card->is_offered == ANSWER_YES);
        add_cells(&cards, card_columns, &(CellSource){load->arena, snapshot, NULL, card});
    }
    finish(&cards);
    FOR_EACH (const Card, card, report->cards)
        write_card_details(load, card, card - report->cards.items);
}

static void write_device_cards(const Load *load, const Snapshot *snapshot)
{
    Insert ties = insert_if_new(load, "device_cards", "snapshot_id, device_index, card_index");
    FOR_EACH (const Listing, listing, snapshot->devices) {
        const Card *card = listing->device->card;
        if (!card)
            continue;
        begin_row(&ties);
        add_number(&ties, true, (uint64_t)(listing - snapshot->devices.items));
        add_number(&ties, true, (uint64_t)(card - snapshot->report->cards.items));
    }
    finish(&ties);
}

static void write_tables(Export *run)
{
    text_add(&run->out,
             "-- Written by " PACKAGE_STRING " for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.\n"
             "-- In a line with nested comments, SQLite reads the first half and PostgreSQL the "
             "second.\n" BEGIN_TRANSACTION);
    for (const char *const *line = sql_tables; *line; line++)
        text_add(&run->out, *line);
}

/* A new snapshot has a load_order of 0 until its rows are in. */
static void open_snapshot(const Load *load, const Snapshot *snapshot)
{
    CellSource source = {load->arena, snapshot, NULL, NULL};
    Insert insert = {.out = load->out};
    /* Without VALUES, PostgreSQL takes the time's literal for the column's type. */
    text_printf(load->out, "INSERT INTO snapshots (%s) SELECT\n%s, 0",
                column_list(load->arena, "id, load_order", host_columns), load->id);
    add_cells(&insert, host_columns, &source);
    /* With its time, the core of a report is enough to find it among those that 0.1.0 loaded. */
    text_printf(
        load->out,
        "\nWHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE id = %s) ON CONFLICT DO NOTHING;\n",
        snapshot->report->collected_at ? snapshot_core_id(load->arena, snapshot) : load->id);
}

/* A report without a time that comes again after another says that its host has changed back. */
static void close_snapshot(const Load *load, const Report *report)
{
    static const char or_is_superseded[] =
        " OR load_order < (SELECT max(load_order) FROM snapshots other\n"
        "  WHERE other.host = snapshots.host AND other.collected_at IS NULL)";
    text_printf(load->out,
                "UPDATE snapshots SET load_order = (SELECT max(load_order) + 1 FROM snapshots)\n"
                "WHERE id = %s AND (load_order = 0%s);\n",
                load->id, report->collected_at ? "" : or_is_superseded);
}

static void write_snapshot(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    Load load = {&run->out, scratch, snapshot_id(scratch, snapshot), NULL};
    load.is_new =
        arena_printf(scratch, "(SELECT load_order FROM snapshots WHERE id = %s) = 0", load.id);
    if (run->reports % SNAPSHOTS_A_TRANSACTION == 0) {
        text_add(&run->out, END_TRANSACTION BEGIN_TRANSACTION);
        /* Between two transactions, a capability set may be pruned. */
        run->written = (Map){0};
    }
    open_snapshot(&load, snapshot);
    write_facts(&load, snapshot->report);
    write_machine(&load, snapshot);
    write_drivers(&load, snapshot->report);
    write_driver_details(&load, snapshot->report);
    FOR_EACH (const Listing, listing, snapshot->devices)
        write_device(run, &load, &(CellSource){scratch, snapshot, listing, NULL});
    write_cards(&load, snapshot);
    write_device_cards(&load, snapshot);
    close_snapshot(&load, snapshot->report);
}

static bool commit(Export *run, Error *error)
{
    (void)error;
    text_add(&run->out, END_TRANSACTION);
    return true;
}

const Exporter sql_exporter = {
    .begin = write_tables, .add = write_snapshot, .end = commit, .keeps_history = true};
