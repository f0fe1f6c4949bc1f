#include "model/rewrite.h"

#include "base/str.h"

static void rewrite(Arena *arena, const char **text, StringKind kind, Rewriter rewriter)
{
    if (*text)
        *text = rewriter.rewrite(arena, *text, kind, rewriter.context);
}

static void rewrite_messages(Arena *arena, const Strings *messages, Rewriter rewriter)
{
    for (size_t i = 0; i < messages->count; i++)
        rewrite(arena, &messages->items[i], STRING_LOCAL, rewriter);
}

static StringKind kind_of_fact(const char *key)
{
    static const char *const local[] = {"environment", "libraries", "layers", "vendors"};
    return str_index(key, local, COUNT_OF(local)) >= 0 ? STRING_LOCAL
           : str_equal(key, "labels")                  ? STRING_LABEL
                                                       : STRING_ANSWER;
}

static void rewrite_fact(Arena *arena, Node *fact, StringKind kind, Rewriter rewriter)
{
    if (fact->kind == NODE_STRING)
        rewrite(arena, &fact->text, kind, rewriter);
    for (Node *member = fact->first; member; member = member->next)
        rewrite_fact(arena, member, kind, rewriter);
}

static void rewrite_facts(Arena *arena, const Node *map, Rewriter rewriter)
{
    for (Node *fact = map->first; fact; fact = fact->next)
        rewrite_fact(arena, fact, kind_of_fact(fact->key), rewriter);
}

static const Value *rewrite_builds(Arena *arena, const Value *value, Rewriter rewriter)
{
    Builds *builds = builds_copy(arena, value->builds);
    FOR_EACH (Build, build, *builds) {
        rewrite(arena, &build->file, STRING_LOCAL, rewriter);
        rewrite(arena, &build->message, STRING_LOCAL, rewriter);
        rewrite(arena, &build->log, STRING_LOCAL, rewriter);
    }
    return value_finish(arena, &property_table[DEEP_user_kernels], (Value){.builds = builds});
}

static void rewrite_answers(Arena *arena, Answers *answers, Rewriter rewriter)
{
    if (answers_value(answers, DEEP_user_kernels))
        answers->of[DEEP_user_kernels] =
            rewrite_builds(arena, answers->of[DEEP_user_kernels], rewriter);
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
        answers->of[property_id(property)] = value_finish(arena, property, draft);
    }
}

void report_rewrite(Arena *arena, Report *report, Rewriter rewriter)
{
    rewrite_facts(arena, report->host, rewriter);
    rewrite_facts(arena, report->loader, rewriter);
    FOR_EACH (Driver, driver, report->drivers) {
        rewrite(arena, &driver->library, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->origin, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->detail, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->path, STRING_LOCAL, rewriter);
        rewrite_messages(arena, &driver->messages, rewriter);
    }
    rewrite(arena, &report->together.detail, STRING_LOCAL, rewriter);
    rewrite_messages(arena, &report->together.messages, rewriter);
    rewrite_messages(arena, &report->messages, rewriter);
    FOR_EACH (Card, card, report->cards)
        rewrite_answers(arena, &card->answers, rewriter);
    FOR_EACH (Platform, platform, report->platforms) {
        rewrite(arena, &platform->driver, STRING_LOCAL, rewriter);
        rewrite_answers(arena, &platform->answers, rewriter);
        FOR_EACH (Device, device, platform->devices)
            rewrite_answers(arena, &device->answers, rewriter);
    }
}
