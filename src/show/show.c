/* A report for people: a screenful for each device, or everything by topic. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "doctor/doctor.h"
#include "format/format.h"
#include "model/display.h"
#include "show/show.h"

/* Two figures to start from when writing for a device. They are rules of thumb, not limits. */

typedef struct {
    uint64_t figure; /* 0 if the report does not say enough */
    const char *derivation;
} Plan;

static Plan plan_largest_buffer(Arena *arena, const Report *report, const Answers *answers)
{
    uint64_t limit = answers_number(answers, DEVICE_max_mem_alloc_size, 0),
             memory = answers_number(answers, DEVICE_global_mem_size, 0), bytes;
    if (!limit || !memory)
        return (Plan){0, "it takes both the allocation limit and the global memory"};
    /* Drivers ignore the limits of a process, which must hold a buffer's data all the same. */
    const char *scarcest = "global memory";
    FOR_EACH_CHILD (fact, node_get(report->host, "limits")) {
        if (quantity_read(fact, UNIT_CAPACITY, &bytes, &(Error){0}) && bytes && bytes < memory) {
            memory = bytes;
            scarcest = arena_printf(arena, "the %s limit", fact->key);
        }
    }
    /* The driver, the display and other buffers need room too. */
    uint64_t cap = memory / 5 * 4 + memory % 5 * 4 / 5;
    if (limit <= cap)
        return (Plan){limit,
                      arena_printf(arena, "the allocation limit, which is within 80%% of %s (%s)",
                                   scarcest, display_bytes(arena, cap))};
    return (Plan){cap, arena_printf(arena, "80%% of %s, which is below the allocation limit (%s)",
                                    scarcest, display_bytes(arena, limit))};
}

static Plan plan_work_group_size(Arena *arena, const Answers *answers)
{
    enum { USUAL_BEST = 256 };
    const Value *by_dimension = answers_value(answers, DEVICE_max_work_item_sizes);
    uint64_t limit = answers_number(answers, DEVICE_max_work_group_size, 0);
    if (by_dimension && by_dimension->count)
        limit = MIN(limit, by_dimension->items[0].number);
    if (!limit)
        return (Plan){0, "it takes the device's work-group limit"};
    uint64_t size = USUAL_BEST;
    while (size > limit)
        size /= 2;
    uint64_t multiple =
        answers_number(answers, DEVICE_preferred_work_group_size_multiple,
                       answers_number(answers, DEEP_kernel_preferred_work_group_size_multiple, 0));
    /* If any smaller power of two is a multiple, so is this one. */
    const char *fit =
        !multiple ? "the preferred multiple is unknown"
        : size % multiple
            ? arena_printf(arena, "none is a multiple of the preferred %" PRIu64, multiple)
            : arena_printf(arena, "a multiple of the preferred %" PRIu64, multiple);
    return (Plan){size, arena_printf(arena,
                                     "the largest power of two within %d and the limit of %" PRIu64
                                     "; %s",
                                     USUAL_BEST, limit, fit)};
}

enum { LABEL_WIDTH = 20, KEY_WIDTH = 46, MAX_MEMBERS = 8, MAX_MEMBERS_OF_ALL = 256 };

/* Equal devices. Their memory may differ a little, so the smallest stands for them all. */
typedef struct {
    Listing smallest;
    size_t count;
    Strings locations;
    Strings same_as; /* the other listings that stand for its cards */
} Group;

typedef struct {
    Arena *arena;
    const Terminal *terminal;
    const Answers *answers;
} View;

/* `pattern` has "{key}" wherever a value goes. A line about an absent extension is left out. */
typedef struct {
    const char *label, *pattern;
} SummaryLine;

static const SummaryLine summary_lines[] = {
    {"Vendor", "{vendor}"},
    {"Board", "{board_name_amd}"},
    {"Driver", "{driver_version}"},
    {"Version", "{version}; {opencl_c_version}"},
    {"Available", "{available}"},
    {"Global memory", "{global_mem_size}"},
    {"Largest allocation", "{max_mem_alloc_size}"},
    {"Local memory", "{local_mem_size}"},
    {"Constant buffer", "{max_constant_buffer_size}"},
    {"Compute units", "{max_compute_units} at {max_clock_frequency}"},
    {"Work group", "up to {max_work_group_size} items; by dimension {max_work_item_sizes}"},
};

static const char *const image_patterns[] = {
    "2D up to {image2d_max_width} by {image2d_max_height} pixels",
    "3D up to {image3d_max_width} by {image3d_max_height} by {image3d_max_depth} pixels",
};

static const char *phrase(const View *view, const Property *property, size_t most)
{
    const Value *value = view->answers->of[property_id(property)];
    if (value && !value->is_error && property->type == TYPE_BOOL)
        return value->number ? "yes" : "no";
    if (value && !value->is_error && property->judgement == JUDGE_MEASURED)
        return arena_printf(view->arena, "%s (spread %s%%)",
                            display_number(view->arena, property, value->number),
                            display_decimal(view->arena, value->spread, WHOLE_SPREAD / 100));
    if (value)
        return display_value(view->arena, property, value, most);
    return answers_state(view->answers, property) == STATE_UNSUPPORTED ? "unsupported" : "unknown";
}

static void write_pattern(const View *view, const char *label, const char *pattern)
{
    Text line = {0};
    bool knows_any = false;
    for (const char *open; (open = strchr(pattern, '{')); pattern = strchr(open, '}') + 1) {
        const Property *property = property_by_key(
            SCOPE_DEVICE, arena_substring(view->arena, open + 1, strcspn(open + 1, "}")));
        knows_any |= answers_state(view->answers, property) != STATE_UNSUPPORTED &&
                     (view->answers->of[property_id(property)] || !property->extensions[0]);
        text_add_bytes(&line, pattern, (size_t)(open - pattern));
        const Value *pixels = property->unit == UNIT_PIXELS
                                  ? answers_value(view->answers, property_id(property))
                                  : NULL;
        if (pixels)
            text_add_uint(&line, pixels->number);
        else
            text_add(&line, phrase(view, property, MAX_MEMBERS));
    }
    text_add(&line, pattern);
    if (knows_any)
        terminal_field(view->terminal, LABEL_WIDTH, label, line.data);
    text_free(&line);
}

static const char *extension_phrase(const View *view, const char *name)
{
    static const char *const words[] = {
        [ANSWER_NO] = "no", [ANSWER_YES] = "yes", [ANSWER_UNKNOWN] = "unknown"};
    return words[answers_list_has(view->answers, DEVICE_extensions, name)];
}

static void write_build_details(const View *view, size_t width, const Build *build)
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
        terminal_field(view->terminal, width, "",
                       arena_printf(arena, "  %s: %s", kernel->name,
                                    strings_join_with(arena, &figures, ", ")));
    }
    Strings lines = str_split(arena, str_or(build->log, ""), "\n");
    FOR_EACH (const char *, line, lines)
        terminal_field(view->terminal, width, "", arena_printf(arena, "  %s", *line));
}

static void write_builds(const View *view, size_t width, bool with_details)
{
    const Builds *builds = answers_builds(view->answers);
    FOR_EACH (const Build, build, *builds) {
        terminal_field(view->terminal, width,
                       build == builds->items ? property_table[DEEP_user_kernels].key : "",
                       display_build(view->arena, build));
        if (with_details)
            write_build_details(view, width, build);
    }
}

static void write_summary(const View *view)
{
    const Terminal *terminal = view->terminal;
    for (size_t i = 0; i < COUNT_OF(summary_lines); i++)
        write_pattern(view, summary_lines[i].label, summary_lines[i].pattern);
    terminal_field(terminal, LABEL_WIDTH, "FP64", extension_phrase(view, "cl_khr_fp64"));
    terminal_field(terminal, LABEL_WIDTH, "FP16", extension_phrase(view, "cl_khr_fp16"));
    if (!answers_number(view->answers, DEVICE_image_support, false))
        write_pattern(view, "Images", "{image_support}");
    else
        for (size_t i = 0; i < COUNT_OF(image_patterns); i++)
            write_pattern(view, i ? "" : "Images", image_patterns[i]);
    Strings failed = {0};
    FOR_EACH_PROPERTY (property) {
        State state = answers_state(view->answers, property);
        if (state == STATE_ERROR)
            strings_add(view->arena, &failed, property->key);
        else if (state == STATE_VALUE && property->type == TYPE_PROBE)
            terminal_field(terminal, LABEL_WIDTH, property->key, phrase(view, property, 0));
        else if (state == STATE_VALUE && property->judgement == JUDGE_MEASURED)
            terminal_field(terminal, LABEL_WIDTH, property->key + strlen("measured_"),
                           phrase(view, property, 0));
        else if (state == STATE_VALUE && property->type == TYPE_BUILDS)
            write_builds(view, LABEL_WIDTH, false);
    }
    if (failed.count)
        terminal_field(terminal, LABEL_WIDTH, "Failed queries",
                       strings_join(view->arena, &failed, 3));
}

static void write_property(const View *view, const Property *property)
{
    const Value *value = view->answers->of[property_id(property)];
    const char *key = property_full_key(view->arena, property);
    if (value->builds) {
        write_builds(view, KEY_WIDTH, true);
        return;
    }
    if (value->is_error || !property_has_items(property) || property_is_integer_list(property) ||
        value->count == 0) {
        const char *shown = phrase(view, property, MAX_MEMBERS_OF_ALL);
        if (!value->is_error && property->unit == UNIT_CAPACITY && value->number >= 1024)
            shown = arena_printf(view->arena, "%s (%" PRIu64 " bytes)", shown, value->number);
        terminal_field(view->terminal, KEY_WIDTH, key, shown);
        if (value->log)
            terminal_field(view->terminal, KEY_WIDTH, "", value->log);
        return;
    }
    FOR_EACH_ITEM (item, value)
        terminal_field(view->terminal, KEY_WIDTH, item == value->items ? key : "",
                       display_item(view->arena, property, item));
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

static void write_heading(const Terminal *terminal, const char *heading)
{
    text_add_char(terminal->out, '\n');
    terminal_line(terminal, 0, TONE_STRONG, heading);
}

static const char *title_of(Arena *arena, const Group *group)
{
    const char *count = group->count > 1 ? arena_printf(arena, "%zu x ", group->count) : "";
    return arena_printf(arena, "%s%s [%s]", count, device_name(group->smallest.device),
                        platform_name(group->smallest.platform));
}

static void write_group(Arena *arena, const Terminal *terminal, const Group *group, bool everything)
{
    View view = {arena, terminal, &group->smallest.device->answers};
    size_t width = everything ? KEY_WIDTH : LABEL_WIDTH;
    write_heading(terminal, title_of(arena, group));
    if (!everything)
        terminal_field(terminal, width, "Type", device_kind(group->smallest.device));
    if (group->locations.count)
        terminal_field(terminal, width, "At", strings_join(arena, &group->locations, MAX_MEMBERS));
    Strings same_as = group->same_as;
    strings_sort_unique(&same_as);
    if (same_as.count)
        terminal_field(terminal, width, group->count > 1 ? "Same cards as" : "Same card as",
                       strings_join(arena, &same_as, MAX_MEMBERS));
    (everything ? write_topics : write_summary)(&view);
}

static uint64_t memory_of(const Listing *listing)
{
    return answers_number(&listing->device->answers, DEVICE_global_mem_size, 0);
}

/* Returns how many there are. */
static size_t list_memory_sizes(const Device *device, uint64_t sizes[PROPERTY_COUNT])
{
    size_t count = 0;
    FOR_EACH_PROPERTY (property)
        if (property_is_memory_size(property))
            sizes[count++] = answers_number(&device->answers, property_id(property), 0);
    return count;
}

typedef VECTOR(Group) Groups;

static void note_same_card(Arena *arena, Group *group, const Listing *listing,
                           const Listings *cards)
{
    const Listing *card = &cards->items[listing->physical];
    if (card->device != listing->device)
        strings_add(arena, &group->same_as,
                    arena_printf(arena, "%s [%s], driver %s", device_name(card->device),
                                 platform_name(card->platform),
                                 str_or(answers_text(&card->device->answers, DEVICE_driver_version),
                                        "unknown")));
}

/* The position of the first device that is as fast as this one. */
static size_t speed_class(const Listings *listings, const Listing *listing)
{
    size_t first = 0;
    while (!devices_have_equal_speed(listings->items[first].device, listing->device))
        first++;
    return first;
}

static Groups fold_equal_devices(Arena *arena, const Listings *listings, const Listings *cards)
{
    Groups groups = {0};
    SizeGroups index = {0};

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
        note_same_card(arena, group, listing, cards);
        const char *location = listing_location(listing);
        if (location)
            strings_add(arena, &group->locations, location);
    }
    return groups;
}

static void write_card(Arena *arena, const Terminal *terminal, const Card *card)
{
    View view = {arena, terminal, &card->answers};
    write_heading(terminal, arena_printf(arena, "Card %s", card_describe(arena, card)));
    FOR_EACH_PROPERTY (property)
        if (card->answers.of[property_id(property)])
            write_property(&view, property);
    FOR_EACH (const DeviceNode, node, card->nodes)
        terminal_field(terminal, KEY_WIDTH, node->path, access_names[node->access]);
}

static void write_doubts(const Terminal *terminal, const char *heading, Strings lines)
{
    if (lines.count)
        write_heading(terminal, heading);
    for (size_t i = 0; i < lines.count; i++)
        terminal_line(terminal, 2, TONE_WARNING, lines.items[i]);
}

static void write_problems(Arena *arena, const Terminal *terminal, const Report *report)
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
                                         ? "the dump does not tell of any device of the platform %s"
                                         : "the platform %s lists no device",
                                     platform_name(platform)));
    for (size_t i = 0; i < report->incomplete.count; i++)
        strings_add(arena, &problems,
                    arena_printf(arena, "incomplete: %s", report->incomplete.items[i]));
    write_doubts(terminal, "Drivers and gaps", problems);
    write_doubts(terminal, "Diagnosis", doctor_advise(arena, report, ADVICE_WITH_HIDDEN));
}

static void write_plan(Arena *arena, const Terminal *terminal, const Report *report,
                       const Group *group, size_t width)
{
    const Answers *answers = &group->smallest.device->answers;
    Plan buffer = plan_largest_buffer(arena, report, answers),
         work_group = plan_work_group_size(arena, answers);

    terminal_field(terminal, width, "Largest safe buffer",
                   buffer.figure ? arena_printf(arena, "%s (%" PRIu64 " bytes)",
                                                display_bytes(arena, buffer.figure), buffer.figure)
                                 : "unknown");
    terminal_field(terminal, width, "", buffer.derivation);
    terminal_field(terminal, width, "Starting work group",
                   work_group.figure ? arena_printf(arena, "%" PRIu64, work_group.figure)
                                     : "unknown");
    terminal_field(terminal, width, "", work_group.derivation);
}

void show_report(Arena *arena, const Terminal *terminal, const Report *report, bool everything)
{
    Listings listings = report_listings(arena, report),
             cards = listings_one_per_device(arena, &listings);
    Groups groups = fold_equal_devices(arena, &listings, &cards);
    size_t devices = cards.count, all_listings = report_device_count(report);
    const char *listed = all_listings == devices ? ""
                         : devices == 1 && all_listings == 2
                             ? ", listed twice"
                             : arena_printf(arena, ", in %zu listings", all_listings);
    terminal_line(terminal, 0, TONE_STRONG,
                  arena_printf(arena, "%s: %s%zu device%s on %zu platform%s%s (%s)",
                               str_or(report_host_name(report), "Unnamed host"),
                               report->incomplete.count ? "at least " : "", devices,
                               str_plural(devices), report->platforms.count,
                               str_plural(report->platforms.count), listed,
                               str_or(report->collected_at, source_names[report->source])));
    FOR_EACH (const Platform, platform, report->platforms) {
        if (!everything)
            break;
        write_heading(terminal, arena_printf(arena, "Platform %s", platform_name(platform)));
        write_topics(&(View){arena, terminal, &platform->answers});
    }
    FOR_EACH (const Group, group, groups) {
        write_group(arena, terminal, group, everything);
        /* An incomplete dump may lack a limit that would lower the figures. */
        if (report->incomplete.count == 0)
            write_plan(arena, terminal, report, group, everything ? KEY_WIDTH : LABEL_WIDTH);
    }
    FOR_EACH (const Card, card, report->cards)
        if (everything)
            write_card(arena, terminal, card);
    write_problems(arena, terminal, report);
}
