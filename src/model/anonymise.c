#include "model/anonymise.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/identity.h"
#include "model/passwords.h"
#include "model/rewrite.h"
#include "os/search.h"
#include "os/system.h"

#define PATH_ENDS "/\\:;,'\")] \t\n"

/* Names that drivers and systems use as words. Such a name gives nobody away, and removing the
 * word would spoil comparisons, so it goes only where it stands for a user or a host. */
/* clang-format off */
static const char *const ordinary_words[] = {
    "amd", "amd64", "amdgpu", "arm", "arm64", "avx", "basic", "build", "cache", "clang", "clover",
    "compute", "cpu", "cuda", "debian", "default", "dev", "device", "driver", "error", "etc",
    "fedora", "file", "generic", "gfx[0-9]*", "git", "gpu", "haswell", "home", "host", "icd",
    "intel", "iris", "kernel", "lib", "linux", "llvm", "llvmpipe", "local", "localhost", "mali",
    "mesa", "navi[0-9]*", "nouveau", "nvidia", "ocl", "oclgrind", "opencl", "opt", "pocl",
    "pthread", "radeon", "radeonsi", "remote", "rocm", "root", "rusticl", "skylake", "test", "tmp",
    "ubuntu", "unknown", "user", "usr", "vega[0-9]*", "vendors", "x86", "znver[0-9]",
    "[abhlv][0-9]00", "?", "??",
};
/* clang-format on */

typedef struct {
    const char *text, *stand_in;
    bool is_ordinary;
} Name;

typedef struct {
    VECTOR(Name) names;
    Strings homes;
    Strings identifiers; /* of the machine and its cards */
} Secrets;

/* A place in a string. */
typedef struct {
    const char *start, *at;
    const char *word; /* where the path or word around it starts */
    StringKind kind;
} Cursor;

static void add_name(Arena *arena, Secrets *secrets, const char *text, const char *stand_in)
{
    Name name = {text, stand_in, !text[strspn(text, DIGITS)]};
    for (size_t i = 0; i < COUNT_OF(ordinary_words); i++)
        name.is_ordinary |= pattern_fits_nocase(ordinary_words[i], text);
    if (*text)
        *VECTOR_PUSH(arena, secrets->names) = name;
}

static bool is_unique_identifier(const Property *property)
{
    return property->is_private || property->wire == WIRE_UUID || property->wire == WIRE_LUID;
}

/* A short one, or one of zeros, would be found in numbers that have nothing to do with it. */
static void add_identifier(Arena *arena, Secrets *secrets, const char *text)
{
    enum { SHORTEST = 6 };
    if (!unless_zeros(text) || strlen(text) < SHORTEST)
        return;
    Text undashed = {0};
    for (const char *at = text; *at; at++)
        if (*at != '-')
            text_add_char(&undashed, *at);
    strings_add(arena, &secrets->identifiers, text);
    if (undashed.length >= SHORTEST && undashed.length < strlen(text))
        strings_add(arena, &secrets->identifiers, arena_string(arena, undashed.data));
    text_free(&undashed);
}

static void add_identifiers(Arena *arena, Secrets *secrets, const Answers *answers)
{
    FOR_EACH_PROPERTY (property)
        if (is_unique_identifier(property))
            add_identifier(arena, secrets, answers_text(answers, property_id(property)));
}

static Secrets find_secrets(Arena *arena, const Report *report)
{
    const char *host = str_or(report_host_name(report), "");
    SystemUser user = system_user(arena);
    Secrets secrets = {.homes = user.homes};
    add_name(arena, &secrets, host, SOME_HOST);
    add_name(arena, &secrets, arena_substring(arena, host, strcspn(host, ".")), SOME_HOST);
    for (size_t i = 0; i < user.names.count; i++)
        add_name(arena, &secrets, user.names.items[i], SOME_USER);
    add_identifier(arena, &secrets, node_string(node_get(report->host, "machine_id")));
    FOR_EACH (const BusCard, card, report->cards)
        add_identifiers(arena, &secrets, &card->answers);
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            add_identifiers(arena, &secrets, &device->answers);
    strings_sort_unique(&secrets.identifiers);
    return secrets;
}

static size_t folder_length(const char *text, const char *folder)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    return strncmp(text, folder, length) == 0 && strchr(PATH_ENDS, text[length]) ? length : 0;
}

/* On Windows, "Users" is typed in any case, and the name after it may have spaces. */
static size_t profile_length(Cursor cursor)
{
    size_t users = strlen("/Users/");
    bool follows_drive = cursor.at > cursor.start && cursor.at[-1] == ':';
    return str_starts_nocase(cursor.at, "\\Users\\") ||
                   (follows_drive && str_starts_nocase(cursor.at, "/Users/"))
               ? users + strcspn(cursor.at + users, "/\\:;\"\n")
               : 0;
}

/* The length of the home folder that starts here, or 0. Those of other users count too. */
static size_t home_length(const Secrets *secrets, Cursor cursor)
{
    const char *text = cursor.at, *rest = text;
    size_t longest = profile_length(cursor);
    if (!longest && (scan_literal(&rest, "/home/") || scan_literal(&rest, "/Users/")))
        longest = (size_t)(rest - text) + strcspn(rest, PATH_ENDS);
    if (!longest)
        longest = folder_length(text, "/root");
    for (size_t i = 0; i < secrets->homes.count; i++) {
        size_t length = folder_length(text, secrets->homes.items[i]);
        longest = LARGER(longest, length);
    }
    return longest;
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

static bool is_in_system_folder(const char *path)
{
    return str_starts(path, "/usr/") || str_starts(path, "/opt/") || str_starts(path, "/etc/") ||
           str_starts(path, "/lib") || str_starts(path, "/dev/");
}

/* As in "gpu@nvidia", "nvidia:7000" or "/scratch/gpu/cache". */
static bool stands_for_someone(Cursor cursor, char before, const char *after)
{
    bool is_folder = (before == '/' || before == '\\') && strchr(PATH_ENDS, *after) &&
                     !is_in_system_folder(cursor.word);
    bool has_port = *after == ':' && strspn(after + 1, DIGITS) >= 2;
    return is_folder || has_port || before == '@' || *after == '@';
}

static bool name_is_at(Cursor cursor, const Name *name)
{
    /* Letter case tells a host "tesla" from a card "Tesla V100". */
    bool is_exact = cursor.kind == STRING_ANSWER || name->is_ordinary;
    if (!(is_exact ? str_starts : str_starts_nocase)(cursor.at, name->text))
        return false;
    char before = (char)(cursor.at == cursor.start ? ' ' : cursor.at[-1]);
    const char *after = cursor.at + strlen(name->text);
    if (is_letter(before) || is_letter(*after) || (is_digit(after[-1]) && is_digit(*after)))
        return false;
    return !name->is_ordinary || stands_for_someone(cursor, before, after);
}

/* The length of what is private here, or 0, and what to write instead. */
static size_t secret_length(const Secrets *secrets, Cursor cursor, const char **stand_in)
{
    size_t home = home_length(secrets, cursor);
    size_t longest = home ? home : card_identifier_length(cursor.at);
    *stand_in = home ? "~" : REMOVED;
    for (size_t i = 0; !home && cursor.kind == STRING_LOCAL && i < secrets->identifiers.count; i++)
        if (str_starts_nocase(cursor.at, secrets->identifiers.items[i]))
            longest = LARGER(longest, strlen(secrets->identifiers.items[i]));
    FOR_EACH (const Name, name, secrets->names) {
        if (strlen(name->text) > longest && name_is_at(cursor, name)) {
            longest = strlen(name->text);
            *stand_in = name->stand_in;
        }
    }
    return longest;
}

static const char *scrub(Arena *arena, const char *text, StringKind kind, const void *secrets)
{
    if (kind == STRING_LABEL)
        return text;
    Text clean = {0};
    for (Cursor cursor = {text, text, text, kind}; *cursor.at;) {
        const char *stand_in;
        size_t length = secret_length(secrets, cursor, &stand_in);
        if (strchr(BLANKS ":;,='\"(", *cursor.at))
            cursor.word = cursor.at + 1;
        if (length)
            text_add(&clean, stand_in);
        else
            text_add_char(&clean, *cursor.at);
        cursor.at += LARGER(length, 1);
    }
    return text_finish(&clean, arena);
}

/* PoCL's remote devices are given by the names of other hosts, which cannot be recognised. */
static void remove_remote_hosts(const Node *variables)
{
    for (Node *variable = variables ? variables->first : NULL; variable; variable = variable->next)
        if (str_starts(variable->key, "POCL_REMOTE"))
            variable->text = REMOVED;
}

void report_anonymise(Arena *arena, Report *report)
{
    Secrets secrets = find_secrets(arena, report);
    report_set_host_name(report, NULL);
    node_remove(report->host, "machine_id");
    report_drop_answers(report, is_unique_identifier);
    remove_remote_hosts(node_get(report->host, "environment"));
    report_rewrite(arena, report, (Rewriter){scrub, &secrets});
}
