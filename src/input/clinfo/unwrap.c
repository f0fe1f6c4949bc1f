/* Undoes line wrapping, and finds the lists that it damaged. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/extension.h"
#include "os/text.h"

/* The length to which a pager or a log cut the lines of an unwrapped dump, or UINT32_MAX. The
 * longest line is a list of extensions. Only a cut makes a different line just as long. */
static uint32_t find_cut_length(const Lines *lines)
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
    bool has_rival = false;
    FOR_EACH (const Line, line, *lines) {
        if (!longest || line->length > longest->length)
            return UINT32_MAX;
        has_rival |= line->length == longest->length &&
                     !str_ends(line->text, strchr(longest->text, '\0') - ENDING);
    }
    return has_rival ? longest->length : UINT32_MAX;
}

/* "cl_khr_fp1" and "cl_khr_global" are the start of a known name, and no name of their own. */
static bool is_stump(const char *word)
{
    if (extension_is_well_known(word))
        return false;
    for (const char *const *known = well_known_names; *word && *known; known++)
        if (str_starts(*known, word))
            return true;
    return false;
}

bool value_is_torn(const Property *property, const char *printed)
{
    if (search_nocase(printed, "warning:"))
        return true;
    const char *space = strrchr(printed, ' ');
    return property->judgement == JUDGE_EXTENSIONS && !property->twin && space &&
           is_stump(space + 1);
}

/* The built-in kernels are one word, so nothing shows that a terminal wrapped them. */
static bool may_span_lines(Source source, const Property *property)
{
    if (property->wire == WIRE_SEMICOLONS)
        return true;
    return source == SOURCE_CLINFO_TEXT &&
           (property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_QUEUE_FAMILIES);
}

/* Drivers let a list and its twin disagree by a name or two. A cut takes more, and leaves no name
 * that the twin lacks but a stump. */
static bool is_cut_short(const Value *plain, const Value *versioned)
{
    enum { USUAL_DISAGREEMENT = 2 };
    if (plain->count + USUAL_DISAGREEMENT >= versioned->count)
        return false;
    size_t shared = 0;
    FOR_EACH_ITEM (item, versioned)
        shared += value_find_item(plain, &(Item){.name = item->name}) != NULL;
    return shared + 1 >= plain->count;
}

/* A list over several lines is whole if the dump goes on unfiltered after it, or if its twin is no
 * longer. Only the extensions with versions can be the last list of a whole dump. */
static void check_lists(Dump *dump, Answers *answers, const Value *const *last, bool looks_filtered)
{
    FOR_EACH_PROPERTY (property) {
        const Value **list = &answers->of[property_id(property)];
        if (!*list || (*list)->is_error)
            continue;
        const Value *twin = NULL;
        if (property->twin) {
            PropertyId id = property_id(property_by_key(property->scope, property->twin));
            twin = answers_value(answers, id);
            if (twin && property->judgement == JUDGE_EXTENSIONS && is_cut_short(twin, *list)) {
                dump_mark_incomplete(dump, "a list of %s is cut short", property->twin);
                answers->of[id] = NULL;
            }
        }
        bool has_all = twin && twin->count <= (*list)->count;
        bool spans_lines = may_span_lines(dump->report->source, property);
        if (list == last &&
            (property_id(property) == DEVICE_extensions_with_version ? !has_all : spans_lines)) {
            dump_mark_incomplete(dump, "the dump may be cut inside a list of %s", property->key);
            *list = NULL;
        } else if (looks_filtered && spans_lines && !has_all) {
            *list = NULL;
        }
    }
}

static void check_device(Dump *dump, Answers *answers, const Value *const *last)
{
    const Value *sizes = answers_value(answers, DEVICE_max_work_item_sizes);
    if (sizes && dump->report->source == SOURCE_AMD_CLINFO &&
        sizes->count != answers_number(answers, DEVICE_max_work_item_dimensions, 0))
        answers->of[DEVICE_max_work_item_sizes] = NULL;
    check_lists(dump, answers, last,
                !answers->of[DEVICE_vendor_id] || !answers->of[DEVICE_profile] ||
                    !answers->of[DEVICE_extensions]);
}

void drop_partial_lists(Dump *dump, const Value *const *last)
{
    FOR_EACH (Platform, platform, dump->report->platforms) {
        Answers *answers = &platform->answers;
        check_lists(dump, answers, last,
                    !answers->of[PLATFORM_vendor] || !answers->of[PLATFORM_profile] ||
                        !answers->of[PLATFORM_extensions]);
        FOR_EACH (Device, device, platform->devices)
            check_device(dump, &device->answers, last);
    }
}

enum { NARROWEST_WRAP = 40 };

typedef struct {
    Arena *arena;
    const Dialect *dialect;
    const Line *end;
    uint32_t hard_width; /* where a terminal broke lines in mid-word, or 0 */
    uint32_t soft_width; /* about where a program broke them between words, or 0 */
    bool prefers_spaces; /* so that only a word longer than a line is broken */
} Joiner;

static const char *last_word(const char *text)
{
    const char *start = text + strlen(text);
    while (start > text && is_blank(start[-1]))
        start--;
    while (start > text && !is_blank(start[-1]))
        start--;
    return start;
}

static bool starts_like_extension(const char *word)
{
    return str_starts(word, "cl_") || str_starts(word, "cles_");
}

static bool is_run_of_extensions(const char *text)
{
    const char *word = str_skip_blanks(text);
    for (text = word; starts_like_extension(word);) {
        while (is_word_char(*word))
            word++;
        word = str_skip_blanks(word);
    }
    return word > text && !*word;
}

static bool has_label(const Joiner *joiner, const Line *line)
{
    Reading reading;
    /* A terminal can leave the "int" of "cl_intel_vec_len_hint" at the start of a line. */
    return joiner->dialect->recognise(joiner->arena, line->text, &reading) &&
           !(reading.label.form == FORM_NUMBERS && starts_like_extension(reading.value));
}

/* Whether the line's last word and the next line's first are two halves of one name in a list. */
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

/* The long lists give wrapping away: they are in every dump, and their words are unmistakable. */
static void measure_wrapping(Joiner *joiner, const Line *first)
{
    uint32_t earliest_break = UINT32_MAX;
    bool is_ragged = false;
    for (const Line *line = first; line + 1 < joiner->end; line++) {
        if (line->width < NARROWEST_WRAP)
            continue;
        if (starts_like_extension(last_word(line->text)) && is_run_of_extensions(line[1].text)) {
            is_ragged |= joiner->soft_width && joiner->soft_width != line->width;
            joiner->soft_width = MAX(joiner->soft_width, line->width);
            if (line->length == line->width && is_run_of_extensions(line->text) &&
                str_ends(line->text, " "))
                earliest_break = MIN(earliest_break, line->width);
        } else if (splits_a_name(joiner->arena, line->text, line[1].text) &&
                   !(joiner->hard_width && line->length != line->width)) {
            /* Programs disagree on how wide a tab is, so a line without one is the better witness.
             */
            joiner->hard_width = line->length;
        }
    }
    /* Breaks at one width may be a terminal's, which fell between words by chance. */
    if (!is_ragged)
        joiner->soft_width = 0;
    joiner->prefers_spaces = !joiner->hard_width || earliest_break < joiner->hard_width;
}

static bool is_broken_in_mid_word(const Joiner *joiner, const Line *line)
{
    return joiner->hard_width &&
           (line->length == joiner->hard_width || line->width == joiner->hard_width ||
            line->quoted_width == joiner->hard_width);
}

/* The raw dialect's "[NV/0]", left alone on its line by a long label. */
static bool is_lone_tag(const Line *line)
{
    const char *text = str_skip_blanks(line->text), *end = strchr(text, ']');
    return *text == '[' && end && !*str_skip_blanks(end + 1);
}

static bool runs_on(const Joiner *joiner, const Line *line)
{
    return line + 1 < joiner->end &&
           (is_lone_tag(line) || (is_broken_in_mid_word(joiner, line) &&
                                  (line[1].lacks_newline || !has_label(joiner, line + 1))));
}

static Lines mend_breaks(const Joiner *joiner, const Line *line)
{
    Lines mended = {0};
    while (line < joiner->end) {
        Line *whole = VECTOR_PUSH(joiner->arena, mended);
        Text text = {0};
        *whole = *line;
        text_add(&text, line->text);
        for (; runs_on(joiner, line); line++)
            text_add(&text, line[1].text);
        whole->text = text_finish(&text, joiner->arena);
        whole->lacks_newline = line->lacks_newline;
        whole->width = line++->width;
    }
    return mended;
}

static bool would_not_have_fitted(const Joiner *joiner, const Line *previous, const char *text)
{
    uint32_t width = joiner->hard_width ? joiner->hard_width : joiner->soft_width;
    size_t word = strcspn(str_skip_blanks(text), BLANKS);
    /* A terminal breaks at a space too, and pasting then drops that space. */
    if (!joiner->prefers_spaces)
        return previous->width + 1 == width && !is_blank(*text);
    return width && previous->width + 1 + word > width;
}

/* "name 0x400000 (1.0.0)", or any part of that which wrapping left on a line. */
static bool is_versioned_name(Arena *arena, const char *text)
{
    Strings words = str_split(arena, text, BLANKS);
    const char *last = words.count ? words.items[words.count - 1] : "";
    return words.count <= 4 &&
           ((*last == '(' && is_digit(last[1]) && str_ends(last, ")")) || str_starts(last, "0x"));
}

/* An error string is the only value that says when it is not finished. */
static bool is_inside_error(const Text *value)
{
    return value->length && value->length < 200 && *str_skip_blanks(value->data) == '<' &&
           !strchr(value->data, '>');
}

static bool continues(const Joiner *joiner, const JoinedLine *joined, const Text *value,
                      const Line *previous, const Line *line)
{
    const Label *label = &joined->reading.label;
    const Property *property = label->form == FORM_VALUE ? &property_table[label->ids[0]] : NULL;
    bool is_text_dialect = joiner->dialect->source == SOURCE_CLINFO_TEXT;
    if (property && property->type == TYPE_QUEUE_FAMILIES && is_text_dialect &&
        continues_queue_families(line->text))
        return true;
    bool is_wrapped = line == previous + 1 && (joiner->soft_width || joiner->hard_width);
    if (is_wrapped && is_inside_error(value))
        return true;
    if (has_label(joiner, line))
        return false;
    if (property && property->judgement == JUDGE_EXTENSIONS && !property->twin)
        return is_run_of_extensions(line->text);
    if (property && property->type == TYPE_VERSIONED_NAMES && is_text_dialect)
        return is_versioned_name(joiner->arena, line->text) ||
               (line + 1 < joiner->end && str_starts(str_skip_blanks(line[1].text), "0x"));
    /* A value, or a remark in brackets, that did not fit beside its label has moved down whole. */
    bool has_moved = value->length == 0 || str_equal(str_skip_blanks(line->text), "(n/a)");
    return is_wrapped && ((joiner->prefers_spaces && has_moved) ||
                          would_not_have_fitted(joiner, previous, line->text));
}

/* A version from 1.0.0 on has six digits, and fewer could be the start of one. */
static bool ends_in_packed_version(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon && str_starts(colon, ":0x") && strlen(colon) == strlen(":0x400000");
}

/* Whether a value cannot be the start of a longer one. A list of names always can. Whether a list
 * with versions has all its members is left to drop_partial_lists. */
static bool shows_its_end(const Reading *reading)
{
    const Label *label = &reading->label;
    const char *value = reading->value, *dot = strrchr(value, '.');
    switch (label->form) {
    case FORM_LOADER:
        return str_starts(value, "OpenCL ") && dot && is_digit(dot[1]);
    case FORM_VALUE:
        if (label->ids[0] == DEVICE_extensions_with_version)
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

/* What people put where they left something out. */
static bool is_ellipsis(const Line *line)
{
    const char *text = line->text + strspn(line->text, BLANKS "[(<");
    return str_starts(text, "...") || str_starts(text, "…");
}

/* Whether the input ends inside the value on these lines, or at a break in it. */
static bool may_be_cut(const Joiner *joiner, const Line *first, const Line *last)
{
    if (last + 1 < joiner->end && (is_ellipsis(last + 1) || !last[1].lacks_newline))
        return is_ellipsis(last + 1);
    return last->lacks_newline || is_broken_in_mid_word(joiner, last) ||
           (joiner->prefers_spaces && (joiner->soft_width || last != first));
}

/* What stands where a value went on to the next line. The built-in kernels are one long word. */
static const char *joint_for(const Label *label)
{
    if (label->form != FORM_VALUE)
        return " ";
    const Property *property = &property_table[label->ids[0]];
    return property->type == TYPE_QUEUE_FAMILIES ? "\n"
           : property->wire == WIRE_SEMICOLONS   ? ""
                                                 : " ";
}

/* A message on a line of its own starts at the margin; one in mid-list starts after the indent. */
static bool interrupts(const JoinedLine *open, const Line *line)
{
    const Label *label = &open->reading.label;
    return label->form == FORM_VALUE &&
           property_table[label->ids[0]].type == TYPE_VERSIONED_NAMES &&
           strspn(line->text, BLANKS) > strspn(open->line->text, BLANKS) && strchr(line->text, ':');
}

/* A message that another program writes into a value ends with a newline, which leaves the rest of
 * the value on a line without a label. So does wrapping that no list gave away. A number with a
 * message in it is not understood anyway. */
static bool value_may_be_split(Arena *arena, const Reading *reading, const Line *last,
                               bool follows_blank)
{
    const Property *property = &property_table[reading->label.ids[0]];
    const char *next = str_trim(arena, last[1].text, strlen(last[1].text));
    if (reading->label.form != FORM_VALUE || property->type == TYPE_NUMBER ||
        property->type == TYPE_BOOL)
        return false;
    if (property->type == TYPE_VERSIONED_NAMES && str_ends(reading->value, ")"))
        return false;
    if (property->judgement == JUDGE_EXTENSIONS)
        return is_ellipsis(last + 1) || strstr(next, "cl_") ||
               (property->twin && is_word_char(*next));
    /* A message at the very end leaves an empty line, which only double spacing has here too. */
    if (!*next)
        return property->scope == SCOPE_DEVICE && strstr(reading->value, ": ") && !follows_blank;
    /* An indent or a gap is that of a label from a later clinfo. */
    return !line_is_message(last + 1) && !strstr(next, BUILD_LOG_HEADING) && !strstr(next, "   ") &&
           !strchr(next, '\t') && !str_starts(last[1].text, "  ");
}

static void close_line(Arena *arena, JoinedLine *joined, Text *value)
{
    const char *whole = text_finish(value, arena);
    joined->reading.value = str_trim(arena, whole, strlen(whole));
}

JoinedLines unwrap_lines(Arena *arena, const Dialect *dialect, const Lines *lines)
{
    Joiner joiner = {.arena = arena, .dialect = dialect, .end = lines->items + lines->count};
    measure_wrapping(&joiner, lines->items);
    bool is_wrapped = joiner.hard_width || joiner.soft_width;
    Lines whole = is_wrapped ? mend_breaks(&joiner, lines->items) : *lines;
    uint32_t cut_length = is_wrapped ? UINT32_MAX : find_cut_length(lines);
    joiner.end = whole.items + whole.count;

    JoinedLines joined_lines = {0};
    size_t open = SIZE_MAX; /* the last line with a label */
    const Line *last = NULL;
    Text value = {0};
    FOR_EACH (const Line, line, whole) {
        const char *text = str_skip_blanks(line->text);
        if (!*text)
            continue;
        if (last && continues(&joiner, &joined_lines.items[open], &value, last, line)) {

            while (value.length && is_blank(value.data[value.length - 1]))
                text_truncate(&value, value.length - 1);
            text_printf(&value, "%s%s", joint_for(&joined_lines.items[open].reading.label), text);
            joined_lines.items[open].is_torn |= line->length == cut_length;
            last = line;
            continue;
        }
        JoinedLine joined = {.line = line, .is_torn = line->length == cut_length};
        joined.has_label = dialect->recognise(arena, line->text, &joined.reading);
        if (joined.has_label) {
            if (last) {
                close_line(arena, &joined_lines.items[open], &value);
                joined_lines.items[open].is_torn |=
                    line > last + 1 &&
                    value_may_be_split(arena, &joined_lines.items[open].reading, last,
                                       last > whole.items && !*str_skip_blanks(last[-1].text));
            }
            text_add(&value, joined.reading.value);
            open = joined_lines.count;
            last = line;
        } else if (last && (joined.is_torn || interrupts(&joined_lines.items[open], line))) {
            joined_lines.items[open].is_torn = true;
        }
        *VECTOR_PUSH(arena, joined_lines) = joined;
    }
    if (last) {
        JoinedLine *joined = &joined_lines.items[open];
        close_line(arena, joined, &value);
        joined->is_open_ended = !shows_its_end(&joined->reading);
        joined->precedes_blank = last + 1 < joiner.end && !last[1].is_fence &&
                                 !last[1].lacks_newline && !*str_skip_blanks(last[1].text);
        joined->may_be_cut = joined->is_open_ended && may_be_cut(&joiner, joined->line, last);
    }
    return joined_lines;
}
