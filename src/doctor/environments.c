/* Remedies that work where the program runs: in a sandbox, a container, or a distribution. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

/* A name stands here only if the distribution is known to have it. The first row that fits the ID
 * and VERSION_ID of os-release counts. Intel's older releases have the legacy generations too. */
/* clang-format off */
#define DEBIAN_NAMES                                                                               \
    [PACKAGE_MESA] = "mesa-opencl-icd", [PACKAGE_POCL] = "pocl-opencl-icd",                        \
    [PACKAGE_LOADER] = "ocl-icd-libopencl1"
#define DEBIAN_NVIDIA [PACKAGE_NVIDIA] = "nvidia-opencl-icd, in non-free"
#define UBUNTU_NVIDIA [PACKAGE_NVIDIA] = "libnvidia-compute-BRANCH, of the kernel module's branch"
#define INTEL(current, legacy) [PACKAGE_INTEL] = (current), [PACKAGE_INTEL_LEGACY] = (legacy)

static const struct {
    const char *patterns;
    const char *names[PACKAGE_COUNT];
} distributions[] = {
    {"debian?12", {DEBIAN_NAMES, DEBIAN_NVIDIA, INTEL("intel-opencl-icd", "intel-opencl-icd")}},
    {"debian?13", {DEBIAN_NAMES, DEBIAN_NVIDIA, [PACKAGE_ROCM] = "rocm-opencl-icd"}},
    {"debian debian?*", {DEBIAN_NAMES}},
    {"ubuntu?24.04", {DEBIAN_NAMES, UBUNTU_NVIDIA, INTEL("intel-opencl-icd", "intel-opencl-icd")}},
    {"ubuntu?25.10 ubuntu?26.04",
     {DEBIAN_NAMES, UBUNTU_NVIDIA, INTEL("intel-opencl-icd", "intel-opencl-icd-legacy"),
      [PACKAGE_ROCM] = "rocm-opencl-icd"}},
    {"ubuntu ubuntu?*", {[PACKAGE_LOADER] = "ocl-icd-libopencl1"}},
    {"fedora fedora?*",
     {[PACKAGE_NVIDIA] = "xorg-x11-drv-nvidia-cuda, in RPM Fusion", [PACKAGE_ROCM] = "rocm-opencl",
      [PACKAGE_INTEL] = "intel-opencl", [PACKAGE_MESA] = "mesa-libOpenCL", [PACKAGE_POCL] = "pocl",
      [PACKAGE_LOADER] = "OpenCL-ICD-Loader"}},
    {"arch arch?2*",
     {[PACKAGE_NVIDIA] = "opencl-nvidia", [PACKAGE_ROCM] = "rocm-opencl-runtime",
      INTEL("intel-compute-runtime", "intel-compute-runtime-legacy, in the AUR"),
      [PACKAGE_MESA] = "opencl-mesa", [PACKAGE_POCL] = "pocl", [PACKAGE_LOADER] = "ocl-icd"}},
    {"opensuse-tumbleweed*",
     {[PACKAGE_ROCM] = "rocm-opencl", [PACKAGE_INTEL] = "intel-opencl",
      [PACKAGE_MESA] = "Mesa-libRusticlOpenCL", [PACKAGE_POCL] = "pocl",
      [PACKAGE_LOADER] = "libOpenCL1"}},
    {"nixos*",
     {[PACKAGE_ROCM] = "rocmPackages.clr.icd",
      INTEL("intel-compute-runtime", "intel-compute-runtime-legacy1"),
      [PACKAGE_MESA] = "mesa.opencl", [PACKAGE_POCL] = "pocl"}},
};
/* clang-format on */

typedef struct {
    const char *name; /* in the evidence */
    bool is_container;
    const char *nvidia_driver; /* how to get it; the host has the only one that fits its module */
    const char *other_drivers; /* NULL where they are installed as usual */
    const char *node_option;   /* which passes one node in */
    const char *nodes, *group; /* sentences, where there is no such option and no login */
} Environment;

#define REGISTER_NVIDIA                                                                            \
    ", which brings the host's library in, and write the line libnvidia-opencl.so.1 "              \
    "into " SYSTEM_VENDORS "/nvidia.icd in the image."

/* The innermost comes first. */
/* clang-format off */
static const Environment environments[] = {
    {"flatpak",
     .nvidia_driver = "A Flatpak cannot use the host's driver. On the host, run flatpak update, so "
                      "that org.freedesktop.Platform.GL.nvidia is of the kernel module's release.",
     .other_drivers = "A Flatpak cannot use the host's driver, and its runtime has at most Mesa's. "
                      "Use the application from outside Flatpak.",
     .nodes = "On the host, run flatpak override --user --device=all APPLICATION."},
    {"snap",
     .nvidia_driver = "Install NVIDIA's OpenCL driver on the host, and run snap connect SNAP:opengl.",
     .other_drivers = "A confined snap cannot use the host's driver. Use the application from "
                      "outside Snap.",
     .nodes = "On the host, run snap connect SNAP:opengl."},
    {"kubernetes", true,
     .nvidia_driver = "Request the resource nvidia.com/gpu for the pod" REGISTER_NVIDIA,
     .nodes = "Request the GPU among the pod's resources.",
     .group = "Add the node's group id to the pod's supplementalGroups."},
    {"podman", true, .node_option = "--device",
     .nvidia_driver = "Start the container with --device nvidia.com/gpu=all" REGISTER_NVIDIA,
     .group = "Join the node's group on the host, and start the container with --group-add "
              "keep-groups. If that is done, see whether SELinux denies the node."},
    {"docker", true, .node_option = "--device",
     .nvidia_driver = "Start the container with --gpus all" REGISTER_NVIDIA,
     .group = "Start the container with --group-add and the node's group id on the host."},
    {"container", true,
     .nvidia_driver = "Install NVIDIA's libraries in the container, in the host's release and "
                      "without the kernel module.",
     .nodes = "Pass the nodes in, and allow them in the container's configuration.",
     .group = "Give the node a group that this user is in, in the container's configuration."},
};
/* clang-format on */

bool runs_in(const Report *report, const char *environment)
{
    FOR_EACH (const Observation, each, report->evidence)
        if (each->kind == EVIDENCE_ENVIRONMENT && str_equal(each->text, environment))
            return true;
    return false;
}

static const Environment *find_environment(const Report *report)
{
    static const Environment host = {0};
    for (size_t i = 0; i < COUNT_OF(environments); i++)
        if (runs_in(report, environments[i].name))
            return &environments[i];
    return &host;
}

bool runs_in_container(const Report *report)
{
    return find_environment(report)->is_container;
}

static bool distribution_is(const Report *report, const char *patterns)
{
    const Observation *found = evidence_find(&report->evidence, EVIDENCE_DISTRIBUTION, "");
    return found && any_pattern_matches(patterns, found->text);
}

const char *package_name(const Report *report, Package package)
{
    for (size_t i = 0; i < COUNT_OF(distributions); i++)
        if (distribution_is(report, distributions[i].patterns))
            return distributions[i].names[package];
    return NULL;
}

const char *remedy_to_install_package(Arena *arena, const Report *report, const char *what,
                                      Package package)
{
    const Environment *environment = find_environment(report);
    const char *name = package_name(report, package);
    if (package == PACKAGE_NVIDIA && environment->nvidia_driver)
        return environment->nvidia_driver;
    if (environment->other_drivers)
        return environment->other_drivers;
    if (distribution_is(report, "nixos*") && package != PACKAGE_LOADER)
        return arena_printf(arena, "Add %s to %s in configuration.nix.",
                            package == PACKAGE_NVIDIA ? "\"nvidia\"" : str_or(name, what),
                            package == PACKAGE_NVIDIA ? "services.xserver.videoDrivers"
                                                      : "hardware.graphics.extraPackages");
    return arena_printf(arena, "Install %s%s%s%s.", what,
                        environment->is_container ? " in the image" : "",
                        name ? ": the package " : "", str_or(name, ""));
}

/* The library must fit the module. A distribution's usual package may be of another branch. */
static const char *remedy_to_install_nvidia(const DoctorInput *input)
{
    const char *advice = card_generation(input->card)->advice;
    const char *release = str_or(host_fact(input, "modules", "nvidia"), "");
    bool has_module = str_equal(bound_module(input), "nvidia") && is_digit(*release),
         fits_usual = !advice || find_environment(input->report)->name ||
                      distribution_is(input->report, "ubuntu* nixos*");
    if (runs_in(input->report, "wsl"))
        return WSL_REMEDY;
    const char *remedy = remedy_to_install_package(
        input->arena, input->report,
        FORMAT("%s%s%s", input->installation.runtime->name, has_module ? " in the release " : "",
               has_module ? release : ""),
        fits_usual ? PACKAGE_NVIDIA : PACKAGE_NONE);
    return advice && !has_module ? FORMAT("%s %s", remedy, advice) : remedy;
}

const char *remedy_to_install(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    const Generation *generation = card_generation(input->card);
    if (runtime->package == PACKAGE_NVIDIA)
        return remedy_to_install_nvidia(input);
    Package package = generation->package ? generation->package : runtime->package;
    const char *remedy = remedy_to_install_package(
        input->arena, input->report,
        package == PACKAGE_MESA           ? "Mesa's OpenCL drivers"
        : package == PACKAGE_INTEL_LEGACY ? "Intel's OpenCL driver in a release up to 24.35"
                                          : runtime->name,
        package);
    bool is_enough = package == PACKAGE_INTEL_LEGACY && package_name(input->report, package);
    return generation->advice && !is_enough ? FORMAT("%s %s", remedy, generation->advice) : remedy;
}

const char *remedy_to_get_library(const DoctorInput *input, const char *library)
{
    if (find_environment(input->report)->name &&
        any_pattern_matches("libnvidia* libcuda*", library))
        return FORMAT("See that the host's driver has %s, and that it is passed in with the rest. "
                      "NVIDIA's container runtime needs the capability compute for that.",
                      library);
    return FORMAT("Install the package that has %s%s, or put its folder on the search path.",
                  library, runs_in_container(input->report) ? " in the image" : "");
}

const char *remedy_to_register(const DoctorInput *input)
{
    const char *line = installation_library(&input->installation);
    const char *folder = report_vendors_folder(input->report);
    /* The loader was given a single file, or has a folder that cannot be written to. */
    if (any_pattern_matches("*.icd *.so *.so.*", str_or(folder, "")) || (folder && !*folder) ||
        find_environment(input->report)->other_drivers || distribution_is(input->report, "nixos*"))
        return FORMAT("Set OCL_ICD_VENDORS to a folder with an .icd file that has the line %s.",
                      line);
    return FORMAT(
        "Write the line %s into an .icd file in %s%s.", line, str_or(folder, SYSTEM_VENDORS),
        runs_in_container(input->report) && str_equal(folder, SYSTEM_VENDORS) ? ", in the image"
                                                                              : "");
}

const char *remedy_to_pass_nodes(const DoctorInput *input, const Strings *nodes)
{
    const Environment *environment = find_environment(input->report);
    bool is_nvidia = card_vendor(input->card) == VENDOR_NVIDIA;
    if (environment->nodes)
        return environment->nodes;
    if (!environment->name)
        return FORMAT("In a container, pass %s in. On a host, %s.",
                      strings_join(input->arena, nodes, SIZE_MAX),
                      is_nvidia ? "run nvidia-modprobe -u -c 0"
                                : FORMAT("reload %s", str_or(bound_module(input), "its module")));
    if (is_nvidia)
        return environment->nvidia_driver;
    return FORMAT("Start the container with %s %s.", environment->node_option,
                  strings_join_with(input->arena, nodes, FORMAT(" %s ", environment->node_option)));
}

const char *remedy_to_join_group(const DoctorInput *input, const char *group)
{
    const Environment *environment = find_environment(input->report);
    if (environment->group)
        return environment->group;
    return FORMAT(
        "Add this user to the group %s, and log in again. If the user is in it, %s", group,
        environment->nodes ? FORMAT("the sandbox may deny the node. %s", environment->nodes)
                           : "see whether SELinux denies the node.");
}

const char *remedy_for_kernel(const DoctorInput *input, const char *remedy)
{
    if (find_environment(input->report)->name)
        return FORMAT("On the host: %s", remedy);
    return distribution_is(input->report, "nixos*")
               ? FORMAT("%s On NixOS, such a change belongs in configuration.nix.", remedy)
               : remedy;
}
