/* Snapshots as an SQL script. Loading a report again adds nothing, because every key
 * is derived from the contents and only a new snapshot gets rows. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "export/internal.h"
#include "format/format.h"

/* PostgreSQL cannot index a long text, and the key of a property is part of an index. */
enum { SNAPSHOTS_PER_TRANSACTION = 500, MAX_KEY_LENGTH = 200 };

/* The state that the statements of one snapshot share. */
typedef struct {
    Text *out;
    Arena *arena;
    const char *id;     /* as a literal */
    const char *is_new; /* an SQL condition that is true if the snapshot is new */
} Load;

/* An existing snapshot gets no further rows, because the release that loaded it may have numbered
 * its devices differently. */
static Insert insert_if_new(const Load *load, const char *table, const char *columns)
{
    return (Insert){load->out, table, columns, load->id, .condition = load->is_new};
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
            insert_number(insert, cell.is_known, cell.number);
        else if (column->type == COLUMN_TEXT)
            insert_text(insert, cell.text);
        else
            insert_boolean(insert, cell.is_known, cell.number);
    }
}

static void add_answer(Insert *insert, Arena *arena, const Property *property, const Value *value)
{
    bool is_number = property->type == TYPE_NUMBER || property->type == TYPE_BOOL ||
                     property->type == TYPE_FLAGS;
    insert_row(insert);
    insert_text(insert, property_full_key(arena, property));
    insert_text(insert, value->is_error ? NULL : value_plain_text(arena, property, value));
    insert_number(insert, is_number && !value->is_error,
                  unit_is_fractional(property->unit)
                      ? (value->number + THOUSANDTHS / 2) / THOUSANDTHS
                      : value->number);
    insert_text(insert, value->is_error ? value->text : NULL);
}

static void add_answers(Insert *insert, Arena *arena, const Answers *answers, bool individual)
{
    FOR_EACH_PROPERTY (property)
        if (answers->of[property_id(property)] && property_is_individual(property) == individual)
            add_answer(insert, arena, property, answers->of[property_id(property)]);
}

/* A capability set has the names that the driver's answers give, whatever card is behind it. */
static void write_names(Text *out, Arena *arena, const char *id, const Listing *listing)
{
    Device without_card = {.answers = listing->device->answers};
    Insert names = {out, "capability_names", column_list(arena, "capability_id", name_columns),
                    .parent_key = id};
    insert_row(&names);
    add_cells(&names, name_columns,
              &(CellSource){arena, .device = &(Listing){.device = &without_card}});
    insert_end(&names);
}

static void write_capability_set(Text *out, Arena *arena, const char *id, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    Insert set = {out, "capability_sets", "id", .parent_key = id};
    insert_row(&set);
    insert_end(&set);
    write_names(out, arena, id, listing);

    Insert properties = {out, "capability_properties", "capability_id, key, value, number, error",
                         .parent_key = id};
    add_answers(&properties, arena, &listing->platform->answers, false);
    add_answers(&properties, arena, answers, false);
    insert_end(&properties);

    const char *columns = "capability_id, extension_index, extension, revision";
    Insert extensions = {out, "capability_extensions", columns, .parent_key = id};
    const Value *names = answers_value(answers, DEVICE_extensions),
                *revisions = answers_value(answers, DEVICE_extensions_with_version);
    for (size_t i = 0; names && i < names->count; i++) {
        const Item *revision = revisions ? value_find_name(revisions, names->items[i].name) : NULL;
        insert_indexed_row(&extensions, i);
        insert_text(&extensions, names->items[i].name);
        insert_text(&extensions, revision ? version_format(arena, revision->number) : NULL);
    }
    insert_end(&extensions);
}

static void add_text_value(Insert *insert, const char *key, const char *text)
{
    insert_row(insert);
    insert_text(insert, key);
    insert_text(insert, text);
    insert_null(insert, "BIGINT");
    insert_text(insert, NULL);
}

/* Adds the properties that only a later release knows. */
static void add_extra_answers(Insert *insert, Arena *arena, const char *prefix,
                              const ExtraAnswers *extra)
{
    FOR_EACH_CHILD (member, extra->properties)
        if (strlen(member->key) <= MAX_KEY_LENGTH)
            add_text_value(insert, arena_printf(arena, "%s%s", prefix, member->key),
                           json_plain_text(arena, member));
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
    insert_row(&device);
    text_printf(load->out, ", %s", set_id);
    add_cells(&device, device_columns, source);
    insert_end(&device);

    Insert values = insert_if_new(load, "device_values",
                                  "snapshot_id, device_index, key, value, number, error");
    values.parent_key =
        arena_printf(arena, "%s, %td", load->id, listing - source->snapshot->devices.items);
    add_answers(&values, arena, &listing->device->answers, true);
    add_extra_answers(&values, arena, "", &listing->device->extra_answers);
    Cell others = named_cell(device_columns, "also_listed_by", source);
    if (others.is_known)
        add_text_value(&values, "also_listed_by", others.text);
    const char *board = device_board(arena, listing->device);
    if (!str_equal(board, driver_board(arena, listing->device)))
        add_text_value(&values, "board", board);
    insert_end(&values);
}

static void add_fact(Insert *insert, Arena *arena, const char *kind, const Node *fact)
{
    insert_indexed_row(insert, insert->rows);
    insert_text(insert, kind);
    insert_text(insert, fact->key);
    insert_text(insert, json_plain_text(arena, fact));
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
    insert_end(&insert);
}

static void write_drivers(const Load *load, const Report *report)
{
    Insert insert = insert_if_new(load, "drivers",
                                  "snapshot_id, driver_index, library, origin, status, detail");
    FOR_EACH (const Driver, driver, report->drivers) {
        insert_indexed_row(&insert, insert.rows);
        insert_text(&insert, driver->library);
        insert_text(&insert, driver->origin);
        insert_text(&insert, driver_status_names[driver->status]);
        insert_text(&insert, driver->detail);
    }
    insert_end(&insert);
}

static void write_driver_details(const Load *load, const Report *report)
{
    Insert insert =
        insert_if_new(load, "driver_details", "snapshot_id, driver_index, path, messages");
    FOR_EACH (const Driver, driver, report->drivers) {
        const Strings *messages = &driver->messages;
        if (!driver->path && messages->count == 0)
            continue;
        insert_indexed_row(&insert, (size_t)(driver - report->drivers.items));
        insert_text(&insert, driver->path);
        insert_text(&insert,
                    messages->count ? strings_join_with(load->arena, messages, "\n") : NULL);
    }
    insert_end(&insert);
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
    insert_row(&insert);
    add_cells(&insert, machine_columns, &source);
    insert_end(&insert);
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
    insert_end(&values);
    FOR_EACH (const DeviceNode, node, card->nodes) {
        insert_indexed_row(&nodes, nodes.rows);
        insert_text(&nodes, node->path);
        insert_text(&nodes, access_names[node->access]);
    }
    insert_end(&nodes);
}

static void write_cards(const Load *load, const Snapshot *snapshot)
{
    const Report *report = snapshot->report;
    Insert cards = insert_if_new(
        load, "cards",
        column_list(load->arena, "snapshot_id, card_index, pci_slot, offered", card_columns));
    FOR_EACH (const Card, card, report->cards) {
        insert_indexed_row(&cards, cards.rows);
        insert_text(&cards, answers_text(&card->answers, CARD_address));
        insert_boolean(&cards, card->is_offered != ANSWER_UNKNOWN, card->is_offered == ANSWER_YES);
        add_cells(&cards, card_columns, &(CellSource){load->arena, snapshot, NULL, card});
    }
    insert_end(&cards);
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
        insert_indexed_row(&insert, (size_t)(listing - snapshot->devices.items));
        insert_number(&insert, true, (uint64_t)(card - snapshot->report->cards.items));
    }
    insert_end(&insert);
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
    Insert insert = {out, "retired_hosts", .columns = "entry_index, name, pattern"};
    text_add(out, "DELETE FROM retired_hosts;\n");
    FOR_EACH (const char *const, pattern, *patterns) {
        insert.parent_key = format_uint(arena, insert.rows);
        insert_row(&insert);
        insert_text(&insert, *pattern + (**pattern == '='));
        insert_text(&insert, strpbrk(*pattern, "*?") ? like_pattern(arena, *pattern) : NULL);
    }
    insert_end(&insert);
}

/* Capability sets are inserted even for a snapshot that is not new, so unused ones are deleted. */
static void end_transaction(Text *out)
{
    text_add(out, "DELETE FROM capability_sets WHERE NOT EXISTS\n"
                  "  (SELECT 1 FROM devices WHERE capability_id = capability_sets.id);\n"
                  "COMMIT;\n");
}

static void begin_script(Export *run)
{
    script_begin(&run->out);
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
        end_transaction(&run->out);
        script_begin_transaction(&run->out);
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
    end_transaction(&run->out);
    return true;
}

const Exporter sql_exporter = {
    .begin = begin_script, .add = write_snapshot, .end = end_script, .keeps_history = true};
