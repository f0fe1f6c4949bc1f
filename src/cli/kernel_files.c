#include "cli/kernel_files.h"

#include "base/str.h"
#include "base/utf8.h"
#include "cli/messages.h"
#include "input/encoding.h"
#include "os/file.h"

static bool read_kernel(Arena *arena, const char *path, KernelSource *source, Error *error)
{
    Text bytes = {0};
    bool is_read = file_read(path, &bytes, error) && encoding_normalise(&bytes, error);
    *source = (KernelSource){utf8_repair_string(arena, path), text_finish(&bytes, arena)};
    return is_read && (*str_skip_blanks(source->text) || FAIL(error, "it is empty"));
}

bool kernel_files_read(Arena *arena, const Strings *paths, KernelSources *kernels)
{
    KernelSource *sources = ARENA_ARRAY(arena, KernelSource, paths->count);
    Error error;
    for (size_t i = 0; i < paths->count; i++) {
        if (!read_kernel(arena, paths->items[i], &sources[i], &error)) {
            say_error(input_name(paths->items[i]), &error);
            return false;
        }
    }
    kernels->items = sources;
    kernels->count = paths->count;
    return true;
}
