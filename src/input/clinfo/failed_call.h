/* The OpenCL calls that a dump shows to have failed. Both clinfo programs build a small kernel on
 * each device, and a failure on the way there is a failed `probe_kernel`. They never run it, so
 * success proves nothing. */
#ifndef CLREPORT_INPUT_CLINFO_FAILED_CALL_H
#define CLREPORT_INPUT_CLINFO_FAILED_CALL_H

#include "model/answers.h"

enum { DEVICE_NOT_FOUND = -1, BUILD_PROGRAM_FAILURE = -11, PLATFORM_NOT_FOUND = -1001 };

typedef struct {
    const char *function;
    int32_t code;
} FailedCall;

/* AMD's "ERROR: clBuildProgram(-11)". */
bool failed_call_parse_amd(Arena *arena, const char *text, FailedCall *call);

/* "main:3810: number of platforms : error -6", or the same in angle brackets as a value. */
bool failed_call_parse(const char *text, FailedCall *call);

/* Fails the probe if the call is a step towards the kernel. The log may be NULL. */
void probe_record_call(Arena *arena, Answers *answers, FailedCall call, const char *log);

/* The same from what was printed in place of the kernel's property. False if that, and the log,
 * show no failure. */
bool probe_record_printed(Arena *arena, Answers *answers, const char *printed, const char *log);

/* Nothing is wrong with a device that builds no kernel and never said that it would. */
void probe_drop_if_excused(Answers *answers);

#endif
