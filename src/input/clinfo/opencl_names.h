/* The OpenCL names that clinfo's raw and JSON dialects use as labels. */
#ifndef CLREPORT_IMPORT_SYMBOLS_H
#define CLREPORT_IMPORT_SYMBOLS_H

#include "model/property.h"

const Property *symbol_property(const char *symbol); /* NULL if the table lacks it */
int symbol_loader_fact(const char *symbol);          /* a row of loader_facts, or -1 */

#endif
