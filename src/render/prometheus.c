/* Gauges in the text format, for node_exporter's textfile collector. */
#include <inttypes.h>

#include "base/str.h"
#include "render/render.h"

Gauge *gauges_add(Arena *arena, Gauges *gauges, const char *name, const char *help,
                  const char *const *labels)
{
    Gauge *gauge = ARENA_NEW(arena, Gauge);
    *gauge = (Gauge){.name = name, .help = help};
    for (; labels && *labels; labels++)
        strings_add(arena, &gauge->labels, *labels);
    return *VECTOR_PUSH(arena, *gauges) = gauge;
}

void gauge_add_sample(Arena *arena, Gauge *gauge, const char *const *values, uint64_t number)
{
    Sample sample = {0};

    for (size_t i = 0; i < gauge->labels.count; i++)
        strings_add(arena, &sample.values, str_or(values[i], ""));
    Sample *kept = VECTOR_GET_OR_ADD(arena, gauge->samples, &gauge->positions,
                                     number_key(strings_hash(0, &sample.values)));
    sample.number = kept->number + number;
    *kept = sample;
}

static void write_sample(Text *out, const Gauge *gauge, const Sample *sample)
{
    const char *separator = "{";
    text_printf(out, "clreport_%s", gauge->name);
    for (size_t i = 0; i < gauge->labels.count; i++) {
        if (!*sample->values.items[i])
            continue;
        prometheus_add_label(out, separator, gauge->labels.items[i], sample->values.items[i]);
        separator = ",";
    }
    text_printf(out, "%s %" PRIu64 "\n", *separator == ',' ? "}" : "", sample->number);
}

static void write_gauges(Text *out, const Gauges *gauges)
{
    for (size_t i = 0; i < gauges->count; i++) {
        const Gauge *gauge = gauges->items[i];
        if (gauge->samples.count)
            prometheus_add_head(out, gauge->name, gauge->help);
        FOR_EACH (const Sample, sample, gauge->samples)
            write_sample(out, gauge, sample);
    }
}

const Renderer prometheus_renderer = {.gauges = write_gauges};
