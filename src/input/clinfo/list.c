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

typedef struct {
    Dump *dump;
    Platform *platform;
    uint64_t next_platform, next_device; /* the lowest numbers that may follow */
} Reader;

static bool store_name(Arena *arena, Answers *answers, PropertyId id, const char *name)
{
    return !name || parse_value(arena, &property_table[id], name, &answers->of[id]);
}

static bool read_platform(Reader *reader, Entry entry)
{
    if (entry.number < reader->next_platform)
        return dump_refuse_second_run(reader->dump, 0);
    reader->next_platform = entry.number + 1;
    reader->next_device = 0;
    reader->platform = dump_add_platform(reader->dump);
    return reader->platform &&
           store_name(reader->dump->arena, &reader->platform->answers, PLATFORM_name, entry.name);
}

static bool read_device(Reader *reader, Entry entry)
{
    /* If a filter removed the platforms, the device numbers still show where each one starts. */
    if (!reader->platform || entry.number < reader->next_device)
        reader->platform = dump_add_platform(reader->dump);
    reader->next_device = entry.number + 1;
    Device *device = reader->platform ? dump_add_device(reader->dump, reader->platform) : NULL;
    return device && store_name(reader->dump->arena, &device->answers, DEVICE_name, entry.name);
}

bool dump_read_list(Dump *dump)
{
    Reader reader = {.dump = dump};
    bool is_text = is_text_list(&dump->lines);
    size_t unknown_in_list = 0;
    dump->report->source = is_text ? SOURCE_CLINFO_TEXT : SOURCE_CLINFO_RAW;
    FOR_EACH (const Line, line, dump->lines) {
        Entry entry = (is_text ? parse_text : parse_raw)(line->text);
        if (line->lacks_newline)
            entry.name = NULL;
        if ((entry.kind == ENTRY_PLATFORM && !read_platform(&reader, entry)) ||
            (entry.kind == ENTRY_DEVICE && !read_device(&reader, entry))) {
            dump->error->place.line = line->number;
            return false;
        }
        if (entry.kind != ENTRY_NONE)
            unknown_in_list = dump->not_understood->count;
        else if (reader.platform && *str_skip_blanks(line->text))
            *VECTOR_PUSH(dump->arena, *dump->not_understood) = *line;
    }
    dump->not_understood->count = unknown_in_list;
    dump_mark_incomplete(dump, "the output of `clinfo -l` has only names; run clinfo without -l");
    return true;
}
