#ifndef REAL
#define REAL float
#endif
