/* The mock's compiler, which only finds the names of kernels. Faults of a source with the word
 * "double" are at "double", and those of one with "fragile" at "fragile". At "registers", "spill"
 * halves a kernel's work group and gives it private memory. At "source", "keep" appends each source
 * to the file "sources", and "litter" leaves a file in XDG_CACHE_HOME and in TMPDIR. At "options",
 * "echo" prints them. A source's first reqd_work_group_size and "local char[N]" are those of all
 * its kernels. */
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The mock has no use for most of what these functions are given. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

#define KERNEL "kernel void "

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code)
{
    Object *program = create(__func__, context, code);
    if (program)
        program->text = strdup(strings[0]);
    return (cl_program)program;
}

static void append(const char *folder, const char *name, const char *text)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    FILE *file = fopen(path, "a");
    if (file) {
        fprintf(file, "%s\f", text);
        fclose(file);
    }
}

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    Object *program = (Object *)handle;
    const char *where = strstr(program->text, "fragile")  ? "fragile"
                        : strstr(program->text, "double") ? "double"
                                                          : __func__;
    if (has_fault("source", program, "keep"))
        append(".", "sources", program->text);
    if (has_fault("source", program, "litter")) {
        append(getenv("XDG_CACHE_HOME"), "litter", "");
        append(getenv("TMPDIR"), "litter", "");
    }
    if (has_fault("options", program, "echo"))
        fprintf(stderr, "options: %s\n", options);
    program->has_failed = has_fault(where, program, "error");
    return program->has_failed ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query,
                             size_t room, void *log, size_t *size)
{
    if (((Object *)program)->has_failed)
        snprintf(log, room, "error: mock compiler in /home/someone/cache\n%2000s",
                 "the end of a long log");
    return CL_SUCCESS;
}

/* Leaves the numbers as they are if the source lacks `start`. */
static void read_numbers(const char *source, const char *start, size_t *numbers, size_t count)
{
    char *at = strstr(source, start);
    for (size_t i = 0; at && i < count; i++)
        numbers[i] = strtoul(at + (i ? 1 : strlen(start)), &at, 10);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    Object *kernel = create(__func__, program, code);
    if (kernel) {
        kernel->text = strdup(name);
        kernel->text[strcspn(name, "(")] = '\0';
        kernel->local_bytes = 4096;
        read_numbers(((Object *)program)->text, "local char[", &kernel->local_bytes, 1);
        read_numbers(((Object *)program)->text, "reqd_work_group_size(", kernel->required, 3);
    }
    return (cl_kernel)kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count)
{
    cl_uint found = 0;
    cl_int code = CL_SUCCESS;
    for (const char *at = ((Object *)program)->text; (at = strstr(at, KERNEL)); found++) {
        at += strlen(KERNEL);
        if (found < room)
            kernels[found] = clCreateKernel(program, at, &code);
    }
    if (count)
        *count = found;
    return code;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info query, size_t room, void *name,
                       size_t *size)
{
    snprintf(name, room, "%s", ((Object *)kernel)->text);
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info query, size_t room, void *answer,
                                size_t *size)
{
    bool spills = has_fault("registers", kernel, "spill");
    if (query == CL_KERNEL_PRIVATE_MEM_SIZE)
        *(cl_ulong *)answer = spills ? 96 : 0;
    else if (query == CL_KERNEL_LOCAL_MEM_SIZE)
        *(cl_ulong *)answer = ((Object *)kernel)->local_bytes;
    else if (query == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
        memcpy(answer, ((Object *)kernel)->required, room);
    else if (query == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)answer = spills ? 512 : 1024;
    else
        *(size_t *)answer = 64;
    return CL_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
