/* An application for the replay tests. It prints what its calls return, one "name result" a line,
 * and then every answer in the layout of the recordings' answers.tsv. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 8, ROUNDS = 2000, FIRST_QUERY = 0x0900, LAST_QUERY = 0x4300, ROOM = 1 << 16 };

/* Each thread is the first to call OpenCL, as far as it knows. */
static void *count_disagreements(void *result)
{
    char first[256] = "", name[256] = "";
    for (int round = 0; round < ROUNDS; round++) {
        cl_platform_id platform = NULL;
        cl_device_id device = NULL;
        *(int *)result +=
            clGetPlatformIDs(1, &platform, NULL) ||
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ||
            clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, round ? name : first, NULL) ||
            (round && strcmp(first, name) != 0);
    }
    return NULL;
}

static void try_threads(void)
{
    pthread_t threads[THREADS];
    int disagreements[THREADS] = {0}, total = 0;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_disagreements, &disagreements[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        total += disagreements[i];
    }
    printf("thread_disagreements %d\n", total);
}

static void try_type(cl_platform_id platform, const char *name, cl_device_type type)
{
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, type, 0, NULL, &count);
    printf("%s %d\n", name, code == CL_SUCCESS ? (int)count : code);
}

static void try_calls(cl_platform_id platform, cl_device_id device)
{
    char tiny[2] = "?";
    cl_int code = 0;
    cl_platform_id owner = NULL;
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_uint count;
    printf("short_buffer %d\n", clGetDeviceInfo(device, CL_DEVICE_NAME, 1, tiny, NULL));
    printf("short_buffer_untouched %d\n", *tiny == '?');
    printf("no_buffer_no_size %d\n", clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, NULL));
    printf("unknown_query %d\n", clGetDeviceInfo(device, 0x7777, sizeof tiny, tiny, NULL));
    printf("platform_as_device %d\n",
           clGetDeviceInfo((cl_device_id)platform, CL_DEVICE_NAME, 0, NULL, NULL));
    printf("no_room_for_devices %d\n",
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &device, NULL));
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &owner, NULL);
    printf("own_platform %d\n", owner == platform);
    printf("retain %d\nrelease %d\n", clRetainDevice(device), clReleaseDevice(device));
    printf("sub_devices %d\n", clCreateSubDevices(device, equally, 0, NULL, &count));
    printf("context %d\n", clCreateContext(NULL, 1, &device, NULL, NULL, &code) ? 0 : code);
    printf("context_from_type %d\n",
           clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, &code) ? 0 : code);
    printf("buffer_of_no_context %d\n",
           clCreateBuffer((cl_context)device, 0, 1, NULL, &code) ? 0 : code);
    printf("finish_of_no_queue %d\n", clFinish((cl_command_queue)device));
}

static void print_answers(cl_platform_id platform, cl_device_id device)
{
    static unsigned char bytes[ROOM];
    for (cl_uint query = FIRST_QUERY; query < LAST_QUERY; query++) {
        size_t size = 0;
        if (device ? clGetDeviceInfo(device, query, ROOM, bytes, &size)
                   : clGetPlatformInfo(platform, query, ROOM, bytes, &size))
            continue;
        printf("%s\t0x%04X\t%zu\t", device ? "device\t0.0" : "platform\t0", query, size);
        for (size_t i = 0; i < size; i++)
            printf("%02x", bytes[i]);
        putchar('\n');
    }
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    try_threads();
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    try_type(platform, "all", CL_DEVICE_TYPE_ALL);
    try_type(platform, "default", CL_DEVICE_TYPE_DEFAULT);
    try_type(platform, "gpus", CL_DEVICE_TYPE_GPU);
    try_type(platform, "cpus", CL_DEVICE_TYPE_CPU);
    try_type(platform, "accelerators", CL_DEVICE_TYPE_ACCELERATOR);
    try_type(platform, "custom", CL_DEVICE_TYPE_CUSTOM);
    try_type(platform, "invalid_type", 1 << 20);
    try_calls(platform, device);
    print_answers(platform, NULL);
    print_answers(platform, device);
    return 0;
}
