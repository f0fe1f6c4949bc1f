#include "model/passwords.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/redaction.h"
#include "model/rewrite.h"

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
