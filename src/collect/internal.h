/* The parent process never calls OpenCL. It sends an Assignment to a worker process for each
 * driver, and decodes the records that come back into a Transcript. Helper processes do the other
 * work that may block or crash. */
#ifndef CLREPORT_COLLECT_INTERNAL_H
#define CLREPORT_COLLECT_INTERNAL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <inttypes.h>

#include "collect/collect.h"
#include "os/process.h"

#define WORKER_ROLE CHILD_ROLE("worker")
#define BUS_READER_ROLE CHILD_ROLE("bus")
#define NVML_READER_ROLE CHILD_ROLE("nvml")
#define FIRMWARE_READER_ROLE CHILD_ROLE("firmware")
#define LIBRARY_FINDER_ROLE CHILD_ROLE("library")
#define EVIDENCE_READER_ROLE CHILD_ROLE("evidence")

/* drivers/protocol.c: a worker's assignment. */

typedef enum {
    SELECT_NONE, /* the loader probe, which hides every driver to identify the loader */
    SELECT_ONE,
    SELECT_FOLDER,
    SELECT_ALL, /* leave the environment as an application has it */
} Selection;

typedef enum {
    TASK_QUERY,
    TASK_PROBE,       /* query, then probe; the only task that is resumed after a crash */
    TASK_PROBE_FIRST, /* query, then run only the first probe */

    /* Device runs. The worker reports their one device as the first of the first platform. */
    TASK_BUILD,
    TASK_MEASURE,
} Task;

typedef struct {
    uint32_t platform, device;
    const char *name;      /* to check that the position still has the same device */
    KernelSources sources; /* for TASK_BUILD */
    bool with_fp64;        /* for TASK_MEASURE */
} DeviceRun;

enum { FOLDER_POCL, FOLDER_CACHE, FOLDER_TEMPORARY, CACHE_FOLDER_COUNT };

typedef struct {
    Task task;
    Selection selection;
    const char *library; /* for SELECT_ONE */
    const char *folder;  /* for SELECT_FOLDER */
    bool resumes;        /* an earlier worker died at `resume_after`; send only what follows */
    ProbePosition resume_after;
    DeviceRun device_run;
    const char
        *cache_folders[CACHE_FOLDER_COUNT]; /* where drivers may write; NULL for the default */
} Assignment;

/* Whether the task's programs must really be compiled. The workloads of --measure may be cached. */
bool assignment_bypasses_caches(const Assignment *assignment);
void assignment_pack(Text *input, const Assignment *assignment);
Assignment assignment_unpack(Arena *arena, const Text *input); /* its strings point into `input` */

/* drivers/protocol.c: a worker's results, each a Record followed by its payload. Both ends are the
 * same program, so the layout is native. The parent trusts none of it, because a driver can corrupt
 * the worker's memory and write to its descriptors. */

typedef enum {
    RECORD_STEP,        /* payload: the call that is about to be made */
    RECORD_LOADER,      /* subject: the query of a row of loader_facts; payload: its text */
    RECORD_LIBRARY,     /* payload: the driver's file, or else the loader's */
    RECORD_STATUS,      /* subject: a DriverStatus; payload: the detail */
    RECORD_PLATFORM,    /* subject: the position of the platform that later records describe */
    RECORD_DEVICE,      /* subject: likewise, the position of a device in that platform */
    RECORD_ANSWER,      /* subject: a PropertyId; payload: the driver's bytes */
    RECORD_ERROR,       /* subject: a PropertyId; code, or else the fault as payload */
    RECORD_PROBING,     /* subject: the PropertyId of the probe that starts */
    RECORD_OUTCOME,     /* subject: a ProbeStatus; code; payload: message NUL log */
    RECORD_KERNEL,      /* payload: the kernel_figures of a built kernel, then its name */
    RECORD_END,         /* the results are complete, and only unloading is left */
    RECORD_SETUP_ERROR, /* payload: why no driver can be queried */
    RECORD_UNLOADED,    /* the drivers' exit handlers have run, and only the kernel has work left */
} RecordKind;

#define RECORD_MAGIC UINT16_C(0xc1e0)

typedef struct {
    uint16_t magic, kind;
    uint32_t subject;
    int32_t code;
    uint32_t size;
} Record;

/* An element of the answer for image_formats. */
typedef struct {
    uint32_t type, access; /* positions in image_types and image_accesses */
    uint32_t channel_order, channel_type;
} ImageFormatRecord;

/* The answer for a measured figure, in the units of a Value. */
typedef struct {
    uint64_t number, spread;
} MeasurementRecord;

/* The worker's end of the stream, which buffers records until the next flush. */
typedef struct {
    int descriptor;
    Text pending;
} Channel;

void channel_send(Channel *channel, RecordKind kind, uint32_t subject, int32_t code,
                  const void *payload, size_t size);
void channel_send_text(Channel *channel, RecordKind kind, uint32_t subject, const char *text);
void channel_flush(Channel *channel);                    /* exits if the parent is gone */
void channel_send_when_unloaded(const Channel *channel); /* RECORD_UNLOADED */

/* Call this before each call into a driver. It flushes, so that after a crash the parent has every
 * earlier result and knows which call failed. The argument may be NULL. */
void channel_announce(Channel *channel, const char *function, const char *argument);

/* drivers/transcript.c and drivers/decode.c */

/* Does nothing after a crash or a timeout, so that a later worker cannot hide it. */
void transcript_set_status(Transcript *transcript, DriverStatus status, const char *detail,
                           const Property *during);
bool transcript_is_aborted(const Transcript *transcript); /* a worker crashed or timed out */

/* Returns an error value if the bytes do not fit the property's type, and NULL if they mean "not
 * applicable". The result does not refer to the bytes. */
const Value *decode_answer(Arena *arena, const Property *property, const void *bytes, size_t size);

/* supervisor.c: workers. */

typedef struct {
    Assignment assignment;
    Variables settings;   /* made before the worker starts, so that the dynamic linker sees them */
    bool is_for_evidence; /* it has one timeout for all its work, and room for a trace */
    Strings scratch;      /* folders that are removed when the job ends, in whatever way */
    Transcript transcript;
    const char *output; /* the start of what the driver printed */
    bool output_was_cut;
} Job;

/* Runs a worker and waits for it. The timeout covers the queries, and then each probe separately.
 * It fails only if the worker cannot be started or set up; a driver's failure is in the transcript.
 * A signal that interrupts the command is delayed until the worker has been killed. */
bool supervise(Arena *arena, Job *job, uint32_t timeout_ms, Error *error);

/* These do the same for several jobs in parallel, and let the caller do brief work in between. If
 * `standby` is a worker that is waiting for its input, the first job takes it over. */
typedef struct Supervisor Supervisor;
Supervisor *supervise_begin(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms,
                            Child *standby);
bool supervise_finish(Supervisor *supervisor, Error *error);

/* Returns the first and last lines of the driver's output for the report, with omissions marked. */
Strings job_messages(Arena *arena, const Job *job);

/* Cuts a line that is too long for a report, and marks the cut. */
const char *shorten_line(Arena *arena, const char *line);

/* supervisor.c: helper processes. A helper sends lines of text, which wait in a pipe while the
 * parent does other work. */

typedef struct {
    Child child;
    int64_t deadline;
} Helper;

enum { HELPER_TIMEOUT_MS = 1000 };

/* The input may be NULL. A helper that cannot be started sends no lines. */
Helper helper_start(const char *role, const char *input, uint32_t timeout_ms);

/* The helper calls this, from any thread, to send one line. */
void helper_send(int descriptor, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* Waits until the helper exits or times out, kills it, and returns its lines. */
Strings helper_finish(Arena *arena, Helper *helper);

/* device_runs.c */

/* Performs --kernel and --measure on each device of a finished job, and adds the answers to its
 * transcript. It fails only as `supervise` does. */
bool device_runs_perform(Arena *arena, const CollectOptions *options, Job *job, Strings *notices,
                         Error *error);

/* drivers/discovery.c */

typedef enum {
    LOADER_OCL_ICD,
    LOADER_KHRONOS, /* and those derived from it, such as CUDA's */
} LoaderKind;

typedef struct {
    LoaderKind kind;
    const char *default_folder;
    bool reads_subfolders;
    bool is_unidentified; /* CUDA's, ROCm's or an old one, which differ but give no name */
} Loader;

typedef struct {
    const char *library; /* the exact bytes that the loader would open */
    Driver driver;       /* DRIVER_OK unless there is no point in loading it */
} Registration;

typedef VECTOR(Registration) Registrations;

/* `facts` are the loader's own answers, and `path` is its file or NULL. */
Loader loader_identify(Arena *arena, const Node *facts, const char *path);

/* Lists the drivers that this loader would give an application. It fails if a folder exists but
 * cannot be read, since the list would be incomplete. */
bool discover_drivers(Arena *arena, const Loader *loader, Registrations *found, Error *error);
const char *discovery_source(const Loader *loader); /* where discover_drivers looks */

/* Leaves only the driver that --driver names, which may be a file that is not registered. It fails
 * unless exactly one fits. */
bool choose_driver(Arena *arena, const Loader *loader, const char *name,
                   Registrations *registrations, Error *error);

/* ROCm's loader skips two kinds of registration that others accept: a folder that is named without
 * a final slash, and a second library with the same base name. It does not identify itself, so in
 * those cases the report is compared with what the loader lists in one process. */
bool some_driver_may_be_skipped(const Report *report);

/* Marks each such driver as ignored if `together` lacks its platforms, and removes those. */
void drop_skipped_drivers(Arena *arena, Report *report, const Transcript *together);

/* Returns the libraries of the loader's layers as "a, b", or NULL if there are none. */
const char *layers_describe(Arena *arena);

/* Returns the real path of the file that a loader would open for this name, or NULL. */
const char *library_find(Arena *arena, const char *name);
void library_finder_run(const Text *input, int descriptor); /* its helper; the input is the name */

/* Adds the host fact "libraries" if the host has a vendor's hardware, and that vendor's library is
 * installed but not registered. The report must already have its cards. */
void libraries_record(Arena *arena, Report *report, const char *root, Registrations registered);

/* drivers/query.c: the loader is opened at run time, so that clreport starts without one. */

#define COMMON_ENTRY "clGetExtensionFunctionAddress" /* exported by loaders and drivers alike */

/* These are all from OpenCL 1.0, so that the oldest driver has them. */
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

typedef struct {
    const OpenCL *cl;
    cl_platform_id platform;
    cl_device_id device;          /* NULL to query the platform */
    const cl_device_id *siblings; /* all the devices of the platform */
    size_t sibling_count;
} QueryTarget;

typedef struct {
    cl_int code;
    const char *fault; /* why the answer is unusable although the call succeeded */
    const void *bytes;
    size_t size;
} Reply;

bool opencl_open(OpenCL *cl, Error *error);

/* Stores an address from dlsym in a function pointer, for which ISO C has no cast. */
bool opencl_bind(void *function_pointer, void *address);

/* Pointers in the answer become NUL-terminated strings, and handles become uint32_t positions. */
Reply query_ask(Arena *arena, const QueryTarget *target, const Property *property);

/* drivers/worker.c */

void worker_run(const Text *input, int records); /* the input is a packed Assignment */

/* probes/: what a worker runs on a device for --deep, --kernel and --measure. */

#define AFTER_FAILED_KERNEL "the single-precision kernel failed" /* a reason to skip a probe */

typedef struct {
    Arena *arena;
    Channel *channel;
    const QueryTarget *target;
    const Answers *answers;
    cl_context context; /* shared by a device's probes, since a GPU is slow to create one */

    /* These members belong to the current probe. */
    cl_command_queue queue;
    cl_program program;
    VECTOR(cl_kernel) kernels;
    VECTOR(cl_mem) buffers;
    cl_int code;
    const char *message, *log;
} Probe;

/* Runs the probes of --deep and sends their outcomes. If an earlier worker died in one of them,
 * `fatal_probe` names it, and only the later ones run. */
void probes_run(Probe *probe, const PropertyId *fatal_probe, bool first_only);

/* Builds each file as a separate probe, with its own timeout. */
void probe_user_kernels(Probe *probe, const KernelSources *sources);

/* Sends the measured figures and then the outcome. The figures count only if it is a pass. */
void probe_speed(Probe *probe, bool with_fp64);
void probe_close_context(Probe *probe);

/* A cached program does not prove that the compiler, the linker and the headers still work, so a
 * worker must neither read nor fill drivers' caches. The parent first creates private folders,
 * which it adds to `made` for removal. The worker then sets its variables before it loads a driver.
 */
void caches_make_folders(Arena *arena, const char *folders[CACHE_FOLDER_COUNT], Strings *made);
void caches_bypass(const char *const folders[CACHE_FOLDER_COUNT]);

/* Returns a compiler's or a driver's output without the values that may be secrets: those of the
 * compiler options, and those of the variables that a report stores as digests. */
const char *compiler_options_redact(Arena *arena, const char *printed, const char *options);

/* machine/host.c */

Variables environment_list(Arena *arena);      /* sorted */
const char *environment_get(const char *name); /* NULL if the variable is unset or empty */

/* Adds the host's facts to an empty map. `root` is the sysroot or NULL, and `labels` maps to
 * strings. */
void host_facts_gather(Node *host, const char *root, const Node *labels);

/* machine/card_facts.c: any of these reads can block if a card hangs. */

#define OWN_NODE "node" /* the key of a device node that belongs to one card alone */

enum { MAX_CELSIUS = 200 };

typedef struct {
    Arena *arena;
    const char *root; /* the sysroot, or NULL */
    const char *folder;
    Strings *refused;      /* receives the paths that are not regular files */
    const char *known_ids; /* the text of pci.ids, or NULL */
} PciDevice;
typedef VECTOR(PciDevice) PciDevices;

PciDevices pci_list_devices(Arena *arena, const char *root); /* empty if the bus cannot be read */

typedef struct CardSource CardSource;
struct CardSource {
    const char *key; /* of its fact in model/table/card.def, or a description of several facts */
    /* Adds facts to a map as strings, with numbers in decimal. */
    void (*read)(const CardSource *source, PciDevice card, Node *facts);
    const char *file;
    uint64_t maximum; /* of a valid number */
    bool wakes_card;
};

/* The sources that the kernel answers from memory come before those that access the card. */
extern const CardSource card_sources[];
extern const size_t card_source_count;

Tristate pci_is_card(PciDevice device); /* a GPU or an accelerator that could compute */
bool pci_is_nvswitch(PciDevice device);
bool pci_is_asleep(PciDevice device);
bool pci_uses_nvidia_module(PciDevice card);
void pci_read_nvidia_information(PciDevice card, Node *facts); /* one of the sources */

/* These leave out what is no answer: UINT64_MAX, a placeholder, or text that is not one line. */
void card_add_number(Node *facts, const char *key, uint64_t number);
void card_add_text(Node *facts, const char *key, const char *text);

/* machine/cards.c */

Access node_access(Arena *arena, const char *root, const char *path);

/* Sets a fact that a helper sent as "KEY VALUE". */
void card_set_fact(Arena *arena, Card *card, const char *line);

/* machine/nvidia.c */

/* NVIDIA's OpenCL takes about this long to start, so a library that hangs costs little. */
enum { NVIDIA_TIMEOUT_MS = 250 };

/* The two helpers. The first takes no input, and the second the sysroot. */
void nvml_reader_run(const Text *input, int descriptor);
void firmware_reader_run(const Text *input, int descriptor);

/* Finishes the first helper, if it was started, and runs the second if a card needs it. Call it
 * once the drivers have run and the report has its cards. */
void nvidia_record(Arena *arena, Report *report, const char *root, Helper *nvml, Strings *notices);

/* evidence/: what every collection looks for, since the drivers' answers give no sign of it. */

/* Where no driver lists a GPU, observes those that are not on the PCI bus. */
void other_gpus_record(Arena *arena, Report *report, const char *root);

/* Where a card lacks its node, observes whether this is a container, which makes that normal. */
void container_record(Arena *arena, Report *report, const char *root);

/* Observes the drivers that the loader of the active conda environment would not find. */
void conda_record(Arena *arena, Report *report);

#endif
