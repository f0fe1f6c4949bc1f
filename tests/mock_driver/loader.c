/* A loader that does not name itself, with the habits of two that Debian lacks. Like the newest
 * Khronos loader, it drops a platform that fails to give its extensions, or to say whether it is
 * unloadable. With MOCK_LOADER_IS_ROCM set, it needs a final slash in OCL_ICD_VENDORS and skips a
 * second library of one base name. It passes on queries only; other files supply the rest.
 */
#include "mock.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, TEXT_SIZE = 4096, PLATFORM_UNLOADABLE = 0x0921 };

static cl_platform_id found[MAX_PLATFORMS];
static char base_names[MAX_PLATFORMS][TEXT_SIZE];
static cl_uint found_count;

#define DISPATCH(handle) (((const Object *)(handle))->dispatch)

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return DISPATCH(platform)->clGetPlatformInfo(platform, param_name, param_value_size,
                                                 param_value, param_value_size_ret);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    return DISPATCH(platform)->clGetDeviceIDs(platform, device_type, num_entries, devices,
                                              num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return DISPATCH(device)->clGetDeviceInfo(device, param_name, param_value_size, param_value,
                                             param_value_size_ret);
}

static bool is_acceptable(cl_platform_id platform)
{
    char text[TEXT_SIZE];
    if (clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, sizeof text, text, NULL) ||
        (strstr(text, "cl_khr_icd_unloadable") &&
         clGetPlatformInfo(platform, PLATFORM_UNLOADABLE, sizeof text, text, NULL)))
        return false;
    return !clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof text, text, NULL);
}

static void add_library(const char *path)
{
    const char *base_name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (cl_uint i = 0; getenv("MOCK_LOADER_IS_ROCM") && i < found_count; i++)
        if (strcmp(base_names[i], base_name) == 0)
            return;
    void *library = dlopen(path, RTLD_NOW), *(*get_address)(const char *);
    void *address = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    if (!address)
        return;
    cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *);
    memcpy(&get_address, &address, sizeof address);
    address = get_address("clIcdGetPlatformIDsKHR");
    memcpy(&get_platforms, &address, sizeof address);
    if (found_count < MAX_PLATFORMS && !get_platforms(1, &found[found_count], NULL) &&
        is_acceptable(found[found_count]))
        snprintf(base_names[found_count++], TEXT_SIZE, "%s", base_name);
}

static void add_folder(const char *folder)
{
    char text[TEXT_SIZE];
    glob_t files = {0};
    if (getenv("MOCK_LOADER_IS_ROCM") && *folder && folder[strlen(folder) - 1] != '/')
        return;
    snprintf(text, sizeof text, "%s/*.icd", folder);
    glob(text, 0, NULL, &files);
    /* Backwards, since a real loader goes by the order on the disk and not by the alphabet. */
    for (size_t i = files.gl_pathc; i--;) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        if (file && fscanf(file, "%4095s", text) == 1)
            add_library(text);
        if (file)
            fclose(file);
    }
    globfree(&files);
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    const char *library = getenv("OCL_ICD_FILENAMES"), *folder = getenv("OCL_ICD_VENDORS");
    bool is_first = found_count == 0;
    if (is_first && library)
        add_library(library);
    if (is_first && folder)
        add_folder(folder);
    for (cl_uint i = 0; platforms && i < found_count && i < num_entries; i++)
        platforms[i] = found[i];
    if (num_platforms)
        *num_platforms = found_count;
    return found_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    (void)func_name;
    return NULL;
}
