/* The probes of --deep: they prove that a device works, using a few kilobytes of its memory. */
#include <inttypes.h>

#include "base/str.h"
#include "collect/probes/internal.h"

enum { MAX_IMAGE_FORMATS = 1024, WORK_ITEMS = 256 };

typedef struct {
    PropertyId id;
    /* This is near the largest that the type holds exactly, so that a narrower type fails. */
    uint32_t first_input;
    const char *type;      /* that its kernel computes in; NULL for the probe of image formats */
    const char *extension; /* that the type needs, or NULL */
} ProbeSpec;

/* The probes run in this order. */
static const ProbeSpec specs[] = {
    {DEEP_probe_kernel, 1U << 22, "float", NULL},
    {DEEP_probe_fp64, 1U << 30, "double", "cl_khr_fp64"},
    {DEEP_probe_fp16, 1U << 9, "half", "cl_khr_fp16"},
    {.id = DEEP_probe_images},
};

static bool add_image_formats(Probe *probe, uint32_t type, uint32_t access, Text *records)
{
    cl_image_format formats[MAX_IMAGE_FORMATS] = {{0}};
    cl_uint count = 0;
    cl_int code =
        CALL(probe, clGetSupportedImageFormats, probe->context, image_accesses.terms[access].value,
             (cl_mem_object_type)image_types.terms[type].value, MAX_IMAGE_FORMATS, formats, &count);
    /* A driver returns this code if it does not support this type or this access at all. */
    if (code == CL_INVALID_VALUE)
        return true;
    for (cl_uint i = 0; code == CL_SUCCESS && i < MIN(count, MAX_IMAGE_FORMATS); i++) {
        ImageFormatRecord record = {type, access, formats[i].image_channel_order,
                                    formats[i].image_channel_data_type};
        text_add_bytes(records, &record, sizeof record);
    }
    return probe_succeeded(probe, code);
}

/* OpenCL 1.2 added every image type except 2D and 3D, and 2.0 added read-write access. */
static bool may_ask_about(uint64_t version, uint32_t type, uint32_t access)
{
    uint64_t object = image_types.terms[type].value;
    if (image_accesses.terms[access].value == CL_MEM_KERNEL_READ_AND_WRITE)
        return version >= VERSION_OF(2, 0, 0);
    return version >= VERSION_OF(1, 2, 0) || object == CL_MEM_OBJECT_IMAGE2D ||
           object == CL_MEM_OBJECT_IMAGE3D;
}

static bool probe_images(Probe *probe)
{
    uint64_t version = 0;
    version_from_banner(str_or(answers_text(probe->answers, DEVICE_version), ""), &version);
    Text records = {0};
    bool listed = probe_open_context(probe);
    for (uint32_t type = 0; listed && type < image_types.count; type++)
        for (uint32_t access = 0; listed && access < image_accesses.count; access++)
            listed = !may_ask_about(version, type, access) ||
                     add_image_formats(probe, type, access, &records);
    if (listed)
        channel_send(probe->channel, RECORD_ANSWER, DEEP_image_formats, 0, records.data,
                     records.length);
    text_free(&records);
    return listed;
}

static cl_kernel build_kernel(Probe *probe, const char *type, const char *extension)
{
    const char *pragma =
        !extension ? ""
                   : arena_printf(probe->arena,
                                  "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                                  extension, extension);
    /* Without `volatile`, the compiler could do it all in integers. */
    const char *source = arena_printf(probe->arena,
                                      "%s"
                                      "kernel void probe(global uint *data)\n"
                                      "{\n"
                                      "    size_t i = get_global_id(0);\n"
                                      "    volatile %s x = data[i];\n"
                                      "    data[i] = (uint)(x * 2 + 1);\n"
                                      "}\n",
                                      pragma, type);
    if (!probe_open_queue(probe, 0) ||
        !probe_build(probe, caches_make_unique(probe->arena, source), ""))
        return NULL;
    return probe_make_kernel(probe, "probe");
}

static void send_preferred_multiple(Probe *probe, cl_kernel kernel)
{
    PropertyId id = DEEP_kernel_preferred_work_group_size_multiple;
    size_t multiple = 0;
    cl_int code = CALL(probe, clGetKernelWorkGroupInfo, kernel, probe->target->device,
                       property_table[id].query, sizeof multiple, &multiple, NULL);
    if (code == CL_SUCCESS)
        channel_send(probe->channel, RECORD_ANSWER, id, 0, &multiple, sizeof multiple);
    else
        channel_send(probe->channel, RECORD_ERROR, id, code, NULL, 0);
}

static bool check_result(Probe *probe, const uint32_t *data, uint32_t first_input)
{
    channel_announce(probe->channel, "checking the result", NULL);
    for (uint32_t i = 0; i < WORK_ITEMS; i++) {
        uint32_t expected = (first_input + i) * 2 + 1;
        if (data[i] != expected) {
            probe->message = arena_printf(probe->arena,
                                          "wrong result: work item %" PRIu32 " gave %" PRIu32
                                          " instead of %" PRIu32,
                                          i, data[i], expected);
            return false;
        }
    }
    return true;
}

static bool run_kernel(Probe *probe, cl_kernel kernel, uint32_t first_input)
{
    uint32_t data[WORK_ITEMS];
    size_t work_items = WORK_ITEMS;
    for (uint32_t i = 0; i < WORK_ITEMS; i++)
        data[i] = first_input + i;
    cl_mem buffer =
        probe_make_buffer(probe, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof data, data);
    return buffer && SUCCEEDS(probe, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer) &&
           SUCCEEDS(probe, clEnqueueNDRangeKernel, probe->queue, kernel, 1, NULL, &work_items, NULL,
                    0, NULL, NULL) &&
           SUCCEEDS(probe, clEnqueueReadBuffer, probe->queue, buffer, CL_TRUE, 0, sizeof data, data,
                    0, NULL, NULL) &&
           check_result(probe, data, first_input);
}

static bool run_probe(Probe *probe, const ProbeSpec *spec)
{
    if (!spec->type)
        return probe_images(probe);
    cl_kernel kernel = build_kernel(probe, spec->type, spec->extension);
    if (kernel && spec->id == DEEP_probe_kernel)
        send_preferred_multiple(probe, kernel);
    return kernel && run_kernel(probe, kernel, spec->first_input);
}

static const char *reason_to_skip(const Probe *probe, const ProbeSpec *spec, bool kernel_failed)
{
    const Answers *answers = probe->answers;
    if (!answers_number(answers, DEVICE_available, true))
        return "the device is not available";
    if (!spec->type)
        return answers_number(answers, DEVICE_image_support, false) ? NULL
                                                                    : "images are not advertised";
    if (!answers_number(answers, DEVICE_compiler_available, true))
        return "the device has no compiler";
    if (spec->extension &&
        answers_list_has(answers, DEVICE_extensions, spec->extension) != ANSWER_YES)
        return arena_printf(probe->arena, "%s is not advertised", spec->extension);
    return kernel_failed ? AFTER_FAILED_KERNEL : NULL;
}

static size_t first_to_run(const PropertyId *fatal_probe)
{
    for (size_t i = 0; fatal_probe && i < COUNT_OF(specs); i++)
        if (specs[i].id == *fatal_probe)
            return i + 1;
    return 0;
}

void probes_run(Probe *probe, const PropertyId *fatal_probe, bool first_only)
{
    bool kernel_failed = fatal_probe && *fatal_probe == DEEP_probe_kernel;
    for (size_t i = first_to_run(fatal_probe); i < (first_only ? 1 : COUNT_OF(specs)); i++) {
        const ProbeSpec *spec = &specs[i];
        channel_send_text(probe->channel, RECORD_PROBING, spec->id, NULL);
        probe->message = reason_to_skip(probe, spec, kernel_failed);
        ProbeStatus status = probe->message           ? PROBE_SKIPPED
                             : run_probe(probe, spec) ? PROBE_PASSED
                                                      : PROBE_FAILED;
        kernel_failed |= spec->id == DEEP_probe_kernel && status == PROBE_FAILED;
        probe_finish(probe, status);
    }
}
