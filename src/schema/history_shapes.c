/* The shape of the document of history. */
#include "schema/notation.h"

const Shape history_shapes[] = {
    {"history", NULL, .type = "object"},
    {0},
};
