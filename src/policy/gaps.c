/* The kinds of gaps, and their words. */
#include "policy/gaps.h"
#include "base/str.h"

const GapInfo gap_table[GAP_KIND_COUNT] = {
    [GAP_INPUT_UNREADABLE] = {"input-unreadable", EFFECT_BAD_INPUT,
                              .words = "an input could not be read", .has_sentence_items = true},
    [GAP_FILTER_FITS_NOTHING] =
        {"filter-fits-nothing", EFFECT_BAD_INPUT,
         .words = "'devices' fits no device of any report, so nothing would be compared"},
    [GAP_LABEL_FITS_NOTHING] = {"label-fits-nothing", EFFECT_BAD_INPUT,
                                .words = "no report has the label to group by"},
    [GAP_BASELINE_KEPT] = {"baseline-kept", EFFECT_CANNOT_TELL,
                           .words = "the baseline is left as it was"},
    [GAP_REPORT_INCOMPLETE] = {"report-incomplete", EFFECT_CANNOT_TELL,
                               .words = "a new report is incomplete, so a regression may be hidden",
                               .plain_words = "a report is incomplete, so a problem may be hidden"},
    [GAP_NOTHING_COMPARED] =
        {"nothing-compared", EFFECT_CANNOT_TELL,
         .words =
             "the old report is incomplete or has no device to compare, so nothing was compared",
         .plain_words =
             "the earlier report is incomplete or has no device, so nothing was compared"},
    [GAP_NO_COMMON_DRIVER] =
        {"no-common-driver", EFFECT_CANNOT_TELL,
         .words = "the driver of --driver offers no device of the other report",
         .plain_words = "the one driver that was asked offers no device of the other report"},
    [GAP_NO_DEVICE_AT_ALL] = {"no-device-at-all", EFFECT_CANNOT_TELL,
                              .words = "no host in service has a device, so nothing was judged"},
    [GAP_MOST_HOSTS_SILENT] =
        {"most-hosts-silent", EFFECT_CANNOT_TELL,
         .words = "most hosts have not reported in the time that --since asks about",
         .plain_words = "most hosts have not reported in the time that this page is about"},
    [GAP_BASELINE_IS_INPUT] = {"baseline-is-input", EFFECT_CANNOT_TELL,
                               .words = "the baseline holds only the very files that are judged"},
    [GAP_TOO_FEW_PEERS] =
        {"too-few-peers", EFFECT_CANNOT_TELL,
         .words = "too few peers to tell, without --since, which of two hosts "
                  "with different drivers is worse",
         .plain_words =
             "too few hosts are alike to tell which of two with different drivers is worse"},
    [GAP_PROPERTIES_MISSING] = {"properties-missing", EFFECT_CANNOT_TELL,
                                .words = "a new report lacks properties that its source records"},
    [GAP_DEVICE_BUSY] = {"device-busy", EFFECT_CANNOT_TELL,
                         .words = "a GPU was in use, so its speed was not measured"},
    [GAP_LATEST_UNKNOWN] = {"latest-unknown", EFFECT_CANNOT_TELL,
                            .words =
                                "a host's reports differ, and which is the latest cannot be told",
                            .has_sentence_items = true},
    [GAP_NAME_CLASH] = {"name-clash", EFFECT_CANNOT_TELL,
                        .words = "several machines report under one name",
                        .has_sentence_items = true},
    [GAP_AGE_UNKNOWN] =
        {"age-unknown", EFFECT_CANNOT_TELL,
         .words = "a report is undated, or dated in the future, so its age cannot be told"},
    [GAP_GROUP_UNKNOWN] =
        {"group-unknown", EFFECT_CANNOT_TELL,
         .words = "a report does not say whether its host is in a group of the policy"},
    [GAP_GROUP_MISSED] = {"group-missed", EFFECT_CANNOT_TELL,
                          .words =
                              "some hosts are in no group, and a group of the policy fits no host"},
    [GAP_DUMP_CUT] = {"dump-cut", EFFECT_CANNOT_TELL,
                      .words = "the dump is incomplete, so a fault may be hidden",
                      .plain_words = "the report is cut short, so a problem may be hidden"},
    [GAP_NOT_RECORDED] = {"not-recorded", EFFECT_CANNOT_TELL,
                          .words = "the report has no record of what is asked for"},
    [GAP_CARDS_UNKNOWN] =
        {"cards-unknown", EFFECT_NONE,
         .words =
             "the report does not say which cards are on the bus, or whether their nodes open"},
    [GAP_DRIVERS_UNKNOWN] =
        {"drivers-unknown", EFFECT_NONE,
         .words = "the report does not say which drivers are registered, or, if it is a "
                  "dump, which variables are set",
         .plain_words =
             "the report does not say which drivers are installed, or how they are set up"},
    [GAP_CARD_HEALTH_UNKNOWN] = {"card-health-unknown", EFFECT_NONE,
                                 .words = "NVML did not say whether a card has faulty memory"},
    [GAP_NOT_PROBED] = {"not-probed", EFFECT_NONE,
                        .words = "no probe was run to see whether kernels work",
                        .plain_words = "no test program was run on the devices"},
    [GAP_NOT_REPEATED] = {"not-repeated", EFFECT_NONE,
                          .words = "probes or builds that passed earlier did not run"},
    [GAP_NOT_TRIED_TOGETHER] =
        {"not-tried-together", EFFECT_NONE,
         .words = "the drivers were not tried in one process, which --together does",
         .plain_words = "the drivers were not tried together in one program"},
    [GAP_PROPERTIES_UNKNOWN] =
        {"properties-unknown", EFFECT_NONE, .words = "only one side knows",
         .plain_words = "some properties were not compared, as only one of two reports has them"},
    [GAP_SPEED_NOISY] = {"speed-noisy", EFFECT_NONE,
                         .words = "the samples spread too widely to judge"},
    [GAP_DEVICES_HIDDEN] =
        {"devices-hidden", EFFECT_NONE, .words = "the other side is incomplete",
         .plain_words = "some devices were not compared, as the other report is incomplete"},
    [GAP_DRIVERS_LEFT_OUT] = {"drivers-left-out", EFFECT_NONE, .words = "--driver leaves out",
                              .plain_words = "only one driver was asked, which leaves out"},
    [GAP_DEVICES_FILTERED] = {"devices-filtered", EFFECT_NONE,
                              .words = "the policy's 'devices' leaves out",
                              .plain_words = "the policy leaves some devices out"},
    [GAP_REQUIREMENTS_UNJUDGED] = {"requirements-unjudged", EFFECT_NONE,
                                   .words =
                                       "diff judges the policy's requirements only with --check",
                                   .plain_words = "the policy's requirements were not judged"},

    [GAP_GROUP_UNUSED] = {"group-unused", EFFECT_NONE,
                          .words = "a group of the policy fits no host"},
    [GAP_LABEL_MISSING] = {"label-missing", EFFECT_NONE,
                           .words = "hosts without the label have only each other for peers"},
    [GAP_NO_PEERS] = {"no-peers", EFFECT_NONE, .words = "a host has no peer to be compared with"},
    [GAP_COUNTS_DIFFER] = {"counts-differ", EFFECT_NONE,
                           .words =
                               "hosts have different numbers of one model, and only --since or "
                               "--group-by can tell whether that is meant",
                           .plain_words = "hosts have different numbers of one model, and one "
                                          "round of reports cannot tell whether that is meant"},
    [GAP_BASELINE_NEWER] = {"baseline-newer", EFFECT_NONE,
                            .words = "the baseline has a report that is newer than the host's"},
    [GAP_BASELINE_SAME] = {"baseline-same", EFFECT_NONE,
                           .words = "a host has made no report since that of the baseline"},
    [GAP_REPORT_OLD] =
        {"report-old", EFFECT_NONE,
         .words = "--max-age is not given, and a host's latest report is days behind the others",
         .plain_words = "a host's latest report is days behind the others"},
    [GAP_REPORT_MISDATED] = {"report-misdated", EFFECT_NONE,
                             .words = "a report is from the future, so a clock is wrong"},
    [GAP_RETIRED_HOST_REPORTS] =
        {"retired-host-reports", EFFECT_NONE,
         .words = "a host that the policy retires still reports, and is not judged"},
    [GAP_NO_DEVICE] = {"no-device", EFFECT_NONE, .words = "a host has no device"},
    [GAP_INPUT_EMPTY] = {"input-empty", EFFECT_NONE, .words = "a folder holds no report"},
    [GAP_REPORTS_SUPERSEDED] = {"reports-superseded", EFFECT_NONE,
                                .words = "only each host's latest report counts"},
    [GAP_HOSTS_ASSUMED] = {"hosts-assumed", EFFECT_NONE, .words = "some reports name no host",
                           .has_sentence_items = true},
    [GAP_REPORTS_UNDATED] = {"reports-undated", EFFECT_NONE,
                             .words = "undated reports are taken in the order given"},
    [GAP_REPORTS_SIMULTANEOUS] =
        {"reports-simultaneous", EFFECT_NONE,
         .words = "reports that differ and have one time are taken in the order of their names"},
    [GAP_REPORTS_REPEATED] = {"reports-repeated", EFFECT_NONE,
                              .words = "a report that was given twice counts once"},
    [GAP_REPORTS_MISSED] =
        {"reports-missed", EFFECT_NONE,
         .words = "a host was silent for a while, so a change may be older than its date"},
    [GAP_ONLY_REPORT] = {"only-report", EFFECT_NONE,
                         .words = "a host has only one report, so nothing was compared"},
    [GAP_ID_SHARED] =
        {"id-shared", EFFECT_NONE,
         .words =
             "a UUID or serial that several cards have at once tells of no move or replacement"},
    [GAP_BEGAN_EARLIER] = {"began-earlier", EFFECT_NONE,
                           .words = "--since leaves out what got worse earlier and is still so"},
};

void gaps_add(Arena *arena, Gaps *gaps, GapKind kind, const char *item)
{
    gaps->of[kind].is_present = true;
    if (item && map_mark(arena, &gaps->seen, (Key){{kind}, {item}}))
        strings_add(arena, &gaps->of[kind].items, arena_string(arena, item));
}

void gaps_add_of_host(Arena *arena, Gaps *gaps, GapKind kind, const char *host)
{
    gaps_add(arena, gaps, kind, NULL);
    if (host)
        strings_add(arena, &gaps->of[kind].hosts, host);
}

void gaps_remove(Gaps *gaps, GapKind kind)
{
    gaps->of[kind].is_present = false;
}

void gaps_add_all(Arena *arena, Gaps *gaps, const Gaps *own, const char *host)
{
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &own->of[kind];
        if (gap->is_present)
            gaps_add_of_host(arena, gaps, kind, host);
        for (size_t i = 0; gap->is_present && i < gap->items.count; i++)
            gaps_add(arena, gaps, kind, gap->items.items[i]);
    }
}

void gaps_add_other_drivers(Arena *arena, Gaps *gaps, const Report *report)
{
    if (report_only_driver(report))
        gaps_add(arena, gaps, GAP_DRIVERS_LEFT_OUT, "every other driver");
}

void gaps_add_conflict(Arena *arena, Gaps *gaps, const Host *host, const char *of)
{
    Strings files = host_conflicting_files(arena, host);
    if (files.count)
        gaps_add(arena, gaps, GAP_LATEST_UNKNOWN,
                 arena_printf(arena, "%s%s, in %s", host->name, of,
                              strings_join(arena, &files, SIZE_MAX)));
}

void gaps_add_superseded(Arena *arena, Gaps *gaps, const Hosts *hosts, const char *of)
{
    FOR_EACH (const Host *const, host, *hosts)
        gaps_add_conflict(arena, gaps, *host, of);
    size_t superseded = hosts_count_superseded(hosts);
    if (superseded)
        gaps_add(arena, gaps, GAP_REPORTS_SUPERSEDED,
                 arena_printf(arena, "%zu report%s%s superseded", superseded,
                              str_plural(superseded), of));
}

void gaps_add_name_clashes(Arena *arena, Gaps *gaps, const Hosts *hosts)
{
    VECTOR(Strings) clashes = {0};
    Map positions = {0};
    FOR_EACH (const Host *const, host, *hosts) {
        const Record *latest = host_latest(*host);
        if ((*host)->has_name_clash)
            strings_add(arena,
                        VECTOR_GET_OR_ADD(arena, clashes, &positions, text_key(latest->name)),
                        arena_printf(arena, "%s in %s", (*host)->name, latest->file));
    }
    FOR_EACH (const Strings, machines, clashes)
        gaps_add(arena, gaps, GAP_NAME_CLASH, strings_join(arena, machines, SIZE_MAX));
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
