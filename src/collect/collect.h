/* Collects this machine's report. This is the only folder that calls OpenCL. */
#ifndef CLREPORT_COLLECT_COLLECT_H
#define CLREPORT_COLLECT_COLLECT_H

#include "model/report.h"
#include "os/system.h"

/* A user's OpenCL C, as --kernel gives it. */

typedef struct {
    const char *file, *text;
    const char *digest, *source_digest; /* as in a Build */
    bool has_unknown_includes;          /* it may include a file that the digest does not cover */
} KernelSource;

typedef struct {
    const KernelSource *items;
    size_t count;
    const char *options; /* for the compiler; may be empty */
} KernelSources;

/* How to collect. */

enum { DEFAULT_TIMEOUT_MS = 30000 };

typedef struct {
    uint32_t timeout_ms;
    bool together, deep;
    bool measure; /* this and `kernels` need `deep` */
    KernelSources kernels;
    const char *sysroot; /* a captured tree to read in place of /sys, /proc and /dev, or NULL */
    const Node *labels;  /* a map of strings, or NULL */
    void (*show_activity)(const char *activity); /* is given NULL when a long one is over */
} CollectOptions;

/* Collects this machine's report. The calling process loads neither a driver nor the loader, and
 * must have no other threads. */

/* `notices` receives lines for the user: what drivers printed, and what could not be found out.
 * NULL only if collection could not even be tried. The report has no time yet. */
Report *collect_report(Arena *arena, const CollectOptions *options, Strings *notices, Error *error);

/* What this program does when it runs as a child of its own. */

/* False if the argument names no role. */
bool role_play(const char *argument);

/* What a worker streams to the parent: records, each a Record and then its payload. Both ends are
 * the same program, so the layout is the machine's own. The parent trusts none of it, because a
 * driver can scribble over the worker's memory and write to its descriptors. */

/* Probes run in this order: by platform, then by device, then as in the table of probes. */
typedef struct {
    uint32_t platform, device;
    PropertyId probe;
} ProbePosition;

/* The parent's reading of one driver's stream: it decodes records into platforms as they arrive,
 * and in the end says what became of the driver. Results go into the given arena. */

typedef struct {
    Arena *arena;
    Text pending; /* the start of a record */
    VECTOR(Platform) platforms;
    Node *loader;
    const char *library_path;
    DriverStatus status;
    const char *detail;
    const Property *during;
    Builds builds;        /* the outcomes of DEEP_user_kernels, in the order of the files */
    const char *obstacle; /* what kept the worker from asking at all */

    const char *step; /* the last call announced */
    ProbePosition position;
    size_t device_count;
    size_t probes_begun;
    bool in_device, in_probe, ended, garbled;
} Transcript;

void transcript_init(Transcript *transcript, Arena *arena);
void transcript_feed(Transcript *transcript, const void *bytes, size_t size);

/* Records that the worker came to a bad end, such as "SIGSEGV". Returns whether it was probing,
 * in which case another worker can go on after `position` into the same transcript. */
bool transcript_break_off(Transcript *transcript, DriverStatus status, const char *cause);

void transcript_finish(Transcript *transcript);

/* Follows the #include lines of a user's OpenCL C, for the digest of its build. It evaluates no
 * condition, and compilers search in different orders, so every file that a line could name counts.
 */

/* What the sources of one command share. All but the first two start zeroed. */
typedef struct {
    Arena *arena;
    const char *options;
    Map headers;         /* by file, so that each is read and counted once */
    Map opaque_macros;   /* defined as something other than a file's name */
    size_t bytes, steps; /* so far, against the limits */
} Includes;

/* Counts a source or a header against the limit on all of them together. */
bool includes_count_bytes(Includes *includes, size_t size, Error *error);

/* Fills in the digests of a source that was read from `path`. It fails only at a limit. */
bool includes_digest(Includes *includes, const char *path, KernelSource *source, Error *error);

/* Makes the report's cards of what the bus reader told, and checks their device nodes. */

/* Call it after the drivers have run, since one may create a node on first use. */
void cards_record(Arena *arena, Report *report, const char *root, Strings told, Strings *notices);

/* The errand that reads the cards on the PCI bus. It tells these lines, where CARD is a position
 * among the cards:
 *
 *     card ADDRESS           for each card, in order
 *     listed                 that was all of them; or else
 *     unlisted               the bus cannot be looked at
 *     fact CARD KEY VALUE
 *     done CARD SOURCE       with a position in card_sources
 *     refused PATH           no regular file */

/* The orders are a root as in os/root.h, or empty. */
void bus_reader_run(const Text *orders, int descriptor);

#define PCI_DEVICES "/sys/bus/pci/devices"

#endif
