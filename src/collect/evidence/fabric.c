/* NVIDIA's cards behind NVSwitches compute only while Fabric Manager runs. */
#include "base/str.h"
#include "collect/evidence/internal.h"
#include "model/device.h"
#include "os/file.h"

#define PID_FILE "/run/nvidia-fabricmanager/nv-fabricmanager.pid"

static bool has_nvswitch(Observer observer)
{
    Strings switches = {0};
    root_list(observer.arena, observer.root, "/proc/driver/nvidia-nvswitch/devices", &switches);
    if (switches.count > 0)
        return true;
    PciDevices devices = pci_list_devices(observer.arena, observer.root);
    FOR_EACH (const PciDevice, device, devices)
        if (pci_is_nvswitch(*device))
            return true;
    return false;
}

void fabric_observe(Observer observer, const MissingCard *card, Tristate *lacks_manager)
{
    if (!str_equal(card->bound_module, "nvidia"))
        return;
    if (*lacks_manager == ANSWER_UNKNOWN)
        *lacks_manager =
            to_tristate(!observer_has_file(observer, PID_FILE) &&
                        !observer_has_file(observer, "/var" PID_FILE) && has_nvswitch(observer));
    if (*lacks_manager == ANSWER_YES)
        observe(observer, EVIDENCE_NO_FABRIC_MANAGER, PID_FILE, "missing");
}
