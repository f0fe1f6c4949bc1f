/* An SQL script for SQLite and PostgreSQL. Loading a report again adds nothing, because every key
 * is derived from the contents and only a new snapshot gets rows. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "export/export.h"
#include "format/format.h"

/* Where the two databases need different syntax, a line has both forms. PostgreSQL nests block
 * comments and SQLite does not, so each reads only its own half. */
#define SQLITE_HALF "/* /* */ "
#define POSTGRESQL_HALF " -- */ "

/* A transaction starts by taking a lock, so that concurrent loads wait for each other. SQLite
 * applies its busy timeout only to a lock taken before the first read. The number of PostgreSQL's
 * advisory lock is arbitrary. */
#define BEGIN_TRANSACTION                                                                          \
    SQLITE_HALF "BEGIN IMMEDIATE;" POSTGRESQL_HALF                                                 \
                "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(1668051557); END';\n"

/* Capability sets are inserted even for a snapshot that is not new, so unused ones are deleted. */
#define END_TRANSACTION                                                                            \
    "DELETE FROM capability_sets WHERE NOT EXISTS\n"                                               \
    "  (SELECT 1 FROM devices WHERE capability_id = capability_sets.id);\n"                        \
    "COMMIT;\n"

/* The lines of tables.sql, which make converts to C. NULL ends them. */
extern const char *const sql_tables[];

/* PostgreSQL cannot index a long text, and the key of a property is part of an index. */
enum { SNAPSHOTS_PER_TRANSACTION = 500, MAX_KEY_LENGTH = 200 };

/* An INSERT statement with any number of rows. */
typedef struct {
    Text *out;
    const char *table, *columns;
    const char *parent_key; /* the literals that start each row */
    const char *condition;  /* for inserting the rows, or NULL */
    size_t rows;
} Insert;

/* The state that the statements of one snapshot share. */
typedef struct {
    Text *out;
    Arena *arena;
    const char *id;     /* as a literal */
    const char *is_new; /* an SQL condition that is true if the snapshot is new */
} Load;

static void write_hex(Text *out, const char *text)
{
    for (; *text; text++)
        text_printf(out, "%02x", (uint8_t)*text);
}

/* Text with a backslash or anything but printable ASCII is written in hex, so that no client
 * encoding, server setting or line-based SQL shell can misinterpret it. */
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

/* In a subquery, PostgreSQL infers the type text for a column of bare NULLs, so the first row has a
 * cast. */
static void add_null(Insert *insert, const char *type)
{
    if (insert->condition && insert->rows == 1)
        text_printf(insert->out, ", CAST(NULL AS %s)", type);
    else
        text_add(insert->out, ", NULL");
}

/* A number too large for the signed BIGINT becomes NULL, but `value` still has it as text. */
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
                    insert->columns, insert->condition ? "SELECT * FROM (" : "",
                    insert->parent_key);
    else
        text_printf(insert->out, "),\n(%s", insert->parent_key);
}

static void begin_indexed_row(Insert *insert, size_t index)
{
    begin_row(insert);
    add_number(insert, true, index);
}

static void end_insert(const Insert *insert)
{
    if (insert->rows && insert->condition)
        text_printf(insert->out, ")) AS v\nWHERE %s ON CONFLICT DO NOTHING;\n", insert->condition);
    else if (insert->rows)
        text_add(insert->out, ") ON CONFLICT DO NOTHING;\n");
}

/* An existing snapshot gets no further rows, because the release that loaded it may have numbered
 * its devices differently. */
static Insert insert_if_new(const Load *load, const char *table, const char *columns)
{
    return (Insert){load->out, table, columns, load->id, load->is_new, 0};
}

/* Extensions and labels are stored in other tables, and also_listed_by in device_values. */
static bool is_table_column(const Column *column)
{
    return !str_equal(column->name, "extensions") && !str_equal(column->name, "labels") &&
           !str_equal(column->name, "also_listed_by");
}

static const char *column_list(Arena *arena, const char *first, const Column *columns)
{
    Text list = {0};
    text_add(&list, first);
    for (const Column *column = columns; column->name; column++)
        if (is_table_column(column))
            text_printf(&list, ", %s", column->name);
    return text_finish(&list, arena);
}

static void add_cells(Insert *insert, const Column *columns, const CellSource *source)
{
    for (const Column *column = columns; column->name; column++) {
        if (!is_table_column(column))
            continue;
        Cell cell = column->get(source, column);
        if (column->type == COLUMN_INTEGER)
            add_number(insert, cell.is_known, cell.number);
        else if (column->type == COLUMN_TEXT)
            add_text(insert, cell.text);
        else
            add_boolean(insert, cell.is_known, cell.number);
    }
}

/* The text of a scalar or of a quantity's value, or else the node as JSON. */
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
    end_insert(&set);

    Insert properties = {
        out, "capability_properties", "capability_id, key, value, number, error", id, NULL, 0};
    add_answers(&properties, arena, &listing->platform->answers, false);
    add_answers(&properties, arena, answers, false);
    end_insert(&properties);

    const char *columns = "capability_id, extension_index, extension, revision";
    Insert extensions = {out, "capability_extensions", columns, id, NULL, 0};
    const Value *names = answers_value(answers, DEVICE_extensions),
                *revisions = answers_value(answers, DEVICE_extensions_with_version);
    for (size_t i = 0; names && i < names->count; i++) {
        const Item *revision = revisions ? value_find_name(revisions, names->items[i].name) : NULL;
        begin_indexed_row(&extensions, i);
        add_text(&extensions, names->items[i].name);
        add_text(&extensions, revision ? version_format(arena, revision->number) : NULL);
    }
    end_insert(&extensions);
}

static void add_text_value(Insert *insert, const char *key, const char *text)
{
    begin_row(insert);
    add_text(insert, key);
    add_text(insert, text);
    add_null(insert, "BIGINT");
    add_text(insert, NULL);
}

/* Adds the properties that only a later release knows. */
static void add_extra_answers(Insert *insert, Arena *arena, const char *prefix,
                              const ExtraAnswers *extra)
{
    FOR_EACH_CHILD (member, extra->properties)
        if (strlen(member->key) <= MAX_KEY_LENGTH)
            add_text_value(insert, arena_printf(arena, "%s%s", prefix, member->key),
                           plain_text(arena, member));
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
    end_insert(&device);

    Insert values = insert_if_new(load, "device_values",
                                  "snapshot_id, device_index, key, value, number, error");
    values.parent_key =
        arena_printf(arena, "%s, %td", load->id, listing - source->snapshot->devices.items);
    add_answers(&values, arena, &listing->device->answers, true);
    add_extra_answers(&values, arena, "", &listing->device->extra_answers);
    Cell others = named_cell(device_columns, "also_listed_by", source);
    if (others.is_known)
        add_text_value(&values, "also_listed_by", others.text);
    end_insert(&values);
}

static void add_fact(Insert *insert, Arena *arena, const char *kind, const Node *fact)
{
    begin_indexed_row(insert, insert->rows);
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
    end_insert(&insert);
}

static void write_drivers(const Load *load, const Report *report)
{
    Insert insert = insert_if_new(load, "drivers",
                                  "snapshot_id, driver_index, library, origin, status, detail");
    FOR_EACH (const Driver, driver, report->drivers) {
        begin_indexed_row(&insert, insert.rows);
        add_text(&insert, driver->library);
        add_text(&insert, driver->origin);
        add_text(&insert, driver_status_names[driver->status]);
        add_text(&insert, driver->detail);
    }
    end_insert(&insert);
}

static void write_driver_details(const Load *load, const Report *report)
{
    Insert insert =
        insert_if_new(load, "driver_details", "snapshot_id, driver_index, path, messages");
    FOR_EACH (const Driver, driver, report->drivers) {
        const Strings *messages = &driver->messages;
        if (!driver->path && messages->count == 0)
            continue;
        begin_indexed_row(&insert, (size_t)(driver - report->drivers.items));
        add_text(&insert, driver->path);
        add_text(&insert, messages->count ? strings_join_with(load->arena, messages, "\n") : NULL);
    }
    end_insert(&insert);
}

static void write_machine(const Load *load, const Snapshot *snapshot)
{
    CellSource source = {load->arena, snapshot, NULL, NULL};
    bool knows_any = false;
    for (const Column *column = machine_columns; column->name; column++)
        knows_any |= column->get(&source, column).is_known;
    if (!knows_any)
        return;
    Insert insert =
        insert_if_new(load, "machines", column_list(load->arena, "snapshot_id", machine_columns));
    begin_row(&insert);
    add_cells(&insert, machine_columns, &source);
    end_insert(&insert);
}

static void write_card_details(const Load *load, const Card *card, ptrdiff_t index)
{
    Insert values =
        insert_if_new(load, "card_values", "snapshot_id, card_index, key, value, number, error");
    Insert nodes =
        insert_if_new(load, "card_nodes", "snapshot_id, card_index, node_index, path, access");
    values.parent_key = nodes.parent_key = arena_printf(load->arena, "%s, %td", load->id, index);
    FOR_EACH_PROPERTY (property)
        if (property->scope == SCOPE_CARD && card->answers.of[property_id(property)])
            add_answer(&values, load->arena, property, card->answers.of[property_id(property)]);
    add_extra_answers(&values, load->arena, "card.", &card->extra_answers);
    end_insert(&values);
    FOR_EACH (const DeviceNode, node, card->nodes) {
        begin_indexed_row(&nodes, nodes.rows);
        add_text(&nodes, node->path);
        add_text(&nodes, access_names[node->access]);
    }
    end_insert(&nodes);
}

static void write_cards(const Load *load, const Snapshot *snapshot)
{
    const Report *report = snapshot->report;
    Insert cards = insert_if_new(
        load, "cards",
        column_list(load->arena, "snapshot_id, card_index, pci_slot, offered", card_columns));
    FOR_EACH (const Card, card, report->cards) {
        begin_indexed_row(&cards, cards.rows);
        add_text(&cards, answers_text(&card->answers, CARD_address));
        add_boolean(&cards, card->is_offered != ANSWER_UNKNOWN, card->is_offered == ANSWER_YES);
        add_cells(&cards, card_columns, &(CellSource){load->arena, snapshot, NULL, card});
    }
    end_insert(&cards);
    FOR_EACH (const Card, card, report->cards)
        write_card_details(load, card, card - report->cards.items);
}

static void write_device_cards(const Load *load, const Snapshot *snapshot)
{
    Insert insert = insert_if_new(load, "device_cards", "snapshot_id, device_index, card_index");
    FOR_EACH (const Listing, listing, snapshot->devices) {
        const Card *card = listing->device->card;
        if (!card)
            continue;
        begin_indexed_row(&insert, (size_t)(listing - snapshot->devices.items));
        add_number(&insert, true, (uint64_t)(card - snapshot->report->cards.items));
    }
    end_insert(&insert);
}

/* A policy's pattern as one for LIKE, with "!" as the escape character. */
static const char *like_pattern(Arena *arena, const char *pattern)
{
    Text like = {0};
    for (; *pattern; pattern++) {
        if (strchr("%_!", *pattern))
            text_add_char(&like, '!');
        text_add_char(&like, (char)(*pattern == '*' ? '%' : *pattern == '?' ? '_' : *pattern));
    }
    return text_finish(&like, arena);
}

/* The patterns are stored, since a retired host is seldom among the reports of this export. */
static void write_retired_hosts(Text *out, Arena *arena, const Strings *patterns)
{
    Insert insert = {out, "retired_hosts", "entry_index, name, pattern", NULL, NULL, 0};
    text_add(out, "DELETE FROM retired_hosts;\n");
    FOR_EACH (const char *const, pattern, *patterns) {
        insert.parent_key = format_uint(arena, insert.rows);
        begin_row(&insert);
        add_text(&insert, *pattern + (**pattern == '='));
        add_text(&insert, strpbrk(*pattern, "*?") ? like_pattern(arena, *pattern) : NULL);
    }
    end_insert(&insert);
}

static void begin_script(Export *run)
{
    text_add(&run->out,
             "-- Written by " PACKAGE_STRING " for `sqlite3 -bail` and `psql -v ON_ERROR_STOP=1`.\n"
             "-- In a line with nested comments, SQLite reads the first half and PostgreSQL the "
             "second.\n" BEGIN_TRANSACTION);
    for (const char *const *line = sql_tables; *line; line++)
        text_add(&run->out, *line);
    if (run->policy)
        write_retired_hosts(&run->out, run->arena, &run->policy->retired.patterns);
}

/* A new snapshot has a load_order of 0 until its rows are in. */
static void open_snapshot(const Load *load, const Snapshot *snapshot)
{
    CellSource source = {load->arena, snapshot, NULL, NULL};
    Insert insert = {.out = load->out};
    /* With SELECT instead of VALUES, PostgreSQL converts the time to the column's type. */
    text_printf(load->out, "INSERT INTO snapshots (%s) SELECT\n%s, 0",
                column_list(load->arena, "id, load_order", host_columns), load->id);
    add_cells(&insert, host_columns, &source);
    /* Release 0.1.0 may have loaded a dated report already, under its older id. */
    text_printf(
        load->out,
        "\nWHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE id = %s) ON CONFLICT DO NOTHING;\n",
        snapshot->report->collected_at ? snapshot_id(load->arena, snapshot, ID_0_1_0) : load->id);
}

/* An undated report that is loaded again after another one becomes the latest, because its host has
 * changed back. */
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
    Load load = {&run->out, scratch, snapshot_id(scratch, snapshot, ID_CURRENT), NULL};
    load.is_new =
        arena_printf(scratch, "(SELECT load_order FROM snapshots WHERE id = %s) = 0", load.id);
    if (run->reports % SNAPSHOTS_PER_TRANSACTION == 0) {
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

static bool end_script(Export *run, Error *error)
{
    (void)error;
    text_add(&run->out, END_TRANSACTION);
    return true;
}

const Exporter sql_exporter = {
    .begin = begin_script, .add = write_snapshot, .end = end_script, .keeps_history = true};
