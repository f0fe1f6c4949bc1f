/* The order in which an application gets a machine's platforms. Many take the first. */
#ifndef CLREPORT_MODEL_PLATFORM_ORDER_H
#define CLREPORT_MODEL_PLATFORM_ORDER_H

#include "model/report.h"

bool loader_is_ocl_icd(const Node *facts);

/* Drivers are asked one by one, so their platforms lack the order that the loader gives them.
 * This gives it. A dump has it already, and is left alone. */
void report_order_platforms(Report *report);

#endif
