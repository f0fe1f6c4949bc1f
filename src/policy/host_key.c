#include "policy/host_key.h"

#include "base/str.h"
#include "base/suggest.h"
#include "model/facts.h"
#include "model/redaction.h"

bool is_host_key(const char *text)
{
    return str_starts(text, "host.") || str_starts(text, "label.");
}

static const Fact *find_fact(Arena *arena, const char *name, Error *error)
{
    Strings names = {0};
    for (const Fact *fact = host_facts; fact->key; fact++) {
        if (str_equal_nocase(fact->key, name))
            return fact;
        strings_add(arena, &names, fact->key);
    }
    error_set(error, (Place){0}, "a host has no fact '%.100s'%s", name,
              suggest_among(arena, name, names.items, names.count));
    return NULL;
}

const HostKey *host_key_parse(Arena *arena, const char *name, Error *error)
{
    const char *path = name;
    if (scan_literal(&path, "label."))
        path = arena_printf(arena, "labels.%s", path);
    else
        scan_literal(&path, "host.");
    const char *dot = str_find_or_end(path, '.'), *member = *dot && dot[1] ? dot + 1 : NULL;
    const Fact *fact = find_fact(arena, arena_substring(arena, path, (size_t)(dot - path)), error);
    if (!fact)
        return NULL;
    bool is_map = fact->shape == FACT_TEXT_BY_NAME || fact->shape == FACT_BYTES_BY_NAME,
         is_size = fact->shape == FACT_BYTES || fact->shape == FACT_BYTES_BY_NAME;
    if (is_map != (member != NULL)) {
        error_set(error, (Place){0}, "host.%s %s", fact->key,
                  is_map ? "needs a name after a dot" : "has no members");
        return NULL;
    }
    HostKey key = {{.key = name,
                    .type = is_size || fact->shape == FACT_COUNT ? TYPE_NUMBER : TYPE_TEXT,
                    .unit = is_size ? UNIT_CAPACITY : UNIT_NONE,
                    .judgement = JUDGE_INFO,
                    .holds_version = fact->holds_version},
                   fact->key,
                   member};
    return arena_copy(arena, &key, sizeof key);
}

const char *host_key_label(const HostKey *key)
{
    return str_equal(key->fact, "labels") ? key->member : NULL;
}

State host_key_read(const HostKey *key, const Report *report, Value *value)
{
    const Node *fact = node_get(report->host, key->fact),
               *node = key->member ? node_get(fact, key->member) : fact;
    /* A report without labels is known to have none. */
    if (!node)
        return fact || host_key_label(key) ? STATE_UNSUPPORTED : STATE_UNKNOWN;
    *value = (Value){.text = node_string(node)};
    if (key->property.type == TYPE_TEXT)
        return value->text && !is_digest(value->text) ? STATE_VALUE : STATE_UNKNOWN;
    const Node *number = node->kind == NODE_MAP ? node_get(node, "value") : node;
    value->text = NULL;
    return node_to_uint(number, &value->number) ? STATE_VALUE : STATE_UNKNOWN;
}

const char *report_label(const Report *report, const char *name)
{
    return node_string(node_get(node_get(report->host, "labels"), name));
}
