#include "input/clinfo/dialect.h"

#include <string.h>

#include "base/str.h"
#include "input/clinfo/flag_words.h"

/* Where the label ends in the line, whatever became of the white space inside it. */
static const char *after_label(const char *line, const char *label)
{
    for (; *label; label++) {
        if (*label == ' ' ? !is_blank(*line) : *line != *label)
            return NULL;
        line = *label == ' ' ? str_skip_blanks(line) : line + 1;
    }
    return line;
}

/* One space and then words up to a wide gap: the real label is longer, and not a known one. */
static bool label_goes_on(const char *rest)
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
        return (!*rest || is_blank(*rest)) && !label_goes_on(rest) && *str_skip_blanks(rest) != ':'
                   ? rest
                   : NULL;
    rest = str_skip_blanks(rest);
    return *rest == terminator ? rest + 1 : *rest ? NULL : rest;
}

static bool match_check(Arena *arena, char terminator, const char *line, Reading *reading)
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
    *reading = (Reading){{.text = phrase, .form = FORM_CHECK}, answer, NULL};
    return flag_word_is_known(phrase);
}

bool labels_match(Arena *arena, const Label *labels, char terminator, const char *line,
                  Reading *reading)
{
    line = str_skip_blanks(line);
    if (!is_letter(*line))
        return false;
    if (match_check(arena, terminator, line, reading))
        return true;
    const char *best = NULL;
    for (const Label *label = labels; label->text; label++) {
        const char *rest =
            *label->text == *line ? label_value(line, label->text, terminator) : NULL;
        if (rest && (!best || rest > best)) {
            best = rest;
            *reading = (Reading){*label, str_skip_blanks(rest), NULL};
        }
    }
    return best != NULL;
}
