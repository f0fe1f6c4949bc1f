/* A device on the PCI bus, as sysfs shows it. Any of these reads can block on a card that hangs. */
#ifndef CLREPORT_COLLECT_PCI_DEVICE_H
#define CLREPORT_COLLECT_PCI_DEVICE_H

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

#define PCI_DEVICES "/sys/bus/pci/devices"
#define NOT_READ UINT64_MAX

typedef struct {
    Arena *arena;
    const char *root; /* see os/root.h */
    const char *folder;
    Strings *refused; /* receives the paths that are no regular files; may be NULL */
} PciDevice;

/* `file` is in the device's folder, unless it is absolute. NULL or NOT_READ if it is of no use. */
const char *pci_text(PciDevice device, const char *file);
uint64_t pci_number(PciDevice device, const char *file);

/* The paths in a folder of the device's whose names fit a shell pattern, sorted. */
Strings pci_files(PciDevice device, const char *folder, const char *pattern);

const char *pci_link_name(PciDevice device, const char *link); /* or NULL */

bool pci_is_card(PciDevice device); /* a GPU or an accelerator that could compute */
bool pci_is_asleep(PciDevice device);

/* The lanes between a card and the machine, or NOT_READ where that cannot be told. */
uint64_t pci_link_width(PciDevice card);

#endif
