#include "real.h"

kernel void scale(global REAL *x)
{
    x[get_global_id(0)] *= 2;
}
