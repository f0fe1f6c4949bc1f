/* Gaps, the verdict and the exit code. */
#include "base/str.h"
#include "policy/policy.h"

const GapInfo gap_table[GAP_KIND_COUNT] = {
    [GAP_INPUT_UNREADABLE] = {"input-unreadable", "an input could not be read", EFFECT_BAD_INPUT,
                              true},
    [GAP_FILTER_FITS_NOTHING] =
        {"filter-fits-nothing",
         "'devices' fits no device of any report, so nothing would be compared", EFFECT_BAD_INPUT,
         false},
    [GAP_LABEL_FITS_NOTHING] = {"label-fits-nothing", "no report has the label to group by",
                                EFFECT_BAD_INPUT, false},
    [GAP_REPORT_INCOMPLETE] = {"report-incomplete",
                               "a new report is incomplete, so a regression may be hidden",
                               EFFECT_CANNOT_TELL, false},
    [GAP_NOTHING_COMPARED] =
        {"nothing-compared",
         "the old report is incomplete or has no device, so nothing was compared",
         EFFECT_CANNOT_TELL, false},
    [GAP_PROPERTIES_MISSING] = {"properties-missing",
                                "a new report lacks properties that its source records",
                                EFFECT_CANNOT_TELL, false},
    [GAP_DEVICE_BUSY] = {"device-busy", "a GPU was in use, so its speed was not measured",
                         EFFECT_CANNOT_TELL, false},
    [GAP_LATEST_UNKNOWN] = {"latest-unknown",
                            "a host's reports differ, and which is the latest cannot be told",
                            EFFECT_CANNOT_TELL, true},
    [GAP_AGE_UNKNOWN] = {"age-unknown",
                         "a report is undated, or dated in the future, so its age cannot be told",
                         EFFECT_CANNOT_TELL, false},
    [GAP_GROUP_UNKNOWN] = {"group-unknown",
                           "a report does not say whether its host is in a group of the policy",
                           EFFECT_CANNOT_TELL, false},
    [GAP_GROUP_MISSED] = {"group-missed",
                          "some hosts are in no group, and a group of the policy fits no host",
                          EFFECT_CANNOT_TELL, false},
    [GAP_DUMP_CUT] = {"dump-cut", "the dump is incomplete, so a fault may be hidden",
                      EFFECT_CANNOT_TELL, false},
    [GAP_NOT_RECORDED] = {"not-recorded", "the report has no record of what an option asks for",
                          EFFECT_CANNOT_TELL, false},
    [GAP_CARDS_UNKNOWN] =
        {"cards-unknown",
         "the report does not say which cards are on the bus, or whether their nodes open",
         EFFECT_NONE, false},
    [GAP_DRIVERS_UNKNOWN] = {"drivers-unknown",
                             "the report does not say which drivers are registered, or, if it is a "
                             "dump, which variables are set",
                             EFFECT_NONE, false},
    [GAP_NOT_PROBED] = {"not-probed", "no probe was run to see whether kernels work", EFFECT_NONE,
                        false},
    [GAP_NOT_TRIED_TOGETHER] = {"not-tried-together", "the drivers were not tried in one process",
                                EFFECT_NONE, false},
    [GAP_PROPERTIES_UNKNOWN] = {"properties-unknown", "only one side knows", EFFECT_NONE, false},
    [GAP_SPEED_NOISY] = {"speed-noisy", "the samples spread too widely to judge", EFFECT_NONE,
                         false},
    [GAP_DEVICES_HIDDEN] = {"devices-hidden", "the other side is incomplete", EFFECT_NONE, false},
    [GAP_DEVICES_FILTERED] = {"devices-filtered", "the policy's 'devices' leaves out", EFFECT_NONE,
                              false},
    [GAP_REQUIREMENTS_UNJUDGED] =
        {"requirements-unjudged",
         "diff does not judge the policy's requirements; run 'clreport check' for", EFFECT_NONE,
         false},

    [GAP_GROUP_UNUSED] = {"group-unused", "a group of the policy fits no host", EFFECT_NONE, false},
    [GAP_LABEL_MISSING] = {"label-missing",
                           "hosts without the label have only each other for peers", EFFECT_NONE,
                           false},
    [GAP_NO_PEERS] = {"no-peers", "a host is alone in its group", EFFECT_NONE, false},
    [GAP_REPORT_OLD] =
        {"report-old",
         "--max-age is not given, and a host's latest report is days behind the others",
         EFFECT_NONE, false},
    [GAP_REPORT_MISDATED] = {"report-misdated", "a report is from the future, so a clock is wrong",
                             EFFECT_NONE, false},
    [GAP_NO_DEVICE] = {"no-device", "a host has no device", EFFECT_NONE, false},
    [GAP_INPUT_EMPTY] = {"input-empty", "a folder holds no report", EFFECT_NONE, false},
    [GAP_REPORTS_SUPERSEDED] = {"reports-superseded", "only each host's latest report counts",
                                EFFECT_NONE, false},
    [GAP_HOSTS_ASSUMED] = {"hosts-assumed", "some reports name no host", EFFECT_NONE, true},
    [GAP_REPORTS_UNDATED] = {"reports-undated", "undated reports are taken in the order given",
                             EFFECT_NONE, false},
    [GAP_REPORTS_SIMULTANEOUS] =
        {"reports-simultaneous",
         "reports that differ and have one time are taken in the order of their names", EFFECT_NONE,
         false},
    [GAP_REPORTS_REPEATED] = {"reports-repeated", "a report that was given twice counts once",
                              EFFECT_NONE, false},
    [GAP_REPORTS_MISSED] = {"reports-missed",
                            "a host was silent for a while, so a change may be older than its date",
                            EFFECT_NONE, false},
    [GAP_ONLY_REPORT] = {"only-report", "a host has only one report, so nothing was compared",
                         EFFECT_NONE, false},
    [GAP_ID_SHARED] =
        {"id-shared",
         "a UUID or serial that several cards have at once tells of no move or replacement",
         EFFECT_NONE, false},
    [GAP_BEGAN_EARLIER] = {"began-earlier",
                           "--since leaves out what got worse earlier and is still so", EFFECT_NONE,
                           false},
};

void gaps_add(Arena *arena, Gaps *gaps, GapKind kind, const char *item)
{
    gaps->of[kind].is_present = true;
    if (item && map_mark(arena, &gaps->seen, (Key){{kind}, {item}}))
        strings_add(arena, &gaps->of[kind].items, arena_string(arena, item));
}

void gaps_add_of_host(Arena *arena, Gaps *fleet, GapKind kind, const char *host)
{
    gaps_add(arena, fleet, kind, NULL);
    strings_add(arena, &fleet->of[kind].hosts, host);
}

void gaps_add_host(Arena *arena, Gaps *fleet, const Gaps *own, const char *host)
{
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &own->of[kind];
        if (!gap->is_present)
            continue;
        gaps_add_of_host(arena, fleet, kind, host);
        for (size_t i = 0; i < gap->items.count; i++)
            gaps_add(arena, fleet, kind, gap->items.items[i]);
    }
}

void gaps_add_store(Arena *arena, Gaps *gaps, const HostStore *store, const char *of)
{
    for (size_t i = 0; i < store->hosts.count; i++) {
        const Host *host = store->hosts.items[i];
        Strings files = succession_rivals(arena, &host->succession);
        if (files.count)
            gaps_add(arena, gaps, GAP_LATEST_UNKNOWN,
                     arena_printf(arena, "%s%s, in %s", host->name, of,
                                  strings_join(arena, &files, SIZE_MAX)));
    }
    size_t superseded = host_store_superseded(store);
    if (superseded)
        gaps_add(arena, gaps, GAP_REPORTS_SUPERSEDED,
                 arena_printf(arena, "%zu report%s%s superseded", superseded,
                              str_plural(superseded), of));
}

const GapInfo *gaps_find(const Gaps *gaps, GapEffect effect)
{
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++)
        if (gaps->of[kind].is_present && gap_table[kind].effect == effect)
            return &gap_table[kind];
    return NULL;
}

const char *gap_describe(Arena *arena, const Gaps *gaps, GapKind kind, size_t limit)
{
    const Strings *items = &gaps->of[kind].items;
    return arena_printf(arena, "%s%s%s", gap_table[kind].words, items->count ? ": " : "",
                        strings_join(arena, items, limit));
}

Verdict verdict_of(const Policy *policy, const Findings *findings, size_t unmet, const Gaps *gaps)
{
    FOR_EACH (const Finding, finding, *findings)
        unmet += policy_fails(policy, finding);
    if (unmet)
        return VERDICT_FAILED;
    return gaps_find(gaps, EFFECT_CANNOT_TELL) || gaps_find(gaps, EFFECT_BAD_INPUT)
               ? VERDICT_INCOMPLETE
               : VERDICT_PASSED;
}

ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps)
{
    static const ExitCode codes[] = {
        [VERDICT_PASSED] = EXIT_PASSED,
        [VERDICT_FAILED] = EXIT_FAILED,
        [VERDICT_INCOMPLETE] = EXIT_INCOMPLETE,
    };
    return gaps_find(gaps, EFFECT_BAD_INPUT) ? EXIT_ERROR : codes[verdict];
}
