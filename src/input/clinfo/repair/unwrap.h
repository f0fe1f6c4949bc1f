/* Undoes wrapping. A joined line is a label with all of its value, without the chatter that came
 * in between. */
#ifndef CLREPORT_INPUT_CLINFO_REPAIR_UNWRAP_H
#define CLREPORT_INPUT_CLINFO_REPAIR_UNWRAP_H

#include "input/clinfo/dialect.h"
#include "input/clinfo/repair/paste.h"

typedef struct {
    Reading reading;
    bool has_label;
    bool is_open_ended;  /* it is the last, and could be the start of a longer value */
    bool may_be_cut;     /* that, and no line end shows that it is not */
    bool precedes_blank; /* set only for the last */
    const Line *line;
    bool is_torn; /* a line of it is cut at the margin, or another program wrote into it */
} JoinedLine;
typedef VECTOR(JoinedLine) JoinedLines;

JoinedLines unwrap_lines(Arena *arena, const Dialect *dialect, const Lines *lines);

#endif
