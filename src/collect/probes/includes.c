/* Follows the #include lines of a user's source to compute its digest. No condition is evaluated,
 * and compilers search in different orders, so every file that a line could name counts. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "collect/probes/internal.h"
#include "format/format.h"
#include "os/file.h"

enum {
    MAX_DEPTH = 200,    /* as in Clang */
    MAX_STEPS = 500000, /* directives and paths that are looked at */
    MAX_NAME_BYTES = 4096,
};

/* `#include "file"`, `#include macro` or `#define macro "file"`. */
typedef struct {
    const char *macro, *file;
} Directive;

typedef struct {
    uint64_t hash;
    VECTOR(Directive) directives;
} Header;

/* The state for one source. */
typedef struct {
    Includes *shared;
    KernelSource *source;
    Arena arena;
    Strings folders; /* each ends with a slash */
    Map macros;      /* from a macro to the Strings that it was defined as */
    Map seen;
    uint64_t hash;
    bool has_includes;
    uint32_t depth;
    Error *error;
} Walk;

bool includes_count_bytes(Includes *includes, size_t size, Error *error)
{
    includes->bytes += size;
    return includes->bytes <= MAX_INPUT_BYTES ||
           FAIL(error, "the kernel files and their headers are together over the limit of %d MiB",
                MAX_INPUT_MIB);
}

static bool count_step(Walk *walk)
{
    return ++walk->shared->steps <= MAX_STEPS ||
           FAIL(walk->error, "finding the included files takes more than the limit of %d steps",
                MAX_STEPS);
}

/* Removes the first `dropped` bytes of each occurrence of a pair of bytes. */
static void drop_from_pairs(Text *text, const char *pair, size_t dropped)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == pair[0] && text->data[i + 1] == pair[1])
            i += dropped - 1;
        else
            text->data[kept++] = text->data[i];
    }
    text_truncate(text, kept);
}

/* Skips blanks and block comments, but no end of a line outside them. */
static const char *skip_space(const char *at)
{
    for (at += strspn(at, " \t\v\f"); at[0] == '/' && at[1] == '*'; at += strspn(at, " \t\v\f")) {
        for (at += 2; *at && !(at[0] == '*' && at[1] == '/');)
            at++;
        at += *at ? 2 : 0;
    }
    return at;
}

/* Literals are skipped whole, since they may hold what looks like the start of a comment. */
static const char *next_line(const char *at)
{
    while (*(at += strcspn(at, "\n/\"'")) && *at != '\n') {
        char first = *at++;
        if (first == '/') {
            at = *at == '*' ? skip_space(at - 1) : *at == '/' ? at + strcspn(at, "\n") : at;
            continue;
        }
        while (*at && *at != '\n' && *at != first)
            at += *at == '\\' && at[1] ? 2 : 1;
        at += *at == first;
    }
    return at + (*at == '\n');
}

/* The scan_ functions skip the token that they return. Its length is 0 if there is none. */
typedef struct {
    const char *start;
    size_t length;
} Token;

static Token scan_word(const char **cursor)
{
    Token word = {*cursor, 0};
    while (is_word_char(word.start[word.length]))
        word.length++;
    *cursor = skip_space(word.start + word.length);
    return word;
}

static Token scan_file_name(const char **cursor)
{
    const char *at = *cursor, *ends = *at == '"' ? "\"\n" : *at == '<' ? ">\n" : NULL;
    size_t length = ends ? strcspn(at + 1, ends) : 0;
    if (!length || length > MAX_NAME_BYTES || at[1 + length] != *ends)
        return (Token){0};
    *cursor = at + length + 2;
    return (Token){at + 1, length};
}

static bool token_is(Token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

/* The cursor is after the '#'. Returns false for a directive that names no file. */
static bool scan_directive(Includes *shared, const char **cursor, Directive *directive)
{
    Arena *arena = shared->arena;
    *cursor = skip_space(*cursor);
    Token verb = scan_word(cursor);
    bool defines = token_is(verb, "define");
    if (!defines && !token_is(verb, "include") && !token_is(verb, "include_next") &&
        !token_is(verb, "import"))
        return false;
    Token macro = scan_word(cursor), file = scan_file_name(cursor);
    if (defines && !file.length)
        map_mark(arena, &shared->opaque_macros,
                 text_key(arena_substring(arena, macro.start, macro.length)));
    if (defines && !(macro.length && file.length))
        return false;
    *directive = (Directive){
        macro.length || !file.length ? arena_substring(arena, macro.start, macro.length) : NULL,
        file.length ? arena_substring(arena, file.start, file.length) : NULL};
    return true;
}

/* Frees the text. The style of line ends and a byte-order mark do not affect the hash. */
static bool parse(Walk *walk, Text *text, Header *header)
{
    Arena *arena = walk->shared->arena;
    bool is_within_limit = true;
    text_add_char(text, '\n');
    if (str_starts(text->data, "\xef\xbb\xbf"))
        text_drop_front(text, 3);
    drop_from_pairs(text, "\r\n", 1);
    header->hash = hash_bytes(0, text->data, text->length);
    drop_from_pairs(text, "\\\n", 2);
    for (const char *at = text->data; *at && is_within_limit; at = next_line(at)) {
        Directive directive;
        at = skip_space(at);
        if ((scan_literal(&at, "#") || scan_literal(&at, "%:")) &&
            scan_directive(walk->shared, &at, &directive)) {
            *VECTOR_PUSH(arena, header->directives) = directive;
            is_within_limit = count_step(walk);
        }
    }
    text_free(text);
    return is_within_limit;
}

/* Returns NULL at a limit. An unreadable header counts as empty, and the compiler reports it. */
static const Header *read_header(Walk *walk, const char *path)
{
    Includes *shared = walk->shared;
    Key key = number_key(file_identity(path));
    Header *header = map_get(&shared->headers, key);
    if (header)
        return header;
    header = map_get_or_add(shared->arena, &shared->headers, key, sizeof *header);
    Text text = {0};
    if (file_is_readable(path) && !(file_read(path, &text, walk->error) &&
                                    includes_count_bytes(shared, text.length, walk->error))) {
        Error cause = *walk->error;
        error_set(walk->error, (Place){0}, "it includes %s: %s", path, cause.cause);
        text_free(&text);
        return NULL;
    }
    return parse(walk, &text, header) ? header : NULL;
}

static bool follow_directives(Walk *walk, const Header *header, const char *path);

static bool follow_path(Walk *walk, const char *path)
{
    FileKind kind = file_kind(path);
    walk->source->has_unknown_includes |= kind == FILE_SPECIAL;
    if (kind != FILE_REGULAR)
        return true;
    /* The key has the folder too, since a file that is linked elsewhere includes other files there.
     */
    Text folder = {0};
    text_printf(&folder, "%.*s.", (int)(str_basename(path) - path), path);
    Key key = {.numbers = {file_identity(folder.data), file_identity(path)}};
    text_free(&folder);
    if (!map_mark(&walk->arena, &walk->seen, key))
        return true;
    const Header *header = read_header(walk, path);
    if (!header)
        return false;
    walk->hash = hash_number(walk->hash, header->hash);
    return follow_directives(walk, header, path);
}

static bool follow_name(Walk *walk, const char *name, const char *including)
{
    bool is_absolute = path_is_absolute(name), is_followed = true;
    Text path = {0};
    walk->has_includes = true;
    for (size_t i = 0; is_followed && i <= (is_absolute ? 0 : walk->folders.count); i++) {
        const char *folder = i ? walk->folders.items[i - 1] : is_absolute ? "" : including;
        text_printf(&path, "%.*s%s", (int)(str_basename(folder) - folder), folder, name);
        is_followed = count_step(walk) && follow_path(walk, path.data);
        text_truncate(&path, 0);
    }
    text_free(&path);
    return is_followed;
}

static Strings *definitions_of(Walk *walk, const char *macro)
{
    return map_get_or_add(&walk->arena, &walk->macros, text_key(macro), sizeof(Strings));
}

static bool follow_macro(Walk *walk, const char *macro, const char *including)
{
    const Strings files = *definitions_of(walk, macro);
    walk->has_includes = true;
    if (!*macro || map_get(&walk->shared->opaque_macros, text_key(macro)))
        walk->source->has_unknown_includes = true;
    FOR_EACH (const char *, file, files)
        if (!follow_name(walk, *file, including))
            return false;
    return true;
}

static bool follow_directives(Walk *walk, const Header *header, const char *path)
{
    if (walk->depth++ > MAX_DEPTH)
        return FAIL(walk->error, "its includes are nested deeper than the limit of %d", MAX_DEPTH);
    FOR_EACH (const Directive, directive, header->directives) {
        if (!count_step(walk))
            return false;
        if (directive->macro && directive->file)
            strings_add(&walk->arena, definitions_of(walk, directive->macro), directive->file);
        else if (directive->macro ? !follow_macro(walk, directive->macro, path)
                                  : !follow_name(walk, directive->file, path))
            return false;
    }
    walk->depth--;
    return true;
}

static bool follow_options(Walk *walk)
{
    Arena *arena = &walk->arena;
    CompilerOptions options = compiler_options_in_force(arena, walk->source->options);
    const char *base = arena_printf(arena, "%s/", walk->source->folder);
    strings_add(arena, &walk->folders, base);
    FOR_EACH (const CompilerOption, option, options) {
        const char *value = option->value;
        if (option->kind == COMPILER_FOLDER && *value)
            strings_add(arena, &walk->folders,
                        arena_printf(arena, "%s%s/", path_is_absolute(value) ? "" : base, value));
        else if (option->kind == COMPILER_MACRO && *value == '<')
            strings_add(arena, definitions_of(walk, option->name),
                        arena_substring(arena, value + 1, strcspn(value + 1, ">")));
        else if (option->kind == COMPILER_MACRO && strchr(value, '.'))
            strings_add(arena, definitions_of(walk, option->name), value);
        else if (option->kind == COMPILER_MACRO)
            map_mark(walk->shared->arena, &walk->shared->opaque_macros, text_key(option->name));
    }
    FOR_EACH (const CompilerOption, option, options)
        if (option->kind == COMPILER_HEADER && !follow_name(walk, option->value, base))
            return false;
    return true;
}

bool includes_digest(Includes *includes, const char *path, KernelSource *source, Error *error)
{
    uint64_t own = hash_string(hash_string(0, source->text), source->options);
    Walk walk = {.shared = includes, .source = source, .hash = own, .error = error};
    Header header = {0};
    Text text = {0};
    text_add(&text, source->text);
    bool is_followed = parse(&walk, &text, &header) && follow_options(&walk) &&
                       follow_directives(&walk, &header, path);
    source->digest = fingerprint_format(includes->arena, walk.hash);
    source->source_digest = walk.has_includes ? fingerprint_format(includes->arena, own) : NULL;
    arena_free(&walk.arena);
    return is_followed;
}
