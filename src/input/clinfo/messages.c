#include "input/clinfo/messages.h"

#include <string.h>

#include "base/str.h"
#include "os/search.h"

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
