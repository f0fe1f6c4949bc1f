#include "cli/messages.h"

#include "base/str.h"
#include "base/utf8.h"
#include "os/file.h"

void print_message(const char *pattern, ...)
{
    Text message = {0}, line = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&message, pattern, arguments);
    va_end(arguments);
    text_add(&line, "clreport: ");
    utf8_add_visible(&line, message.data);
    text_add_char(&line, '\n');
    file_write_all(STANDARD_ERROR, line.data, line.length);
    text_free(&message);
    text_free(&line);
}

const char *input_name(const char *path)
{
    return str_equal(path, "-") ? "standard input" : path;
}

const char *error_describe(Arena *arena, const char *path, const Error *error)
{
    Text words = {0};
    if (path) {
        text_add(&words, path);
        if (error->place.line)
            text_printf(&words, ":%u", error->place.line);
        if (error->place.column)
            text_printf(&words, ":%u", error->place.column);
        text_add(&words, ": ");
    }
    text_add(&words, error->cause);
    const char *described = utf8_repair_string(arena, words.data);
    text_free(&words);
    return described;
}

void print_error(const char *path, const Error *error)
{
    Arena scratch = {0};
    print_message("%s", error_describe(&scratch, path, error));
    arena_free(&scratch);
}
