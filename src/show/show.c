/* The output of `show`: a summary of each device, or every property by topic. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "doctor/doctor.h"
#include "format/format.h"
#include "model/display.h"
#include "show/show.h"

enum { LABEL_WIDTH = 20, KEY_WIDTH = 46, MAX_SUMMARY_ITEMS = 8, MAX_ITEMS = 256 };

/* Where the output goes, and the answers that are being shown. */
typedef struct {
    Arena *arena;
    const Terminal *terminal;
    size_t label_width;
    const Answers *answers;
} View;

/* Identical devices. Their memory sizes may differ a little, so the smallest one is shown. */
typedef struct {
    Listing smallest;
    size_t count;
    Strings locations;
    VECTOR(const Card *) cards;
    Strings same_as; /* the preferred listings of the same physical devices */
} Group;
typedef VECTOR(Group) Groups;

static void field(const View *view, const char *label, const char *text)
{
    terminal_field(view->terminal, view->label_width, label, text);
}

static void write_heading(const View *view, const char *heading)
{
    text_add_char(view->terminal->out, '\n');
    terminal_line(view->terminal, 0, TONE_STRONG, heading);
}

static const char *describe_answer(const View *view, const Property *property, size_t max_items)
{
    const Value *value = view->answers->of[property_id(property)];
    if (!value)
        return answers_state(view->answers, property) == STATE_UNSUPPORTED ? "unsupported"
                                                                           : "unknown";
    if (!value->is_error && property->type == TYPE_BOOL)
        return value->number ? "yes" : "no";
    if (!value->is_error && property->judgement == JUDGE_MEASURED)
        return arena_printf(view->arena, "%s (spread %s%%)",
                            display_number(view->arena, property, value->number),
                            display_decimal(view->arena, value->spread, WHOLE_SPREAD / 100));
    return display_value(view->arena, property, value, max_items);
}

static void write_build_details(const View *view, const Build *build)
{
    Arena *arena = view->arena;
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        Strings figures = {0};
        for (size_t i = 0; i < KERNEL_FIGURES; i++) {
            const Property *figure = &property_table[kernel_figures[i]];
            if (kernel->figures[i] != FIGURE_UNKNOWN)
                strings_add(arena, &figures,
                            arena_printf(arena, "%s %s", figure->key,
                                         display_number(arena, figure, kernel->figures[i])));
        }
        field(view, "",
              arena_printf(arena, "  %s: %s", kernel->name,
                           strings_join_with(arena, &figures, ", ")));
    }
    Strings lines = str_split(arena, str_or(build->log, ""), "\n");
    FOR_EACH (const char *, line, lines)
        field(view, "", arena_printf(arena, "  %s", *line));
}

static void write_builds(const View *view, bool with_details)
{
    const Builds *builds = answers_builds(view->answers);
    FOR_EACH (const Build, build, *builds) {
        field(view, build == builds->items ? property_table[DEEP_user_kernels].key : "",
              display_build(view->arena, build));
        if (with_details)
            write_build_details(view, build);
    }
}

/* Replaces each "{key}" in the template with that property's value. The line is left out if all
 * its properties are unsupported, or belong to extensions and have no answer. */
static void write_template(const View *view, const char *label, const char *template)
{
    Text line = {0};
    bool applies = false;
    for (const char *open; (open = strchr(template, '{')); template = strchr(open, '}') + 1) {
        const char *key = arena_substring(view->arena, open + 1, strcspn(open + 1, "}"));
        const Property *property = property_by_key(SCOPE_DEVICE, key);
        const Value *value = view->answers->of[property_id(property)];
        applies |= answers_state(view->answers, property) != STATE_UNSUPPORTED &&
                   (value || !property->extensions[0]);
        text_add_bytes(&line, template, (size_t)(open - template));
        if (value && !value->is_error && property->unit == UNIT_PIXELS)
            text_add_uint(&line, value->number);
        else
            text_add(&line, describe_answer(view, property, MAX_SUMMARY_ITEMS));
    }
    text_add(&line, template);
    if (applies)
        field(view, label, line.data);
    text_free(&line);
}

static void write_capabilities(const View *view)
{
    static const char *const words[] = {
        [ANSWER_NO] = "no", [ANSWER_YES] = "yes", [ANSWER_UNKNOWN] = "unknown"};
    write_template(view, "Vendor", "{vendor}");
    write_template(view, "Driver", "{driver_version}");
    write_template(view, "Version", "{version}; {opencl_c_version}");
    write_template(view, "Available", "{available}");
    write_template(view, "Global memory", "{global_mem_size}");
    write_template(view, "Largest allocation", "{max_mem_alloc_size}");
    write_template(view, "Local memory", "{local_mem_size}");
    write_template(view, "Constant buffer", "{max_constant_buffer_size}");
    write_template(view, "Compute units", "{max_compute_units} at {max_clock_frequency}");
    write_template(view, "Work group",
                   "up to {max_work_group_size} items; by dimension {max_work_item_sizes}");
    field(view, "FP64", words[answers_list_has(view->answers, DEVICE_extensions, "cl_khr_fp64")]);
    field(view, "FP16", words[answers_list_has(view->answers, DEVICE_extensions, "cl_khr_fp16")]);
    if (!answers_number(view->answers, DEVICE_image_support, false)) {
        write_template(view, "Images", "{image_support}");
        return;
    }
    write_template(view, "Images", "2D up to {image2d_max_width} by {image2d_max_height} pixels");
    write_template(
        view, "",
        "3D up to {image3d_max_width} by {image3d_max_height} by {image3d_max_depth} pixels");
}

static void write_summary(const View *view)
{
    write_capabilities(view);
    Strings failed = {0};
    FOR_EACH_PROPERTY (property) {
        State state = answers_state(view->answers, property);
        if (state == STATE_ERROR)
            strings_add(view->arena, &failed, property->key);
        else if (state == STATE_VALUE && property->type == TYPE_PROBE)
            field(view, property->key, describe_answer(view, property, 0));
        else if (state == STATE_VALUE && property->judgement == JUDGE_MEASURED)
            field(view, property->key + strlen("measured_"), describe_answer(view, property, 0));
        else if (state == STATE_VALUE && property->type == TYPE_BUILDS)
            write_builds(view, false);
    }
    if (failed.count)
        field(view, "Failed queries", strings_join(view->arena, &failed, 3));
}

static void write_property(const View *view, const Property *property)
{
    const Value *value = view->answers->of[property_id(property)];
    const char *key = property_full_key(view->arena, property);
    if (value->builds) {
        write_builds(view, true);
    } else if (!value->is_error && value->count && property_has_items(property) &&
               !property_is_integer_list(property)) {
        FOR_EACH_ITEM (item, value)
            field(view, item == value->items ? key : "", display_item(view->arena, property, item));
    } else {
        const char *shown = describe_answer(view, property, MAX_ITEMS);
        if (!value->is_error && property->unit == UNIT_CAPACITY && value->number >= 1024)
            shown = arena_printf(view->arena, "%s (%" PRIu64 " bytes)", shown, value->number);
        field(view, key, shown);
        if (value->log)
            field(view, "", value->log);
    }
}

static void write_topics(const View *view)
{
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        bool has_heading = false;
        FOR_EACH_PROPERTY (property) {
            if (property->topic != topic || !view->answers->of[property_id(property)])
                continue;
            if (!has_heading)
                terminal_line(view->terminal, 1, TONE_STRONG, topic_name(topic));
            has_heading = true;
            write_property(view, property);
        }
    }
}

/* A suggested figure is a starting point for a programmer, and not a limit of the device. */
static void write_suggestion(const View *view, const char *label, const char *figure,
                             const char *reason)
{
    field(view, label, figure);
    field(view, "", reason);
}

static void suggest_buffer_size(const View *view, const Report *report)
{
    Arena *arena = view->arena;
    const char *label = "Largest safe buffer";
    uint64_t limit = answers_number(view->answers, DEVICE_max_mem_alloc_size, 0),
             memory = answers_number(view->answers, DEVICE_global_mem_size, 0), bytes;
    if (!limit || !memory) {
        write_suggestion(view, label, "unknown",
                         "the allocation limit or the global memory size is unknown");
        return;
    }
    /* Drivers ignore the memory limits of a process, but the process must hold a buffer's data. */
    const char *memory_name = "global memory";
    FOR_EACH_CHILD (fact, node_get(report->host, "limits")) {
        if (quantity_read(fact, UNIT_CAPACITY, &bytes, &(Error){0}) && bytes && bytes < memory) {
            memory = bytes;
            memory_name = arena_printf(arena, "the %s limit", fact->key);
        }
    }
    /* A fifth of the memory is left for the driver, the display and other buffers. */
    uint64_t usable = memory / 5 * 4 + memory % 5 * 4 / 5, size = MIN(limit, usable);
    const char *reason =
        arena_printf(arena,
                     limit <= usable ? "the allocation limit, which is within 80%% of %s (%s)"
                                     : "80%% of %s, which is below the allocation limit (%s)",
                     memory_name, display_bytes(arena, MAX(limit, usable)));
    write_suggestion(
        view, label,
        arena_printf(arena, "%s (%" PRIu64 " bytes)", display_bytes(arena, size), size), reason);
}

static void suggest_work_group_size(const View *view)
{
    enum { TYPICAL_SIZE = 256 };
    Arena *arena = view->arena;
    const Answers *answers = view->answers;
    const char *label = "Starting work group";
    const Value *by_dimension = answers_value(answers, DEVICE_max_work_item_sizes);
    uint64_t limit = answers_number(answers, DEVICE_max_work_group_size, 0), size = TYPICAL_SIZE;
    if (by_dimension && by_dimension->count)
        limit = MIN(limit, by_dimension->items[0].number);
    if (!limit) {
        write_suggestion(view, label, "unknown", "the device's work-group limit is unknown");
        return;
    }
    while (size > limit)
        size /= 2;
    uint64_t multiple =
        answers_number(answers, DEVICE_preferred_work_group_size_multiple,
                       answers_number(answers, DEEP_kernel_preferred_work_group_size_multiple, 0));
    /* If this size is not a multiple, then no smaller power of two is one either. */
    const char *note = multiple ? arena_printf(arena, "%sa multiple of the preferred %" PRIu64,
                                               size % multiple ? "none is " : "", multiple)
                                : "the preferred multiple is unknown";
    const char *reason =
        arena_printf(arena, "the largest power of two within %d and the limit of %" PRIu64 "; %s",
                     TYPICAL_SIZE, limit, note);
    write_suggestion(view, label, format_uint(arena, size), reason);
}

static uint64_t memory_of(const Listing *listing)
{
    return answers_number(&listing->device->answers, DEVICE_global_mem_size, 0);
}

/* Returns the number of sizes. */
static size_t list_memory_sizes(const Device *device, uint64_t sizes[PROPERTY_COUNT])
{
    size_t count = 0;
    FOR_EACH_PROPERTY (property)
        if (property_is_memory_size(property))
            sizes[count++] = answers_number(&device->answers, property_id(property), 0);
    return count;
}

/* The position of the first listing whose measured speed equals this one's. */
static size_t speed_class(const Listings *listings, const Listing *listing)
{
    size_t first = 0;
    while (!devices_have_equal_speed(listings->items[first].device, listing->device))
        first++;
    return first;
}

static const char *describe_listing(Arena *arena, const Listing *listing)
{
    const char *version = answers_text(&listing->device->answers, DEVICE_driver_version);
    return arena_printf(arena, "%s [%s], driver %s", device_name(listing->device),
                        platform_name(listing->platform), str_or(version, "unknown"));
}

/* `devices` has the preferred listing of each physical device. */
static Groups group_identical_devices(Arena *arena, const Listings *listings,
                                      const Listings *devices)
{
    Groups groups = {0};
    SizeGroups index = {0};
    Map located = {0};
    FOR_EACH (const Listing, listing, *listings) {
        uint64_t key =
            hash_string(device_shared_hash(listing->device), platform_name(listing->platform));
        key = hash_number(key, speed_class(listings, listing));
        uint64_t sizes[PROPERTY_COUNT];
        size_t count = list_memory_sizes(listing->device, sizes);
        SizeGroup *near = size_group_for(arena, &index, number_key(key), sizes, count, 1);
        Group *group = near->position < groups.count ? &groups.items[near->position]
                                                     : VECTOR_PUSH(arena, groups);
        if (group->count++ == 0 || memory_of(listing) < memory_of(&group->smallest)) {
            group->smallest = *listing;
            list_memory_sizes(listing->device, near->sizes);
        }
        const Listing *preferred = &devices->items[listing->physical];
        if (preferred->device != listing->device)
            strings_add(arena, &group->same_as, describe_listing(arena, preferred));
        const Card *card = listing->device->card;
        if (card && map_mark(arena, &located, (Key){.numbers = {near->position, (uintptr_t)card}}))
            *VECTOR_PUSH(arena, group->cards) = card;
        const char *location = listing_location(listing);
        if (location && map_mark(arena, &located, (Key){{near->position}, {location}}))
            strings_add(arena, &group->locations, location);
    }
    return groups;
}

/* Returns NULL if the card has none of the facts that a person looks for first. */
static const char *summarise_card(Arena *arena, const Card *card)
{
    static const struct {
        PropertyId id;
        const char *before, *after;
    } facts[] = {{CARD_temperature, "", " C"},
                 {CARD_link_width, "PCIe x", ""},
                 {CARD_serial, "serial ", ""}};
    Strings known = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const Value *value = answers_value(&card->answers, facts[i].id);
        if (value)
            strings_add(arena, &known,
                        arena_printf(arena, "%s%s%s", facts[i].before,
                                     str_or(value->text, format_uint(arena, value->number)),
                                     facts[i].after));
    }
    return known.count ? arena_printf(arena, "%s: %s", card_address(card),
                                      strings_join(arena, &known, SIZE_MAX))
                       : NULL;
}

static void write_hardware(const View *view, const Group *group)
{
    const Device *device = group->smallest.device;
    const char *board = device_board(view->arena, device),
               *label = group->cards.count > 1 ? "Cards" : "Card";
    field(view, "Type", device_kind(device));
    if (board && !strstr(device_name(device), board))
        field(view, "Board", board);
    FOR_EACH (const Card *const, card, group->cards) {
        const char *summary = summarise_card(view->arena, *card);
        if (summary)
            field(view, label, summary);
        label = summary ? "" : label;
    }
}

static void write_group(const View *view, Group *group, bool everything)
{
    Arena *arena = view->arena;
    const Listing *listing = &group->smallest;
    const char *count = group->count > 1 ? arena_printf(arena, "%zu x ", group->count) : "";
    write_heading(view, arena_printf(arena, "%s%s [%s]", count, device_name(listing->device),
                                     platform_name(listing->platform)));
    if (!everything)
        write_hardware(view, group);
    if (group->locations.count)
        field(view, "At", strings_join(arena, &group->locations, MAX_SUMMARY_ITEMS));
    strings_sort_unique(&group->same_as);
    if (group->same_as.count)
        field(view, group->count > 1 ? "Same devices as" : "Same device as",
              strings_join(arena, &group->same_as, MAX_SUMMARY_ITEMS));
    (everything ? write_topics : write_summary)(view);
}

static void write_card(const View *view, const Card *card)
{
    write_heading(view,
                  arena_printf(view->arena, "On the bus: %s", card_describe(view->arena, card)));
    FOR_EACH_PROPERTY (property)
        if (card->answers.of[property_id(property)])
            write_property(view, property);
    FOR_EACH (const DeviceNode, node, card->nodes)
        field(view, node->path, access_names[node->access]);
}

static void write_warnings(const View *view, const char *heading, Strings lines)
{
    if (lines.count)
        write_heading(view, heading);
    FOR_EACH (const char *, line, lines)
        terminal_line(view->terminal, 2, TONE_WARNING, *line);
}

static Strings find_problems(Arena *arena, const Report *report)
{
    Strings problems = {0};
    FOR_EACH (const Driver, driver, report->drivers)
        if (!driver_failed(driver) && driver->status != DRIVER_IGNORED && driver->detail)
            strings_add(arena, &problems, driver_describe(arena, driver));
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count == 0)
            strings_add(arena, &problems,
                        arena_printf(arena,
                                     report->incomplete.count
                                         ? "the dump has no device for the platform %s"
                                         : "the platform %s lists no device",
                                     platform_name(platform)));
    FOR_EACH (const char *, missing, report->incomplete)
        strings_add(arena, &problems, arena_printf(arena, "incomplete: %s", *missing));
    return problems;
}

/* Says on how many cards the devices are, if a card is divided into several. */
static const char *describe_cards(Arena *arena, const Listings *devices)
{
    Map cards = {0};
    size_t on_cards = 0;
    FOR_EACH (const Listing, listing, *devices) {
        if (listing->device->card)
            map_mark(arena, &cards, pointer_key(listing->device->card));
        on_cards += listing->device->card != NULL;
    }
    if (on_cards == cards.count)
        return "";
    const char *place = arena_printf(arena, "on %zu card%s", cards.count, str_plural(cards.count));
    return on_cards == devices->count ? arena_printf(arena, " %s,", place)
                                      : arena_printf(arena, ", %zu of them %s,", on_cards, place);
}

static const char *report_title(Arena *arena, const Report *report, const Listings *physical)
{
    size_t devices = physical->count, listings = report_device_count(report),
           platforms = report->platforms.count;
    const char *listed = listings == devices ? ""
                         : devices == 1 && listings == 2
                             ? ", listed twice"
                             : arena_printf(arena, ", in %zu listings", listings);
    return arena_printf(arena, "%s: %s%zu device%s%s on %zu platform%s%s (%s)",
                        str_or(report_host_name(report), "Unnamed host"),
                        report->incomplete.count ? "at least " : "", devices, str_plural(devices),
                        describe_cards(arena, physical), platforms, str_plural(platforms), listed,
                        str_or(report->collected_at, source_names[report->source]));
}

void show_report(Arena *arena, const Terminal *terminal, const Report *report, bool everything)
{
    View view = {arena, terminal, everything ? KEY_WIDTH : LABEL_WIDTH, NULL};
    Listings listings = report_listings(arena, report),
             devices = listings_one_per_device(arena, &listings);
    Groups groups = group_identical_devices(arena, &listings, &devices);
    terminal_line(terminal, 0, TONE_STRONG, report_title(arena, report, &devices));
    for (size_t i = 0; everything && i < report->platforms.count; i++) {
        const Platform *platform = &report->platforms.items[i];
        view.answers = &platform->answers;
        write_heading(&view, arena_printf(arena, "Platform %s", platform_name(platform)));
        write_topics(&view);
    }
    FOR_EACH (Group, group, groups) {
        view.answers = &group->smallest.device->answers;
        write_group(&view, group, everything);
        /* An incomplete dump may lack a limit that would lower the suggestions. */
        if (report->incomplete.count == 0) {
            suggest_buffer_size(&view, report);
            suggest_work_group_size(&view);
        }
    }
    for (size_t i = 0; everything && i < report->cards.count; i++) {
        view.answers = &report->cards.items[i].answers;
        write_card(&view, &report->cards.items[i]);
    }
    FOR_EACH (const Card, card, report->cards) {
        const char *summary = summarise_card(arena, card);
        if (!everything && summary && card->is_offered == ANSWER_NO) {
            write_heading(&view,
                          arena_printf(arena, "Not offered: %s", card_describe(arena, card)));
            field(&view, "Card", summary);
        }
    }
    write_warnings(&view, "Drivers and gaps", find_problems(arena, report));
    write_warnings(&view, "Diagnosis", doctor_advise(arena, report, ADVICE_WITH_HIDDEN));
}
