#include "schema/explain.h"

#include "model/describe.h"

enum { LABEL_WIDTH = 12, KEY_WIDTH = 46 };

static void field(const Terminal *terminal, const char *label, const char *text)
{
    if (text)
        terminal_field(terminal, LABEL_WIDTH, label, text);
}

void explain_property(Arena *arena, const Terminal *terminal, const Property *property)
{
    const Vocabulary *vocabulary = property->vocabulary;
    terminal_line(terminal, 0, TONE_STRONG, property_full_key(arena, property));
    terminal_line(terminal, 2, TONE_PLAIN, property->meaning);
    text_add_char(terminal->out, '\n');
    if (property->opencl_name)
        field(terminal, "OpenCL name",
              arena_printf(arena, "%s (0x%04X)", property->opencl_name, property->query));
    field(terminal, "Also", property->alias);
    field(terminal, "Type", type_description(property));
    field(terminal, "Unit", unit_name(property->unit));
    for (size_t i = 0; vocabulary && i < vocabulary->count; i++)
        field(terminal, i ? "" : "Values", vocabulary->terms[i].name);
    field(terminal, "Comes with", gate_description(arena, property));
    field(terminal, "In a diff", judgement_description(arena, property));
    if (property_is_comparable(property))
        field(terminal, "Rule", rule_names[rule_for(property, DIRECTION_WORSE)]);
    const char *cause = property->twin ? property->twin : property->cause;
    if (cause)
        field(terminal, "Goes with",
              arena_printf(arena, "%s; when both change, there is one finding", cause));
    if (property->scope == SCOPE_DEVICE && property_by_key(SCOPE_PLATFORM, property->key))
        field(terminal, "See also", arena_printf(arena, "platform.%s", property->key));
}

void explain_rule(Arena *arena, const Terminal *terminal, Rule rule)
{
    terminal_line(
        terminal, 0, TONE_STRONG,
        arena_printf(arena, "%s (%s)", rule_names[rule], severity_names[rule_severity(rule)]));
    terminal_line(terminal, 2, TONE_PLAIN, rule_meanings[rule]);
}

void explain_all(Arena *arena, const Terminal *terminal)
{
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        terminal_line(terminal, 0, TONE_STRONG, topic_name(topic));
        FOR_EACH_PROPERTY (property)
            if (property->topic == topic)
                terminal_field(terminal, KEY_WIDTH, property_full_key(arena, property),
                               property->meaning);
    }
}
