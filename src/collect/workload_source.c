#include "collect/workload_source.h"

#define KERNEL(name, Input)                                                                        \
    "kernel void " name "(global uint *results, global " Input " *input, uint rounds, uint "       \
    "stamp)\n"

/* Each thread of a group takes neighbouring vectors, and each group a piece of its own. */
#define FIRST_VECTOR "input + get_group_id(0) * get_local_size(0) * READS + get_local_id(0)"

static const char common[] =
    "#define JOIN(a, b) a##b\n"
    "#define VECTOR(type, lanes) JOIN(type, lanes)\n"
    "#define ID ((uint)get_global_id(0))\n"
    "#define STORE(error) results[ID] = stamp + ID + (error)\n"
    "#define SUM4(v) ((v).s0 + (v).s1 + (v).s2 + (v).s3)\n"
    "#define SUM8(v) SUM4((v).lo + (v).hi)\n"
    "#define SUM16(v) SUM8((v).lo + (v).hi)\n"
    "#define Words VECTOR(uint, LANES)\n" KERNEL("echo", "uint") "{\n"
                                                                 "    STORE(0);\n"
                                                                 "}\n"
    /* Noise, which no hardware compresses, and whose sum is known. */
    KERNEL("fill",
           "Words") "{\n"
                    "    global Words *at = " FIRST_VECTOR ";\n"
                    "    Words noise = (Words)(ID * 2654435761u), sum = (Words)(0);\n"
                    "    noise.odd ^= 0x5bd1e995u;\n"
                    "    noise.hi += 0x27d4eb2fu;\n"
                    "    for (uint i = 1; i < READS; i++) {\n"
                    "        noise = noise * 1664525u + 1013904223u;\n"
                    "        at[i * get_local_size(0)] = noise;\n"
                    "        sum += noise;\n"
                    "    }\n"
                    "    *at = ID + 1u - sum;\n"
                    "    STORE(0);\n"
                    "}\n" KERNEL(
                        "stream",
                        "const Words") "{\n"
                                       "    global const Words *at = " FIRST_VECTOR ";\n"
                                       "    Words sum = (Words)(0);\n"
                                       "    for (uint i = 0; i < READS; i++)\n"
                                       "        sum += at[i * get_local_size(0)];\n"
                                       "    STORE(VECTOR(SUM, LANES)(sum) - (ID + 1u) * LANES);\n"
                                       "}\n"
                                       /* Four pairs of dependent chains. u stays 1 and c counts,
                                        * both exactly, but the compiler knows neither, and cannot
                                        * fold a square as it can an affine chain. */
                                       "#define PAIR(n) u##n = mad(u##n, u##n, zero); c##n = "
                                       "mad(c##n, u##n, u##n);\n"
                                       "#define STEP PAIR(0) PAIR(1) PAIR(2) PAIR(3)\n"
                                       "#define STEPS STEP STEP STEP STEP\n"
                                       "#define SEED(type, lanes, n) "
                                       "convert_##type##lanes(input[(ID + n) % 16])\n"
                                       "#define START(type, lanes, n) type##lanes u##n = "
                                       "SEED(type, lanes, n), c##n = SEED(type, lanes, 4 + n);\n"
                                       "#define COUNT(lanes, n) convert_uint##lanes(c##n)\n"
                                       "#define CHAINS(type, lanes) \\\n"
                                       "    type##lanes zero = convert_##type##lanes(input[0] - "
                                       "1u); \\\n"
                                       "    START(type, lanes, 0) START(type, lanes, 1) "
                                       "START(type, lanes, 2) START(type, lanes, 3) \\\n"
                                       "    for (uint i = 0; i < rounds; i++) { STEPS STEPS STEPS "
                                       "STEPS } \\\n"
                                       "    uint##lanes sum = COUNT(lanes, 0) + COUNT(lanes, 1) + "
                                       "COUNT(lanes, 2) + COUNT(lanes, 3); \\\n"
                                       "    STORE(SUM##lanes(sum) - (1u + rounds * 16u) * 4u * "
                                       "lanes);\n";

const char *workload_source(Arena *arena, size_t float_lanes, size_t double_lanes)
{
    const char *doubles =
        !double_lanes ? ""
                      : arena_printf(arena,
                                     "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" KERNEL(
                                         "doubles", "const uint%zu") "{ CHAINS(double, %zu) }\n",
                                     double_lanes, double_lanes);
    return arena_printf(arena,
                        "#define READS %d\n#define LANES %zu\n%s" KERNEL(
                            "floats", "const Words") "{ CHAINS(float, %zu) }\n%s",
                        READS_OF_AN_ITEM, float_lanes, common, float_lanes, doubles);
}
