#include "model/anonymise.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/text.h"

#define PATH_ENDS "/:;,'\" \t\n"

static bool is_unique_identifier(const Property *property)
{
    return property->wire == WIRE_UUID || property->wire == WIRE_LUID;
}

/* The length of the home folder that starts here, or 0. */
static size_t home_length(const char *text)
{
    const char *home = str_or(getenv("HOME"), "");
    size_t length = strlen(home);
    while (length && home[length - 1] == '/')
        length--;
    if (length && strncmp(text, home, length) == 0 && strchr(PATH_ENDS, text[length]))
        return length;
    const char *rest = text;
    if (scan_literal(&rest, "/home/") || scan_literal(&rest, "/Users/"))
        return (size_t)(rest - text) + strcspn(rest, PATH_ENDS);
    return scan_literal(&rest, "/root") && strchr(PATH_ENDS, *rest) ? (size_t)(rest - text) : 0;
}

/* The *_VISIBLE_DEVICES variables can name a card as "GPU-" and its UUID, or the start of it. */
static size_t card_identifier_length(const char *text)
{
    const char *rest = text;
    if (!scan_literal(&rest, "GPU-") && !scan_literal(&rest, "MIG-"))
        return 0;
    size_t digits = strspn(rest, DIGITS "abcdefABCDEF-");
    return digits >= 4 ? (size_t)(rest - text) + digits : 0;
}

static const char *scrub(Arena *arena, const char *text)
{
    if (!text)
        return NULL;
    Text clean = {0};
    while (*text) {
        size_t home = home_length(text), card = card_identifier_length(text);
        if (home || card)
            text_add(&clean, home ? "~" : "(removed)");
        else
            text_add_char(&clean, *text);
        text += home ? home : card ? card : 1;
    }
    return text_finish(&clean, arena);
}

static void scrub_members(Arena *arena, const Node *map)
{
    for (Node *member = map ? map->first : NULL; member; member = member->next)
        member->text = scrub(arena, member->text);
}

static void scrub_value(Arena *arena, Value *value)
{
    value->text = scrub(arena, value->text);
    value->log = scrub(arena, value->log);
}

void report_anonymise(Arena *arena, Report *report)
{
    report_set_host_name(report, NULL);
    report_drop_answers(report, is_unique_identifier);
    scrub_members(arena, node_get(report->host, "environment"));
    scrub_members(arena, report->loader);
    FOR_EACH (Driver, driver, report->drivers) {
        driver->library = scrub(arena, driver->library);
        driver->origin = scrub(arena, driver->origin);
        driver->detail = scrub(arena, driver->detail);
    }
    FOR_EACH (Platform, platform, report->platforms)
        platform->driver = scrub(arena, platform->driver);
    report_edit_texts(arena, report, scrub_value);
}
