#include "cli/kernel_files.h"

#include "base/str.h"
#include "base/utf8.h"
#include "cli/messages.h"
#include "collect/includes.h"
#include "input/encoding.h"
#include "os/file.h"

static bool read_kernel(Includes *includes, const char *path, KernelSource *source, Error *error)
{
    Text bytes = {0};
    /* Reading one could wait for ever, before any --timeout starts. */
    if (!str_equal(path, "-") && file_kind(path) == FILE_SPECIAL)
        return FAIL(
            error,
            "it is a pipe or a device; give such a source on standard input, with --kernel -");
    if (!file_read(path, &bytes, error) || !includes_count_bytes(includes, bytes.length, error) ||
        !encoding_normalise(&bytes, error)) {
        text_free(&bytes);
        return false;
    }
    *source = (KernelSource){.file = utf8_repair_string(includes->arena, path),
                             .text = text_finish(&bytes, includes->arena)};
    return (*str_skip_blanks(source->text) || FAIL(error, "it is empty")) &&
           includes_digest(includes, path, source, error);
}

bool kernel_files_read(Arena *arena, const Strings *paths, KernelSources *kernels)
{
    KernelSource *sources = ARENA_ARRAY(arena, KernelSource, paths->count);
    Includes includes = {.arena = arena, .options = kernels->options};
    Error error;
    for (size_t i = 0; i < paths->count; i++) {
        if (!read_kernel(&includes, paths->items[i], &sources[i], &error)) {
            print_error(input_name(paths->items[i]), &error);
            return false;
        }
    }
    kernels->items = sources;
    kernels->count = paths->count;
    return true;
}
