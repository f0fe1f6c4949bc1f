/* An outcome as numbers with labels, for monitoring. A command fills it from its arena. The labels'
 * values are untrusted. */
#ifndef CLREPORT_RENDER_GAUGES_H
#define CLREPORT_RENDER_GAUGES_H

#include "base/map.h"
#include "base/vector.h"

typedef struct {
    Strings values; /* one for each of the gauge's labels; "" leaves that one out */
    uint64_t number;
} Sample;

typedef struct {
    const char *name, *help;
    Strings labels;
    VECTOR(Sample) samples;
    Map positions;
} Gauge;
typedef VECTOR(Gauge *) Gauges;

/* NULL ends the labels, or stands for none. */
Gauge *gauges_add(Arena *arena, Gauges *gauges, const char *name, const char *help,
                  const char *const *labels);

/* Adds to the sample with these values, so that no series comes twice. A value may be NULL. */
void gauge_count(Arena *arena, Gauge *gauge, const char *const *values, uint64_t number);

#endif
