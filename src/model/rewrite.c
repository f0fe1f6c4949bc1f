#include "model/rewrite.h"

#include "base/str.h"

static void rewrite(Arena *arena, const char **text, StringKind kind, Rewriter rewriter)
{
    if (*text)
        *text = rewriter.rewrite(arena, *text, kind, rewriter.context);
}

static void rewrite_facts(Arena *arena, const Node *map, StringKind kind, Rewriter rewriter)
{
    for (Node *fact = map->first; fact; fact = fact->next) {
        StringKind own = str_equal(fact->key, "environment") ? STRING_LOCAL
                         : str_equal(fact->key, "labels")    ? STRING_LABEL
                                                             : kind;
        if (fact->kind == NODE_MAP)
            rewrite_facts(arena, fact, own, rewriter);
        else if (fact->kind == NODE_STRING)
            rewrite(arena, &fact->text, kind, rewriter);
    }
}

static void rewrite_answers(Arena *arena, Answers *answers, Rewriter rewriter)
{
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers_value(answers, property_id(property));
        bool is_probe = property->type == TYPE_PROBE;
        if (!value ||
            !(is_probe || property->wire == WIRE_STRING || property->wire == WIRE_SEMICOLONS))
            continue;
        Value draft = *value_copy(arena, value);
        rewrite(arena, &draft.text, is_probe ? STRING_LOCAL : STRING_ANSWER, rewriter);
        rewrite(arena, &draft.log, STRING_LOCAL, rewriter);
        FOR_EACH (Item, item, draft)
            rewrite(arena, &item->name, STRING_ANSWER, rewriter);
        answers->of[property_id(property)] = value_seal(arena, property, draft);
    }
}

void report_rewrite(Arena *arena, Report *report, Rewriter rewriter)
{
    rewrite_facts(arena, report->host, STRING_ANSWER, rewriter);
    rewrite_facts(arena, report->loader, STRING_ANSWER, rewriter);
    FOR_EACH (Driver, driver, report->drivers) {
        rewrite(arena, &driver->library, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->origin, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->detail, STRING_LOCAL, rewriter);
    }
    FOR_EACH (Platform, platform, report->platforms) {
        rewrite(arena, &platform->driver, STRING_LOCAL, rewriter);
        rewrite_answers(arena, &platform->answers, rewriter);
        FOR_EACH (Device, device, platform->devices)
            rewrite_answers(arena, &device->answers, rewriter);
    }
}
