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

static bool is_any_property(const Property *property)
{
    (void)property;
    return true;
}

typedef uint64_t (*AnswerHasher)(const Answers *);

static uint64_t hash_steady_answers(const Answers *answers)
{
    return answers_stable_hash(answers, is_any_property);
}

static uint64_t hash_all_answers(const Answers *answers)
{
    return answers_hash(answers, is_any_property);
}

static uint64_t hash_card(const Card *card, AnswerHasher hash_answers)
{
    uint64_t sum = hash_answers(&card->answers);
    FOR_EACH (const DeviceNode, node, card->nodes)
        sum += hash_string(node->access, node->path);
    return hash_number(0, sum);
}

/* The name is left out, since one report may have it and another take it from its file. So is the
 * machine id, for which its key stands. */
static uint64_t hash_facts(const Report *report)
{
    uint64_t sum = node_hash(report->loader);
    FOR_EACH_CHILD (fact, report->host)
        if (!str_equal(fact->key, "name") && !str_equal(fact->key, "machine_id"))
            sum += hash_string(node_hash(fact), fact->key);
    return sum;
}

/* The parts are summed, since the order of drivers, platforms and devices is no difference. */
static uint64_t hash_contents(const Report *report, AnswerHasher hash_answers)
{
    uint64_t sum = hash_facts(report) + (report->incomplete.count > 0);
    FOR_EACH (const Driver, driver, report->drivers)
        sum += hash_string(hash_number(driver->status, driver->during != NULL), driver->library);
    sum += hash_number(report->together.status, report->together.detail != NULL);
    FOR_EACH (const Card, card, report->cards)
        sum += hash_card(card, hash_answers);
    FOR_EACH (const Platform, platform, report->platforms) {
        uint64_t own =
            hash_answers(&platform->answers) + node_hash(platform->extra_answers.properties);
        FOR_EACH (const Device, device, platform->devices)
            own += hash_number(hash_answers(&device->answers),
                               node_hash(device->extra_answers.properties));
        sum += hash_number(0, own);
    }
    return sum;
}

/* Requirements can ask for volatile values too, so even these must not be left to the order. */
static bool is_preferred(const Claim *claim, const Claim *other)
{
    if (claim->contents != other->contents)
        return claim->contents > other->contents;
    return claim->details != other->details ? claim->details > other->details
                                            : str_compare(claim->file, other->file) < 0;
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
    Claim claim = {
        arena_string(arena, origin->file), arena_string(arena, report->collected_at),
        hash_contents(report, hash_steady_answers),
        hash_string(hash_contents(report, hash_all_answers) + report->source, report->generator)};
    *VECTOR_PUSH(arena, succession->claims) = claim;
    bool is_chosen =
        is_first || by_time > 0 || (by_time == 0 && is_preferred(&claim, &succession->chosen));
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
    return taken - now > SECONDS_PER_HOUR && taken - median > 2 * (int64_t)SECONDS_PER_DAY;
}
