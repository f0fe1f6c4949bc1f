/* Gauges in the text format, for node_exporter's textfile collector. */
#include <inttypes.h>

#include "render/escape.h"
#include "render/renderer.h"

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
