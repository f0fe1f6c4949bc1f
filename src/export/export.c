#include "export/export.h"

#include "base/hash.h"

static Claim chosen_report(const Export *run, const char *host_name)
{
    const Host *host = host_store_find(&run->latest, host_name);
    return host ? host->succession.chosen : (Claim){0};
}

Text *export_draft_of(Export *run, const char *host)
{
    return map_get_or_add(run->arena, &run->drafts, hash_string(0, host), sizeof(Text));
}

Text *export_begin_draft(Export *run, const Snapshot *snapshot)
{
    Claim before = chosen_report(run, snapshot->host);
    host_store_add(&run->latest, snapshot->host, snapshot->report, snapshot->origin);
    /* Each claim has its own copy of its file's name, so the pointer tells claims apart. */
    if (chosen_report(run, snapshot->host).file == before.file)
        return NULL;
    Text *draft = export_draft_of(run, snapshot->host);
    text_free(draft);
    return draft;
}

void export_free_drafts(Export *run)
{
    for (size_t i = 0; i < run->latest.hosts.count; i++)
        text_free(export_draft_of(run, run->latest.hosts.items[i]->name));
}

DoctorResult export_examine(Arena *arena, const Snapshot *snapshot)
{
    return doctor_examine(arena, snapshot->report, ARENA_NEW(arena, Policy));
}
