/* Labels for Kubernetes' Node Feature Discovery (NFD), as a local feature file. A label for a kind
 * of device is true of every device of that kind, because a pod may be given any of them. */
#include <string.h>

#include "base/str.h"
#include "export/export.h"
#include "model/extension.h"
#include "model/voting.h"
#include "os/clock.h"

#define NAMESPACE "feature.node.kubernetes.io/"

/* NFD reads at most 64 KiB of a file, which must include the expiry line. */
enum { MAX_LABEL_LENGTH = 63, MAX_OUTPUT_BYTES = 65536 - 64 };

/* Kubernetes allows up to 63 characters of [A-Za-z0-9_.-], alphanumeric at both ends. */
static const char *sanitize(Arena *arena, const char *text)
{
    char *part = arena_alloc(arena, MAX_LABEL_LENGTH + 1);
    size_t length = 0;
    for (; *text && length < MAX_LABEL_LENGTH; text++) {
        if (is_alphanumeric(*text) || (length && strchr("_.-", *text)))
            part[length++] = *text;
        else if (length && part[length - 1] != '-')
            part[length++] = '-';
    }
    while (length && !is_alphanumeric(part[length - 1]))
        part[--length] = '\0';
    return part;
}

/* A label with an invalid name is dropped, because sanitized names could collide. */
static void add_label(Text *out, Arena *arena, const char *prefix, const char *key,
                      const char *value)
{
    const char *name = arena_printf(arena, "opencl.%s%s%s", prefix, *prefix ? "." : "", key);
    value = sanitize(arena, value);
    const char *line = arena_printf(arena, NAMESPACE "%s=%s\n", name, value);
    if (*value && str_equal(name, sanitize(arena, name)) &&
        out->length + strlen(line) <= MAX_OUTPUT_BYTES)
        text_add(out, line);
}

/* The text that all the devices have in this column. */
static const char *common_text(Arena *arena, const Listings *devices, const Column *columns,
                               const char *name)
{
    const char *common = NULL;
    FOR_EACH (const Listing, listing, *devices) {
        const char *own = named_cell(columns, name, &(CellSource){arena, .device = listing}).text;
        if (listing != devices->items && !str_equal(common, own))
            return "mixed";
        common = own;
    }
    return str_or(common, "");
}

static void add_kind(Text *out, Arena *arena, const char *kind, const Listings *devices)
{
    static const struct {
        const char *key;
        PropertyId id;
        uint32_t shift;
    } numbers[] = {
        {"memory-mib", DEVICE_global_mem_size, 20},
        {"max-alloc-mib", DEVICE_max_mem_alloc_size, 20},
        {"compute-units", DEVICE_max_compute_units, 0},
    };
    Poll *poll = ARENA_NEW(arena, Poll);
    FOR_EACH (const Listing, listing, *devices)
        poll_add(arena, poll, listing->device);
    Answers common = poll_common(arena, poll);
    const char *version = str_or(answers_text(&common, DEVICE_version), "");
    add_label(out, arena, kind, "count", format_uint(arena, devices->count));
    for (const Column *column = name_columns; column->name; column++)
        add_label(out, arena, kind, column->name,
                  common_text(arena, devices, name_columns, column->name));
    add_label(out, arena, kind, "driver-version",
              common_text(arena, devices, device_columns, "driver_version"));
    add_label(out, arena, kind, "version", version + strcspn(version, DIGITS));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (common.of[numbers[i].id])
            add_label(out, arena, kind, numbers[i].key,
                      format_uint(arena, common.of[numbers[i].id]->number >> numbers[i].shift));
    if (common.of[DEVICE_image_support])
        add_label(out, arena, kind, "images", "true");
    if (!common.of[DEVICE_extensions])
        return;
    FOR_EACH_ITEM (extension, common.of[DEVICE_extensions])
        if (is_extension_name(extension->name))
            add_label(out, arena, kind, extension->name, "true");
}

static void write_labels(Text *out, Arena *scratch, const Snapshot *snapshot)
{
    static const char *const kinds[] = {"gpu", "accelerator", "cpu", "custom"};
    Listings by_kind[COUNT_OF(kinds)] = {0};
    bool has_any = false;
    FOR_EACH (const Listing, listing, snapshot->devices) {
        int kind = str_index(device_kind(listing->device), kinds, COUNT_OF(kinds));
        if (kind >= 0 && answers_number(&listing->device->answers, DEVICE_available, false)) {
            *VECTOR_PUSH(scratch, by_kind[kind]) = *listing;
            has_any = true;
        }
    }
    add_label(out, scratch, "", "present", has_any ? "true" : "false");
    add_label(out, scratch, "", "healthy",
              export_run_doctor(scratch, snapshot).verdict == VERDICT_PASSED ? "true" : "false");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (by_kind[i].count)
            add_kind(out, scratch, kinds[i], &by_kind[i]);
}

/* NFD drops the labels after the expiry time. That counts from the time of collection, so that
 * exporting an old report again does not renew its labels. */
static bool write_expiry(Export *run, const Host *host, Error *error)
{
    const Record *latest = host_latest(host);
    const char *expiry = latest->is_dated
                             ? timestamp_format(run->arena, latest->seconds + run->max_age_seconds)
                             : NULL;
    if (!expiry)
        return FAIL(error, "the report of %s has no time for --max-age to count from", host->name);
    text_printf(&run->out, "# +expiry-time=%s\n", expiry);
    return true;
}

static bool write_node(Export *run, Error *error)
{
    if (run->hosts.count != 1)
        return FAIL(error, "nfd labels describe one node, but the inputs hold %zu hosts",
                    run->hosts.count);
    const Host *host = run->hosts.items[0];
    if (run->max_age_seconds && !write_expiry(run, host, error))
        return false;
    Snapshot snapshot = snapshot_of_latest(run->arena, host);
    Text labels = {0};
    write_labels(&labels, run->arena, &snapshot);
    text_add_bytes(&run->out, labels.data, labels.length);
    text_free(&labels);
    return true;
}

const Exporter nfd_exporter = {
    .add = export_keep_latest, .end = write_node, .can_expire = true, .lacks_labels = true};
