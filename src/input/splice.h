/* Applies edits to a file's bytes, whose encoding and line ends stay as they are. */
#ifndef CLREPORT_INPUT_SPLICE_H
#define CLREPORT_INPUT_SPLICE_H

#include "base/text.h"
#include "format/edit.h"

/* `text` is what encoding_normalise makes of the bytes. Each edit must begin and end before an
 * ASCII character or at the end, and add other characters only inside double quotes. */
void splice_edits(Text *bytes, const char *text, const Edits *edits);

#endif
