#include "model/reproducible.h"

static void drop_drifting(Answers *answers)
{
    FOR_EACH_PROPERTY (property)
        if (answers_drift(answers, property))
            answers->of[property_id(property)] = NULL;
}

/* Build logs name temporary files. */
static void drop_log(Arena *arena, Value *value)
{
    (void)arena;
    value->log = NULL;
}

void report_make_reproducible(Arena *arena, Report *report)
{
    report->collected_at = NULL;
    /* Drivers print times, process ids and addresses. */
    report->messages = report->together.messages = (Strings){0};
    FOR_EACH (Driver, driver, report->drivers)
        driver->messages = (Strings){0};
    FOR_EACH (BusCard, card, report->cards)
        drop_drifting(&card->answers);
    FOR_EACH (Platform, platform, report->platforms) {
        drop_drifting(&platform->answers);
        FOR_EACH (Device, device, platform->devices)
            drop_drifting(&device->answers);
    }
    report_edit_texts(arena, report, drop_log);
}
