/* A model is what equal cards share, whichever release of a driver names them. Results live in the
 * arena, or in the device. */
#ifndef CLREPORT_MODEL_DEVICE_MODEL_H
#define CLREPORT_MODEL_DEVICE_MODEL_H

#include "model/report.h"

/* Each text is in lower case, and "" where it is not known. */
typedef struct {
    const char *name;  /* without brackets, and without what drivers put around it */
    const char *chip;  /* the PCI id or the chip's name that stood in brackets */
    const char *board; /* what AMD sells it as, since its `name` is the chip's; likewise trimmed */
    uint64_t pci_id;   /* 0 where it is not known */
    bool is_redacted;  /* --anonymous took a host or a user out of the name */
} DeviceModel;

DeviceModel device_model(Arena *arena, const Device *device);

/* The device's name less what changes with each update of its driver, for people and for labels. */
const char *device_stable_name(Arena *arena, const Device *device);

/* From RDNA on, AMD's own driver counts pairs of compute units, and Mesa single ones. */
bool counts_units_in_pairs(const Answers *answers);

#endif
