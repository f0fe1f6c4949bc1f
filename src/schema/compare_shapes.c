/* The shape of the document of compare. */
#include "schema/notation.h"

const Shape compare_shapes[] = {
    {"compare", NULL, .type = "object"},
    {0},
};
