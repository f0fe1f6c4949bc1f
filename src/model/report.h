/* A report: one machine's drivers, cards, platforms and devices. Everything in it is in one arena,
 * which the caller owns. Each `extra` is NULL or a map of members from a later release, which are
 * kept so that they can be written back. */
#ifndef CLREPORT_MODEL_REPORT_H
#define CLREPORT_MODEL_REPORT_H

#include "model/answers.h"
#include "model/evidence.h"

#define FORMAT_MAJOR 1
#define FORMAT_MINOR 2
#define FORMAT_VERSION "1.2"

/* The values of DriverStatus and Source must never change, because database keys depend on them. */
typedef enum {
    DRIVER_OK = 0,
    DRIVER_NO_PLATFORMS = 1,
    DRIVER_LOAD_FAILED = 2,
    DRIVER_CRASHED = 3,
    DRIVER_TIMED_OUT = 4,
    DRIVER_DUPLICATE = 5,
    DRIVER_IGNORED = 6,
    DRIVER_STATUS_COUNT
} DriverStatus;
extern const char *const driver_status_names[DRIVER_STATUS_COUNT];

typedef enum {
    SOURCE_LIVE = 0,
    SOURCE_CLINFO_JSON = 1,
    SOURCE_CLINFO_RAW = 2,
    SOURCE_CLINFO_TEXT = 3,
    SOURCE_AMD_CLINFO = 4,
    SOURCE_COUNT
} Source;
extern const char *const source_names[SOURCE_COUNT];

/* The origins of a loader that represents all drivers, because one process queried them all. */
#define ORIGIN_TOGETHER "--together"
#define ORIGIN_SYSTEM "system" /* Windows and macOS */

#define ORIGIN_NO_ICD "no ICD mechanism" /* of a loader that is itself the driver */
#define LEFT_OUT "[...]"                 /* marks where messages were left out */

typedef struct {
    const char *library, *origin, *detail;
    DriverStatus status;
    const Property *during; /* the probe in which it aborted, if any */
    const char *path;       /* the real file that was loaded; NULL if not known */
    Strings messages;       /* the start of what it printed */
    Node *extra;
} Driver;

/* The result of loading all the drivers that work alone into one process. */
typedef struct {
    bool was_tried;
    DriverStatus status; /* OK, CRASHED or TIMED_OUT */
    const char *detail;
    Strings messages;
    Node *extra;
} Together;

/* What a later release put under "properties" and "errors". */
typedef struct {
    Node *properties, *errors;
} ExtraAnswers;

typedef enum {
    ACCESS_OK,
    ACCESS_DENIED,    /* by the node's permissions, or by SELinux */
    ACCESS_FORBIDDEN, /* by a control group, which is how schedulers hide a card */
    ACCESS_MISSING,
    ACCESS_COUNT
} Access;
extern const char *const access_names[ACCESS_COUNT];

typedef struct {
    const char *path;
    Access access;
} DeviceNode;

/* A GPU or an accelerator on the PCI bus. */
typedef struct {
    Answers answers; /* those of SCOPE_CARD */
    VECTOR(DeviceNode) nodes;
    Tristate is_offered; /* whether any platform lists it; set by report_link_cards */
    size_t
        devices_in_doubt; /* with ANSWER_UNKNOWN: how many of its vendor's such cards are listed */
    ExtraAnswers extra_answers;
    Node *extra;
} Card;

typedef struct {
    Answers answers;
    const Card *card; /* NULL if not known; set by report_link_cards */
    ExtraAnswers extra_answers, extra_deep_answers;
    Node *extra, *extra_deep;
} Device;

typedef struct {
    const char *driver; /* a Driver's library; NULL in an imported dump */
    Answers answers;
    VECTOR(Device) devices;
    ExtraAnswers extra_answers;
    Node *extra;
} Platform;

typedef struct {
    const char *schema_version, *generator;
    const char *collected_at; /* NULL when not recorded */
    Source source;
    Strings incomplete;  /* what an imported dump lacks */
    Node *host, *loader; /* maps; see host_facts and loader_facts */
    VECTOR(Driver) drivers;
    Together together;
    Strings messages; /* driver output in a dump, which does not name the driver */
    bool knows_cards; /* the PCI bus could be read */
    VECTOR(Card) cards;
    Map cards_by_address; /* positions in `cards`; set by report_link_cards */
    VECTOR(Platform) platforms;
    Evidence evidence; /* empty on a healthy machine */
    Node *extra;
} Report;

/* Reports */

Report *report_new(Arena *arena, Source source);

uint64_t report_format_minor(const Report *report); /* of the format that it was read from */
const char *report_host_name(const Report *report); /* NULL when not recorded */
void report_set_host_name(Report *report, const char *name);
void report_set_labels(Report *report, const Node *labels);
size_t report_device_count(const Report *report); /* counts listings, not physical devices */
bool report_has_answer(const Report *report, PropertyId id); /* for any device */

/* Whether a device or an answer may be missing, because a driver aborted or a dump is truncated. */
bool report_is_incomplete(const Report *report);

/* Sorts the platforms as the loader would, which matters because many applications take the first.
 * Only a live report needs it, since its drivers were queried one by one. */
void report_order_platforms(Report *report);

/* A copy that is the same from run to run: it has no time, volatile or measured values, logs or
 * driver output. */
const Report *reproducible_copy(Arena *arena, const Report *original);

/* Drivers */

const Driver *report_find_driver(const Report *report, const char *library);
bool report_lists_drivers(const Report *report); /* it has an entry for each registered driver */
const char *report_only_driver(const Report *report); /* the library of --driver, or NULL */

/* Where the loader looks for drivers, or NULL. With ocl-icd, it may also be a single file. */
const char *report_vendors_folder(const Report *report);

bool driver_is_combined(const Driver *driver); /* it is a loader that represents all drivers */
bool driver_aborted(const Driver *driver);     /* it crashed or timed out */
bool driver_failed(const Driver *driver);      /* it aborted, or could not be loaded */
bool driver_is_unusable(const Driver *driver); /* it failed, or the loader ignores it */

/* A driver that aborted in a probe has answered all queries, and the probe records the failure. */
bool driver_aborted_in_probe(const Driver *driver);
bool driver_is_unusable_before_probes(const Driver *driver);

/* "libamdocl64.so crashed: SIGSEGV in clGetPlatformIDs" */
const char *driver_describe(Arena *arena, const Driver *driver);

/* A hash of the library's name without folder and version, which is the same across updates. */
uint64_t driver_family(const char *library);

/* Facts about the host and the loader. They are only shown and compared, so a report keeps them as
 * document nodes. These tables give their keys and shapes. */

typedef enum {
    FACT_TEXT,
    FACT_COUNT,
    FACT_BYTES,        /* {value, unit, gib} */
    FACT_TEXT_BY_NAME, /* a map of strings */
    FACT_BYTES_BY_NAME,
} FactShape;

typedef struct {
    const char *key; /* NULL ends a table */
    FactShape shape;
    bool affects_drivers; /* a change here can be the cause of a finding */
    bool holds_version;   /* a requirement can compare it as a version */
    const char *meaning;
    /* If the loader reports the fact: its cl_loader_info parameter, and clinfo's two labels. */
    uint32_t query;
    const char *opencl_name, *clinfo_label;
} Fact;

extern const Fact host_facts[], loader_facts[];

enum { NO_LOADER_QUERY = 0 }; /* for facts that the loader does not report; finds "error" */

/* Both return NULL if there is no such fact. */
const Fact *loader_fact_by_query(uint32_t query);
const Fact *loader_fact_by_opencl_name(const char *name);

bool loader_is_ocl_icd(const Node *facts);

#endif
