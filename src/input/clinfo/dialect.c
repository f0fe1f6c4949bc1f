/* Matches labels, and defines the raw dialect. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"

const Property *label_property(const Label *label)
{
    return label->form == FORM_VALUE ? &property_table[label->ids[0]] : NULL;
}

bool label_is(const Label *label, PropertyId id)
{
    return label_property(label) == &property_table[id];
}

/* Where the label ends in the line, or NULL. Any run of blanks matches a space in the label. */
static const char *after_label(const char *line, const char *label)
{
    for (; *label; label++) {
        if (*label == ' ' ? !is_blank(*line) : *line != *label)
            return NULL;
        line = *label == ' ' ? str_skip_blanks(line) : line + 1;
    }
    return line;
}

/* Whether one space and more words follow a label before the wide gap. The line then has a longer
 * label, which is not a known one. */
static bool label_continues(const char *rest)
{
    if (rest[0] != ' ' || is_blank(rest[1]))
        return false;
    const char *gap = strstr(rest, "   ");
    return !is_digit(rest[1]) && gap && *str_skip_blanks(gap) && !is_digit(*str_skip_blanks(gap));
}

const char *label_value(const char *line, const char *label, char terminator)
{
    const char *rest = after_label(line, label);
    if (!rest)
        return NULL;
    if (!terminator)
        return (!*rest || is_blank(*rest)) && !label_continues(rest) &&
                       *str_skip_blanks(rest) != ':'
                   ? rest
                   : NULL;
    rest = str_skip_blanks(rest);
    return *rest == terminator ? rest + 1 : *rest ? NULL : rest;
}

static bool match_check(Arena *arena, char terminator, const char *line, Field *field)
{
    const char *trimmed = str_trim(arena, line, strlen(line));
    const char *answer = str_ends(trimmed, "Yes") ? "Yes" : str_ends(trimmed, "No") ? "No" : NULL;
    if (!answer)
        return false;
    char *phrase = str_trim(arena, trimmed, strlen(trimmed) - strlen(answer));
    if (terminator) {
        const char *end = strrchr(phrase, terminator);
        if (!end)
            return false;
        phrase = str_trim(arena, phrase, (size_t)(end - phrase));
    }
    *field = (Field){.label = {.text = phrase, .form = FORM_CHECK}, .value = answer};
    return flag_word_is_known(phrase);
}

bool labels_match(Arena *arena, const Label *labels, char terminator, const char *line,
                  Field *field)
{
    line = str_skip_blanks(line);
    if (!is_letter(*line))
        return false;
    if (match_check(arena, terminator, line, field))
        return true;
    const char *best = NULL;
    for (const Label *label = labels; label->text; label++) {
        const char *rest =
            *label->text == *line ? label_value(line, label->text, terminator) : NULL;
        if (rest && (!best || rest > best)) {
            best = rest;
            *field = (Field){.label = *label, .value = str_skip_blanks(rest)};
        }
    }
    return best != NULL;
}

bool fatal_error_match(const char *line, Field *field)
{
    FailedCall call;
    /* In angle brackets, the same words are the value of a property. */
    if (strchr(line, '<') || strchr(line, '>') || !failed_call_parse(line, &call) ||
        !str_ends(call.function, "IDs"))
        return false;
    *field = (Field){
        .label = {.form = FORM_FAILED_CALL, .is_distinctive = true}, .value = "", .call = call};
    return true;
}

/* The text dialect has no colons, so a label of one word, such as "Global", could be part of a
 * name. */
static bool is_certainly_a_label(const Dialect *dialect, const Field *field)
{
    const Label *label = &field->label;
    return label->text && label->form != FORM_CHECK && *field->value &&
           (dialect->source != SOURCE_CLINFO_TEXT || strchr(label->text, ' '));
}

bool value_contains_label(const Dialect *dialect, const char *value)
{
    enum { LABEL_AND_MORE = 100 };
    const char *end = str_find_or_end(value, '<'); /* an error may name the label that failed */
    Arena scratch = {0};
    bool found = false;
    for (const char *word = value; !found && word < end;
         word = str_skip_blanks(word + strcspn(word, BLANKS))) {
        if (*word != '#' && to_lower(*word) == *word)
            continue;
        Field field;
        const char *head =
            arena_substring(&scratch, word, MIN((size_t)(end - word), LABEL_AND_MORE));
        found = dialect->recognise(&scratch, head, &field) && is_certainly_a_label(dialect, &field);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return found;
}

/* The raw dialect: `clinfo --raw` prints a tag such as "[NV/0]", an OpenCL name and a value. */

static bool label_of_symbol(const char *symbol, Label *label)
{
    const Fact *loader_fact = loader_fact_by_opencl_name(symbol);
    const Property *property = property_by_opencl_name(symbol);
    *label = (Label){.text = symbol, .is_distinctive = true};
    if (str_equal(symbol, "#PLATFORMS")) {
        label->form = FORM_PLATFORM_COUNT;
    } else if (str_equal(symbol, "#DEVICES")) {
        label->form = FORM_DEVICE_COUNT;
    } else if (str_equal(symbol, "#OFFDEVICES")) {
        label->form = FORM_OFFLINE_DEVICES;
    } else if (loader_fact) {
        label->form = FORM_LOADER;
        label->loader_fact = loader_fact;
    } else if (property) {
        label->ids[0] = property_id(property);
        label->opens_device = label->ids[0] == DEVICE_name;
    } else {
        return false;
    }
    return true;
}

static bool recognise(Arena *arena, const char *line, Field *field)
{
    *field = (Field){0};
    line = str_skip_blanks(line);
    if (*line == '[') {
        const char *end = strchr(line, ']');
        if (!end)
            return false;
        field->tag = arena_substring(arena, line + 1, (size_t)(end - line - 1));
        line = str_skip_blanks(end + 1);
    }
    if (*line != '#' && !str_starts(line, "CL_"))
        return fatal_error_match(line, field);
    size_t length = strcspn(line, BLANKS);
    field->value = str_skip_blanks(line + length);
    return label_of_symbol(arena_substring(arena, line, length), &field->label);
}

const Dialect raw_dialect = {SOURCE_CLINFO_RAW, recognise};
