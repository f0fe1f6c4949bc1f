#include "input/clinfo/repair/json_mend.h"

#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "base/text.h"
#include "format/json.h"
#include "format/shape.h"
#include "input/clinfo/build_log.h"

enum { WIDEST_WRAP = 500 };

typedef struct {
    Text out;
    char closers[MAX_NESTING + 1];
    size_t depth;
    size_t property_depth;          /* of the key whose value is being copied, or 0 */
    size_t safe_length, safe_depth; /* where the document could be closed */
    char last;                      /* the last punctuation, or '"' after a value */
    bool may_be_wrapped;            /* or else a newline in a string ends a message */
} Mender;

const char *json_dump_start(const char *line, const char *next)
{
    static const char *const first_keys[] = {"\"platforms\"", "\"devices\"", "\"icd_loader\""};
    const char *brace = strchr(line, '{');
    if (!brace)
        return NULL;
    const char *key = str_skip_blanks(brace + 1);
    key = *key ? key : str_skip_blanks(next);
    for (size_t i = 0; i < COUNT_OF(first_keys); i++)
        if (str_starts(key, first_keys[i]))
            return brace;
    return NULL;
}

/* The document is one long line, so a terminal leaves nearly every line at the same length. */
static uint32_t hard_wrap_length(const Line *first, const Line *end)
{
    size_t equal = 0;
    for (const Line *line = first; line < end && line->length == first->length; line++)
        equal++;
    return equal >= 2 && first->length >= 40 ? first->length : 0;
}

static const char *join_lines(Arena *arena, const Line *first, const Line *end, const char *start)
{
    uint32_t wrap = hard_wrap_length(first, end);
    Text joined = {0};
    for (const Line *line = first; line < end; line++) {
        text_add(&joined, line == first ? start : line->text);
        if (!wrap || line->length != wrap)
            text_add_char(&joined, '\n');
    }
    return text_finish(&joined, arena);
}

static void mark_safe(Mender *mender)
{
    if (mender->depth <= mender->property_depth)
        mender->property_depth = 0;
    if (!mender->property_depth) {
        mender->safe_length = mender->out.length;
        mender->safe_depth = mender->depth;
    }
}

/* A break between words stands for a space. The list of built-in kernels is one long word. */
static bool break_took_a_space(const char *newline)
{
    for (const char *at = newline - 1; !is_blank(*at) && *at != '"'; at--)
        if (*at == ';')
            return false;
    return newline[-1] != ' ';
}

/* Returns NULL if the text ends first, or if a message was written into the string. */
static const char *copy_string(Mender *mender, const char *at)
{
    if (!mender->property_depth && str_starts(at, "\"CL_"))
        mender->property_depth = mender->depth;
    text_add_char(&mender->out, *at++);
    for (; *at != '"'; at++) {
        if (!*at || (*at == '\\' && !at[1]) || (*at == '\n' && !mender->may_be_wrapped))
            return NULL;
        if (*at == '\n') {
            text_add(&mender->out, break_took_a_space(at) ? " " : "");
            at = str_skip_blanks(at) - 1;
        } else if ((uint8_t)*at < ' ') {
            text_printf(&mender->out, "\\u%04x", (uint8_t)*at);
        } else {
            size_t length = *at == '\\' ? 2 : 1;
            text_add_bytes(&mender->out, at, length);
            at += length - 1;
        }
    }
    text_add_char(&mender->out, '"');
    mender->last = '"';
    return at + 1;
}

static void copy_punctuation(Mender *mender, char mark)
{
    /* With -d, clinfo still prints the comma after what it left out. */
    if (mark == ',' && mender->last == '[')
        return;
    bool ends_value = mark == ',' || mark == '}' || mark == ']';
    if (ends_value && mender->last == ':')
        text_add(&mender->out, "null");
    if (mark == ',')
        mark_safe(mender);
    text_add_char(&mender->out, mark);
    if (mark == '{' || mark == '[')
        mender->closers[mender->depth++] = mark == '{' ? '}' : ']';
    else if (ends_value && mark != ',')
        mender->depth--;
    if (mark != ',' && mark != ':')
        mark_safe(mender);
    mender->last = mark;
}

/* A number, a literal or a pointer, where a value is due. Returns NULL for anything else. */
static const char *copy_bare_word(Arena *arena, Mender *mender, const char *at)
{
    size_t length = strcspn(at, BLANKS ",]}=");
    const char *word = arena_substring(arena, at, length);
    uint64_t ignored;
    bool is_due =
        mender->last == ':' || (mender->closers[mender->depth - 1] == ']' && mender->last != '"');
    bool is_json = is_json_number(word) || str_equal(word, "true") || str_equal(word, "false") ||
                   str_equal(word, "null");
    if (!is_due || (!is_json && !str_to_uint(word, &ignored) && !str_equal(word, "(nil)")))
        return NULL;
    text_printf(&mender->out, is_json ? "%s" : "\"%s\"", word);
    mender->last = '"';
    return at + length;
}

/* The log becomes a member of its device. Returns NULL if none starts here. */
static const char *copy_build_log(Arena *arena, Mender *mender, const char *at)
{
    Node log = {.kind = NODE_STRING};
    const char *end = build_log_scan_json(arena, at, &log.text);
    if (!end)
        return NULL;
    if (!strchr(",{", mender->last))
        copy_punctuation(mender, ',');
    text_add(&mender->out, "\"" BUILD_LOG_NAME "\":");
    json_write_inline(&mender->out, &log);
    mender->last = '"';
    copy_punctuation(mender, ',');
    return end;
}

static bool is_expected_punctuation(const Mender *mender, char mark)
{
    if (mark == '{' || mark == '[')
        return mender->depth == 0 || strchr(":,[", mender->last);
    return mark == ',' || mark == ':' || mark == mender->closers[mender->depth - 1];
}

MendedJson json_mend(Arena *arena, const Lines *lines, Lines *chatter)
{
    const Line *first = lines->items, *end = first + lines->count;
    const char *at = NULL;
    while (first < end &&
           !(at = json_dump_start(first->text, first + 1 < end ? first[1].text : "")))
        first++;
    if (!at)
        return (MendedJson){0};

    /* Two lines do not show whether a break between them took a space. */
    Mender mender = {.may_be_wrapped = first->length <= WIDEST_WRAP && end - first > 2};
    uint32_t number = first->number;
    text_add_repeated(&mender.out, '\n', number - 1);
    at = join_lines(arena, first, end, at);
    do {
        const char *next;
        if (is_blank(*at)) {
            number += *at == '\n';
            text_add_char(&mender.out, *at++);
        } else if (*at == '"') {
            at = copy_string(&mender, at);
        } else if (is_expected_punctuation(&mender, *at)) {
            copy_punctuation(&mender, *at++);
        } else if ((next = copy_build_log(arena, &mender, at))) {
            for (; at < next; at++) {
                number += *at == '\n';
                text_add(&mender.out, *at == '\n' ? "\n" : "");
            }
        } else if ((next = copy_bare_word(arena, &mender, at))) {
            at = next;
        } else if (is_digit(*at) && mender.property_depth && mender.last != '"') {
            /* A message split this number, and its other half would pass for the whole. */
            at = NULL;
        } else {
            next = str_find_or_end(at, '\n');
            *VECTOR_PUSH(arena, *chatter) =
                (Line){.text = arena_substring(arena, at, (size_t)(next - at)), .number = number};
            at = next;
        }
    } while (at && *at && mender.depth > 0 && mender.depth <= MAX_NESTING);

    bool was_cut = mender.depth > 0 && mender.depth <= MAX_NESTING;
    if (was_cut)
        text_truncate(&mender.out, mender.safe_length);
    while (was_cut && mender.safe_depth)
        text_add_char(&mender.out, mender.closers[--mender.safe_depth]);
    return (MendedJson){text_finish(&mender.out, arena), was_cut};
}
