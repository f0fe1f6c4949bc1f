/* What the sources of evidence share. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "os/file.h"
#include "os/text.h"

/* The helper sends each observation as one line, with tabs between its members. */
static const char *as_one_line(Arena *arena, const char *bytes)
{
    char *line = utf8_repair_string(arena, bytes);
    for (char *at = line; *at; at++)
        if (is_blank(*at))
            *at = ' ';
    return shorten_line(arena, line);
}

void observe(Observer observer, EvidenceKind kind, const char *source, const char *text)
{
    Arena *arena = observer.arena;
    Evidence *evidence = observer.evidence;
    Observation seen = {kind, as_one_line(arena, observer.subject), as_one_line(arena, source),
                        .text = as_one_line(arena, text)};
    FOR_EACH (const Observation, each, *evidence)
        if (each->kind == kind && str_equal(each->subject, seen.subject) &&
            str_equal(each->source, seen.source) && str_equal(each->text, seen.text))
            return;
    if (evidence->count == MAX_OBSERVATIONS - 1)
        seen =
            (Observation){EVIDENCE_NOT_READ, "", "further evidence", .text = "the report is full"};
    if (evidence->count < MAX_OBSERVATIONS)
        *VECTOR_PUSH(arena, *evidence) = seen;
}

static const char *read_file(Observer observer, const char *path, size_t max_bytes,
                             bool is_optional, size_t *size)
{
    Text contents = {0};
    if (root_read_bytes(observer.arena, observer.root, path, max_bytes, &contents)) {
        if (size)
            *size = contents.length;
        return text_finish(&contents, observer.arena);
    }
    if (!is_optional || (errno != ENOENT && errno != ENOTDIR))
        observe(observer, EVIDENCE_NOT_READ, path,
                errno == EINVAL ? "it is not a regular file" : strerror(errno));
    text_free(&contents);
    return NULL;
}

const char *observer_read(Observer observer, const char *path, size_t max_bytes)
{
    return read_file(observer, path, max_bytes, false, NULL);
}

const char *observer_read_optional(Observer observer, const char *path, size_t *size)
{
    return read_file(observer, path, MAX_SYSTEM_FILE_BYTES, true, size);
}

bool observer_has_file(Observer observer, const char *path)
{
    return root_kind(observer.arena, observer.root, path) != FILE_ABSENT;
}

bool has_error_word(const char *line)
{
    static const char *const words[] = {
        "can't",       "cannot",        "denied",      "disagree", "error",     "fail",
        "fallen",      "fatal",         "ignore",      "invalid",  "legacy",    "mismatch",
        "not ",        "reject",        "require",     "skip",     "timed out", "timeout",
        "unable",      "unknown",       "unsupported", "wedged",   "xid",       "force_probe",
        "provided by", "version magic", "restricted"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (search_nocase(line, words[i]))
            return true;
    return false;
}
