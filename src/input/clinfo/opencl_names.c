#include "input/clinfo/opencl_names.h"

#include "base/str.h"

const Property *property_of_opencl_name(const char *symbol)
{

    return str_starts(symbol, "CL_") ? property_by_name(symbol) : NULL;
}

int symbol_loader_fact(const char *symbol)
{
    static const char *const symbols[] = {"CL_ICDL_NAME", "CL_ICDL_VENDOR", "CL_ICDL_VERSION",
                                          "CL_ICDL_OCL_VERSION"};
    return str_index(symbol, symbols, COUNT_OF(symbols));
}
