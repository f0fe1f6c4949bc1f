// The kernels of --measure. workloads.c defines READS, LANES and DOUBLE_LANES, which is 0 without
// doubles. Each work item stores stamp + its id + how far its sum is from the right one.

#define KERNEL(name, Input) \
    kernel void name(global uint *results, global Input *input, uint rounds, uint stamp)
#define ID ((uint)get_global_id(0))
#define STORE(error) results[ID] = stamp + ID + (error)

#define PASTE(name, lanes) name##lanes
#define WIDE(name, lanes) PASTE(name, lanes)
#define SUM4(v) ((v).s0 + (v).s1 + (v).s2 + (v).s3)
#define SUM8(v) SUM4((v).lo + (v).hi)
#define SUM16(v) SUM8((v).lo + (v).hi)

typedef WIDE(uint, LANES) Words;

KERNEL(echo, uint)
{
    STORE(0);
}

// The items of a group take neighbouring vectors, and each group has a piece of its own.
#define NTH_VECTOR(n) input[(get_group_id(0) * READS + (n)) * get_local_size(0) + get_local_id(0)]

// Noise, which no hardware compresses, with a sum that is known.
KERNEL(fill, Words)
{
    Words noise = (Words)(ID * 2654435761u), sum = (Words)(0);
    noise.odd ^= 0x5bd1e995u;
    noise.hi += 0x27d4eb2fu;
    for (uint n = 1; n < READS; n++) {
        noise = noise * 1664525u + 1013904223u;
        NTH_VECTOR(n) = noise;
        sum += noise;
    }
    NTH_VECTOR(0) = ID + 1u - sum;
    STORE(0);
}

KERNEL(stream, const Words)
{
    Words sum = (Words)(0);
    for (uint n = 0; n < READS; n++)
        sum += NTH_VECTOR(n);
    STORE(WIDE(SUM, LANES)(sum) - (ID + 1u) * LANES);
}

// Four pairs of dependent chains, from inputs that are all 1. Each u stays 1 and each c counts the
// steps, both exactly. The compiler knows neither, and cannot fold a square as it can an affine
// chain. The seeds go by the id, so that no work item can share another's.
#define PAIR(u, c) u = mad(u, u, zero); c = mad(c, u, u);
#define STEP PAIR(u0, c0) PAIR(u1, c1) PAIR(u2, c2) PAIR(u3, c3)
#define FOUR_STEPS STEP STEP STEP STEP
#define SEED(Vector, n) WIDE(convert_, Vector)(input[(ID + n) % 16])
#define CHAINS(Vector, lanes) \
    Vector zero = WIDE(convert_, Vector)(input[0] - 1u); \
    Vector u0 = SEED(Vector, 0), u1 = SEED(Vector, 1), u2 = SEED(Vector, 2), u3 = SEED(Vector, 3); \
    Vector c0 = SEED(Vector, 4), c1 = SEED(Vector, 5), c2 = SEED(Vector, 6), c3 = SEED(Vector, 7); \
    for (uint n = 0; n < rounds; n++) { \
        FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS \
    } \
    WIDE(uint, lanes) sum = WIDE(convert_uint, lanes)(c0 + c1 + c2 + c3); \
    STORE(WIDE(SUM, lanes)(sum) - (1u + rounds * 16u) * 4u * lanes)

KERNEL(floats, const Words)
{
    CHAINS(WIDE(float, LANES), LANES);
}

#if DOUBLE_LANES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

KERNEL(doubles, const WIDE(uint, DOUBLE_LANES))
{
    CHAINS(WIDE(double, DOUBLE_LANES), DOUBLE_LANES);
}
#endif
