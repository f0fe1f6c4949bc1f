/* The kernel's own lines about a card. They are chosen by the card's address, id and modules, and
 * not by what they say, so that a message that no table has is kept too. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "os/text.h"

#define HEX_DIGITS DIGITS "abcdef"

enum { MAX_LOG_BYTES = 16 << 20, MAX_ERROR_LINES = 8, MAX_OTHER_LINES = 3 };

typedef struct {
    const char *text;
    bool has_error_level;
} LogLine;
typedef VECTOR(LogLine) LogLines;

/* The kernel writes the line ends within a record as \x0a. */
static const char *join_record(Arena *arena, const char *text)
{
    Text joined = {0};
    while (*text)
        text_add_char(&joined, (char)(scan_literal(&text, "\\x0a") ? ' ' : *text++));
    return text_finish(&joined, arena);
}

/* These name every module, and the command line may hold secrets. */
static bool is_about_whole_system(const char *text)
{
    return search_nocase(text, "command line:") || strstr(text, "command line parameters") ||
           strstr(text, "Modules linked in");
}

/* A record reads "PRIORITY,SEQUENCE,TIME,FLAGS;TEXT". Programs write with a priority from 8 up. */
static LogLines parse_records(Arena *arena, const char *records)
{
    enum { LEVEL_ERROR = 3, LEVEL_COUNT = 8 };
    LogLines lines = {0};
    for (const char *record = records; *record; record = str_next_line(record)) {
        const char *at = record;
        uint64_t priority;
        if (!scan_digits(&at, 10, &priority) || *at != ',' || priority >= LEVEL_COUNT)
            continue;
        at += strcspn(at, ";\n");
        if (scan_literal(&at, ";"))
            *VECTOR_PUSH(arena, lines) =
                (LogLine){str_trim(arena, at, strcspn(at, "\n")), priority <= LEVEL_ERROR};
    }
    return lines;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_alphanumeric(at[-1])) && !is_alphanumeric(at[strlen(word)]))
            return true;
    return false;
}

/* Whether the line has the card's address, or ANSWER_UNKNOWN if it has none. An address may lack
 * its function, as in NVIDIA's "Xid (PCI:0000:03:00)". */
static Tristate names_address(const char *text, const char *address)
{
    enum { DOMAIN_LENGTH = 4, SLOT_LENGTH = sizeof "0000:03:00" - 1 };
    Tristate is_named = strstr(text, address) ? ANSWER_YES : ANSWER_UNKNOWN;
    for (const char *at = text; is_named != ANSWER_YES && (at = strchr(at, ':')); at++) {
        const char *slot = at - MIN((size_t)(at - text), DOMAIN_LENGTH);
        if (strspn(slot, HEX_DIGITS ":") < SLOT_LENGTH || slot[DOMAIN_LENGTH] != ':' ||
            slot[DOMAIN_LENGTH + 3] != ':')
            continue;
        bool has_function = slot[SLOT_LENGTH] == '.' && is_digit(slot[SLOT_LENGTH + 1]);
        is_named = to_tristate(!has_function && strncmp(slot, address, SLOT_LENGTH) == 0);
    }
    return is_named;
}

/* Whether the line has the id of another of the vendor's chips. */
static bool names_other_id(const char *text, const char *id)
{
    enum { VENDOR_LENGTH = sizeof "10de:" - 1, DEVICE_LENGTH = 4 };
    for (const char *at = text; *id && (at = strchr(at, *id)); at++)
        if (strncmp(at, id, VENDOR_LENGTH) == 0 &&
            strspn(at + VENDOR_LENGTH, HEX_DIGITS) == DEVICE_LENGTH)
            return !strstr(text, id);
    return false;
}

static bool names_module(const char *text, const char *module)
{
    return has_word(text, module) || (str_equal(module, "nvidia") && has_word(text, "NVRM")) ||
           (str_equal(module, "amdgpu") && has_word(text, "kfd"));
}

/* The rejection of an unsigned module does not name the module. */
static bool is_about_card(const char *text, const MissingCard *card)
{
    Tristate has_address = names_address(text, card->address);
    if (has_address != ANSWER_UNKNOWN)
        return has_address == ANSWER_YES;
    bool lacks_module = !str_equal(card->bound_module, card->needed_module);
    return (has_word(text, card->id) || names_module(text, card->needed_module) ||
            names_module(text, card->bound_module) ||
            (lacks_module && (pattern_matches("*module*is rejected*", text) ||
                              strstr(text, "unsigned module loading")))) &&
           !names_other_id(text, card->id);
}

/* A working card logs a hundred lines as it starts, so errors have a limit of their own. */
static void observe_latest(Observer observer, const LogLines *lines, const MissingCard *card)
{
    Strings kept = {0};
    Map seen = {0};
    size_t errors = 0, others = 0;
    for (size_t i = lines->count; i-- > 0 && errors < MAX_ERROR_LINES;) {
        const LogLine *line = &lines->items[i];
        if (!is_about_card(line->text, card) || is_about_whole_system(line->text) ||
            !map_mark(observer.arena, &seen, text_key(line->text)))
            continue;
        bool is_error = line->has_error_level || has_error_word(line->text);
        errors += is_error;
        others += !is_error;
        if (is_error || others <= MAX_OTHER_LINES)
            strings_add(observer.arena, &kept, line->text);
    }
    observer.subject = card->address;
    while (kept.count)
        observe(observer, EVIDENCE_KERNEL_LOG, KERNEL_LOG,
                join_record(observer.arena, kept.items[--kept.count]));
}

void kernel_log_observe(Observer observer, const MissingCard *cards, size_t count)
{
    if (count == 0)
        return;
    Text records = {0};
    bool was_read = system_kernel_log(observer.arena, observer.root, MAX_LOG_BYTES, &records);
    const char *failure = was_read ? "it has no record" : strerror(errno);
    LogLines lines = was_read ? parse_records(observer.arena, records.data) : (LogLines){0};
    text_free(&records);
    if (lines.count == 0)
        observe(observer, EVIDENCE_NOT_READ, KERNEL_LOG, failure);
    for (size_t i = 0; i < count; i++)
        observe_latest(observer, &lines, &cards[i]);
}
