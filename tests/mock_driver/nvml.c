/* A stand-in for NVIDIA's management library. Its files are in the folder $MOCK_NVML:
 *
 *     ADDRESS/NAME    the answer of one function for one card; without it, "not supported"
 *     init            the same for nvmlInit_v2, which succeeds without it
 *     started         made by nvmlInit_v2, which in the real library opens every card
 *
 * An answer of "crash" or "hang" does that, and "error" fails. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, TOO_SMALL = 7, UNKNOWN = 999 };
enum { MAX_CARDS = 16, MAX_PATH_BYTES = 4096 };

static char answer[512];

static const char *path_of(const char *card, const char *name)
{
    static char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s/%s", getenv("MOCK_NVML"), card, name);
    return path;
}

static int read_answer(const char *card, const char *name)
{
    FILE *file = fopen(path_of(card, name), "r");
    if (!file)
        return NOT_SUPPORTED;
    answer[fread(answer, 1, sizeof answer - 1, file)] = '\0';
    fclose(file);
    if (strcmp(answer, "crash") == 0)
        raise(SIGSEGV);
    while (strcmp(answer, "hang") == 0)
        pause();
    return strcmp(answer, "error") == 0 ? UNKNOWN : SUCCESS;
}

static int read_text(const char *card, const char *name, char *text, uint32_t size)
{
    int status = read_answer(card, name);
    if (status != SUCCESS)
        return status;
    return (uint32_t)snprintf(text, size, "%s", answer) < size ? SUCCESS : TOO_SMALL;
}

/* `numbers` ends with NULL. */
static int read_numbers(const char *card, const char *name, uint32_t *const *numbers)
{
    int status = read_answer(card, name);
    for (char *at = answer; status == SUCCESS && *numbers; numbers++)
        **numbers = (uint32_t)strtoul(at, &at, 10);
    return status;
}

#define NUMBERS(...) ((uint32_t *const[]){__VA_ARGS__, NULL})
#define EXPORTED(name, ...)                                                                        \
    __attribute__((visibility("default"))) int name(__VA_ARGS__);                                  \
    int name(__VA_ARGS__)

EXPORTED(nvmlInit_v2, void)
{
    fclose(fopen(path_of(".", "started"), "w"));
    return read_answer(".", "init") == UNKNOWN ? UNKNOWN : SUCCESS;
}

EXPORTED(nvmlDeviceGetHandleByPciBusId_v2, const char *address, const char **card)
{
    static char addresses[MAX_CARDS][32];
    static size_t count;
    if (access(path_of(address, "."), F_OK) != 0 || count == MAX_CARDS)
        return NOT_FOUND;
    snprintf(addresses[count], sizeof addresses[count], "%s", address);
    *card = addresses[count++];
    return SUCCESS;
}

EXPORTED(nvmlDeviceGetSerial, const char *card, char *text, uint32_t size)
{
    return read_text(card, "serial", text, size);
}

EXPORTED(nvmlDeviceGetBoardPartNumber, const char *card, char *text, uint32_t size)
{
    return read_text(card, "part", text, size);
}

EXPORTED(nvmlDeviceGetTemperature, const char *card, uint32_t sensor, uint32_t *celsius)
{
    return sensor ? NOT_SUPPORTED : read_numbers(card, "temperature", NUMBERS(celsius));
}

EXPORTED(nvmlDeviceGetPowerManagementLimit, const char *card, uint32_t *milliwatts)
{
    return read_numbers(card, "requested", NUMBERS(milliwatts));
}

EXPORTED(nvmlDeviceGetEnforcedPowerLimit, const char *card, uint32_t *milliwatts)
{
    return read_numbers(card, "enforced", NUMBERS(milliwatts));
}

EXPORTED(nvmlDeviceGetPowerManagementDefaultLimit, const char *card, uint32_t *milliwatts)
{
    return read_numbers(card, "default", NUMBERS(milliwatts));
}

EXPORTED(nvmlDeviceGetTotalEccErrors, const char *card, uint32_t is_uncorrected,
         uint32_t is_aggregate, uint64_t *count)
{
    int status = is_aggregate ? NOT_SUPPORTED
                              : read_answer(card, is_uncorrected ? "uncorrected" : "corrected");
    if (status == SUCCESS)
        *count = strtoull(answer, NULL, 10);
    return status;
}

EXPORTED(nvmlDeviceGetRemappedRows, const char *card, uint32_t *corrected, uint32_t *uncorrected,
         uint32_t *is_pending, uint32_t *has_failed)
{
    return read_numbers(card, "rows", NUMBERS(corrected, uncorrected, is_pending, has_failed));
}

EXPORTED(nvmlDeviceGetMigMode, const char *card, uint32_t *current, uint32_t *pending)
{
    return read_numbers(card, "mig", NUMBERS(current, pending));
}

EXPORTED(nvmlDeviceGetComputeMode, const char *card, uint32_t *mode)
{
    return read_numbers(card, "compute", NUMBERS(mode));
}
