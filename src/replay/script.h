/* What `clreport replay` hands to its driver: every answer, as the bytes that a driver would give.
 * The driver reads it from the file that SCRIPT_VARIABLE names. It is a series of entries, each a
 * ScriptEntry and then its bytes, padded to the alignment of the next. */
#ifndef CLREPORT_REPLAY_SCRIPT_H
#define CLREPORT_REPLAY_SCRIPT_H

#include <stdint.h>

#define SCRIPT_VARIABLE "CLREPORT_REPLAY_SCRIPT"

typedef enum {
    ENTRY_PLATFORM, /* what follows is about a new platform */
    ENTRY_DEVICE,   /* or about a new device of the last one */
    ENTRY_BYTES,
    ENTRY_ERROR,
    ENTRY_STRINGS,   /* NUL-terminated strings, to be answered as pointers */
    ENTRY_DEVICES,   /* uint32_t positions, to be answered as handles */
    ENTRY_UNWRITTEN, /* success with this size, and nothing written */
    ENTRY_REFUSED,   /* why replay fails this query, which the real device may answer */
} EntryKind;

typedef struct {
    uint32_t kind;
    uint32_t query;
    int32_t code;
    uint32_t size;
} ScriptEntry;

static inline uint32_t script_padded(uint32_t size)
{
    return (size + 7U) & ~7U;
}

#endif
