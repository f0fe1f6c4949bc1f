/* Detects lists, patterns and wrong quotes in the text of a requirement. The text is compared
 * literally, so "name!~H100,H200" would exclude neither device. */
#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/extension.h"
#include "os/text.h"
#include "policy/internal.h"

#define PATTERN_CHARS "*?%^$\\"

const char *quoted_text(Arena *arena, const char *text)
{
    const char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    return closing && !closing[1] ? arena_substring(arena, text + 1, strlen(text) - 2) : NULL;
}

/* Word processors and web pages insert curly quotes and non-breaking spaces. An apostrophe between
 * two letters is not a quote. */
static const char *without_stray_quotes(Arena *arena, const char *text)
{
    static const char *const quotes[] = {"\"", "'", "`", "“", "”", "„", "‘", "’", "«", "»"};
    Text plain = {0};
    for (const char *at = text; *at;) {
        bool is_apostrophe = *at == '\'' && at > text && is_letter(at[-1]) && is_letter(at[1]);
        const char *start = at;
        for (size_t i = 0; i < COUNT_OF(quotes) && !is_apostrophe; i++)
            scan_literal(&at, quotes[i]);
        if (at == start)
            text_add_char(&plain, (char)(scan_literal(&at, "\u00a0") ? ' ' : *at++));
    }
    return text_finish(&plain, arena);
}

/* As in "Advanced Micro Devices, Inc.". */
static bool is_company_suffix(const char *text)
{
    static const char *const suffixes[] = {"inc", "ltd", "llc", "corp"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (str_starts_nocase(text, suffixes[i]))
            return true;
    return false;
}

/* The length of the separator that starts here, or 0. A comma in brackets belongs to the name, as
 * in "llvmpipe (LLVM 15.0.6, 256 bits)". */
static size_t separator_length(const char *text, bool is_in_brackets)
{
    static const char *const separators[] = {"|", ";", "&&", "&", " and ", " or "};
    if (*text == ',')
        return !(is_in_brackets && text[1] == ' ') && !is_company_suffix(str_skip_blanks(text + 1));
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (str_starts_nocase(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

static bool is_bare_requirement(const char *text)
{
    return *text == '!' || str_starts(text, "not ") || property_by_name(text) ||
           is_extension_name(text) || is_feature_name(text);
}

/* Whether a second requirement starts here, as after "T4" in "T4 global_mem_size >= 8GB" or "T4
 * !cl_khr_fp64". */
static bool starts_requirement(const char *text)
{
    const char *next = str_skip_blanks(text + strcspn(text, " !" OPERATOR_CHARS));
    return *text == '!' || str_starts(text, "cl_") ||
           (is_letter(*text) && *next && strchr(OPERATOR_CHARS, next[*next == '!']));
}

/* Whether every word is a model number, as in "H100 H200" or "gfx1030/gfx1100". No single device
 * name consists of only such words. */
static bool are_all_models(const Strings *words)
{
    FOR_EACH (const char *, word, *words) {
        const char *digits = *word + strcspn(*word, DIGITS);
        if (digits == *word || !*digits || digits[strspn(digits, DIGITS)] || !str_is_word(*word))
            return false;
    }
    return true;
}

static Strings split_list(Arena *arena, const char *text)
{
    Strings words = str_split(arena, text, " /");
    if (are_all_models(&words))
        return words;
    Text lines = {0};
    bool is_in_brackets = false;
    for (const char *at = text; *at && !str_starts(at, " #");) {
        is_in_brackets = (is_in_brackets || (*at == '(' && at > text)) && *at != ')';
        size_t length = separator_length(at, is_in_brackets);
        bool ends_part = length || (*at == ' ' && starts_requirement(at + 1));
        text_add_char(&lines, (char)(ends_part ? '\n' : *at));
        at += MAX(length, 1);
    }
    return str_split(arena, text_finish(&lines, arena), "\n");
}

/* As in "(H100)", "{H100,H200}" or "/H100/". */
static const char *without_brackets(Arena *arena, const char *text)
{
    static const char *const pairs[] = {"()", "{}", "//"};
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (length > 2 && *text == pairs[i][0] &&
            strchr(text + 1, pairs[i][1]) == text + length - 1)
            return arena_substring(arena, text + 1, length - 2);
    return text;
}

/* "H[12]00" is a pattern, and "Intel(R) Graphics [0x56a0]" is a name. */
static bool is_pattern(const char *text)
{
    const char *bracket = strchr(text, '[');
    return strpbrk(text, PATTERN_CHARS) || (bracket && !str_starts(bracket, "[0x"));
}

static const char *longest_plain_part(Arena *arena, const char *pattern)
{
    const char *longest = "";
    Strings parts = str_split(arena, pattern, PATTERN_CHARS);
    FOR_EACH (const char *, part, parts)
        longest = strlen(*part) > strlen(longest) ? *part : longest;
    if (!*longest || is_pattern(longest))
        return "TEXT";
    return arena_substring(arena, longest, strlen(longest) - str_ends(longest, "."));
}

static const char *corrected_requirement(Arena *arena, TextComparison comparison, const char *text)
{
    const char *plain = is_pattern(text) ? longest_plain_part(arena, text) : text;
    /* A pattern becomes a substring test, unless it is a version: "=535" matches a series. */
    bool is_substring =
        comparison.is_substring || (is_pattern(text) && plain[strspn(plain, DIGITS ".")]);
    return arena_printf(arena, "%s%s%s%s", comparison.key, comparison.is_negated ? "!" : "",
                        is_substring ? "~" : "=", plain);
}

const char *find_misspelling(Arena *arena, TextComparison comparison)
{
    if (quoted_text(arena, comparison.text))
        return NULL;
    const char *plain = without_brackets(arena, without_stray_quotes(arena, comparison.text));
    Strings parts = split_list(arena, plain);
    if (parts.count == 1 && strcmp(parts.items[0], comparison.text) == 0 && !is_pattern(plain))
        return NULL;
    bool has_and = strchr(plain, '&') || search_nocase(plain, " and ");
    FOR_EACH (const char *, part, parts)
        if (part == parts.items ||
            !(strpbrk(*part, OPERATOR_CHARS) ||
              ((has_and || comparison.is_substring) && is_bare_requirement(*part))))
            *part = corrected_requirement(arena, comparison, *part);
    bool needs_all = has_and || comparison.is_negated;
    return arena_printf(arena,
                        "'%.100s' would be looked for exactly as it is written; %s '%.200s', or "
                        "put it in straight quotes if that is meant",
                        comparison.text, needs_all ? "require" : "write",
                        strings_join_with(arena, &parts, needs_all ? "' and '" : " or "));
}
