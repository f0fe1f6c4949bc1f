/* The four calls that the replay driver really answers. */
#ifndef CLREPORT_REPLAY_DRIVER_QUERIES_H
#define CLREPORT_REPLAY_DRIVER_QUERIES_H

#include "replay/driver/objects.h"

cl_int CL_API_CALL replay_get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count);
cl_int CL_API_CALL replay_get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count);
cl_int CL_API_CALL replay_platform_info(cl_platform_id platform, cl_platform_info query,
                                        size_t room, void *answer, size_t *size);
cl_int CL_API_CALL replay_device_info(cl_device_id device, cl_device_info query, size_t room,
                                      void *answer, size_t *size);

#endif
