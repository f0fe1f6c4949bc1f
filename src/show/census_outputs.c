/* A census as a page, a document and rows. */
#include "base/str.h"
#include "show/internal.h"

enum { MAX_VERSIONS_NAMED = 3, MAX_HOSTS_NAMED = 4 };

static const char old_report[] = "counted by a report over 36 hours older than most";

static const char *or_unknown(const char *name)
{
    return str_or(name, "unknown");
}

/* "580.178.04", or "580.178.04 (40), 575.57.08 (8)" with the cards of each. */
static const char *describe_drivers(Arena *arena, const CountedModel *model, size_t limit)
{
    Strings versions = {0};
    if (model->drivers.count == 1)
        return or_unknown(model->drivers.items->version);
    FOR_EACH (const CountedDriver, driver, model->drivers)
        strings_add(
            arena, &versions,
            arena_printf(arena, "%s (%zu)", or_unknown(driver->version), driver->count.cards));
    return strings_join(arena, &versions, limit);
}

/* Most drivers have the board in the model's name, perhaps with a trademark sign in between. */
static const char *describe_model(Arena *arena, const CountedModel *model)
{
    const char *name = or_unknown(model->model);
    Strings words = str_split(arena, str_or(model->board, ""), " ");
    FOR_EACH (const char *, word, words)
        if (!strstr(name, *word))
            return arena_printf(arena, "%s (%s)", model->board, name);
    return name;
}

static const char *describe_memory(Arena *arena, const CountedModel *model)
{
    double gib = (double)model->memory / 0x1p30;
    int decimals = gib < 10 ? 1 : 0;
    return model->has_unknown_memory ? "unknown" : arena_printf(arena, "%.*f GiB", decimals, gib);
}

static Section models_section(Arena *arena, const HardwareCensus *census, bool of_cards,
                              bool in_full)
{
    Section section = section_of_table(
        arena, of_cards ? "Cards" : "Processors and emulators",
        STRING_LIST("Count", "Hosts", "Memory", "Manufacturer", "Model", "Driver versions"));
    section.has_every_row = true;
    FOR_EACH (const CountedModel, model, census->models) {
        if (model->is_card != of_cards)
            continue;
        const char *name = describe_model(arena, model);
        section_add_row(
            arena, &section,
            STRING_LIST(format_uint(arena, model->count.cards),
                        format_uint(arena, model->count.hosts.count), describe_memory(arena, model),
                        or_unknown(model->manufacturer), name,
                        describe_drivers(arena, model, in_full ? SIZE_MAX : MAX_VERSIONS_NAMED)))
            ->hosts = model->count.hosts;
    }
    return section;
}

static Section unlisted_section(Arena *arena, const HardwareCensus *census, size_t max_hosts)
{
    Section section = section_of_table(arena, "Cards on the bus that OpenCL does not list",
                                       STRING_LIST("Count", "Manufacturer", "Model", "Hosts"));
    section.has_every_row = true;
    FOR_EACH (const CountedModel, model, census->unlisted)
        section_add_row(arena, &section,
                        STRING_LIST(format_uint(arena, model->count.cards),
                                    or_unknown(model->manufacturer), describe_model(arena, model),
                                    strings_join(arena, &model->count.hosts, max_hosts)));
    return section;
}

static size_t count_unlisted(const HardwareCensus *census)
{
    size_t count = 0;
    FOR_EACH (const CountedModel, model, census->unlisted)
        count += model->count.cards;
    return count;
}

static const char *conclusion(Arena *arena, const HardwareCensus *census)
{
    size_t cards = census->cards.cards, processors = census->processors.cards,
           unlisted = count_unlisted(census);
    Text words = {0};
    text_printf(&words, "%s with %s%s", describe_count(arena, census->hosts, "host"),
                census->uncertain_hosts.count ? "at least " : "",
                describe_count(arena, cards, "card"));
    if (census->cards.devices > cards)
        text_printf(&words, ", divided into %zu devices", census->cards.devices);
    if (processors)
        text_printf(&words, " and %zu processor%s", processors, str_plural(processors));
    if (unlisted)
        text_printf(&words, ", besides %zu card%s that OpenCL does not list", unlisted,
                    str_plural(unlisted));
    return text_finish(&words, arena);
}

static void note_hosts(Arena *arena, Strings *notes, const char *lead, const Strings *hosts,
                       size_t limit)
{
    if (hosts->count)
        strings_add(arena, notes,
                    arena_printf(arena, "%s: %s", lead, strings_join(arena, hosts, limit)));
}

Page hardware_page(Arena *arena, const HardwareCensus *census, bool in_full)
{
    size_t limit = in_full ? SIZE_MAX : MAX_HOSTS_NAMED;
    Page page = {.command = "show", .conclusion = conclusion(arena, census)};
    page_add_section(arena, &page, models_section(arena, census, true, in_full));
    page_add_section(arena, &page, models_section(arena, census, false, in_full));
    page_add_section(arena, &page, unlisted_section(arena, census, limit));
    note_hosts(arena, &page.notes, "Without a device", &census->hosts_without_device, limit);
    note_hosts(arena, &page.notes, "May have more than their reports show",
               &census->uncertain_hosts, limit);
    note_hosts(arena, &page.notes, capitalise(arena, old_report), &census->silent_hosts, limit);
    note_hosts(arena, &page.notes, "Retired, and not counted", &census->retired_hosts, limit);
    Gaps gaps = *census->gaps;
    gaps_remove(&gaps, GAP_REPORTS_SUPERSEDED);
    note_gaps(arena, &page.notes, "Uncertain", &gaps, limit);
    if (census->superseded)
        strings_add(
            arena, &page.notes,
            arena_printf(arena,
                         "Each host's latest report counts, which leaves out %zu earlier one%s.",
                         census->superseded, str_plural(census->superseded)));
    if (census->period.dated)
        page.dates = arena_printf(arena, "The reports were taken %s.",
                                  describe_period(arena, FOR_OPERATOR, census->period));
    return page;
}

static Section section_of_charts(Arena *arena, const HardwareCensus *census)
{
    Section section = {"Models and their drivers", .lead = "Each bar counts hosts."};
    FOR_EACH (const CountedModel, model, census->models) {
        Chart *chart = VECTOR_PUSH(arena, section.charts);
        *chart = (Chart){describe_model(arena, model),
                         arena_printf(arena, "%s in %s",
                                      describe_count(arena, model->count.cards,
                                                     model->is_card ? "card" : "device"),
                                      describe_count(arena, model->count.hosts.count, "host")),
                         .full_length = census->hosts};
        FOR_EACH (const CountedDriver, driver, model->drivers)
            *VECTOR_PUSH(arena, chart->bars) =
                (Bar){arena_printf(arena, "%s %s", driver->platform, or_unknown(driver->version)),
                      driver->count.hosts.count,
                      {.text = describe_count(arena, driver->count.hosts.count, "host")}};
    }
    return section;
}

static Section section_of_totals(Arena *arena, const HardwareCensus *census)
{
    Section section = section_of_table(
        arena, "Totals",
        STRING_LIST("Model", "Manufacturer", "Count", "Hosts", "Memory in all", "Driver versions"));
    FOR_EACH (const CountedModel, model, census->models)
        section_add_row(arena, &section,
                        STRING_LIST(describe_model(arena, model), or_unknown(model->manufacturer),
                                    describe_number(arena, model->count.cards),
                                    describe_number(arena, model->count.hosts.count),
                                    describe_memory(arena, model),
                                    describe_drivers(arena, model, SIZE_MAX)))
            ->hosts = model->count.hosts;
    return section;
}

static void add_doubt(Arena *arena, Section *section, Health health, const char *message,
                      Strings hosts)
{
    if (hosts.count)
        *VECTOR_PUSH(arena, section->entries) = entry_of_hosts(health, message, hosts);
}

static Section section_of_doubts(Arena *arena, const HardwareCensus *census)
{
    Section section = {.heading = "To be looked at"};
    FOR_EACH (const CountedModel, model, census->unlisted)
        add_doubt(arena, &section, HEALTH_WARNING,
                  arena_printf(arena, "%s installed, but not available to OpenCL: %s %s",
                               describe_count(arena, model->count.cards, "card"),
                               or_unknown(model->manufacturer), describe_model(arena, model)),
                  model->count.hosts);
    add_doubt(arena, &section, HEALTH_WARNING, "No device at all", census->hosts_without_device);
    add_doubt(arena, &section, HEALTH_SILENT, capitalise(arena, old_report), census->silent_hosts);
    add_doubt(arena, &section, HEALTH_UNCERTAIN, "May have more devices than the report shows",
              census->uncertain_hosts);
    return section;
}

Page hardware_recipient_page(Arena *arena, const HardwareCensus *census)
{
    Page page = {"show", "Inventory", .dates = describe_report_times(arena, census->period),

                 .period = census->period};
    strings_add(arena, &page.answer, arena_printf(arena, "%s.", conclusion(arena, census)));
    strings_add(
        arena, &page.preamble,
        "Each host's latest report is counted. Whether its devices are healthy is not judged.");
    page_add_section(arena, &page, section_of_charts(arena, census));
    page_add_section(arena, &page, section_of_totals(arena, census));
    page_add_section(arena, &page, section_of_doubts(arena, census));
    Section unchecked = section_of_gaps(arena, census->gaps, FOR_RECIPIENT);
    unchecked.heading = "Not counted";
    add_doubt(arena, &unchecked, HEALTH_RETIRED, "Out of service", census->retired_hosts);
    page_add_section(arena, &page, unchecked);
    return page;
}

static void add_count(Node *node, const HardwareCount *count)
{
    node_add_uint(node, "cards", count->cards);
    node_add_uint(node, "devices", count->devices);
    node_add_uint(node, "hosts", count->hosts.count);
}

/* A name that is not known is null, as in the rows of `export`. */
static void add_name(Node *node, const char *key, const char *name)
{
    if (name)
        node_add_string(node, key, name);
    else
        node_add(node, key, NODE_NULL);
}

static Node *add_model(Node *list, const CountedModel *model)
{
    Node *node = node_add(list, NULL, NODE_MAP);
    add_name(node, "model", model->model);
    add_name(node, "board", model->board);
    add_name(node, "manufacturer", model->manufacturer);
    add_name(node, "type", model->type);
    add_count(node, &model->count);
    if (!model->has_unknown_memory)
        node_add_uint(node, "memory_bytes", model->memory);
    return node;
}

static void add_unlisted(Node *list, const CountedModel *model)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_string(node, "pci_ids", model->model);
    add_name(node, "board", model->board);
    add_name(node, "manufacturer", model->manufacturer);
    node_add_uint(node, "cards", model->count.cards);
    node_add_uint(node, "hosts", model->count.hosts.count);
}

Node *hardware_document(Arena *arena, const HardwareCensus *census)
{
    Node *root = result_new(arena, "clreport-show");
    node_add_uint(root, "hosts", census->hosts);
    node_add_uint(root, "cards", census->cards.cards);
    node_add_uint(root, "processors", census->processors.cards);
    result_add_period(root, census->period);
    Node *models = node_add(root, "models", NODE_LIST),
         *unlisted = node_add(root, "unlisted_cards", NODE_LIST);
    FOR_EACH (const CountedModel, model, census->models) {
        Node *versions = node_add(add_model(models, model), "driver_versions", NODE_LIST);
        FOR_EACH (const CountedDriver, driver, model->drivers) {
            Node *node = node_add_one_line(versions, NULL, NODE_MAP);
            add_name(node, "version", driver->version);
            node_add_string(node, "platform", driver->platform);
            add_count(node, &driver->count);
        }
    }
    FOR_EACH (const CountedModel, model, census->unlisted)
        add_unlisted(unlisted, model);
    node_add_strings(root, "hosts_without_device", &census->hosts_without_device);
    node_add_strings(root, "uncertain_hosts", &census->uncertain_hosts);
    node_add_strings(root, "silent_hosts", &census->silent_hosts);
    node_add_strings(root, "retired_hosts", &census->retired_hosts);
    result_add_gaps(root, census->gaps);
    return root;
}

Strings hardware_notes_beside_rows(Arena *arena, const HardwareCensus *census)
{
    Strings notes = {0};
    Gaps gaps = *census->gaps;
    size_t unlisted = count_unlisted(census);
    if (unlisted)
        strings_add(arena, &notes,
                    arena_printf(arena, "no row for %zu card%s that OpenCL does not list", unlisted,
                                 str_plural(unlisted)));
    note_hosts(arena, &notes, "may have more than their reports show", &census->uncertain_hosts,
               MAX_HOSTS_NAMED);
    note_hosts(arena, &notes, old_report, &census->silent_hosts, MAX_HOSTS_NAMED);
    gaps_remove(&gaps, GAP_INPUT_UNREADABLE); /* those were named as they came */
    gaps_remove(&gaps, GAP_REPORTS_SUPERSEDED);
    note_gaps(arena, &notes, "uncertain", &gaps, MAX_HOSTS_NAMED);
    return notes;
}

Rows hardware_rows(Arena *arena, const HardwareCensus *census)
{
    static const char *columns[] = {"model",   "board", "manufacturer", "type",           "cards",
                                    "devices", "hosts", "memory_bytes", "driver_versions"};
    Node *list = node_new(arena, NODE_LIST);
    FOR_EACH (const CountedModel, model, census->models)
        node_add_string(add_model(list, model), "driver_versions",
                        describe_drivers(arena, model, SIZE_MAX));
    return (Rows){{columns, .count = COUNT_OF(columns)}, .list = list};
}
