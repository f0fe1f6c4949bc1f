/* One output format of the commands that write once, at their end. Each is a file in this folder
 * and a row in cli/formats.def. Every string that a renderer gets is untrusted: see escape.h. */
#ifndef CLREPORT_RENDER_RENDERER_H
#define CLREPORT_RENDER_RENDERER_H

#include "base/node.h"
#include "render/gauges.h"
#include "render/page.h"
#include "render/summary.h"

/* A format serves each command whose outcome has a shape that it has a function for. */
typedef struct {
    void (*document)(Text *out, const Node *document);
    void (*policy)(Text *out, const Node *policy); /* a new one; see cli/policy_output.h */
    void (*summary)(const Terminal *terminal, const Summary *summary);
    void (*page)(const Terminal *terminal, const Page *page);
    void (*gauges)(Text *out, const Gauges *gauges);
} Renderer;

#endif
