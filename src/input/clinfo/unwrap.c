/* Rejoins the lines of a dump that were wrapped, and finds the values that were damaged.
 *
 * A terminal wraps hard: it breaks a line at a fixed column, even inside a word. A mail program
 * wraps soft: it breaks at the last space that fits. A pager or a log may truncate lines instead,
 * and a driver may print a message into the middle of one. A value that was shortened in any of
 * these ways would read as a loss, so it must be restored or marked.
 *
 * There are three steps: measure the widths, undo the hard breaks, and then add to each line with a
 * label the lines that continue its value. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "input/internal.h"
#include "model/extension.h"
#include "os/text.h"

typedef struct {
    Arena *arena;
    const Dialect *dialect;
    const Line *begin, *end;
    uint32_t hard_width;  /* the column at which lines were broken inside words, or 0 */
    uint32_t soft_width;  /* about the column at which they were broken between words, or 0 */
    bool wraps_at_spaces; /* so that only a word longer than a line was broken */

    /* The value that is being gathered */
    LogicalLine *current;
    const Line *last; /* its last line so far */
    Text value;
} Unwrapper;

static bool has_wrap_width(const Unwrapper *unwrapper)
{
    return unwrapper->hard_width || unwrapper->soft_width;
}

static bool is_extension_list(const Property *property)
{
    return property->judgement == JUDGE_EXTENSIONS && !property->twin;
}

static bool starts_like_extension(const char *word)
{
    return str_starts(word, "cl_") || str_starts(word, "cles_");
}

static bool has_only_extensions(const char *text)
{
    const char *word = str_skip_blanks(text);
    for (text = word; starts_like_extension(word);) {
        while (is_word_char(*word))
            word++;
        word = str_skip_blanks(word);
    }
    return word > text && !*word;
}

static bool has_label(const Unwrapper *unwrapper, const Line *line)
{
    Field field;
    /* A terminal can leave the "int" of "cl_intel_vec_len_hint" at the start of a line. */
    return unwrapper->dialect->recognise(unwrapper->arena, line->text, &field) &&
           !(field.label.form == FORM_NUMBERS && starts_like_extension(field.value));
}

/* Step 1: the widths */

/* The result includes any blanks after the word. */
static const char *last_word(const char *text)
{
    const char *start = text + strlen(text);
    while (start > text && is_blank(start[-1]))
        start--;
    while (start > text && !is_blank(start[-1]))
        start--;
    return start;
}

/* Whether a line's last word and the next line's first are two halves of the name of an extension,
 * or of a built-in kernel. Semicolons separate those kernels. */
static bool splits_a_name(Arena *arena, const char *line, const char *next)
{
    const char *word = last_word(line);
    size_t rest = strspn(next, "abcdefghijklmnopqrstuvwxyz" DIGITS "_.");
    if (rest == 0 || strchr(word, ' ') || starts_like_extension(next))
        return false;
    if (strchr(word, ';'))
        return next[rest] == ';';
    const char *whole = arena_printf(arena, "%s%.*s", word, (int)rest, next);
    return starts_like_extension(whole) &&
           (starts_like_extension(str_skip_blanks(next + rest)) || extension_is_well_known(whole));
}

/* The widths are measured on the lists of extensions. Every dump has them, they are longer than any
 * screen is wide, and their words are easy to recognise. */
static void measure_wrapping(Unwrapper *unwrapper)
{
    uint32_t narrowest_space_break = UINT32_MAX;
    bool widths_vary = false;
    for (const Line *line = unwrapper->begin; line + 1 < unwrapper->end; line++) {
        if (line->width < MIN_WRAP_WIDTH)
            continue;
        bool has_tabs = line->length != line->width;
        if (starts_like_extension(last_word(line->text)) && has_only_extensions(line[1].text)) {
            widths_vary |= unwrapper->soft_width && unwrapper->soft_width != line->width;
            unwrapper->soft_width = MAX(unwrapper->soft_width, line->width);
            if (!has_tabs && has_only_extensions(line->text) && str_ends(line->text, " "))
                narrowest_space_break = MIN(narrowest_space_break, line->width);
        } else if (splits_a_name(unwrapper->arena, line->text, line[1].text)) {
            /* Programs disagree on how wide a tab is, so a line without one is preferred. */
            if (!unwrapper->hard_width || !has_tabs)
                unwrapper->hard_width = line->length;
        }
    }
    /* Breaks that are all at one width may be hard ones that fell between words by chance. */
    if (!widths_vary)
        unwrapper->soft_width = 0;
    /* `fold -s` does both: it breaks early at a space if it can, and inside a word if it must. */
    unwrapper->wraps_at_spaces =
        !unwrapper->hard_width || narrowest_space_break < unwrapper->hard_width;
}

/* The length to which the lines of an unwrapped dump were truncated, or UINT32_MAX. The longest
 * line is a list of extensions, and only truncation makes a line with other contents exactly as
 * long. Identical devices repeat that list, so the endings of the lines are compared. */
static uint32_t find_truncation_length(const Lines *lines)
{
    enum { ENDING = 12 };
    const Line *longest = NULL;
    FOR_EACH (const Line, line, *lines) {
        const char *name = strstr(line->text, " cl_");
        if (longest && line->length > longest->length)
            longest = NULL;
        if (!longest && name && strstr(name + 1, " cl_") && strlen(line->text) > ENDING)
            longest = line;
    }
    bool is_truncated = false;
    FOR_EACH (const Line, line, *lines) {
        if (!longest || line->length > longest->length)
            return UINT32_MAX;
        is_truncated |= line->length == longest->length &&
                        !str_ends(line->text, strchr(longest->text, '\0') - ENDING);
    }
    return is_truncated ? longest->length : UINT32_MAX;
}

/* Step 2: hard breaks */

/* How the terminal counted tabs is not known, so any measure of the line may match. */
static bool fills_hard_width(const Unwrapper *unwrapper, const Line *line)
{
    uint32_t width = unwrapper->hard_width;
    return width && (line->length == width || line->width == width || line->quoted_width == width);
}

/* Whether the line is only a tag such as "[NV/0]", because the name after it did not fit. */
static bool is_lone_tag(const Line *line)
{
    const char *text = str_skip_blanks(line->text), *end = strchr(text, ']');
    return *text == '[' && end && !*str_skip_blanks(end + 1);
}

/* A line may fill the width by chance, and then the next has a label. A last line without a newline
 * may be a fragment that only looks like a label. */
static bool ends_in_hard_break(const Unwrapper *unwrapper, const Line *line)
{
    return line + 1 < unwrapper->end &&
           (is_lone_tag(line) || (fills_hard_width(unwrapper, line) &&
                                  (line[1].lacks_newline || !has_label(unwrapper, line + 1))));
}

/* A joined line has the width of its last part, which is what a soft break after it depends on. */
static void join_hard_breaks(Unwrapper *unwrapper)
{
    Lines joined = {0};
    for (const Line *line = unwrapper->begin; line < unwrapper->end; line++) {
        Line *whole = VECTOR_PUSH(unwrapper->arena, joined);
        Text text = {0};
        *whole = *line;
        text_add(&text, line->text);
        for (; ends_in_hard_break(unwrapper, line); line++)
            text_add(&text, line[1].text);
        whole->text = text_finish(&text, unwrapper->arena);
        whole->lacks_newline = line->lacks_newline;
        whole->width = line->width;
    }
    unwrapper->begin = joined.items;
    unwrapper->end = joined.items + joined.count;
}

/* Step 3: the lines that continue a value */

/* Whether the first word of `text` was moved down because the line before had no room for it. */
static bool did_not_fit(const Unwrapper *unwrapper, const char *text)
{
    uint32_t width = unwrapper->hard_width ? unwrapper->hard_width : unwrapper->soft_width;
    /* If a terminal breaks right after a space, pasting drops that space. */
    if (!unwrapper->wraps_at_spaces)
        return unwrapper->last->width + 1 == width && !is_blank(*text);
    return unwrapper->last->width + 1 + strcspn(str_skip_blanks(text), BLANKS) > width;
}

/* Whether the text is "name 0x400000 (1.0.0)", or an end of that which wrapping left on a line. */
static bool is_versioned_name(Arena *arena, const char *text)
{
    Strings words = str_split(arena, text, BLANKS);
    const char *last = words.count ? words.items[words.count - 1] : "";
    return words.count <= 4 &&
           ((*last == '(' && is_digit(last[1]) && str_ends(last, ")")) || str_starts(last, "0x"));
}

/* clinfo prints an error in angle brackets, so an unfinished one must continue on the next line. */
static bool is_unfinished_error(const Text *value)
{
    enum { MAX_ERROR_LENGTH = 200 };
    return value->length && value->length < MAX_ERROR_LENGTH &&
           *str_skip_blanks(value->data) == '<' && !strchr(value->data, '>');
}

/* Lists are recognised by their members, so they continue even after a driver's message. Any other
 * value continues only on the very next line, and only if wrapping explains the break. */
static bool continues_value(const Unwrapper *unwrapper, const Line *line)
{
    const Property *property = label_property(&unwrapper->current->field.label);
    bool is_text_dialect = unwrapper->dialect == &text_dialect;
    bool may_be_wrap = line == unwrapper->last + 1 && has_wrap_width(unwrapper);
    if (property && property->type == TYPE_QUEUE_FAMILIES && is_text_dialect &&
        continues_queue_families(line->text))
        return true;
    if (may_be_wrap && is_unfinished_error(&unwrapper->value))
        return true;
    if (has_label(unwrapper, line))
        return false;
    if (property && is_extension_list(property))
        return has_only_extensions(line->text);
    if (property && property->type == TYPE_VERSIONED_NAMES && is_text_dialect)
        return is_versioned_name(unwrapper->arena, line->text) ||
               (line + 1 < unwrapper->end && str_starts(str_skip_blanks(line[1].text), "0x"));
    /* The padding after a label can push the whole value, or a remark, onto the next line. */
    bool has_moved = !unwrapper->value.length || str_equal(str_skip_blanks(line->text), "(n/a)");
    return may_be_wrap &&
           ((unwrapper->wraps_at_spaces && has_moved) || did_not_fit(unwrapper, line->text));
}

/* The queue families are parsed line by line, and the built-in kernels are one long word. */
static const char *separator_for(const Property *property)
{
    if (property && property->type == TYPE_QUEUE_FAMILIES)
        return "\n";
    return property && property->wire == WIRE_SEMICOLONS ? "" : " ";
}

static void extend_value(Unwrapper *unwrapper, const Line *line)
{
    Text *value = &unwrapper->value;
    while (value->length && is_blank(value->data[value->length - 1]))
        text_truncate(value, value->length - 1);
    text_add(value, separator_for(label_property(&unwrapper->current->field.label)));
    text_add(value, str_skip_blanks(line->text));
    unwrapper->last = line;
}

/* Damaged values */

/* People write an ellipsis where they left something out. */
static bool is_ellipsis(const Line *line)
{
    const char *text = line->text + strspn(line->text, BLANKS "[(<");
    return str_starts(text, "...") || str_starts(text, "…");
}

/* Whether the word is only the start of a known extension, as "cl_khr_fp1" is. */
static bool is_truncated_name(const char *word)
{
    if (extension_is_well_known(word))
        return false;
    for (const char *const *known = well_known_names; *word && *known; known++)
        if (str_starts(*known, word))
            return true;
    return false;
}

/* Whether the value itself shows that it has a driver's message in it, or is truncated. */
static bool looks_damaged(const Property *property, const char *value)
{
    const char *space = strrchr(value, ' ');
    return search_nocase(value, "warning:") ||
           (is_extension_list(property) && space && is_truncated_name(space + 1));
}

/* Whether a line without a label is a member of a list with versions that has a message in it. A
 * message between two members starts at the margin, but this one starts after the indent. */
static bool is_overwritten_member(const LogicalLine *list, const Line *line)
{
    const Property *property = label_property(&list->field.label);
    return property && property->type == TYPE_VERSIONED_NAMES &&
           strspn(line->text, BLANKS) > strspn(list->line->text, BLANKS) && strchr(line->text, ':');
}

/* Whether the line after a value, which has no label, may be the rest of that value. A message that
 * is printed into a value ends with a newline, and so leaves such a line. Wrapping that was not
 * detected does too. */
static bool may_be_split(const Unwrapper *unwrapper)
{
    const Field *field = &unwrapper->current->field;
    const Property *property = label_property(&field->label);
    const Line *last = unwrapper->last, *next = last + 1;
    const char *rest = str_trim(unwrapper->arena, next->text, strlen(next->text));
    /* A number or a truth value with a message in it does not parse anyway. */
    if (!property || property->type == TYPE_NUMBER || property->type == TYPE_BOOL)
        return false;
    if (property->type == TYPE_VERSIONED_NAMES && str_ends(field->value, ")"))
        return false;
    if (property->judgement == JUDGE_EXTENSIONS)
        return is_ellipsis(next) || strstr(rest, "cl_") || (property->twin && is_word_char(*rest));
    /* A message at the very end of a value leaves an empty line. clinfo prints none inside a
     * device, but a double-spaced paste has one before the value too. */
    if (!*rest)
        return property->scope == SCOPE_DEVICE && strstr(field->value, ": ") &&
               (last == unwrapper->begin || *str_skip_blanks(last[-1].text));
    /* A line with an indent or a wide gap has a label from a newer clinfo. */
    return !line_is_message(next) && !strstr(rest, BUILD_LOG_HEADING) && !strstr(rest, "   ") &&
           !strchr(rest, '\t') && !str_starts(next->text, "  ");
}

/* The end of the dump */

/* A version from 1.0.0 on has six hex digits, and fewer could be the start of one. */
static bool ends_in_packed_version(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon && str_starts(colon, ":0x") && strlen(colon) == strlen(":0x400000");
}

/* Whether a value cannot be the start of a longer one, as a number or a list of names always can.
 * Whether a list with versions has all its members is left to dump_drop_partial_lists. */
static bool is_self_delimiting(const Field *field)
{
    const char *value = field->value, *dot = strrchr(value, '.');
    switch (field->label.form) {
    case FORM_LOADER:
        return str_starts(value, "OpenCL ") && dot && is_digit(dot[1]);
    case FORM_VALUE:
        if (field->label.ids[0] == DEVICE_extensions_with_version)
            return str_ends(value, ")") || ends_in_packed_version(value);
        return *value == '<' && str_ends(value, ">");
    case FORM_NUMBERS:
    case FORM_ELEMENT:
    case FORM_BIT_POSITIONS:
    case FORM_NV_TOPOLOGY:
        return false;
    default:
        return true;
    }
}

static ValueEnd classify_end(const Unwrapper *unwrapper)
{
    const Line *last = unwrapper->last, *next = last + 1;
    bool has_next = next < unwrapper->end;
    if (is_self_delimiting(&unwrapper->current->field))
        return END_COMPLETE;
    if (has_next && is_ellipsis(next))
        return END_CUT;
    if (has_next && !next->lacks_newline)
        return END_UNCERTAIN;
    /* No whole line follows, so the value's own newline counts only if it cannot be a wrap. */
    bool spans_lines = last != unwrapper->current->line;
    bool may_be_wrap = fills_hard_width(unwrapper, last) ||
                       (unwrapper->wraps_at_spaces && (unwrapper->soft_width || spans_lines));
    return last->lacks_newline || may_be_wrap ? END_CUT : END_UNCERTAIN;
}

/* `next_label` is the line with the next label, or NULL at the end of the dump. */
static void finish_value(Unwrapper *unwrapper, const Line *next_label)
{
    LogicalLine *current = unwrapper->current;
    if (!current)
        return;
    const Property *property = label_property(&current->field.label);
    const Line *next = unwrapper->last + 1;
    const char *value = text_finish(&unwrapper->value, unwrapper->arena);
    current->field.value = str_trim(unwrapper->arena, value, strlen(value));
    current->is_damaged |= property && looks_damaged(property, current->field.value);
    if (next_label) {
        current->is_damaged |= next_label > next && may_be_split(unwrapper);
    } else {
        current->end = classify_end(unwrapper);
        current->precedes_blank = next < unwrapper->end && !next->is_fence &&
                                  !next->lacks_newline && !*str_skip_blanks(next->text);
    }
}

LogicalLines unwrap_lines(Arena *arena, const Dialect *dialect, const Lines *lines)
{
    Unwrapper unwrapper = {.arena = arena,
                           .dialect = dialect,
                           .begin = lines->items,
                           .end = lines->items + lines->count};
    uint32_t truncation_length = UINT32_MAX;
    measure_wrapping(&unwrapper);
    if (has_wrap_width(&unwrapper))
        join_hard_breaks(&unwrapper);
    else
        truncation_length = find_truncation_length(lines);

    LogicalLines result = {0};
    size_t current = SIZE_MAX; /* an index, since the vector moves as it grows */
    for (const Line *line = unwrapper.begin; line < unwrapper.end; line++) {
        if (!*str_skip_blanks(line->text))
            continue;
        bool is_truncated = line->length == truncation_length;
        if (unwrapper.current && continues_value(&unwrapper, line)) {
            extend_value(&unwrapper, line);
            unwrapper.current->is_damaged |= is_truncated;
            continue;
        }
        LogicalLine logical = {.line = line, .is_damaged = is_truncated};
        logical.has_label = dialect->recognise(arena, line->text, &logical.field);
        if (logical.has_label) {
            finish_value(&unwrapper, line);
            text_add(&unwrapper.value, logical.field.value);
            unwrapper.last = line;
            current = result.count;
        } else if (unwrapper.current) {
            unwrapper.current->is_damaged |=
                is_truncated || is_overwritten_member(unwrapper.current, line);
        }
        *VECTOR_PUSH(arena, result) = logical;
        unwrapper.current = current < result.count ? &result.items[current] : NULL;
    }
    finish_value(&unwrapper, NULL);
    return result;
}
