/* Puts a finding into words. This is the last step: nothing reads these words back. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/display.h"
#include "policy/internal.h"

static const struct {
    const char *over_time, *among_peers;
} sentences[] = {
    [MESSAGE_NONE] = {"", NULL},
#define MESSAGE(id, over_time, among_peers) [MESSAGE_##id] = {over_time, among_peers},
#include "policy/messages.def"
#undef MESSAGE
};

typedef struct {
    Arena *arena;
    const Finding *finding;
    Wording wording;
} Writer;

static const char *describe_value(const Writer *writer, const Value *value)
{
    enum { MAX_MEMBERS = 6 };
    const Property *property = writer->finding->property;
    if (writer->wording.is_plain && property->type == TYPE_BOOL && !value->is_error)
        return value->number ? "on" : "off";
    const char *shown = display_value(writer->arena, property, value,
                                      writer->wording.in_full ? SIZE_MAX : MAX_MEMBERS);
    bool is_free_text = property->type == TYPE_TEXT && !property->vocabulary && !value->is_error;
    return is_free_text ? arena_printf(writer->arena, "\"%s\"", shown) : shown;
}

/* `order` is -1 for a fall, 1 for a rise and 0 for any other change. */
static const char *describe_step(const Writer *writer, int order, const char *from, const char *to)
{
    static const struct {
        const char *verb, *relation;
    } steps[] = {{"fell", "less than"}, {"changed", "unlike"}, {"rose", "more than"}};
    Arena *arena = writer->arena;
    const char *verb = steps[order + 1].verb, *relation = steps[order + 1].relation,
               *is = writer->wording.is_past ? "was" : "is";
    bool is_among_peers = writer->finding->is_among_peers;
    if (writer->wording.omits_values)
        return is_among_peers ? arena_printf(arena, "%s %s on its peers", is, relation) : verb;
    return is_among_peers ? arena_printf(arena, "%s %s, %s its peers' %s", is, to, relation, from)
                          : arena_printf(arena, "%s from %s to %s", verb, from, to);
}

static const char *describe_numbers(const Writer *writer, const char *from, const char *to)
{
    Arena *arena = writer->arena;
    const Finding *finding = writer->finding;
    const Property *property = finding->property;
    uint64_t before = finding->before->number, after = finding->after->number;
    if (property->in_hex || finding->remark == MESSAGE_OLD_COUNTS_PAIRS ||
        finding->remark == MESSAGE_NEW_COUNTS_PAIRS)
        return describe_step(writer, 0, from, to);
    /* Rounded sizes can hide a small change. */
    if (str_equal(from, to))
        return describe_step(
            writer, ORDER_OF(after, before), format_uint(arena, before),
            arena_printf(arena, "%" PRIu64 " %s", after, unit_name(property->unit)));

    const char *step = describe_step(writer, ORDER_OF(after, before), from, to);
    bool has_useful_percentage =
        property->judgement == JUDGE_MEASURED ||
        (property->scope != SCOPE_KERNEL && after / 10 < before && after > before / 1000);
    double percent = ((double)after - (double)before) / (double)MAX(before, 1) * 100;
    return has_useful_percentage && !writer->wording.omits_values
               ? arena_printf(arena, "%s (%+.1f%%)", step, percent)
               : step;
}

static const char *describe_change(const Writer *writer)
{
    const Finding *finding = writer->finding;
    const char *from = describe_value(writer, finding->before),
               *to = describe_value(writer, finding->after);
    if (finding->property->type == TYPE_NUMBER && !finding->before->is_error &&
        !finding->after->is_error)
        return describe_numbers(writer, from, to);
    int order = (finding->rule == RULE_VERSION_RAISED) - (finding->rule == RULE_VERSION_REDUCED);
    return describe_step(writer, order, from, to);
}

const char *part_describe_device(Arena *arena, const Part *part)
{
    return arena_printf(arena, "%s%s%s%s%s%s", part->device, part->address ? " at " : "",
                        str_or(part->address, ""), part->uuid ? " (UUID " : "",
                        str_or(part->uuid, ""), part->uuid ? ")" : "");
}

/* A plain message stands beside the device's name. */
static const char *describe_plainly(Arena *arena, const Part *part)
{
    Part unnamed = *part;
    unnamed.device = "The device";
    return part_describe_device(arena, &unnamed);
}

/* The words for the field whose name starts here, or NULL if the finding does not have it. */
static const char *describe_field(const Writer *writer, const char *name)
{
    Arena *arena = writer->arena;
    const Finding *finding = writer->finding;
    bool is_plain = writer->wording.is_plain;
    const char *const texts[][2] = {
        {"0}", finding->details[0]},
        {"1}", finding->details[1]},
        {"item}", is_plain ? display_extension(arena, finding->item) : finding->item},
        {"terse}", is_plain ? NULL : finding->details[0]}, /* an option or a raw date */
        {"platform}", finding->part->platform},
        {"device}", finding->part->device},
        {"card}", finding->part->card},
        {"address}", finding->part->address},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (str_starts(name, texts[i][0]))
            return texts[i][1];

    uint64_t limit = SIZE_MAX;
    if (scan_literal(&name, "names")) {
        if (!writer->wording.in_full && scan_literal(&name, ":"))
            scan_uint(&name, &limit);
        return finding->names.count ? strings_join(arena, &finding->names, (size_t)limit) : NULL;
    }
    if (str_starts(name, "key}"))
        return is_plain ? display_property(finding->property) : finding->property->key;
    if (str_starts(name, "change}"))
        return describe_change(writer);
    if (str_starts(name, "before}"))
        return describe_value(writer, finding->before);
    if (str_starts(name, "after}"))
        return describe_value(writer, finding->after);
    if (str_starts(name, "now}"))
        return describe_value(writer, finding->now);
    if (str_starts(name, "error}"))
        return finding->after->text;
    if (str_starts(name, "status}"))
        return finding->before->number == PROBE_SKIPPED
                   ? "was skipped"
                   : probe_status_names[finding->before->number];
    if (str_starts(name, "located}"))
        return is_plain ? describe_plainly(arena, finding->part)
                        : part_describe_device(arena, finding->part);
    if (str_starts(name, "driver}"))
        return finding->driver ? driver_describe(arena, finding->driver) : NULL;
    if (str_starts(name, "count}"))
        return format_uint(arena, finding->names.count);
    if (str_starts(name, "devices}"))
        return arena_printf(arena, "%zu device%s", finding->devices, str_plural(finding->devices));
    if (str_starts(name, "expected}"))
        return format_uint(arena, finding->expected_devices);
    return "{?}";
}

/* Adds one side of the "[present|past]" that starts here, and returns its closing bracket. */
static const char *add_tense(Text *out, const char *at, bool is_past)
{
    const char *bar = strchr(at, '|'), *end = strchr(bar, ']'), *start = (is_past ? bar : at) + 1;
    text_add_bytes(out, start, (size_t)((is_past ? end : bar) - start));
    return end;
}

static void add_sentence(Text *out, const Writer *writer, Message message)
{
    const char *at = sentences[message].over_time;
    if (writer->finding->is_among_peers)
        at = str_or(sentences[message].among_peers, at);
    size_t optional_start = 0;
    bool lacks_field = false;
    for (; *at; at++) {
        if (*at == '{') {
            const char *words = describe_field(writer, at + 1);
            lacks_field |= !words;
            text_add(out, str_or(words, ""));
            at = strchr(at, '}');
        } else if (*at == '<') {
            optional_start = out->length;
            lacks_field = false;
        } else if (*at == '>') {
            text_truncate(out, lacks_field ? optional_start : out->length);
        } else if (*at == '[' && at[1] != '{') {
            at = add_tense(out, at, writer->wording.is_past);
        } else if (writer->wording.is_plain && out->length == 0) {
            text_add_char(out, to_upper(*at));
        } else {
            text_add_char(out, *at);
        }
    }
}

const char *finding_words(Arena *arena, const Finding *finding, Wording wording)
{
    Writer writer = {arena, finding, wording};
    Text out = {0};
    /* No heading names a card that has no device. */
    if (finding->part->card && (finding->property || finding->rule == RULE_UNKNOWN_KEY_CHANGED))
        text_printf(&out, "%s: ", finding->part->card);
    bool starts_with_card =
        out.length || str_starts(sentences[finding->message].over_time, "{card}");
    if (wording.is_plain && finding->message == MESSAGE_DRIVER_STATUS)
        text_add(&out, "The driver ");
    add_sentence(&out, &writer, finding->message);
    if (wording.is_plain && starts_with_card && out.length)
        *out.data = to_upper(*out.data);
    add_sentence(&out, &writer, wording.omits_values ? MESSAGE_NONE : finding->remark);
    if (finding->impossibility)
        text_printf(&out, ", which is impossible: it is %s", finding->impossibility);
    return text_finish(&out, arena);
}

const char *finding_message(Arena *arena, const Finding *finding, bool in_full)
{
    return finding_words(arena, finding, (Wording){.in_full = in_full});
}

Message finding_list_message(const Finding *finding)
{
    switch (finding->message) {
    case MESSAGE_EXTENSION_LOST:
        return finding->details[0] ? MESSAGE_NONE : MESSAGE_MEMBER_LOST;
    case MESSAGE_EXPERIMENTAL_LOST:
        return MESSAGE_EXPERIMENTAL_LIST_LOST;
    case MESSAGE_MEMBER_LOST:
    case MESSAGE_FORMAT_LOST:
        return MESSAGE_MEMBER_LOST;
    case MESSAGE_MEMBER_GAINED:
    case MESSAGE_EXTENSION_GAINED:
    case MESSAGE_FORMAT_GAINED:
        return MESSAGE_MEMBER_GAINED;
    default:
        return MESSAGE_NONE;
    }
}

Message finding_summary_message(const Finding *finding)
{
    static const Message summaries[MESSAGE_COUNT] = {
        [MESSAGE_FORMAT_LOST] = MESSAGE_FORMATS_LOST,
        [MESSAGE_FORMAT_GAINED] = MESSAGE_FORMATS_GAINED,
        [MESSAGE_NO_LONGER_BUILDS] = MESSAGE_FILES_NO_LONGER_BUILD,
        [MESSAGE_DOES_NOT_BUILD] = MESSAGE_FILES_DO_NOT_BUILD,
        [MESSAGE_BUILDS] = MESSAGE_FILES_BUILD,
        [MESSAGE_KERNEL_MISSING] = MESSAGE_KERNELS_MISSING,
        [MESSAGE_FIGURE_CHANGED] = MESSAGE_FIGURES_CHANGED,
    };
    return summaries[finding->message];
}

const char *finding_cause(Arena *arena, const Finding *finding)
{
    const Cause *cause = &finding->cause;
    if (cause->first_host)
        return arena_printf(arena, "it differs from host to host; on %s, %s", cause->first_host,
                            cause->text);
    return cause->varies
               ? arena_printf(arena, "it is not always the same; at first, %s", cause->text)
               : cause->text;
}

const char *finding_refusal(Arena *arena, const Finding *finding)
{
    const Refusal *refusal = &finding->refusal;
    const Acceptance *acceptance = refusal->acceptance;
    if (!acceptance)
        return NULL;
    const char *limit = acceptance->has_expired
                            ? arena_printf(arena, "accepted it only until %s", acceptance->expires)
                        : refusal->bound ? arena_printf(arena, "accepts it only as far as %s",
                                                        bound_describe(arena, *refusal->bound))
                        : refusal->related
                            ? arena_printf(arena, "does not accept it with %s", refusal->related)
                            : arena_printf(arena, "accepts it only for %zu device%s",
                                           acceptance->count, str_plural(acceptance->count));
    return arena_printf(arena, "line %u of the policy %s", acceptance->line, limit);
}
