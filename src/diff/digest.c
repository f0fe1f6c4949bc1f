#include "diff/digest.h"

#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "render/finding_words.h"

/* Markdown cuts a cell that is much longer. */
enum { MAX_LINE_LENGTH = 900 };

typedef struct {
    size_t position;
    const Finding *first;
    Strings members;
    size_t length;
} SharedLine;

static bool is_company(const char *detail)
{
    return str_starts(detail, "with it: ");
}

static uint64_t line_key(const Finding *finding, const Entry *entry)
{
    uint64_t key = hash_number(hash_number(finding->rule, finding->severity), finding->count);
    key = hash_string(hash_string(key, entry->subject), finding->lead);
    for (size_t i = 0; i < entry->details.count; i++)
        if (!is_company(entry->details.items[i]))
            key = hash_string(key, entry->details.items[i]);
    return key;
}

/* On a shared line, "it" would not say which. */
static const char *name_company(Arena *arena, const Finding *finding)
{
    return arena_printf(arena, "with %s: %s", finding->item, company_of(arena, finding));
}

static void join(Arena *arena, Entry *shared, const SharedLine *line, const Finding *finding)
{
    shared->message = arena_printf(
        arena, "%s %s%s", finding->lead, strings_join_with(arena, &line->members, ", "),
        finding->count > 1 ? arena_printf(arena, " (%zu devices)", finding->count) : "");
    Strings details = {0};
    FOR_EACH (const char *, detail, shared->details)
        strings_add(arena, &details,
                    is_company(*detail) ? name_company(arena, line->first) : *detail);
    if (company_of(arena, finding))
        strings_add(arena, &details, name_company(arena, finding));
    shared->details = details;
}

void digest_add(Digest *digest, const Finding *finding, const Entry *entry)
{
    Arena *arena = digest->arena;
    if (!finding->lead) {
        *VECTOR_PUSH(arena, digest->entries) = *entry;
        return;
    }
    SharedLine *line =
        map_get_or_add(arena, &digest->open_lines, line_key(finding, entry), sizeof *line);
    size_t length = strlen(finding->item) + strlen(", ");
    if (!line->first || line->length + length > MAX_LINE_LENGTH) {
        *line = (SharedLine){digest->entries.count, .first = finding};
        *VECTOR_PUSH(arena, digest->entries) = *entry;
    }
    strings_add(arena, &line->members, finding->item);
    line->length += length;
    if (line->members.count > 1)
        join(arena, &digest->entries.items[line->position], line, finding);
}
