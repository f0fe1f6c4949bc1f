#include "render/gauges.h"

#include "base/hash.h"

Gauge *gauges_add(Arena *arena, Gauges *gauges, const char *name, const char *help,
                  const char *const *labels)
{
    Gauge *gauge = ARENA_NEW(arena, Gauge);
    *gauge = (Gauge){.name = name, .help = help};
    for (; labels && *labels; labels++)
        strings_add(arena, &gauge->labels, *labels);
    return *VECTOR_PUSH(arena, *gauges) = gauge;
}

void gauge_count(Arena *arena, Gauge *gauge, const char *const *values, uint64_t number)
{
    Sample sample = {0};
    uint64_t key = 0;
    for (size_t i = 0; i < gauge->labels.count; i++) {
        strings_add(arena, &sample.values, values[i] ? values[i] : "");
        key = hash_string(key, sample.values.items[i]);
    }
    Sample *kept = VECTOR_GET_OR_ADD(arena, gauge->samples, &gauge->positions, key);
    sample.number = kept->number + number;
    *kept = sample;
}
