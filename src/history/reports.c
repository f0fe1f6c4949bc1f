/* The reports of a history: which host each is of, and how often hosts report. */
#include <string.h>

#include "base/str.h"
#include "history/internal.h"
#include "os/clock.h"

typedef struct {
    Strings hosts;          /* one for each path */
    const char *assumption; /* in words */
} HostGuess;

#define SEPARATORS "/-_. "

static Strings without_common_folder(Arena *arena, const Strings *paths)
{
    const char *first = paths->items[0];
    size_t shared = (size_t)(str_basename(first) - first);
    for (size_t i = 1; i < paths->count; i++)
        while (shared && (first[shared - 1] != '/' || strncmp(first, paths->items[i], shared) != 0))
            shared--;
    Strings rest = *paths;
    VECTOR_CLONE(arena, rest);
    for (size_t i = 0; i < rest.count; i++)
        rest.items[i] += shared;
    return rest;
}

/* If all paths end in the same name, as a/clinfo and b/clinfo do, removes and returns that name. */
static const char *cut_common_name(Arena *arena, Strings *paths)
{
    const char *name = str_basename(paths->items[0]);
    for (size_t i = 0; i < paths->count; i++)
        if (!strchr(paths->items[i], '/') || !str_equal(str_basename(paths->items[i]), name))
            return NULL;
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] =
            arena_substring(arena, paths->items[i], strlen(paths->items[i]) - strlen(name) - 1);
    return name;
}

/* The length of the 2026-12-01 or 20261201 that starts here, with any time after a T; or 0. */
static size_t date_length(Arena *arena, const char *text)
{
    enum { UNDASHED_LENGTH = 8 };
    size_t length = strspn(text, DIGITS) == UNDASHED_LENGTH ? UNDASHED_LENGTH : DATE_LENGTH;
    if (!str_starts(text, "20") ||
        !timestamp_is_date(length == DATE_LENGTH
                               ? arena_printf(arena, "%.10s", text)
                               : arena_printf(arena, "%.4s-%.2s-%.2s", text, text + 4, text + 6)))
        return 0;
    bool has_time = text[length] == 'T' && is_digit(text[length + 1]);
    return length + (has_time ? strspn(text + length, DIGITS "T:Z") : 0);
}

/* "gpu-1" of "gpu-1/2026-12-01" or of "20261201_gpu-1". NULL if the path holds no date. */
static const char *without_date(Arena *arena, const char *path)
{
    for (const char *at = path; *at; at++) {
        size_t length = at > path && is_digit(at[-1]) ? 0 : date_length(arena, at);
        if (!length)
            continue;
        const char *tail = at + length + strspn(at + length, SEPARATORS);
        while (!*tail && at > path && strchr(SEPARATORS, at[-1]))
            at--;
        return arena_printf(arena, "%.*s%s", (int)(at - path), path, tail);
    }
    return NULL;
}

static Strings host_names_in(Arena *arena, const Strings *paths)
{
    Strings undated = {0}, last_parts = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = without_date(arena, paths->items[i]);
        if (name && *name)
            strings_add(arena, &undated, name);
        strings_add(arena, &last_parts, str_basename(paths->items[i]));
    }
    return undated.count && undated.count == paths->count ? undated : last_parts;
}

/* Whether a name is that of a known host, or comes from two paths. */
static bool has_duplicate(Arena *arena, const Strings *names, const Strings *paths,
                          const Strings *named)
{
    Map names_seen = {0}, paths_seen = {0};
    for (size_t i = 0; i < named->count; i++)
        map_mark(arena, &names_seen, text_key(named->items[i]));
    for (size_t i = 0; i < names->count; i++)
        if (map_mark(arena, &paths_seen, text_key(paths->items[i])) &&
            !map_mark(arena, &names_seen, text_key(names->items[i])))
            return true;
    return false;
}

/* There is at least one path, and none has a file extension. `named` holds the hosts that other
 * reports name, and `asked` is the name that the user gave, or NULL. */
static HostGuess guess_hosts(Arena *arena, const Strings *paths, const Strings *named,
                             const char *asked)
{
    Strings own = without_common_folder(arena, paths);
    const char *common_name = NULL;
    for (const char *name; (name = cut_common_name(arena, &own));)
        common_name = name;
    HostGuess guess = {.hosts = host_names_in(arena, &own)};
    if (has_duplicate(arena, &guess.hosts, &own, named) || (named->count > 1 && !common_name)) {
        guess.assumption =
            arena_printf(arena, "each is taken to be of the host in its path, such as '%s'",
                         guess.hosts.items[0]);
        return guess;
    }
    const char *host =
        str_or(common_name, named->count ? named->items[0] : str_or(asked, "unnamed"));
    for (size_t i = 0; i < guess.hosts.count; i++)
        guess.hosts.items[i] = host;
    guess.assumption = arena_printf(arena, "all of them are taken to be of one host, '%s'", host);
    return guess;
}

void history_input_add(HistoryInput *input, const Report *report, const Origin *origin)
{
    Arena *arena = input->store->pool.arena;
    bool is_named = report_names_host(report);
    store_add(input->store, is_named ? report_host_name(report) : NULL, report, origin);
    if (!is_named)
        strings_add(arena, &input->unnamed_paths,
                    arena_string(arena, str_or(origin->stem, origin->host)));
}

static void name_records(ReportStore *store, const Strings *paths, const char *asked, Gaps *gaps)
{
    Arena *arena = store->pool.arena, scratch = {0};
    Strings named = {0};
    FOR_EACH (const Record, record, store->records)
        if (record->name)
            strings_add(&scratch, &named, record->name);
    strings_sort_unique(&named);
    HostGuess guess = guess_hosts(&scratch, paths, &named, asked);
    const char **next = guess.hosts.items;
    FOR_EACH (Record, record, store->records)
        if (!record->name)
            record->name = arena_string(arena, *next++);
    gaps_add(arena, gaps, GAP_HOSTS_ASSUMED, guess.assumption);
    arena_free(&scratch);
}

void history_input_finish(HistoryInput *input, const char *asked, Gaps *gaps)
{
    if (input->unnamed_paths.count)
        name_records(input->store, &input->unnamed_paths, asked, gaps);
    store_finish(input->store);
}

static void add_interval(Arena *arena, Seconds *intervals, int64_t seconds)
{
    if (seconds > 0)
        *VECTOR_PUSH(arena, *intervals) = seconds;
}

static int64_t usual_interval(const Host *host)
{
    Arena scratch = {0};
    Seconds intervals = {0};
    const Record *records = host->records.items;
    for (size_t i = 1; i < host->records.count; i++)
        add_interval(&scratch, &intervals, records[i].seconds - records[i - 1].seconds);
    int64_t median = seconds_median(&intervals);
    arena_free(&scratch);
    return median;
}

ReportInterval report_interval_of(const Hosts *hosts, int64_t now)
{
    Arena scratch = {0};
    Seconds intervals = {0};
    FOR_EACH (const Host *const, host, *hosts)
        if ((*host)->is_dated)
            add_interval(&scratch, &intervals, usual_interval(*host));
    ReportInterval timing = {seconds_median(&intervals), hosts_latest_times(hosts, now)};
    arena_free(&scratch);
    return timing;
}

/* Reports that were made by hand, minutes apart, do not mean that more will follow as quickly. */
static int64_t expected_interval(ReportInterval timing, int64_t own)
{
    int64_t interval = MAX(own, timing.interval);
    return MAX(interval, SECONDS_PER_HOUR);
}

/* Half an interval more is allowed, since the latest round of reports may not be complete. */
bool host_is_silent(ReportInterval timing, const Host *host)
{
    return host->is_dated && timing.interval &&
           timing.latest.newest - host_latest(host)->seconds >
               expected_interval(timing, usual_interval(host)) * 3 / 2;
}

void note_order_gaps(Arena *arena, const Host *host, Gaps *gaps)
{
    FOR_EACH (const Record, record, host->records)
        if (!record->is_dated)
            gaps_add(arena, gaps, GAP_REPORTS_UNDATED, record->file);
    FOR_EACH (const char *, file, host->simultaneous_files)
        gaps_add(arena, gaps, GAP_REPORTS_SIMULTANEOUS, *file);
    FOR_EACH (const char *, file, host->repeated_files)
        gaps_add(arena, gaps, GAP_REPORTS_REPEATED, *file);
}

/* The limit allows for a weekend. A host's own interval needs at least four reports. */
static int64_t longest_wait(ReportInterval timing, const Host *host)
{
    return expected_interval(timing, host->records.count > 3 ? usual_interval(host) : 0) * 7 / 2;
}

Positions find_pauses(Arena *arena, ReportInterval timing, const Host *host)
{
    const Record *records = host->records.items;
    int64_t limit = longest_wait(timing, host);
    Positions pauses = {0};
    for (size_t i = 1; host->is_dated && i < host->records.count; i++)
        if (records[i].seconds - records[i - 1].seconds > limit &&
            !is_misdated(timing.latest, records[i].seconds))
            *VECTOR_PUSH(arena, pauses) = i - 1;
    return pauses;
}

void note_timing_gaps(Arena *arena, ReportInterval timing, const Host *host, Gaps *gaps)
{
    FOR_EACH (const Record, record, host->records)
        if (host->is_dated && is_misdated(timing.latest, record->seconds))
            gaps_add(arena, gaps, GAP_REPORT_MISDATED, record->file);
    Positions pauses = find_pauses(arena, timing, host);
    FOR_EACH (const size_t, position, pauses) {
        const Record *before = &host->records.items[*position];
        gaps_add(arena, gaps, GAP_REPORTS_MISSED,
                 arena_printf(arena, "%s to %s", describe_time(arena, before->seconds, TO_DAY),
                              describe_time(arena, before[1].seconds, TO_DAY)));
    }
    if (host->records.count == 1)
        gaps_add(arena, gaps, GAP_ONLY_REPORT, NULL);
}
