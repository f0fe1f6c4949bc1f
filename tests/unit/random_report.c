#include "base/hash.h"
#include "base/text.h"
#include "model/report.h"
#include "unit/unit.h"

static uint64_t draws;

uint64_t random_below(uint64_t bound)
{
    return hash_number(1, ++draws) % bound;
}

static uint64_t random_number(void)
{
    return 1000 + random_below(UINT64_MAX >> random_below(60) >> 1) * 2;
}

/* Mostly what gives writers trouble. */
static const char *random_text(void)
{
    static const uint32_t pieces[] = {'a',  '1',  '.',  ' ',  '"',    '\\',   '\n',   '\r',
                                      '\t', ':',  '#',  '[',  '!',    '&',    '*',    '-',
                                      0x1b, 0x7f, 0x85, 0xa0, 0x2028, 0xfeff, 0xffff, 0x1f600};
    Text text = {0};
    for (uint64_t length = 1 + random_below(12); length; length--)
        utf8_add(&text, pieces[random_below(COUNT_OF(pieces))]);
    return text_finish(&text, &arena);
}

static uint64_t all_flags(const Vocabulary *vocabulary)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < vocabulary->count; i++)
        bits |= vocabulary->terms[i].value;
    return bits & ~vocabulary->drawbacks;
}

static void add_every_gate(Value *draft, Type type)
{
    FOR_EACH_PROPERTY (property)
        for (size_t i = 0; i < MAX_GATE_EXTENSIONS && property->extensions[i]; i++)
            value_add_item(&arena, draft, property->extensions[i],
                           type == TYPE_NAMES ? 0 : VERSION_OF(1, 0, 0));
}

static Item random_item(const Property *property, size_t position)
{
    const Vocabulary *vocabulary = property->vocabulary;
    switch (property->type) {
    case TYPE_NAMES:
        return (Item){.name = vocabulary ? vocabulary->terms[position % vocabulary->count].name
                                         : random_text()};
    case TYPE_VERSIONED_NAMES:
        return (Item){.name = random_text(), .number = random_below(UINT32_MAX)};
    case TYPE_QUEUE_FAMILIES:
        return (Item){arena_printf(&arena, "family %zu", position), random_number(), 3,
                      random_number()};
    case TYPE_IMAGE_FORMATS:
        return (Item){.name = random_text(), .number = 1 + random_below(0xffffff)};
    default:
        return (Item){.number = random_number()};
    }
}

static const Builds *random_builds(void)
{
    Builds *builds = ARENA_NEW(&arena, Builds);
    Build *build = VECTOR_PUSH(&arena, *builds);
    *build = (Build){.file = random_text(),
                     .digest = random_text(),
                     .status = PROBE_PASSED,
                     .log = random_text()};
    *VECTOR_PUSH(&arena, build->kernels) =
        (BuiltKernel){random_text(), {random_number(), FIGURE_UNKNOWN, random_number()}};
    return builds;
}

static const Value *random_value(const Property *property)
{
    const Vocabulary *vocabulary = property->vocabulary;
    Value draft = {0};
    if (property->judgement == JUDGE_EXTENSIONS)
        add_every_gate(&draft, property->type);
    else if (property->type == TYPE_BUILDS)
        draft.builds = random_builds();
    else if (property->judgement == JUDGE_MEASURED)
        draft = (Value){.number = 1 + random_below(MAX_MEASURED * THOUSANDTHS),
                        .spread = (uint32_t)random_below(100)};
    else if (property_has_items(property))
        for (size_t i = 0; i < 3; i++)
            *VECTOR_PUSH(&arena, draft) = random_item(property, i);
    else if (property->type == TYPE_TEXT && property->judgement == JUDGE_VERSION)
        draft.text = "OpenCL 3.1";
    else if (property->type == TYPE_TEXT)
        draft.text = vocabulary ? vocabulary->terms[vocabulary->count - 1].name : random_text();
    else if (vocabulary)
        draft.number = all_flags(vocabulary);
    else if (property->type == TYPE_VERSION)
        draft.number = VERSION_OF(3, 1, random_below(99));
    else
        draft.number = property->type == TYPE_BOOL    ? true
                       : property->type == TYPE_PROBE ? PROBE_PASSED
                                                      : random_number();
    return value_finish(&arena, property, draft);
}

static void fill(Answers *answers, bool of_platform)
{
    FOR_EACH_PROPERTY (property)
        if (of_platform ? property->scope == SCOPE_PLATFORM : property_is_of_device(property))
            answers->of[property_id(property)] = random_value(property);
}

Report *random_report(size_t devices)
{
    Report *report = report_new(&arena, SOURCE_LIVE);
    Platform *platform = VECTOR_PUSH(&arena, report->platforms);
    report_set_host_name(report, random_text());
    fill(&platform->answers, true);
    while (devices--)
        fill(&VECTOR_PUSH(&arena, platform->devices)->answers, false);
    return report;
}
