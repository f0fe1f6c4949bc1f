/* The probes of --deep: they prove that a device works, using a few kilobytes of its memory. */
#include <inttypes.h>

#include "base/str.h"
#include "collect/probes/internal.h"

/* The probe that lists a device's image formats. */

enum { MAX_IMAGE_FORMATS = 1024 };

static bool add_image_formats(Trial *trial, uint32_t type, uint32_t access, Text *records)
{
    cl_image_format formats[MAX_IMAGE_FORMATS] = {{0}};
    cl_uint count = 0;
    cl_int code =
        CALL(trial, clGetSupportedImageFormats, trial->context, image_accesses.terms[access].value,
             (cl_mem_object_type)image_types.terms[type].value, MAX_IMAGE_FORMATS, formats, &count);
    /* This code is how a driver says that it lacks this type or this access altogether. */
    if (code == CL_INVALID_VALUE)
        return true;
    for (cl_uint i = 0; code == CL_SUCCESS && i < MIN(count, MAX_IMAGE_FORMATS); i++) {
        ImageFormatRecord record = {type, access, formats[i].image_channel_order,
                                    formats[i].image_channel_data_type};
        text_add_bytes(records, &record, sizeof record);
    }
    return trial_succeeded(trial, code);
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

static bool probe_images(Trial *trial)
{
    uint64_t version = 0;
    version_from_banner(str_or(answers_text(trial->answers, DEVICE_version), ""), &version);
    Text records = {0};
    bool listed = trial_open_context(trial);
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

/* The probes that build a small kernel, run it and check its result, one for each precision. */

enum { WORK_ITEMS = 256 };

static cl_kernel build_kernel(Trial *trial, const char *type, const char *extension)
{
    const char *pragma =
        !extension ? ""
                   : arena_printf(trial->arena,
                                  "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                                  extension, extension);
    /* Without `volatile`, the compiler could do it all in integers. */
    const char *source = arena_printf(trial->arena,
                                      "%s"
                                      "kernel void probe(global uint *data)\n"
                                      "{\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    volatile %s x = data[i];\n"
                                      "    data[i] = (uint)(x * 2 + 1);\n"
                                      "}\n",
                                      pragma, type);
    if (!trial_open_queue(trial, 0) ||
        !trial_build(trial, caches_make_unique(trial->arena, source), ""))
        return NULL;
    return trial_make_kernel(trial, "probe");
}

static void send_preferred_multiple(Trial *trial, cl_kernel kernel)
{
    PropertyId id = DEEP_kernel_preferred_work_group_size_multiple;
    size_t multiple = 0;
    cl_int code = CALL(trial, clGetKernelWorkGroupInfo, kernel, trial->subject->device,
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

/* The first input is as high as the type is exact, so that a narrower type fails. */
static bool run_kernel(Trial *trial, cl_kernel kernel, uint32_t first_input)
{
    uint32_t data[WORK_ITEMS];
    size_t work_items = WORK_ITEMS;
    for (uint32_t i = 0; i < WORK_ITEMS; i++)
        data[i] = first_input + i;
    cl_mem buffer =
        trial_make_buffer(trial, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof data, data);
    return buffer && SUCCEEDS(trial, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer) &&
           SUCCEEDS(trial, clEnqueueNDRangeKernel, trial->queue, kernel, 1, NULL, &work_items, NULL,
                    0, NULL, NULL) &&
           SUCCEEDS(trial, clEnqueueReadBuffer, trial->queue, buffer, CL_TRUE, 0, sizeof data, data,
                    0, NULL, NULL) &&
           check_result(trial, data, first_input);
}

static bool probe_single_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "float", NULL);
    if (!kernel)
        return false;
    send_preferred_multiple(trial, kernel);
    return run_kernel(trial, kernel, 1U << 22);
}

static bool probe_double_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "double", "cl_khr_fp64");
    return kernel && run_kernel(trial, kernel, 1U << 30);
}

static bool probe_half_precision(Trial *trial)
{
    cl_kernel kernel = build_kernel(trial, "half", "cl_khr_fp16");
    return kernel && run_kernel(trial, kernel, 1U << 9);
}

typedef struct {
    bool (*run)(Trial *trial);
    PropertyId id;
    bool needs_compiler, needs_images;
    const char *needs_extension;
} Probe;

/* The probes run in this order. */
static const Probe probes[] = {
    {probe_single_precision, DEEP_probe_kernel, .needs_compiler = true},
    {probe_double_precision, DEEP_probe_fp64, .needs_compiler = true,
     .needs_extension = "cl_khr_fp64"},
    {probe_half_precision, DEEP_probe_fp16, .needs_compiler = true,
     .needs_extension = "cl_khr_fp16"},
    {probe_images, DEEP_probe_images, .needs_images = true},
};

static const char *reason_to_skip(const Trial *trial, const Probe *probe, bool kernel_failed)
{
    const Answers *answers = trial->answers;
    if (!answers_number(answers, DEVICE_available, true))
        return "the device is not available";
    if (probe->needs_images && !answers_number(answers, DEVICE_image_support, false))
        return "images are not advertised";
    if (probe->needs_compiler && !answers_number(answers, DEVICE_compiler_available, true))
        return "the device has no compiler";
    if (probe->needs_extension &&
        answers_list_has(answers, DEVICE_extensions, probe->needs_extension) != ANSWER_YES)
        return arena_printf(trial->arena, "%s is not advertised", probe->needs_extension);
    return probe->needs_compiler && kernel_failed ? AFTER_FAILED_KERNEL : NULL;
}

static size_t first_to_run(const PropertyId *fatal_probe)
{
    for (size_t i = 0; fatal_probe && i < COUNT_OF(probes); i++)
        if (probes[i].id == *fatal_probe)
            return i + 1;
    return 0;
}

void probes_run(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe, bool kernel_only)
{
    Trial trial = {.arena = arena, .channel = channel, .subject = subject, .answers = answers};
    bool kernel_failed = fatal_probe && *fatal_probe == DEEP_probe_kernel;
    size_t end = kernel_only ? 1 : COUNT_OF(probes);
    for (size_t i = first_to_run(fatal_probe); i < end; i++) {
        const Probe *probe = &probes[i];
        channel_send_text(channel, RECORD_PROBING, probe->id, NULL);
        trial.message = reason_to_skip(&trial, probe, kernel_failed);
        ProbeStatus status = trial.message        ? PROBE_SKIPPED
                             : probe->run(&trial) ? PROBE_PASSED
                                                  : PROBE_FAILED;
        kernel_failed |= probe->id == DEEP_probe_kernel && status == PROBE_FAILED;
        trial_conclude(&trial, status);
    }
    trial_close_context(&trial);
}
