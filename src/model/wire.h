/* The structs that drivers return, which collection decodes and replay encodes. They are defined
 * here because distributions' headers lag behind the registry. */
#ifndef CLREPORT_MODEL_WIRE_H
#define CLREPORT_MODEL_WIRE_H

#include "model/property.h"

enum { WIRE_NAME_SIZE = 64, AMD_TOPOLOGY_PCIE = 1 };

typedef struct {
    uint32_t version;
    char name[WIRE_NAME_SIZE];
} WireNameVersion;

typedef struct {
    uint64_t properties, capabilities;
    uint32_t count;
    char name[WIRE_NAME_SIZE];
} WireQueueFamily;

typedef struct {
    uint32_t type;
    uint8_t unused[17];
    uint8_t bus, device, function;
} WireAmdTopology;

static inline size_t wire_integer_size(Wire wire)
{
    if (wire == WIRE_SIZE || wire == WIRE_ZERO_ENDED)
        return sizeof(size_t);
    return wire == WIRE_UINT64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

#endif
