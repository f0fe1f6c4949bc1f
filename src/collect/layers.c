#include "collect/layers.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/root.h"

enum { MAX_LAYERS = 64 };

const char *layers_describe(Arena *arena)
{
    const char *folder = getenv("OPENCL_LAYER_PATH");
    Strings layers = str_split(arena, str_or(getenv("OPENCL_LAYERS"), ""), ":"), paths = {0};
    file_list_folder(arena, folder && *folder ? folder : "/etc/OpenCL/layers", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *text =
            str_ends(paths.items[i], ".lay") ? root_read(arena, NULL, paths.items[i]) : NULL;
        if (text)
            strings_add(arena, &layers, str_trim(arena, text, strcspn(text, "\n")));
    }
    return layers.count ? utf8_repair_string(arena, strings_join(arena, &layers, MAX_LAYERS))
                        : NULL;
}
