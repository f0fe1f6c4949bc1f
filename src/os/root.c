#include "os/root.h"

#include <string.h>
#include <unistd.h>

#include "base/str.h"

enum { MAX_LINKS = 40 }; /* as in Linux */

const char *root_real_path(Arena *arena, const char *root, const char *path)
{
    const char *real = "";
    for (int links = 0; *(path += strspn(path, "/"));) {
        const char *name = arena_substring(arena, path, strcspn(path, "/"));
        path += strlen(name);
        if (str_equal(name, "..") && *real)
            real = arena_substring(arena, real, (size_t)(str_basename(real) - real) - 1);
        if (str_equal(name, "..") || str_equal(name, "."))
            continue;
        const char *target =
            file_link_target(arena, arena_printf(arena, "%s%s/%s", str_or(root, ""), real, name));
        if (!target) {
            real = arena_printf(arena, "%s/%s", real, name);
            continue;
        }
        if (++links > MAX_LINKS)
            return NULL;
        real = *target == '/' ? "" : real;
        path = arena_printf(arena, "%s%s", target, path);
    }
    return *real ? real : "/";
}

const char *root_locate(Arena *arena, const char *root, const char *path)
{
    if (!root)
        return path;
    const char *real = root_real_path(arena, root, path);
    return real ? arena_printf(arena, "%s%s", root, real) : "";
}

FileKind root_kind(Arena *arena, const char *root, const char *path)
{
    return file_kind(root_locate(arena, root, path));
}

const char *root_read(Arena *arena, const char *root, const char *path)
{
    path = root_locate(arena, root, path);
    int descriptor = file_kind(path) == FILE_REGULAR ? file_open(path) : -1;
    if (descriptor < 0)
        return NULL;
    Text contents = {0};
    ptrdiff_t size;
    do
        size = file_read_some(descriptor, &contents);
    while (size > 0 && contents.length <= MAX_SYSTEM_FILE_BYTES);
    close(descriptor);
    const char *text =
        size ? "" : str_trim(arena, contents.data, strnlen(contents.data, contents.length));
    text_free(&contents);
    return *text ? text : NULL;
}

const char *root_link_name(Arena *arena, const char *root, const char *folder, const char *link)
{
    const char *target = file_link_target(
        arena, arena_printf(arena, "%s/%s", root_locate(arena, root, folder), link));
    return target ? str_basename(target) : NULL;
}

bool root_list(Arena *arena, const char *root, const char *folder, Strings *names)
{
    size_t first = names->count;
    if (!file_list_folder(arena, root_locate(arena, root, folder), names))
        return false;
    for (size_t i = first; i < names->count; i++)
        names->items[i] = str_basename(names->items[i]);
    return true;
}
