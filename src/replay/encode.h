/* Turns a report into a script for the replay driver: the reverse of collect/decode.c. */
#ifndef CLREPORT_REPLAY_ENCODE_H
#define CLREPORT_REPLAY_ENCODE_H

#include "base/text.h"
#include "model/report.h"

void replay_encode(Text *script, const Report *report);

#endif
