/* Gaps: what a command could not compare, or left out. Every gap is shown. */
#ifndef CLREPORT_POLICY_GAPS_H
#define CLREPORT_POLICY_GAPS_H

#include "model/store.h"

/* Gaps are shown in this order. */
typedef enum {
    GAP_INPUT_UNREADABLE,
    GAP_FILTER_FITS_NOTHING,
    GAP_LABEL_FITS_NOTHING,
    GAP_BASELINE_KEPT,
    GAP_REPORT_INCOMPLETE,
    GAP_NOTHING_COMPARED,
    GAP_NO_COMMON_DRIVER,
    GAP_NO_DEVICE_AT_ALL,
    GAP_MOST_HOSTS_SILENT,
    GAP_BASELINE_IS_INPUT,
    GAP_TOO_FEW_PEERS,
    GAP_PROPERTIES_MISSING,
    GAP_DEVICE_BUSY,
    GAP_LATEST_UNKNOWN,
    GAP_NAME_CLASH,
    GAP_AGE_UNKNOWN,
    GAP_GROUP_UNKNOWN,
    GAP_GROUP_MISSED,
    GAP_DUMP_CUT,
    GAP_NOT_RECORDED,
    GAP_CARDS_UNKNOWN,
    GAP_DRIVERS_UNKNOWN,
    GAP_CARD_HEALTH_UNKNOWN,
    GAP_NOT_PROBED,
    GAP_NOT_REPEATED,
    GAP_NOT_TRIED_TOGETHER,
    GAP_PROPERTIES_UNKNOWN,
    GAP_SPEED_NOISY,
    GAP_DEVICES_HIDDEN,
    GAP_DRIVERS_LEFT_OUT,
    GAP_DEVICES_FILTERED,
    GAP_REQUIREMENTS_UNJUDGED,
    GAP_GROUP_UNUSED,
    GAP_LABEL_MISSING,
    GAP_NO_PEERS,
    GAP_COUNTS_DIFFER,
    GAP_BASELINE_NEWER,
    GAP_BASELINE_SAME,
    GAP_REPORT_OLD,
    GAP_REPORT_MISDATED,
    GAP_RETIRED_HOST_REPORTS,
    GAP_NO_DEVICE,
    GAP_INPUT_EMPTY,
    GAP_REPORTS_SUPERSEDED,
    GAP_HOSTS_ASSUMED,
    GAP_REPORTS_UNDATED,
    GAP_REPORTS_SIMULTANEOUS,
    GAP_REPORTS_REPEATED,
    GAP_REPORTS_MISSED,
    GAP_ONLY_REPORT,
    GAP_ID_SHARED,
    GAP_BEGAN_EARLIER,
    GAP_KIND_COUNT
} GapKind;

typedef enum {
    EFFECT_NONE,
    EFFECT_CANNOT_TELL, /* a regression may be hidden */
    EFFECT_BAD_INPUT,
} GapEffect;

typedef struct {
    const char *name; /* never changes once it is released */
    GapEffect effect;
    bool has_sentence_items; /* each item is a sentence, and is always shown */
    const char *words;
    const char *plain_words; /* for a page's recipient, if `words` assume the command line */
} GapInfo;

extern const GapInfo gap_table[GAP_KIND_COUNT];

typedef struct {
    bool is_present;
    Strings items; /* the keys, devices or files concerned, each once */
    Strings hosts; /* in a fleet */
} Gap;

/* Start it zeroed. Items are copied into the arena, and the names of hosts are borrowed. */
typedef struct {
    Gap of[GAP_KIND_COUNT];
    Map seen;
} Gaps;

void gaps_add(Arena *arena, Gaps *gaps, GapKind kind, const char *item); /* which may be NULL */
void gaps_add_of_host(Arena *arena, Gaps *gaps, GapKind kind, const char *host);
void gaps_remove(Gaps *gaps, GapKind kind);

/* Adds all of `own`, as gaps of this host unless that is NULL. */
void gaps_add_all(Arena *arena, Gaps *gaps, const Gaps *own, const char *host);

/* Both add gaps for reports that are not their host's latest. `of` names their store, or is "". */
void gaps_add_superseded(Arena *arena, Gaps *gaps, const Hosts *hosts, const char *of);
void gaps_add_conflict(Arena *arena, Gaps *gaps, const Host *host, const char *of);

void gaps_add_name_clashes(Arena *arena, Gaps *gaps, const Hosts *hosts);
void gaps_add_other_drivers(Arena *arena, Gaps *gaps, const Report *report); /* after --driver */

/* The first kind that is present and has this effect, or NULL. */
const GapInfo *gaps_find(const Gaps *gaps, GapEffect effect);

/* The description of the gap, with at most `limit` of its items. */
const char *gap_describe(Arena *arena, const Gaps *gaps, GapKind kind, size_t limit);

#endif
