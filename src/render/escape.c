/* Keeps untrusted text from being read as markup. */
#include <string.h>

#include "base/str.h"
#include "render/internal.h"

Text visible_text(const char *untrusted, size_t limit)
{
    Text visible = {0};
    text_add(&visible, "");
    utf8_add_visible(&visible, untrusted);
    if (visible.length > limit) {
        text_truncate(&visible, utf8_valid_length(visible.data, limit));
        text_add(&visible, "...");
    }
    return visible;
}

static const char *entity_for(char c)
{
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    default:
        return NULL;
    }
}

void xml_add(Text *out, const char *untrusted)
{
    Text visible = visible_text(untrusted, SIZE_MAX);
    for (const char *at = visible.data; *at; at++) {
        const char *entity = *at == '"' ? "&quot;" : *at == '\'' ? "&#39;" : entity_for(*at);
        text_add_bytes(out, entity ? entity : at, entity ? strlen(entity) : 1);
    }
    text_free(&visible);
}

static bool is_markdown_syntax(const char *start, const char *at)
{
    /* An underscore in a word is harmless, and property names stay readable in the source. */
    if (*at == '_')
        return at == start || !is_alphanumeric(at[-1]) || !is_alphanumeric(at[1]);
    /* A colon or a dot could make a link of a bare address. */
    if (*at == ':' || *at == '.')
        return str_starts(at, "://") || (at - start >= 3 && str_starts_nocase(at - 3, "www."));
    return strchr("\\`*[]|~$#!", *at) || (at == start && strchr("-+=", *at));
}

void markdown_add(Text *out, const char *untrusted)
{
    enum { MAX_CELL_LENGTH = 1000 };
    Text visible = visible_text(untrusted, MAX_CELL_LENGTH);
    for (const char *at = visible.data; *at; at++) {
        const char *entity = entity_for(*at);
        if (is_markdown_syntax(visible.data, at))
            text_add_char(out, '\\');
        text_add_bytes(out, entity ? entity : at, entity ? strlen(entity) : 1);
        /* A zero-width space keeps GitHub and GitLab from making a mention or a reference. */
        if ((*at == '@' || *at == '#') && is_alphanumeric(at[1]))
            text_add(out, "&#8203;");
    }
    text_free(&visible);
}

void prometheus_add_label(Text *out, const char *separator, const char *name, const char *value)
{
    text_printf(out, "%s%s=\"", separator, name);
    while (*value) {
        uint32_t c = utf8_next(&value);
        if (c == '"' || c == '\\' || c == '\n')
            text_printf(out, "\\%c", c == '\n' ? 'n' : (char)c);
        else if (utf8_is_invisible(c))
            text_printf(out, "\\\\u%04x", c);
        else
            utf8_add(out, c);
    }
    text_add_char(out, '"');
}

void prometheus_add_head(Text *out, const char *name, const char *help)
{
    text_printf(out, "# HELP clreport_%s %s\n# TYPE clreport_%s gauge\n", name, help, name);
}
