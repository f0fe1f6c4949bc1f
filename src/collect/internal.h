/* What the files of this folder share. */
#ifndef CLREPORT_COLLECT_INTERNAL_H
#define CLREPORT_COLLECT_INTERNAL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <inttypes.h>

#include "collect/collect.h"
#include "os/process.h"

/* Keeps a worker that compiles from reading or filling the caches of drivers, since a cached
 * program proves nothing about the compiler, the linker or the headers of today. */

enum { FOLDER_POCL, FOLDER_CACHE, FOLDER_TEMPORARY, CACHE_FOLDER_COUNT };

/* Where a worker's drivers may write. NULL leaves a variable as the user has it. */
typedef struct {
    const char *paths[CACHE_FOLDER_COUNT];
} CacheFolders;

/* In the parent, which must remove the folders that this adds to `made`. */
CacheFolders caches_make_folders(Arena *arena, Strings *made);

/* In the worker, before it loads a driver. */
void caches_bypass(const CacheFolders *folders);

typedef enum {
    RECORD_STEP,     /* payload: the call that is about to be made */
    RECORD_LOADER,   /* subject: the query of a row of loader_facts; payload: its text */
    RECORD_LIBRARY,  /* payload: the driver's file, or else the loader's */
    RECORD_STATUS,   /* subject: a DriverStatus; payload: the detail */
    RECORD_PLATFORM, /* subject: its position; what follows is about it */
    RECORD_DEVICE,   /* subject: its position in that platform; likewise */
    RECORD_ANSWER,   /* subject: a PropertyId; payload: the driver's bytes */
    RECORD_ERROR,    /* subject: a PropertyId; code, or else the fault as payload */
    RECORD_PROBING,  /* subject: the PropertyId of the probe that starts */
    RECORD_OUTCOME,  /* subject: a ProbeStatus; code; payload: message NUL log */
    RECORD_KERNEL,   /* of the file being built; payload: its kernel_figures, then its name */
    RECORD_END,      /* all was said; only unloading is left */
    RECORD_OBSTACLE, /* payload: why nothing can be asked, through no fault of a driver */
} RecordKind;

/* An element of the answer for image_formats. */
typedef struct {
    uint32_t type, access; /* positions in image_types and image_accesses */
    uint32_t channel_order, channel_type;
} ImageFormatRecord;

/* The answer for a measured figure, in the units of a Value. */
typedef struct {
    uint64_t number, spread;
} MeasurementRecord;

/* What a worker is to do, and how that travels to it. */

typedef enum {
    SELECT_NONE, /* hide every driver, to learn about the loader alone */
    SELECT_ONE,
    SELECT_FOLDER,
    SELECT_ALL, /* leave the environment as an application has it */
} Selection;

typedef enum {
    TASK_ASK,
    TASK_PROBE,       /* after asking; the one task that another worker resumes after a crash */
    TASK_PROBE_FIRST, /* the same, but only the first probe */
    /* These visit one device, which they tell of as the first of the first platform. */
    TASK_BUILD,
    TASK_MEASURE,
} Task;

typedef struct {
    uint32_t platform, device;
    const char *name;      /* as the device gave it before */
    KernelSources sources; /* for TASK_BUILD */
    bool with_fp64;        /* for TASK_MEASURE */
} Visit;

typedef struct {
    Task task;
    Selection selection;
    const char *library; /* for SELECT_ONE */
    const char *folder;  /* for SELECT_FOLDER */
    bool resumes; /* an earlier worker got as far as `resume_after`; send only what follows */
    ProbePosition resume_after;
    Visit visit;
    CacheFolders cache_folders; /* the supervisor fills these in */
} Assignment;

/* Whether it builds what must really be compiled. The workloads of --measure need not be. */
bool assignment_bypasses_caches(const Assignment *assignment);

void assignment_pack(Text *orders, const Assignment *assignment);

/* A crash outweighs whatever a later worker says. */
void transcript_set_status(Transcript *transcript, DriverStatus status, const char *detail,
                           const Property *during);

/* Runs workers side by side, each against a deadline, and leaves none behind. If the command is
 * interrupted meanwhile, it kills them and then lets the signal take its course. */

typedef struct {
    Assignment assignment;
    Strings scratch; /* folders that are removed when the job ends, in whatever way */

    Transcript transcript;
    const char *chatter; /* the start of what the driver printed */
    bool chatter_was_cut;
} Job;

/* The timeout covers the plain queries, and then each probe anew. It fails only if no process can
 * be started or set up; a driver's own failure is in its transcript. */
bool supervise(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms, Error *error);

/* The same in two steps, for a caller with something brief to do meanwhile. If `standby` is a
 * worker that waits for orders, the first job takes it over. */
typedef struct Supervisor Supervisor;
Supervisor *supervise_begin(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms,
                            Child *standby);
bool supervise_finish(Supervisor *supervisor, Error *error);

/* A short job in a child, since it may block or crash. The child tells lines of text, which wait in
 * a pipe while the parent does something else. */

typedef struct {
    Child child;
    int64_t deadline;
} Helper;

/* One that cannot be started tells nothing. Each must be finished. */
Helper errand_start(const char *role, const char *orders); /* the orders may be NULL */

/* In the child, from any thread. */
void errand_tell(int descriptor, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* The lines that it told. It waits until HELPER_TIMEOUT_MS after the start at most, or a moment if
 * that has passed, and leaves no process behind. */
Strings errand_finish(Arena *arena, Helper *errand);

/* How much of what a driver printed goes into a report. */

/* Its first and last lines, with a mark wherever something is left out. */
Strings messages_of(Arena *arena, const Job *job);

/* What --kernel and --measure add to the probes. Each device gets workers of its own, one after
 * another, when all other workers are done: nothing else of ours then runs beside a measurement. */

/* Adds to the answers in the job's transcript. It fails only as `supervise` does. */
bool visit_devices(Arena *arena, const CollectOptions *options, Job *job, Strings *notices,
                   Error *error);

/* Which drivers an application would get. Loaders differ in what they read, so this follows the
 * one that is installed. */

typedef enum {
    LOADER_OCL_ICD,
    LOADER_KHRONOS, /* and those made from it, such as CUDA's */
} LoaderKind;

typedef struct {
    const char *library; /* the exact bytes that the loader would open */
    Driver driver;       /* DRIVER_OK unless there is no point in loading it */
} Registration;
typedef VECTOR(Registration) Registrations;

typedef struct {
    LoaderKind kind;
    const char *default_folder;
    bool reads_subfolders;
    bool is_nameless; /* CUDA's, ROCm's or an old one, which differ and cannot be told apart */
} Loader;

/* From what it says of itself, and from its file, which may be NULL. */
Loader loader_identify(Arena *arena, const Node *facts, const char *path);

/* Fails if a folder is there but cannot be read, since nobody can tell what it registers. */
bool discover_drivers(Arena *arena, const Loader *loader, Registrations *found, Error *error);

/* Where discover_drivers looks. */
const char *discovery_source(const Loader *loader);

/* ROCm's own loader skips two kinds of registration that others take: a folder that is named
 * without a final slash, and a second library of one base name. It does not say who it is, so
 * where that matters, the report is held against what the loader gives in one process. */

bool some_driver_may_be_skipped(const Report *report);

/* Marks as ignored each such driver whose platforms `together` lacks, and takes those out. */
void drop_skipped_drivers(Arena *arena, Report *report, const Transcript *together);

/* The layers that a loader puts between an application and the drivers. */

/* Their libraries as "a, b", or NULL if none is set up. */
const char *layers_describe(Arena *arena);

/* The worker's end of the stream. Records are buffered until the next announcement, which is
 * written out at once: whatever happens inside a driver, the parent has all that came before. */

typedef struct {
    int descriptor;
    Text pending;
} Channel;

void channel_send(Channel *channel, RecordKind kind, uint32_t subject, int32_t code,
                  const void *payload, size_t size);
void channel_send_text(Channel *channel, RecordKind kind, uint32_t subject, const char *text);

/* Call it before each call into a driver. The argument may be NULL. */
void channel_announce(Channel *channel, const char *function, const char *argument);

/* What runs in a child: the only place where a driver is ever asked. */

#define WORKER_ROLE CHILD_ROLE("worker")

/* The orders are a packed Assignment. */
void worker_run(const Text *orders, int records);

/* The loader's functions, found with dlopen so that clreport starts on a machine without one.
 * Only a worker opens it, and never closes it. */

#define COMMON_ENTRY "clGetExtensionFunctionAddress" /* of loaders and drivers */

/* All from OpenCL 1.0, so that the oldest driver has them. */
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetExtensionFunctionAddress)                                                               \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clCreateContext)                                                                             \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateProgramWithSource)                                                                   \
    X(clBuildProgram)                                                                              \
    X(clGetProgramBuildInfo)                                                                       \
    X(clCreateKernel)                                                                              \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clCreateBuffer)                                                                              \
    X(clSetKernelArg)                                                                              \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clFinish)                                                                                    \
    X(clWaitForEvents)                                                                             \
    X(clGetEventProfilingInfo)                                                                     \
    X(clCreateKernelsInProgram)                                                                    \
    X(clGetKernelInfo)                                                                             \
    X(clGetSupportedImageFormats)                                                                  \
    X(clReleaseEvent)                                                                              \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseKernel)                                                                             \
    X(clReleaseProgram)                                                                            \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)

typedef struct {
#define MEMBER(name) __typeof__(name) *(name);
    OPENCL_FUNCTIONS(MEMBER)
#undef MEMBER
} OpenCL;

/* Asks a driver for one answer without believing anything it says about sizes. */

typedef struct {
    const OpenCL *cl;
    cl_platform_id platform;
    cl_device_id device; /* NULL to ask the platform */
    const cl_device_id *siblings;
    size_t sibling_count;
} Subject;

typedef struct {
    cl_int code;
    const char *fault; /* why an answer that claimed success is of no use */
    const void *bytes;
    size_t size;
} Reply;

/* Pointers in the answer become NUL-ended strings, and handles become uint32_t positions. */
Reply query_ask(Arena *arena, const Subject *subject, const Property *property);

/* Turns a driver's bytes into a typed value. */

/* Bytes that do not fit the type give an error value. NULL means that the driver said "not
 * applicable". The result does not refer to the bytes. */
const Value *decode_answer(Arena *arena, const Property *property, const void *bytes, size_t size);

/* The probes of --deep: they prove that a device works, using a few kilobytes of its memory. */

#define AFTER_FAILED_KERNEL "the single-precision kernel failed" /* a reason to skip */

/* Runs one device's probes and streams their outcomes. If an earlier worker died in one of them,
 * `fatal_probe` names it, and only the later ones run. */
void probes_run(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe, bool kernel_only);

/* What every probe works with: one device, a context on it, and how the current probe is going. */

typedef struct {
    Arena *arena;
    Channel *channel;
    const Subject *subject;
    const Answers *answers;
    cl_context context; /* kept from probe to probe: on a GPU, making one takes most of the time */
    /* The rest is of one probe. */
    cl_command_queue queue;
    cl_program program;
    VECTOR(cl_kernel) kernels;
    VECTOR(cl_mem) buffers;
    cl_int code;
    const char *message, *log;
} Trial;
void trial_close_context(Trial *trial);

/* Builds a user's files and asks what their kernels may do. It runs nothing. */

/* Each file is a probe of its own, with its own timeout. */
void probe_sources(Trial *trial, const KernelSources *sources);

/* The options of an OpenCL compiler, from --build-options or from a driver's variable. */

/* What a compiler or a driver printed, without the values that may be secrets: those of the options
 * in force, and those of the variables that a report has as digests. */
const char *compiler_options_hide(Arena *arena, const char *printed, const char *options);

/* The probe of --measure: it sizes each workload to the device, samples it, and notices a GPU that
 * another process is using. */

/* Sends the figures and then the outcome. They count only if that is a pass. */
void probe_speed(Trial *trial, bool with_fp64);

#define BUS_READER_ROLE CHILD_ROLE("bus")

/* Finds out what model/facts.h lists about this machine. */

/* Adds the facts to an empty map. `root` is as in os/root.h, and `labels` is a map of strings. */
void host_facts_gather(Node *host, const char *root, const Node *labels);

/* Finds the files of drivers that no worker has named. */

#define LIBRARY_FINDER_ROLE CHILD_ROLE("library")

/* The errand of library_find. The orders are a library's name. */
void library_finder_run(const Text *orders, int descriptor);

/* The real file that a loader would open for this name, or NULL. */
const char *library_find(Arena *arena, const char *name);

/* Adds the host fact "libraries", if a vendor whose hardware is here has a library that is
 * installed and not registered. The report must have its cards. */
void libraries_record(Arena *arena, Report *report, const char *root, Registrations registered);

#endif
