/* A report of one machine. */
#ifndef CLREPORT_MODEL_REPORT_H
#define CLREPORT_MODEL_REPORT_H

#include "model/answers.h"

/* A report: one machine's drivers, platforms and devices. Everything in it lives in one arena,
 * which the caller owns. Each `extra` is a map of members from a later release, kept so that they
 * are written back; it is NULL when there are none. */

#define FORMAT_MAJOR 1
#define FORMAT_MINOR 2
#define FORMAT_VERSION "1.2"

/* Database keys are hashed from the numbers of a status and a source, so those never change. */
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

/* The origins of a loader that stands for all drivers, since they were asked in one process. */
#define ORIGIN_TOGETHER "--together"
#define ORIGIN_SYSTEM "system" /* Windows and macOS */

#define ORIGIN_NO_ICD "no ICD mechanism" /* of a loader that is itself the driver */
#define LEFT_OUT "[...]"                 /* stands among messages for those that were not kept */

typedef struct {
    const char *library, *origin, *detail;
    DriverStatus status;
    const Property *during; /* the probe that it broke off in, if any */
    const char *path;       /* the real file that was loaded; NULL if not known */
    Strings messages;       /* the start of what it printed */
    Node *extra;
} Driver;

/* What came of loading all the drivers that work alone into one process. */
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
    Tristate is_offered; /* by any platform; see model/bus.h */
    ExtraAnswers extra_answers;
    Node *extra;
} Card;

typedef struct {
    Answers answers;
    const Card *card; /* NULL where not known; see model/bus.h */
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
    Node *host, *loader; /* maps of plain facts; see model/facts.h */
    VECTOR(Driver) drivers;
    Together together;
    Strings messages; /* what drivers printed into a dump, which does not say who did */
    bool knows_cards; /* the bus could be looked at */
    VECTOR(Card) cards;
    Map cards_by_address; /* the position of the first; see report_link_cards */
    VECTOR(Platform) platforms;
    Node *extra;
} Report;

Report *report_new(Arena *arena, Source source);

uint64_t report_format_minor(const Report *report); /* of the format that it came in */

const char *report_host_name(const Report *report); /* NULL when not recorded */
void report_set_host_name(Report *report, const char *name);

size_t report_device_count(const Report *report);
const Driver *report_find_driver(const Report *report, const char *library);

/* Whether a device or an answer may be missing: a driver broke off, or a dump was cut. */
bool report_is_incomplete(const Report *report);
bool report_has_answer(const Report *report, PropertyId id); /* for any device */

/* Forgets the answers of the chosen properties, everywhere. */
void report_drop_answers(Report *report, bool (*chosen)(const Property *));

/* Puts in the place of each value that has a text, a log or builds what `edit` makes of a copy of
 * it. */
typedef void (*ValueEditor)(Arena *arena, Value *value);

bool driver_is_combined(const Driver *driver);
bool report_lists_drivers(const Report *report); /* each that is registered, by itself */

bool driver_aborted(const Driver *driver); /* crashed or timed out */
bool driver_failed(const Driver *driver);  /* that, or it could not be loaded */

/* Such a driver gave every plain answer, and the probe's result tells the rest. */
bool driver_aborted_in_probe(const Driver *driver);

/* "libamdocl64.so crashed: SIGSEGV in clGetPlatformIDs" */
const char *driver_describe(Arena *arena, const Driver *driver);

/* Equal for one driver across updates: its file's name, without folder and version. */
uint64_t driver_family(const char *library);

/* The facts that a report holds about its host and its loader. They stay document nodes, since
 * they are only shown and compared; these tables say which there are and what shape each has. */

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
    bool holds_version;   /* a requirement can compare it as one */
    const char *meaning;
    /* For what a loader says of itself: the parameter of cl_loader_info, and clinfo's two labels.
     */
    uint32_t query;
    const char *opencl_name, *clinfo_label;
} Fact;

extern const Fact host_facts[], loader_facts[];

enum { NO_LOADER_QUERY = 0 }; /* that of the facts that no loader tells; it finds "error" */

/* Each is NULL if there is none. */
const Fact *loader_fact_by_query(uint32_t query);
const Fact *loader_fact_by_opencl_name(const char *name);

/* The order in which an application gets a machine's platforms. Many take the first. */

bool loader_is_ocl_icd(const Node *facts);

/* Drivers are asked one by one, so their platforms lack the order that the loader gives them.
 * This gives it. A dump has it already, and is left alone. */
void report_order_platforms(Report *report);

/* Makes a report the same bytes from run to run. */

/* A copy without the time, volatile and measured values, build logs and what drivers printed. */
const Report *reproducible_copy(Arena *arena, const Report *original);

#endif
