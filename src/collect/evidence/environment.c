/* Where the program runs: a sandbox, a container, WSL or a conda environment, and the distribution.
 */
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "model/device.h"
#include "os/file.h"
#include "os/text.h"

/* A classic snap is not confined, and the terminal of an editor inherits its variables. */
static bool is_confined_snap(Observer observer)
{
    const char *folder = environment_get("SNAP");
    const char *metadata =
        folder ? root_read(observer.arena, observer.root,
                           arena_printf(observer.arena, "%s/meta/snap.yaml", folder))
               : NULL;
    return environment_get("SNAP_NAME") && !strstr(str_or(metadata, ""), "confinement: classic");
}

static void observe_distribution(Observer observer)
{
    Arena *arena = observer.arena;
    const char *id = system_release_value(arena, observer.root, "ID"),
               *version = system_release_value(arena, observer.root, "VERSION_ID");
    if (id)
        observe(observer, EVIDENCE_DISTRIBUTION, "/etc/os-release",
                version ? arena_printf(arena, "%s %s", id, version) : id);
}

void environment_observe(Observer observer)
{
    static const struct {
        const char *file, *environment;
    } signs[] = {
        {"/.flatpak-info", "flatpak"},
        {"/run/.containerenv", "podman"},
        {"/.dockerenv", "docker"},
        {"/run/systemd/container", "container"},
    };
    const char *kernel = system_names(observer.arena, observer.root).kernel;
    bool is_wsl = search_nocase(kernel, "microsoft") || strstr(kernel, "WSL");
    /* Under WSL, systemd calls the system a container. */
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (observer_has_file(observer, signs[i].file) &&
            !str_equal(root_read(observer.arena, observer.root, signs[i].file), "wsl")) {
            observe(observer, EVIDENCE_ENVIRONMENT, signs[i].file, signs[i].environment);
            break;
        }
    }
    if (is_confined_snap(observer))
        observe(observer, EVIDENCE_ENVIRONMENT, "SNAP_NAME", "snap");
    if (environment_get("KUBERNETES_SERVICE_HOST"))
        observe(observer, EVIDENCE_ENVIRONMENT, "KUBERNETES_SERVICE_HOST", "kubernetes");
    if (is_wsl)
        observe(observer, EVIDENCE_ENVIRONMENT, "/proc/sys/kernel/osrelease", "wsl");
    observe_distribution(observer);
}

void container_record(Arena *arena, Report *report, const char *root)
{
    bool lacks_node = false;
    FOR_EACH (const Card, card, report->cards)
        FOR_EACH (const DeviceNode, node, card->nodes)
            lacks_node |= node_is_of_one_card(node) && node->access == ACCESS_MISSING;
    if (lacks_node)
        environment_observe((Observer){arena, root, &report->evidence, ""});
}

/* A conda environment may have a loader of its own, which reads only its own folder. */

void conda_observe_loader(Observer observer, const Report *report)
{
    const char *folder = str_or(report_vendors_folder(report), "");
    const char *prefix_end = strstr(folder, SYSTEM_VENDORS);
    if (prefix_end && prefix_end > folder &&
        file_kind(arena_printf(observer.arena, "%.*s/conda-meta", (int)(prefix_end - folder),
                               folder)) == FILE_FOLDER)
        observe(observer, EVIDENCE_ENVIRONMENT, folder, "conda");
}

static bool has_registration(const Registrations *registrations, const Driver *driver)
{
    FOR_EACH (const Registration, registration, *registrations)
        if (driver_family(registration->library) == driver_family(driver->library))
            return true;
    return false;
}

void conda_record(Arena *arena, Report *report)
{
    const char *prefix = environment_get("CONDA_PREFIX");
    if (!prefix || file_kind(arena_printf(arena, "%s/lib/libOpenCL.so.1", prefix)) != FILE_REGULAR)
        return;
    Loader loader = {LOADER_OCL_ICD, arena_printf(arena, "%s" SYSTEM_VENDORS, prefix),
                     .reads_subfolders = true};
    Registrations found;
    /* A loader that came without this folder, such as CUDA's, reads the system's. */
    if (file_kind(loader.default_folder) != FILE_FOLDER ||
        !discover_drivers(arena, &loader, &found, &(Error){0}))
        return;
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->status == DRIVER_OK && !driver_is_combined(driver) &&
            !has_registration(&found, driver))
            observe((Observer){arena, NULL, &report->evidence, driver->library},
                    EVIDENCE_UNSEEN_BY_CONDA, loader.default_folder,
                    format_uint(arena, found.count));
}
