/* Whether a kernel that built can ever be launched on its device. */
#ifndef CLREPORT_MODEL_LAUNCH_LIMITS_H
#define CLREPORT_MODEL_LAUNCH_LIMITS_H

#include "model/answers.h"

/* The step of a build that failed for this reason. */
#define STEP_LAUNCH_LIMITS "checking the device's limits"

enum { WORK_DIMENSIONS = 3 };

/* Names the kernel and a limit that it is over, or is NULL. `required` is its
 * reqd_work_group_size, with zeros where it has none or that is not known. */
const char *launch_limit_exceeded(Arena *arena, const char *platform, const Answers *device,
                                  const BuiltKernel *kernel,
                                  const size_t required[WORK_DIMENSIONS]);

#endif
