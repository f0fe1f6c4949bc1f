/* The probe that lists a device's image formats. */
#ifndef CLREPORT_COLLECT_PROBE_IMAGES_H
#define CLREPORT_COLLECT_PROBE_IMAGES_H

#include "collect/trial.h"

bool probe_images(Trial *trial);

#endif
