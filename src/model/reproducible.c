#include "model/reproducible.h"

/* Whether a GPU was busy changes by itself too. A failure is worth keeping. */
static bool is_of_the_moment(const Answers *answers, const Property *property)
{
    return answers_is_volatile(answers, property) || property->judgement == JUDGE_MEASURED ||
           (property_id(property) == DEEP_probe_speed &&
            answers_number(answers, DEEP_probe_speed, PROBE_SKIPPED) != PROBE_FAILED);
}

static void drop_drifting(Answers *answers)
{
    FOR_EACH_PROPERTY (property)
        if (is_of_the_moment(answers, property))
            answers->of[property_id(property)] = NULL;
}

/* Build logs name temporary files. */
static void drop_log(Arena *arena, Value *value)
{
    value->log = NULL;
    if (!value->builds)
        return;
    Builds *builds = builds_copy(arena, value->builds);
    FOR_EACH (Build, build, *builds)
        build->log = NULL;
    value->builds = builds;
}

const Report *reproducible_copy(Arena *arena, const Report *original)
{
    Report *report = arena_copy(arena, original, sizeof *original);
    VECTOR_CLONE(arena, report->drivers);
    VECTOR_CLONE(arena, report->cards);
    VECTOR_CLONE(arena, report->platforms);
    report->collected_at = NULL;
    /* Drivers print times, process ids and addresses. */
    report->messages = report->together.messages = (Strings){0};
    FOR_EACH (Driver, driver, report->drivers)
        driver->messages = (Strings){0};
    FOR_EACH (Card, card, report->cards)
        drop_drifting(&card->answers);
    FOR_EACH (Platform, platform, report->platforms) {
        VECTOR_CLONE(arena, platform->devices);
        drop_drifting(&platform->answers);
        FOR_EACH (Device, device, platform->devices)
            drop_drifting(&device->answers);
    }
    report_edit_texts(arena, report, drop_log);
    return report;
}
