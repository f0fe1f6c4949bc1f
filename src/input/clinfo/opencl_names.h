/* The OpenCL names that clinfo's raw and JSON dialects use as labels. */
#ifndef CLREPORT_INPUT_CLINFO_OPENCL_NAMES_H
#define CLREPORT_INPUT_CLINFO_OPENCL_NAMES_H

#include "model/property.h"

const Property *property_of_opencl_name(const char *symbol); /* NULL if the table lacks it */
int symbol_loader_fact(const char *symbol);                  /* a row of loader_facts, or -1 */

#endif
