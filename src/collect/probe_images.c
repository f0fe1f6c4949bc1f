#include "collect/probe_images.h"

#include "base/str.h"
#include "model/version.h"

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

bool probe_images(Trial *trial)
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
