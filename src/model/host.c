#include "model/host.h"

#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"

bool report_names_host(const Report *report)
{
    return *str_or(report_host_name(report), "") != '\0';
}

const char *host_name_of(const Report *report, const Origin *origin)
{
    return report_names_host(report) ? report_host_name(report) : origin->host;
}

static bool is_steady(const Property *property)
{
    return property->judgement != JUDGE_VOLATILE;
}

static uint64_t hash_card(const BusCard *card)
{
    uint64_t sum = answers_core_hash(&card->answers, is_steady);
    FOR_EACH (const DeviceNode, node, card->nodes)
        sum += hash_string(node->access, node->path);
    return hash_number(0, sum);
}

/* The parts are summed, since the order of drivers, platforms and devices is no difference. */
static uint64_t hash_contents(const Report *report)
{
    uint64_t sum = report->incomplete.count > 0;
    FOR_EACH (const Driver, driver, report->drivers)
        sum += hash_string(driver->status, driver->library);
    sum += report->together.status;
    FOR_EACH (const BusCard, card, report->cards)
        sum += hash_card(card);
    FOR_EACH (const Platform, platform, report->platforms) {
        uint64_t own = answers_core_hash(&platform->answers, is_steady) +
                       node_hash(platform->extra_answers.properties);
        FOR_EACH (const Device, device, platform->devices)
            own += hash_number(answers_core_hash(&device->answers, is_steady),
                               node_hash(device->extra_answers.properties));
        sum += hash_number(0, own);
    }
    return sum;
}

static void drop_dated_claims(Succession *succession)
{
    size_t kept = 0;
    FOR_EACH (const Claim, claim, succession->claims)
        if (!claim->collected_at)
            succession->claims.items[kept++] = *claim;
    succession->claims.count = kept;
}

bool succession_add(Arena *arena, Succession *succession, const Report *report,
                    const Origin *origin)
{
    int by_time = str_compare(report->collected_at, succession->chosen.collected_at);
    bool is_first = succession->reports++ == 0;
    if (report->collected_at && by_time < 0)
        return false;
    if (by_time > 0)
        drop_dated_claims(succession);
    Claim claim = {arena_string(arena, origin->file), arena_string(arena, report->collected_at),
                   hash_contents(report)};
    *VECTOR_PUSH(arena, succession->claims) = claim;
    bool is_chosen =
        is_first || by_time > 0 || (by_time == 0 && claim.contents > succession->chosen.contents);
    if (is_chosen)
        succession->chosen = claim;
    return is_chosen;
}

static bool is_disputed(const Succession *succession)
{
    FOR_EACH (const Claim, claim, succession->claims)
        if (claim->contents != succession->chosen.contents)
            return true;
    return false;
}

Strings succession_rivals(Arena *arena, const Succession *succession)
{
    Strings files = {0};
    if (is_disputed(succession))
        FOR_EACH (const Claim, claim, succession->claims)
            strings_add(arena, &files, claim->file);
    strings_sort_unique(&files);
    return files;
}

size_t succession_superseded(const Succession *succession)
{
    return succession->reports - (is_disputed(succession) ? succession->claims.count : 1);
}

bool is_misdated(int64_t taken, int64_t median, int64_t now)
{
    return taken - now > AN_HOUR && taken - median > 2 * (int64_t)A_DAY;
}
