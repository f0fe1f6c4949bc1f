/* What a worker streams to the parent: records, each a Record and then its payload. Both ends are
 * the same program, so the layout is the machine's own. The parent trusts none of it, because a
 * driver can scribble over the worker's memory and write to its descriptors. */
#ifndef CLREPORT_COLLECT_PROTOCOL_H
#define CLREPORT_COLLECT_PROTOCOL_H

#include <stdint.h>

#include "model/build.h"

#define RECORD_MAGIC UINT16_C(0xc1e0)

typedef enum {
    RECORD_STEP,     /* payload: the call that is about to be made */
    RECORD_LOADER,   /* subject: the query of a row of loader_facts; payload: its text */
    RECORD_LIBRARY,  /* payload: the driver's file, or else the loader's */
    RECORD_STATUS,   /* subject: a DriverStatus; payload: the detail */
    RECORD_PLATFORM, /* subject: its position; what follows is about it */
    RECORD_DEVICE,   /* subject: its position in that platform; likewise */
    RECORD_ANSWER,   /* subject: a PropertyId; payload: the driver's bytes */
    RECORD_ERROR,    /* subject: a PropertyId; code, or else the fault as payload */
    RECORD_PROBING,  /* subject: the PropertyId of the probe that starts */
    RECORD_OUTCOME,  /* subject: a ProbeStatus; code; payload: message NUL log */
    RECORD_KERNEL,   /* of the file being built; payload: its kernel_figures, then its name */
    RECORD_END,      /* all was said; only unloading is left */
    RECORD_OBSTACLE, /* payload: why nothing can be asked, through no fault of a driver */
} RecordKind;

typedef struct {
    uint16_t magic;
    uint16_t kind;
    uint32_t subject;
    int32_t code;
    uint32_t size;
} Record;

/* An element of the answer for image_formats. */
typedef struct {
    uint32_t type, access; /* positions in image_types and image_accesses */
    uint32_t channel_order, channel_type;
} ImageFormatRecord;

/* The answer for a measured figure, in the units of a Value. */
typedef struct {
    uint64_t number, spread;
} MeasurementRecord;

/* Probes run in this order: by platform, then by device, then as in the table of probes. */
typedef struct {
    uint32_t platform, device;
    PropertyId probe;
} ProbePosition;

#endif
