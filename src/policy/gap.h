/* What a command could not compare, or left out. Every gap is shown, and some decide the verdict.
 * All that is added is copied into the arena. */
#ifndef CLREPORT_POLICY_GAP_H
#define CLREPORT_POLICY_GAP_H

#include "base/map.h"
#include "base/vector.h"
#include "model/host_store.h"

/* Gaps are shown in this order. */
typedef enum {
    GAP_INPUT_UNREADABLE,
    GAP_FILTER_FITS_NOTHING,
    GAP_LABEL_FITS_NOTHING,
    GAP_REPORT_INCOMPLETE,
    GAP_NOTHING_COMPARED,
    GAP_PROPERTIES_MISSING,
    GAP_DEVICE_BUSY,
    GAP_LATEST_UNKNOWN,
    GAP_AGE_UNKNOWN,
    GAP_GROUP_UNKNOWN,
    GAP_GROUP_MISSED,
    GAP_DUMP_CUT,
    GAP_NOT_RECORDED,
    GAP_CARDS_UNKNOWN,
    GAP_DRIVERS_UNKNOWN,
    GAP_NOT_PROBED,
    GAP_NOT_TRIED_TOGETHER,
    GAP_PROPERTIES_UNKNOWN,
    GAP_SPEED_NOISY,
    GAP_DEVICES_HIDDEN,
    GAP_DEVICES_FILTERED,
    GAP_REQUIREMENTS_UNJUDGED,

    GAP_GROUP_UNUSED,
    GAP_LABEL_MISSING,
    GAP_NO_PEERS,
    GAP_REPORT_OLD,
    GAP_REPORT_MISDATED,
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
    const char *words;
    GapEffect effect;
    bool has_sentence_items; /* each is a sentence, and none may be left out */
} GapInfo;

extern const GapInfo gap_table[GAP_KIND_COUNT];

typedef struct {
    bool is_present;
    Strings items; /* the keys, devices or files concerned, each once */
    Strings hosts; /* in a fleet */
} Gap;

/* Start it zeroed. */
typedef struct {
    Gap of[GAP_KIND_COUNT];
    Map seen;
} Gaps;

/* The item may be NULL. */
void gaps_add(Arena *arena, Gaps *gaps, GapKind kind, const char *item);
/* A gap of one host in a fleet. The host's name is borrowed. */
void gaps_add_of_host(Arena *arena, Gaps *fleet, GapKind kind, const char *host);
/* Adds all of one host's gaps to those of its fleet. The host's name is borrowed. */
void gaps_add_host(Arena *arena, Gaps *fleet, const Gaps *own, const char *host);

/* Adds what the store had to set aside. `of` says which store that is, or is "". */
void gaps_add_store(Arena *arena, Gaps *gaps, const HostStore *store, const char *of);

/* The first kind that is there and has this effect, or NULL. */
const GapInfo *gaps_find(const Gaps *gaps, GapEffect effect);

/* The kind's words and at most `most` of its items. */
const char *gap_describe(Arena *arena, const Gaps *gaps, GapKind kind, size_t limit);

#endif
