/* Digests, and the removal of passwords from a report's strings. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "base/text.h"
#include "model/privacy.h"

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

static void rewrite(Arena *arena, const char **text, StringKind kind, Rewriter rewriter)
{
    if (*text)
        *text = rewriter.rewrite(arena, *text, kind, rewriter.context);
}

static void rewrite_messages(Arena *arena, const Strings *messages, Rewriter rewriter)
{
    for (size_t i = 0; i < messages->count; i++)
        rewrite(arena, &messages->items[i], STRING_LOCAL, rewriter);
}

static StringKind kind_of_fact(const char *key)
{
    static const char *const local[] = {"environment", "libraries", "layers", "vendors"};
    return str_index(key, local, COUNT_OF(local)) >= 0 ? STRING_LOCAL
           : str_equal(key, "labels")                  ? STRING_LABEL
                                                       : STRING_ANSWER;
}

static void rewrite_fact(Arena *arena, Node *fact, StringKind kind, Rewriter rewriter)
{
    if (fact->kind == NODE_STRING)
        rewrite(arena, &fact->text, kind, rewriter);
    for (Node *member = fact->first; member; member = member->next)
        rewrite_fact(arena, member, kind, rewriter);
}

static void rewrite_facts(Arena *arena, const Node *map, Rewriter rewriter)
{
    for (Node *fact = map->first; fact; fact = fact->next)
        rewrite_fact(arena, fact, kind_of_fact(fact->key), rewriter);
}

static const Value *rewrite_builds(Arena *arena, const Value *value, Rewriter rewriter)
{
    Builds *builds = builds_copy(arena, value->builds);
    FOR_EACH (Build, build, *builds) {
        rewrite(arena, &build->file, STRING_LOCAL, rewriter);
        rewrite(arena, &build->message, STRING_LOCAL, rewriter);
        rewrite(arena, &build->log, STRING_LOCAL, rewriter);
    }
    return value_finish(arena, &property_table[DEEP_user_kernels], (Value){.builds = builds});
}

static void rewrite_answers(Arena *arena, Answers *answers, Rewriter rewriter)
{
    if (answers_value(answers, DEEP_user_kernels))
        answers->of[DEEP_user_kernels] =
            rewrite_builds(arena, answers->of[DEEP_user_kernels], rewriter);
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers_value(answers, property_id(property));
        bool is_probe = property->type == TYPE_PROBE;
        if (!value ||
            !(is_probe || property->wire == WIRE_STRING || property->wire == WIRE_SEMICOLONS))
            continue;
        Value draft = *value_copy(arena, value);
        rewrite(arena, &draft.text, is_probe ? STRING_LOCAL : STRING_ANSWER, rewriter);
        rewrite(arena, &draft.log, STRING_LOCAL, rewriter);
        FOR_EACH (Item, item, draft)
            rewrite(arena, &item->name, STRING_ANSWER, rewriter);
        answers->of[property_id(property)] = value_finish(arena, property, draft);
    }
}

void report_rewrite(Arena *arena, Report *report, Rewriter rewriter)
{
    rewrite_facts(arena, report->host, rewriter);
    rewrite_facts(arena, report->loader, rewriter);
    FOR_EACH (Driver, driver, report->drivers) {
        rewrite(arena, &driver->library, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->origin, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->detail, STRING_LOCAL, rewriter);
        rewrite(arena, &driver->path, STRING_LOCAL, rewriter);
        rewrite_messages(arena, &driver->messages, rewriter);
    }
    rewrite(arena, &report->together.detail, STRING_LOCAL, rewriter);
    rewrite_messages(arena, &report->together.messages, rewriter);
    rewrite_messages(arena, &report->messages, rewriter);
    FOR_EACH (Card, card, report->cards)
        rewrite_answers(arena, &card->answers, rewriter);
    FOR_EACH (Platform, platform, report->platforms) {
        rewrite(arena, &platform->driver, STRING_LOCAL, rewriter);
        rewrite_answers(arena, &platform->answers, rewriter);
        FOR_EACH (Device, device, platform->devices)
            rewrite_answers(arena, &device->answers, rewriter);
    }
}

/* The length of the "user:password" or token that starts here and ends at an '@', or 0. People do
 * not escape a '/' or an '@' in a password, so it reaches to the last '@' of the word. */
static size_t credentials_length(const char *text)
{
    const char *at = str_find_last(text, '@', strcspn(text, BLANKS));
    return at && text[strcspn(text, ":/@")] != '/' ? (size_t)(at - text) : 0;
}

/* The length of the "password=" or its like that starts here, or 0. */
static size_t secret_key_length(const char *text)
{
    static const char *const endings[] = {"password", "passwd",    "pass",      "pwd",
                                          "token",    "secret",    "key",       "auth",
                                          "sig",      "signature", "credential"};
    size_t length = 0;
    while (is_word_char(text[length]) || text[length] == '-')
        length++;
    for (size_t i = 0; text[length] == '=' && i < COUNT_OF(endings); i++)
        if (length >= strlen(endings[i]) &&
            str_starts_nocase(text + length - strlen(endings[i]), endings[i]))
            return length + 1;
    return 0;
}

static void add_word(Text *clean, const char *word)
{
    for (const char *at = word; *at;) {
        size_t key = at == word || strchr("?&;,", at[-1]) ? secret_key_length(at) : 0, secret = 0;
        if (key)
            secret = strcspn(at + key, "&");
        else if (at - word >= 3 && str_starts(at - 3, "://"))
            secret = credentials_length(at);
        text_add_bytes(clean, at, key);
        at += key + secret;
        if (secret)
            text_add(clean, REMOVED);
        else if (!key)
            text_add_char(clean, *at++);
    }
}

static const char *without_passwords(Arena *arena, const char *text, StringKind kind,
                                     const void *context)
{
    (void)kind;
    (void)context;
    if (!strstr(text, "://"))
        return text;
    Text clean = {0};
    while (*text) {
        size_t word = strcspn(text, BLANKS), gap = strspn(text + word, BLANKS);
        add_word(&clean, arena_substring(arena, text, word));
        text_add_bytes(&clean, text + word, gap);
        text += word + gap;
    }
    return text_finish(&clean, arena);
}

void report_remove_passwords(Arena *arena, Report *report)
{
    report_rewrite(arena, report, (Rewriter){.rewrite = without_passwords});
}
