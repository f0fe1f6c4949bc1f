#include "collect/probes.h"

#include <inttypes.h>
#include <string.h>

#include "base/bounds.h"
#include "base/str.h"
#include "model/version.h"

enum { WORK_ITEMS = 256, LOG_EXCERPT = 1024, MOST_IMAGE_FORMATS = 1024 };

typedef struct {
    PropertyId probe;
    const char *type, *extension;
    uint32_t first_input; /* as high as the type is exact, so that a narrower one fails */
} Precision;

static const Precision precisions[] = {
    {DEEP_probe_kernel, "float", NULL, 1U << 22},
    {DEEP_probe_fp64, "double", "cl_khr_fp64", 1U << 30},
    {DEEP_probe_fp16, "half", "cl_khr_fp16", 1U << 9},
};

/* Everything that one probe creates, and how it is going. */
typedef struct {
    Arena *arena;
    Channel *channel;
    const Subject *subject;
    const OpenCL *cl;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_int code;
    const char *message, *log;
} Trial;

/* Announces a call and makes it. */
#define CALL(trial, function, ...)                                                                 \
    (channel_announce((trial)->channel, #function, NULL), (trial)->cl->function(__VA_ARGS__))

static bool succeeded(Trial *trial, cl_int code)
{
    trial->code = code;
    return code == CL_SUCCESS;
}

static bool was_created(Trial *trial, const void *object)
{
    if (trial->code == CL_SUCCESS && !object)
        trial->message = "the driver reported success but created nothing";
    return trial->code == CL_SUCCESS && object;
}

static bool create_context(Trial *trial)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)trial->subject->platform, 0};
    trial->context = CALL(trial, clCreateContext, properties, 1, &trial->subject->device, NULL,
                          NULL, &trial->code);
    return was_created(trial, trial->context);
}

/* Unannounced, so that the step that failed stays the build. */
static void fetch_build_log(Trial *trial)
{
    char *log = arena_alloc(trial->arena, MAX_ANSWER_BYTES + 1);
    if (trial->cl->clGetProgramBuildInfo(trial->program, trial->subject->device,
                                         CL_PROGRAM_BUILD_LOG, MAX_ANSWER_BYTES, log,
                                         NULL) == CL_SUCCESS)
        trial->log = str_trim(trial->arena, log, strnlen(log, LOG_EXCERPT));
}

static bool build_kernel(Trial *trial, const Precision *precision)
{
    const char *pragma =
        !precision->extension
            ? ""
            : arena_printf(trial->arena,
                           "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                           precision->extension, precision->extension);
    /* Volatile, or the compiler could do it all in integers. */
    const char *source = arena_printf(trial->arena,
                                      "%s"
                                      "kernel void probe(global uint *data)\n"
                                      "{\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    volatile %s x = data[i];\n"
                                      "    data[i] = (uint)(x * 2 + 1);\n"
                                      "}\n",
                                      pragma, precision->type);
    trial->program =
        CALL(trial, clCreateProgramWithSource, trial->context, 1, &source, NULL, &trial->code);
    if (!was_created(trial, trial->program))
        return false;
    if (!succeeded(trial, CALL(trial, clBuildProgram, trial->program, 1, &trial->subject->device,
                               "", NULL, NULL))) {
        fetch_build_log(trial);
        return false;
    }
    trial->kernel = CALL(trial, clCreateKernel, trial->program, "probe", &trial->code);
    return was_created(trial, trial->kernel);
}

static void send_preferred_multiple(Trial *trial)
{
    PropertyId id = DEEP_kernel_preferred_work_group_size_multiple;
    size_t multiple = 0;
    cl_int code = CALL(trial, clGetKernelWorkGroupInfo, trial->kernel, trial->subject->device,
                       property_table[id].query, sizeof multiple, &multiple, NULL);
    if (code == CL_SUCCESS)
        channel_send(trial->channel, RECORD_ANSWER, id, 0, &multiple, sizeof multiple);
    else
        channel_send(trial->channel, RECORD_ERROR, id, code, NULL, 0);
}

static bool check_result(Trial *trial, const uint32_t *data, uint32_t first_input)
{
    channel_announce(trial->channel, "checking the result", NULL);
    for (uint32_t i = 0; i < WORK_ITEMS; i++) {
        uint32_t expected = (first_input + i) * 2 + 1;
        if (data[i] != expected) {
            trial->message = arena_printf(trial->arena,
                                          "wrong result: work item %" PRIu32 " gave %" PRIu32
                                          " instead of %" PRIu32,
                                          i, data[i], expected);
            return false;
        }
    }
    return true;
}

static bool run_kernel(Trial *trial, uint32_t first_input)
{
    uint32_t data[WORK_ITEMS];
    size_t work_items = WORK_ITEMS;
    for (uint32_t i = 0; i < WORK_ITEMS; i++)
        data[i] = first_input + i;
    trial->buffer = CALL(trial, clCreateBuffer, trial->context,
                         CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof data, data, &trial->code);
    return was_created(trial, trial->buffer) &&
           succeeded(trial, CALL(trial, clSetKernelArg, trial->kernel, 0, sizeof(cl_mem),
                                 &trial->buffer)) &&
           succeeded(trial, CALL(trial, clEnqueueNDRangeKernel, trial->queue, trial->kernel, 1,
                                 NULL, &work_items, NULL, 0, NULL, NULL)) &&
           succeeded(trial, CALL(trial, clEnqueueReadBuffer, trial->queue, trial->buffer, CL_TRUE,
                                 0, sizeof data, data, 0, NULL, NULL)) &&
           check_result(trial, data, first_input);
}

static bool try_kernel(Trial *trial, const Precision *precision)
{
    if (!trial->context && !create_context(trial))
        return false;
    trial->queue =
        CALL(trial, clCreateCommandQueue, trial->context, trial->subject->device, 0, &trial->code);
    if (!was_created(trial, trial->queue) || !build_kernel(trial, precision))
        return false;
    if (precision->probe == DEEP_probe_kernel)
        send_preferred_multiple(trial);
    return run_kernel(trial, precision->first_input);
}

static bool add_image_formats(Trial *trial, uint32_t type, uint32_t access, Text *records)
{
    cl_image_format formats[MOST_IMAGE_FORMATS] = {{0}};
    cl_uint count = 0;
    cl_int code = CALL(
        trial, clGetSupportedImageFormats, trial->context, image_accesses.terms[access].value,
        (cl_mem_object_type)image_types.terms[type].value, MOST_IMAGE_FORMATS, formats, &count);
    /* How a driver says that it lacks this type or this access altogether. */
    if (code == CL_INVALID_VALUE)
        return true;
    for (cl_uint i = 0; code == CL_SUCCESS && i < SMALLER(count, MOST_IMAGE_FORMATS); i++) {
        ImageFormatRecord record = {type, access, formats[i].image_channel_order,
                                    formats[i].image_channel_data_type};
        text_add_bytes(records, &record, sizeof record);
    }
    return succeeded(trial, code);
}

/* OpenCL 1.2 brought every type but two, and 2.0 the last kind of access. */
static bool may_ask_about(uint64_t version, uint32_t type, uint32_t access)
{
    uint64_t object = image_types.terms[type].value;
    if (image_accesses.terms[access].value == CL_MEM_KERNEL_READ_AND_WRITE)
        return version >= VERSION_OF(2, 0, 0);
    return version >= VERSION_OF(1, 2, 0) || object == CL_MEM_OBJECT_IMAGE2D ||
           object == CL_MEM_OBJECT_IMAGE3D;
}

static bool list_image_formats(Trial *trial, const Answers *answers)
{
    uint64_t version = 0;
    version_from_banner(str_or(answers_text(answers, DEVICE_version), ""), &version);
    Text records = {0};
    bool listed = trial->context || create_context(trial);
    for (uint32_t type = 0; listed && type < image_types.count; type++)
        for (uint32_t access = 0; listed && access < image_accesses.count; access++)
            listed = !may_ask_about(version, type, access) ||
                     add_image_formats(trial, type, access, &records);
    if (listed)
        channel_send(trial->channel, RECORD_ANSWER, DEEP_image_formats, 0, records.data,
                     records.length);
    text_free(&records);
    return listed;
}

/* Keeps the context for the next probe: on a GPU, making one takes most of the time. */
static void release_kernel_objects(Trial *trial)
{
    if (trial->buffer)
        CALL(trial, clReleaseMemObject, trial->buffer);
    if (trial->kernel)
        CALL(trial, clReleaseKernel, trial->kernel);
    if (trial->program)
        CALL(trial, clReleaseProgram, trial->program);
    if (trial->queue)
        CALL(trial, clReleaseCommandQueue, trial->queue);
    *trial = (Trial){.arena = trial->arena,
                     .channel = trial->channel,
                     .subject = trial->subject,
                     .cl = trial->cl,
                     .context = trial->context};
}

static void send_outcome(Trial *trial, ProbeStatus status)
{
    Text payload = {0};
    text_add(&payload, str_or(trial->message, ""));
    text_add_char(&payload, '\0');
    text_add(&payload, str_or(trial->log, ""));
    channel_send(trial->channel, RECORD_OUTCOME, status, trial->code, payload.data, payload.length);
    text_free(&payload);
}

static const char *reason_to_skip(PropertyId probe, const Answers *answers, bool kernel_failed)
{
    if (!answers_number(answers, DEVICE_available, true))
        return "the device is not available";
    if (probe == DEEP_probe_images)
        return answers_number(answers, DEVICE_image_support, false) ? NULL
                                                                    : "images are not advertised";
    if (!answers_number(answers, DEVICE_compiler_available, true))
        return "the device has no compiler";
    if (probe == DEEP_probe_fp64 &&
        answers_list_has(answers, DEVICE_extensions, "cl_khr_fp64") != ANSWER_YES)
        return "cl_khr_fp64 is not advertised";
    if (probe == DEEP_probe_fp16 &&
        answers_list_has(answers, DEVICE_extensions, "cl_khr_fp16") != ANSWER_YES)
        return "cl_khr_fp16 is not advertised";
    return kernel_failed ? "the single-precision kernel failed" : NULL;
}

void probes_run(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe)
{
    Trial trial = {.arena = arena, .channel = channel, .subject = subject, .cl = subject->cl};
    bool kernel_failed = fatal_probe && *fatal_probe == DEEP_probe_kernel;
    for (size_t i = 0; i <= COUNT_OF(precisions); i++) {
        const Precision *precision = i < COUNT_OF(precisions) ? &precisions[i] : NULL;
        PropertyId probe = precision ? precision->probe : DEEP_probe_images;
        if (fatal_probe && probe <= *fatal_probe)
            continue;
        channel_send_text(channel, RECORD_PROBING, probe, NULL);
        ProbeStatus status = PROBE_SKIPPED;
        trial.message = reason_to_skip(probe, answers, kernel_failed);
        if (!trial.message)
            status =
                (precision ? try_kernel(&trial, precision) : list_image_formats(&trial, answers))
                    ? PROBE_PASSED
                    : PROBE_FAILED;
        kernel_failed |= probe == DEEP_probe_kernel && status == PROBE_FAILED;
        send_outcome(&trial, status);
        release_kernel_objects(&trial);
    }
    if (trial.context)
        CALL(&trial, clReleaseContext, trial.context);
}
