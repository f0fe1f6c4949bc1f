#include "model/redaction.h"

#include <string.h>

#include "base/sha256.h"
#include "base/str.h"

#define DIGEST_START "(digest "
enum { DIGEST_DIGITS = 16, DIGEST_LENGTH = sizeof DIGEST_START + DIGEST_DIGITS };

/* The prefix keeps these digests apart from those that other programs make of the same text. Stored
 * reports are compared by them, so the recipe never changes. */
static const char *private_digits(Arena *arena, const char *prefix, const char *text, size_t count)
{
    return arena_substring(arena, sha256_hex(arena, arena_printf(arena, "%s%s", prefix, text)),
                           count);
}

const char *digest_of(Arena *arena, const char *text)
{
    return arena_printf(arena, DIGEST_START "%s)",
                        private_digits(arena, "clreport value ", text, DIGEST_DIGITS));
}

bool is_digest(const char *text)
{
    return str_starts(text, DIGEST_START) && strlen(text) == DIGEST_LENGTH;
}

void add_machine_key(Node *host, const char *machine_id)
{
    enum { KEY_DIGITS = 32 };
    if (machine_id)
        node_add_string(host, "machine_key",
                        private_digits(host->arena, "clreport machine ", machine_id, KEY_DIGITS));
}

bool is_system_path(const char *path)
{
    /* One without a final slash may go on with a number, as in /opt/rocm-6.2 or /usr/lib64. */
    static const char *const folders[] = {"/bin/",           "/dev/dri/",      "/dev/kfd",
                                          "/dev/null",       "/dev/nvidia",    "/dev/nvidia-uvm",
                                          "/dev/nvidiactl",  "/etc/OpenCL/",   "/lib",
                                          "/nix/store/",     "/opt/amdgpu/",   "/opt/amdgpu-pro/",
                                          "/opt/intel/",     "/opt/rocm",      "/sys/",
                                          "/System/",        "/usr/bin/",      "/usr/include/",
                                          "/usr/lib",        "/usr/libexec/",  "/usr/local/cuda",
                                          "/usr/local/etc/", "/usr/local/lib", "/usr/local/nvidia/",
                                          "/usr/share/",     "C:\\Windows\\",  "C:/Windows/"};
    const char *climb = strstr(path, "/../");
    if (climb && (size_t)(climb - path) < strcspn(path, BLANKS))
        return false;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!str_starts_nocase(path, folders[i]))
            continue;
        const char *rest = path + strlen(folders[i]);
        if (strchr("/\\", rest[-1]) || !is_word_char(rest[strspn(rest, DIGITS ".-")]))
            return true;
    }
    return false;
}

/* What follows the last redaction in the text, or NULL if it has none. */
static const char *unredacted_end(const char *text)
{
    static const char *const marks[] = {"~", REMOVED, REDACTED_HOST, REDACTED_USER};
    const char *end = NULL;
    for (const char *at = text; *at; at++) {
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            end = str_starts(at, marks[i]) ? at + strlen(marks[i]) : end;
        if (str_starts(at, DIGEST_START) && strchr(at, ')'))
            end = strchr(at, ')') + 1;
    }
    return end;
}

/* Whether `redacted` could have been made of the same text as `other`. */
static bool may_stand_for(Arena *arena, const char *redacted, const char *other)
{
    const char *end = unredacted_end(redacted);
    if (!end || !str_ends(other, end))
        return false;
    /* Format 1.1 redacted without digests, so only texts of one format are redacted alike. */
    if (unredacted_end(other))
        return !strstr(redacted, DIGEST_START) != !strstr(other, DIGEST_START);
    if (is_digest(redacted))
        return str_equal(redacted, digest_of(arena, other));
    return strpbrk(other, "/\\-") && !is_system_path(other);
}

bool redacted_texts_differ(Arena *arena, const char *one, const char *other)
{
    if (str_equal(one, other))
        return false;
    return !one || !other ||
           !(may_stand_for(arena, one, other) || may_stand_for(arena, other, one));
}
