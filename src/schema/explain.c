/* The text of `explain`, for properties, extensions and rules. */
#include "base/str.h"
#include "model/display.h"
#include "model/extension.h"
#include "schema/schema.h"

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
    if (property->decider != DECIDED_BY_DRIVER)
        field(terminal, "Any machine",
              property->decider == DECIDED_BY_MACHINE
                  ? "For a processor, --any-machine makes a change info."
                  : "For a processor, --any-machine makes a change info, unless only the driver is "
                    "new.");
    const char *cause = property->twin ? property->twin : property->cause;
    if (cause)
        field(terminal, "Goes with",
              arena_printf(arena, "%s; when both change, there is one finding", cause));
    if (property->scope == SCOPE_DEVICE && property_by_key(SCOPE_PLATFORM, property->key))
        field(terminal, "See also", arena_printf(arena, "platform.%s", property->key));
}

static bool is_cause_of(const char *name, const char *other)
{
    const char *cause;
    for (size_t i = 0; (cause = extension_cause(other, i)); i++)
        if (str_equal(cause, name) && !str_equal(name, other))
            return true;
    return false;
}

static void list(const Terminal *terminal, const char *label, const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        field(terminal, i ? "" : label, lines->items[i]);
}

static void write_status(Arena *arena, const Terminal *terminal, const char *name)
{
    const char *promotion = extension_promotion(name),
               *replacement = extension_replacement(arena, name);
    bool is_provisional = extension_is_provisional(name);
    field(terminal, "Status",
          is_provisional                  ? "experimental"
          : replacement                   ? arena_printf(arena, "replaced by %s", replacement)
          : promotion                     ? arena_printf(arena, "promoted to core in %s", promotion)
          : extension_is_well_known(name) ? "not experimental, promoted or replaced"
                                          : "not known to this release");
    field(terminal, "In a diff",
          is_provisional ? "losing it is a warning"
          : replacement
              ? "losing it is a warning where its successor is there, and else a regression"
          : promotion ? "losing it is a regression, since programs still test for its name"
                      : "losing it is a regression");
    field(terminal, "Rule",
          rule_names[is_feature_name(name) ? RULE_FEATURE_LOST : RULE_EXTENSION_LOST]);
}

void explain_extension(Arena *arena, const Terminal *terminal, const char *name)
{
    Strings properties = {0}, related = {0};
    FOR_EACH_PROPERTY (property)
        if (property_comes_with(property, name) || is_cause_of(property->key, name))
            strings_add(arena, &properties, property_full_key(arena, property));
    for (const char *const *known = well_known_names; *known; known++)
        if (is_cause_of(name, *known) || is_cause_of(*known, name))
            strings_add(arena, &related, *known);
    terminal_line(terminal, 0, TONE_STRONG, name);
    terminal_line(
        terminal, 2, TONE_PLAIN,
        is_feature_name(name)
            ? "An optional feature of OpenCL C 3.0. A device lists it in opencl_c_features."
            : "An extension. A device lists it in extensions.");
    text_add_char(terminal->out, '\n');
    write_status(arena, terminal, name);
    if (properties.count == 0)
        field(terminal, "Properties", "none");
    list(terminal, "Properties", &properties);
    list(terminal, "Goes with", &related);
}

void explain_rule(Arena *arena, const Terminal *terminal, Rule rule)
{
    const RuleHelp *help = &rule_help[rule];
    const char *name = rule_names[rule];
    Severity severity = rule_severity(rule);
    terminal_line(terminal, 0, TONE_STRONG,
                  arena_printf(arena, "%s (%s)", name, severity_names[severity]));
    field(terminal, "When", help->meaning);
    field(terminal, "Why", help->consequence);
    field(terminal, "Fails",
          severity == SEVERITY_REGRESSION ? "By default."
          : severity == SEVERITY_WARNING  ? "With --fail-on warning."
                                          : "Only with --fail-on change.");
    field(terminal, "To accept it",
          "Add an entry such as this one to the policy. For a diff, -f policy writes it.");
    field(terminal, "", "accept:");
    field(terminal, "",
          arena_printf(arena, "  - {rule: %s, %s%sreason: Say why.}", name,
                       str_or(help->example, ""), help->example ? ", " : ""));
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
