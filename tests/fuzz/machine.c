#define _GNU_SOURCE 1
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "collect/collect.h"
#include "fuzz/machine.h"
#include "os/file.h"

#define CARD PCI_DEVICES "/0000:01:00.0/"

/* ci/fuzz has a seed in this order. */
static const char *const files[] = {
    CARD "class",
    CARD "vendor",
    CARD "device",
    CARD "revision",
    CARD "numa_node",
    CARD "current_link_width",
    CARD "resource",
    "/proc/driver/nvidia/gpus/0000:01:00.0/information",
    CARD "serial_number",
    CARD "unique_id",
    CARD "ras/umc_err_count",
    CARD "ras/gfx_err_count",
    CARD "hwmon/hwmon0/temp1_input",
    CARD "power/runtime_status",
};

static void make_folders_for(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static void write_files(Arena *arena, const char *root, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0, at = 0; i < COUNT_OF(files) && at < size; i++) {
        const uint8_t *divider = memchr(bytes + at, '\f', size - at);
        size_t end = divider ? (size_t)(divider - bytes) : size;
        char *path = arena_printf(arena, "%s%s", root, files[i]);
        make_folders_for(path);
        if (!scratch_write(path, bytes + at, end - at))
            abort();
        at = end + 1;
    }
}

static Strings run_bus_reader(Arena *arena, const char *root)
{
    const char *log = arena_printf(arena, "%soutput", root);
    int descriptor = open(log, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    Text request = {0}, output = {0};
    text_add(&request, root);
    bus_reader_run(&request, descriptor);
    text_free(&request);
    if (close(descriptor) != 0 || !file_read(log, &output, &(Error){0}))
        abort();
    return str_split(arena, text_finish(&output, arena), "\n");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void record_machine(Arena *arena, Report *report, const uint8_t *bytes, size_t size)
{
    enum { OPEN_FOLDERS = 16 };
    const char *root = scratch_make(arena);
    if (!root)
        abort();
    write_files(arena, root, bytes, size);
    if (size && symlink("nvidia", arena_printf(arena, "%s" CARD "driver", root)) != 0)
        abort();
    cards_record(arena, report, root, run_bus_reader(arena, root), &(Strings){0});
    nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
