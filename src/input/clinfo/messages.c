/* Driver messages and compiler logs inside a dump. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "os/text.h"

enum { MAX_DUMP_MESSAGES = 64, MAX_DUMP_MESSAGE_BYTES = 512 };

/* A paste has prose, prompts and other commands' output around it, so a message is known by how it
 * starts. A bare "error:" is a compiler's, and belongs to a build log. */
static const char *const fatal_patterns[] = {
    "CommandLine Error: Option * registered more than once!",
    "LLVM ERROR: inconsistency in registered CommandLine options",
};
static const char *const patterns[] = {
    /* LLVM, the dynamic linker, and the C and C++ libraries */
    "CommandLine Error: *",
    "LLVM ERROR: *",
    "symbol lookup error: *",
    "error while loading shared libraries: *",
    "dlerror: *",
    "terminate called *",
    "*: Assertion `*' failed.",
    /* Intel's compute runtime */
    "WARNING: *",
    "FATAL: *",
    "Abort was called at * line in file:*",
    /* Mesa and libdrm */
    "MESA: *",
    "MESA-*: *",
    "libEGL warning: *",
    "libGL error: *",
    "rusticl: *",
    "amdgpu: *",
    "amdgpu_*: *",
    "radeon: *",
    "radeonsi: *",
    "nouveau: *",
    "DRM_IOCTL_* failed*",
    "get chip id failed: *",
    "i915 does not support *",
    /* Beignet */
    "[Bb]eignet*: *",
    "X server found. dri2 connection failed!",
    "Device open failed, aborting...",
    "cl_get_gt_device(): *",
    /* ROCm, PoCL, NVIDIA and Mali */
    ":[0-4]:*.cpp*:*",
    "Memory access fault by GPU *",
    "\\[*] POCL: *",
    "pocl error: *",
    "pocl warning: *",
    "modprobe: ERROR: *",
    "arm_release_ver*",
};

/* The text may follow the name of its speaker, as in "clinfo: ", which LLVM leaves empty. */
static bool fits_any(const char *const *candidates, size_t count, const char *text)
{
    const char *rest = text + strcspn(text, ":" BLANKS);
    bool has_speaker = scan_literal(&rest, ": ");
    for (size_t i = 0; i < count; i++)
        if (pattern_fits(candidates[i], text) || (has_speaker && pattern_fits(candidates[i], rest)))
            return true;
    return false;
}

/* The line without its margins, cut to the limit between two characters. */
static const char *shorten(char buffer[static MAX_DUMP_MESSAGE_BYTES + 1], const Line *line)
{
    const char *text = str_skip_blanks(line->text);
    size_t length = MIN(strlen(text), MAX_DUMP_MESSAGE_BYTES);
    while (length && (is_blank(text[length - 1]) || ((uint8_t)text[length] & 0xc0) == 0x80))
        length--;
    buffer[length] = '\0';
    return memcpy(buffer, text, length);
}

bool line_is_message(const Line *line)
{
    char buffer[MAX_DUMP_MESSAGE_BYTES + 1];
    return fits_any(patterns, COUNT_OF(patterns), shorten(buffer, line));
}

typedef enum { NO_MESSAGE, KEPT, NO_ROOM } Fate;

static Fate keep(Dump *dump, const Line *line)
{
    char buffer[MAX_DUMP_MESSAGE_BYTES + 1];
    const char *text = shorten(buffer, line);
    Strings *messages = &dump->report->messages;
    if (!fits_any(patterns, COUNT_OF(patterns), text))
        return NO_MESSAGE;
    for (size_t i = 0; i < messages->count; i++)
        if (str_equal(messages->items[i], text))
            return KEPT;
    /* What ends the process comes last and says most, so it has room beyond the others. */
    bool is_fatal = fits_any(fatal_patterns, COUNT_OF(fatal_patterns), text);
    if (messages->count >= MAX_DUMP_MESSAGES - (is_fatal ? 0 : COUNT_OF(fatal_patterns)))
        return NO_ROOM;
    strings_add(dump->arena, messages, arena_string(dump->arena, text));
    return KEPT;
}

void dump_keep_messages(Dump *dump, const Lines *lines)
{
    size_t left_out = 0, unknown = 0;
    FOR_EACH (const Line, line, *lines)
        left_out += keep(dump, line) == NO_ROOM;
    /* In JSON, a message can start in the middle of a line. */
    FOR_EACH (const Line, line, *dump->not_understood)
        if (keep(dump, line) != KEPT)
            dump->not_understood->items[unknown++] = *line;
    dump->not_understood->count = unknown;
    if (left_out)
        strings_add(dump->arena, &dump->report->messages,
                    arena_printf(dump->arena, "(%zu more left out)", left_out));
}

bool dump_died_in_llvm(const Lines *lines)
{
    char buffer[MAX_DUMP_MESSAGE_BYTES + 1];
    FOR_EACH (const Line, line, *lines)
        if (fits_any(fatal_patterns, COUNT_OF(fatal_patterns), shorten(buffer, line)))
            return true;
    return false;
}

/* bash has the C library's words, as in "Aborted (core dumped)". zsh has its own in lower case,
 * after its name or a process id. People write them inside a sentence. */
static bool is_shell_s_report(const char *line, const char *start, const char *end)
{
    bool follows_shell = str_starts(line, "zsh: ") || *line == '[';
    return (follows_shell || to_lower(*start) != *start) &&
           (!*end || str_starts(end, " (core dumped)") || str_starts(end, "  ") || *end == ':');
}

/* The fault that a shell says ended a program, or NULL. */
static const char *find_crash(const char *line)
{
    static const char *const signals[] = {"Segmentation fault",
                                          "Bus error",
                                          "Illegal instruction",
                                          "Illegal hardware instruction",
                                          "Floating point exception",
                                          "IOT instruction",
                                          "Abort trap",
                                          "Aborted",
                                          "Abort"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *start = search_nocase(line, signals[i]);
        if (start && is_shell_s_report(line, start, start + strlen(signals[i])))
            return signals[i];
    }
    return NULL;
}

void dump_note_crash(Dump *dump, const Lines *lines, uint32_t last_line)
{
    if (!dump->report->incomplete.count)
        return;
    Driver driver = {.library = "", .status = DRIVER_CRASHED};
    char buffer[MAX_DUMP_MESSAGE_BYTES + 1];
    bool has_text = false;
    FOR_EACH (const Line, line, *lines) {
        if (line->number < last_line)
            continue;
        const char *text = shorten(buffer, line);
        /* What comes after a prompt, or in a later paragraph, may be about another program. */
        bool is_after = line->number > last_line;
        bool is_prompt = strstr(text, "$ ") || strstr(text, "# ") || strstr(text, "% ");
        if (is_after && (is_prompt || line->is_fence || (has_text && !*text)))
            return;
        has_text |= is_after && *text;
        if (line_is_message(line) && driver.messages.count < MAX_DUMP_MESSAGES)
            strings_add(dump->arena, &driver.messages, arena_string(dump->arena, text));
        if ((driver.detail = find_crash(str_trim(dump->arena, line->text, strlen(line->text))))) {
            *VECTOR_PUSH(dump->arena, dump->report->drivers) = driver;
            return;
        }
    }
}

/* Each device has one of these before its kernel, so a log that holds one is out of place. */
static const char *const signs_of_more[] = {"Max work group size", "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                                            KERNEL_LABEL " (device)", BUILD_LOG_HEADING};

static bool is_more_than_a_log(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(signs_of_more); i++)
        if (search_bytes(text, length, signs_of_more[i]))
            return true;
    return false;
}

static const char *find_kernel_label(const char *line)
{
    return str_or(strstr(line, KERNEL_SYMBOL), strstr(line, KERNEL_LABEL));
}

static bool kernel_was_built(const char *label)
{
    (void)(scan_literal(&label, KERNEL_SYMBOL) || scan_literal(&label, KERNEL_LABEL " (kernel)") ||
           scan_literal(&label, KERNEL_LABEL));
    return is_digit(label[strspn(label, "\":" BLANKS)]);
}

/* The line whose label ends the log that `heading` opens, or NULL. */
static Line *find_explained_line(Line *heading, const Line *end)
{
    for (Line *line = heading + 1; line < end; line++) {
        const char *label = find_kernel_label(line->text);
        if (is_more_than_a_log(line->text, strlen(line->text)))
            break;
        if (label)
            return kernel_was_built(label) ? NULL : line;
    }
    return NULL;
}

static void move_log(Arena *arena, const Line *first, Line *explained)
{
    const char *label = find_kernel_label(explained->text);
    Text text = {0};
    for (const Line *line = first; line < explained; line++)
        text_printf(&text, "%s\n", line->text);
    text_add_bytes(&text, explained->text, (size_t)(label - explained->text));
    char *log = str_trim(arena, text.data, text.length), *raw_tag = strrchr(log, '[');
    if (raw_tag && str_starts(label, KERNEL_SYMBOL) && str_ends(log, "]"))
        *raw_tag = '\0';
    text_free(&text);
    explained->build_log = log;
    explained->text = label;
}

void build_logs_gather(Arena *arena, Lines *lines)
{
    const Line *end = lines->items + lines->count;
    size_t kept = 0;
    for (Line *line = lines->items; line < end; line++) {
        Line *explained = str_starts(str_skip_blanks(line->text), BUILD_LOG_HEADING)
                              ? find_explained_line(line, end)
                              : NULL;
        if (explained) {
            move_log(arena, line + 1, explained);
            line = explained;
        }
        lines->items[kept++] = *line;
    }
    lines->count = kept;
}

const char *build_log_scan_json(Arena *arena, const char *text, const char **log)
{
    if (!scan_literal(&text, BUILD_LOG_HEADING))
        return NULL;
    const char *next_log = strstr(text, BUILD_LOG_HEADING);
    const char *key =
        search_bytes(text, next_log ? (size_t)(next_log - text) : strlen(text), "\"" KERNEL_SYMBOL);
    if (!key || is_more_than_a_log(text, (size_t)(key - text)) || kernel_was_built(key + 1))
        return NULL;
    const char *comma = key;
    while (comma > text && is_blank(comma[-1]))
        comma--;
    comma -= comma[-1] == ',';
    *log = arena_substring(arena, text, (size_t)(comma - text));
    return key;
}
