#include "model/reproducible.h"

static bool is_volatile(const Property *property)
{
    return property->judgement == JUDGE_VOLATILE;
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
    report_drop_answers(report, is_volatile);
    report_edit_texts(arena, report, drop_log);
}
