#include "policy/amount.h"

#include <string.h>

#include "base/str.h"
#include "base/suggest.h"

enum { MAX_DECIMALS = 6 };

typedef struct {
    const char *name; /* NULL ends a table */
    uint64_t scale;
} Multiple;

static const Multiple *multiples_of(Unit unit)
{
    static const Multiple bytes[] = {
        {"GiB", 1 << 30},
        {"MiB", 1 << 20},
        {"KiB", 1 << 10},
        {"TiB", UINT64_C(1) << 40},
        {"GB", 1000000000},
        {"MB", 1000000},
        {"kB", 1000},
        {"TB", UINT64_C(1000000000000)},
        {"B", 1},
        {"bytes", 1},
        {0},
    };
    static const Multiple bits[] = {{"bits", 1}, {"bit", 1}, {"bytes", 8}, {0}};
    static const Multiple pixels[] = {{"pixels", 1}, {"px", 1}, {0}};
    static const Multiple megahertz[] = {{"MHz", 1}, {"GHz", 1000}, {0}};
    static const Multiple nanoseconds[] = {{"ns", 1}, {"us", 1000}, {"ms", 1000000}, {0}};
    static const Multiple celsius[] = {{"celsius", 1}, {"C", 1}, {0}};
    static const Multiple flops[] = {{"GFLOPS", 1000}, {"TFLOPS", 1000000}, {"MFLOPS", 1}, {0}};
    static const Multiple rates[] = {{"GB/s", 1000}, {"TB/s", 1000000}, {"MB/s", 1}, {0}};
    static const Multiple times[] = {
        {"us", 1000}, {"\u00b5s", 1000}, {"ms", 1000000}, {"ns", 1}, {0}};
    static const Multiple none[] = {{0}};
    static const Multiple *const tables[] = {
        [UNIT_NONE] = none,     [UNIT_BYTES] = bytes,    [UNIT_CAPACITY] = bytes,
        [UNIT_KIB] = bytes,     [UNIT_BITS] = bits,      [UNIT_PIXELS] = pixels,
        [UNIT_MHZ] = megahertz, [UNIT_NS] = nanoseconds, [UNIT_CELSIUS] = celsius,
        [UNIT_GFLOPS] = flops,  [UNIT_GB_PER_S] = rates, [UNIT_MICROSECONDS] = times,
    };
    return tables[unit];
}

static bool find_scale(const Property *property, const char *name, uint64_t *scale, Error *error)
{
    Suggestion suggestion = {.typed = name};
    for (const Multiple *multiple = multiples_of(property->unit); multiple->name; multiple++) {
        if (str_equal_nocase(name, multiple->name)) {
            *scale = multiple->scale;
            return true;
        }
        suggestion_offer(&suggestion, multiple->name);
    }
    if (!suggestion.nearest)
        return FAIL(error, "%s is a plain number, and takes no '%s'", property->key, name);
    return FAIL(error, "unknown unit '%s' for %s; did you mean '%s'?", name, property->key,
                suggestion.nearest);
}

bool amount_parse(const Property *property, const char *text, Amount *amount, Error *error)
{
    const char *at = text;
    uint64_t whole, fraction = 0, denominator = 1,
                    scale = unit_is_fractional(property->unit) ? THOUSANDTHS : 1;
    if (!scan_uint(&at, &whole))
        return FAIL(error, "%s takes a number below 2^64, not '%s'", property->key, text);
    if (*at == ',')
        return FAIL(error, "'%s' is ambiguous; write a decimal point, and no thousands separator",
                    text);
    if (scan_literal(&at, ".")) {
        if (strspn(at, DIGITS) > MAX_DECIMALS)
            return FAIL(error, "'%s' has more than %d decimals", text, MAX_DECIMALS);
        for (; is_digit(*at); at++, denominator *= 10)
            fraction = fraction * 10 + (uint64_t)(*at - '0');
    }
    at = str_skip_blanks(at);
    if (*at && !find_scale(property, at, &scale, error))
        return false;
    if (__builtin_mul_overflow(whole, scale, &whole) ||
        __builtin_add_overflow(whole, fraction * scale / denominator, &whole))
        return FAIL(error, "'%s' is too large", text);
    *amount = (Amount){whole, fraction * scale % denominator != 0};
    if (*at && property->unit == UNIT_KIB)
        *amount = (Amount){whole / 1024, amount->has_fraction || whole % 1024};
    return true;
}

int amount_compare(uint64_t number, Amount amount)
{
    return number == amount.whole && amount.has_fraction ? -1 : ORDER_OF(number, amount.whole);
}
