/* Reads the output of `clinfo -l`, with or without `--raw`: the names of platforms and devices. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"

typedef enum { ENTRY_NONE, ENTRY_PLATFORM, ENTRY_DEVICE, ENTRY_OFFLINE_DEVICE } EntryKind;

typedef struct {
    EntryKind kind;
    uint64_t number;
    const char *name; /* NULL if it may be cut */
} Entry;

static Entry scan_entry(EntryKind kind, const char *text)
{
    uint64_t number;
    if (!scan_digits(&text, 10, &number) || !scan_literal(&text, ": "))
        return (Entry){0};
    return (Entry){kind, number, text};
}

/* Parses "Platform #0: name" or " `-- Device #1: name". Markdown may have removed the backtick. */
static Entry parse_text(const char *line)
{
    line += strspn(line, "+`" BLANKS);
    return scan_literal(&line, "Platform #")            ? scan_entry(ENTRY_PLATFORM, line)
           : scan_literal(&line, "-- Device #")         ? scan_entry(ENTRY_DEVICE, line)
           : scan_literal(&line, "-- Offline Device #") ? scan_entry(ENTRY_OFFLINE_DEVICE, line)
                                                        : (Entry){0};
}

/* Parses "0: name" or "0.1: name". */
static Entry parse_raw(const char *line)
{
    line = str_skip_blanks(line);
    const char *mark = line + strspn(line, DIGITS);
    return mark == line   ? (Entry){0}
           : *mark == '.' ? scan_entry(ENTRY_DEVICE, mark + 1)
           : *mark == '*' ? scan_entry(ENTRY_OFFLINE_DEVICE, mark + 1)
                          : scan_entry(ENTRY_PLATFORM, line);
}

static bool is_text_list(const Lines *lines)
{
    FOR_EACH (const Line, line, *lines)
        if (parse_text(line->text).kind != ENTRY_NONE)
            return true;
    return false;
}

/* Many programs number their lines, so this requires a platform with its device right below it. */
static bool is_raw_list(const Lines *lines)
{
    for (size_t i = 1; i < lines->count; i++) {
        const char *line = str_skip_blanks(lines->items[i].text);
        Entry above = parse_raw(lines->items[i - 1].text);
        uint64_t platform;
        if (above.kind == ENTRY_PLATFORM && parse_raw(line).kind == ENTRY_DEVICE &&
            scan_digits(&line, 10, &platform) && platform == above.number)
            return true;
    }
    return false;
}

bool dump_is_list(const Dump *dump)
{
    return is_text_list(&dump->lines) || is_raw_list(&dump->lines);
}

/* `next` holds the lowest number that each kind of entry may have now. */
static bool read_entry(Dump *dump, Entry entry, uint64_t next[])
{
    Report *report = dump->report;
    bool is_platform = entry.kind == ENTRY_PLATFORM, restarts = entry.number < next[entry.kind];
    if (is_platform && restarts)
        return dump_refuse_second_run(dump, 0);
    /* If a filter removed the platforms, the device numbers still show where each one starts. */
    if ((is_platform || restarts || !report->platforms.count) && !dump_add_platform(dump))
        return false;
    next[ENTRY_DEVICE] = 0;
    next[entry.kind] = entry.number + 1;

    Platform *platform = &report->platforms.items[report->platforms.count - 1];
    Device *device = is_platform ? NULL : dump_add_device(dump, platform);
    if (!is_platform && !device)
        return false;
    PropertyId id = device ? DEVICE_name : PLATFORM_name;
    Answers *answers = device ? &device->answers : &platform->answers;
    return !entry.name ||
           parse_value(dump->arena, &property_table[id], entry.name, &answers->of[id]);
}

bool dump_read_list(Dump *dump)
{
    uint64_t next[ENTRY_DEVICE + 1] = {0};
    bool is_text = is_text_list(&dump->lines);
    size_t unknown_in_list = 0;
    dump->report->source = is_text ? SOURCE_CLINFO_TEXT : SOURCE_CLINFO_RAW;
    FOR_EACH (const Line, line, dump->lines) {
        Entry entry = (is_text ? parse_text : parse_raw)(line->text);
        if (line->lacks_newline)
            entry.name = NULL;
        if ((entry.kind == ENTRY_PLATFORM || entry.kind == ENTRY_DEVICE) &&
            !read_entry(dump, entry, next)) {
            dump->error->place.line = line->number;
            return false;
        }
        if (entry.kind != ENTRY_NONE)
            unknown_in_list = dump->not_understood->count;
        else if (dump->report->platforms.count && *str_skip_blanks(line->text))
            *VECTOR_PUSH(dump->arena, *dump->not_understood) = *line;
    }
    dump->not_understood->count = unknown_in_list;
    dump_mark_incomplete(dump, "the output of `clinfo -l` has only names; run clinfo without -l");
    return true;
}
