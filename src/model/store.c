/* The reports of many hosts. */
#include "model/store.h"
#include "base/hash.h"
#include "base/str.h"
#include "model/device.h"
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

/* Whether this report is now the one to go by. Among rivals it is a fixed but arbitrary one. */
static bool succession_add(Arena *arena, Succession *succession, const Report *report,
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

typedef struct {
    const Answers *shared;
    const Value **individual;     /* in the order of the table */
    Node *unknown, *unknown_deep; /* properties of a later release */
} PackedDevice;

struct PackedPlatform {
    const char *driver;
    const Answers *answers;
    Node *unknown;
    PackedDevice *devices;
    size_t device_count;
};

struct PackedCard {
    const Answers *shared;
    const Value **individual;
    Node *unknown;
    DeviceNode *nodes;
    size_t node_count;
};

typedef struct {
    PropertyId ids[PROPERTY_COUNT];
    size_t count;
} IdList;

static const IdList *individual_properties(void)
{
    static _Thread_local IdList list;
    if (list.count == 0)
        FOR_EACH_PROPERTY (property)
            if (property_is_of_device(property) && property_is_individual(property))
                list.ids[list.count++] = property_id(property);
    return &list;
}

/* A card's other identity, such as its ids and its NUMA node, is shared by many. */
static const IdList *individual_card_facts(void)
{
    static _Thread_local IdList list;
    if (list.count == 0)
        FOR_EACH_PROPERTY (property)
            if (property->scope == SCOPE_CARD &&
                (property->is_private || property->judgement == JUDGE_VOLATILE ||
                 property_id(property) == CARD_uuid || property_id(property) == CARD_address))
                list.ids[list.count++] = property_id(property);
    return &list;
}

static const char *intern_string(HostStore *store, const char *text)
{
    if (!text)
        return NULL;
    Key key = text_key(text);
    char *stored = map_get(&store->strings, key);
    if (!stored) {
        stored = arena_string(store->arena, text);
        map_put(store->arena, &store->strings, key, stored);
    }
    return stored;
}

/* The bytes must hold no padding, and no pointer but to what is interned. */
static void *intern_bytes(HostStore *store, const void *bytes, size_t size)
{
    uint64_t key = hash_bytes(0, bytes, size);
    if (!map_get(&store->sets, number_key(key)))
        map_put(store->arena, &store->sets, number_key(key), arena_copy(store->arena, bytes, size));
    return map_get(&store->sets, number_key(key));
}

static Strings intern_strings(HostStore *store, const Strings *strings)
{
    uint64_t key = 0;
    for (size_t i = 0; i < strings->count; i++)
        key = hash_string(hash_number(key, i), strings->items[i]);
    Strings *stored = map_get_or_add(store->arena, &store->lists, number_key(key), sizeof *stored);
    while (stored->count < strings->count) {
        const char *text = intern_string(store, strings->items[stored->count]);
        strings_add(store->arena, stored, text);
    }
    return (Strings){stored->items, stored->count, stored->count};
}

static const Value *intern_value(HostStore *store, const Value *value)
{
    if (!value)
        return NULL;

    const Value *stored = map_get(&store->values, number_key(value->hash));
    if (!stored) {
        stored = value_copy(store->arena, value);
        map_put(store->arena, &store->values, number_key(value->hash), stored);
    }
    return stored;
}

static Node *intern_node(HostStore *store, const Node *node)
{
    if (!node)
        return NULL;
    uint64_t key = node_hash(node);
    if (!map_get(&store->nodes, number_key(key)))
        map_put(store->arena, &store->nodes, number_key(key), node_copy(store->arena, node));
    return map_get(&store->nodes, number_key(key));
}

static const Answers *intern_answers(HostStore *store, Answers *answers)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        answers->of[id] = intern_value(store, answers->of[id]);
    return intern_bytes(store, answers, sizeof *answers);
}

/* Moves the chosen values out of the answers, into an array of their own. */
static const Value **set_apart(HostStore *store, Answers *answers, const IdList *chosen)
{
    const Value **values = ARENA_ARRAY(store->arena, const Value *, chosen->count);
    for (size_t i = 0; i < chosen->count; i++) {
        values[i] = intern_value(store, answers->of[chosen->ids[i]]);
        answers->of[chosen->ids[i]] = NULL;
    }
    return values;
}

static void put_back(Answers *answers, const Value **values, const IdList *chosen)
{
    for (size_t i = 0; i < chosen->count; i++)
        answers->of[chosen->ids[i]] = values[i];
}

static DeviceNode *intern_device_nodes(HostStore *store, const Card *card)
{
    uint64_t key = 1;
    FOR_EACH (const DeviceNode, node, card->nodes)
        key = hash_string(hash_number(key, node->access), node->path);
    DeviceNode *stored = map_get(&store->lists, number_key(key));
    if (stored || card->nodes.count == 0)
        return stored;
    stored = ARENA_ARRAY(store->arena, DeviceNode, card->nodes.count);
    for (size_t i = 0; i < card->nodes.count; i++)
        stored[i] = (DeviceNode){intern_string(store, card->nodes.items[i].path),
                                 card->nodes.items[i].access};
    map_put(store->arena, &store->lists, number_key(key), stored);
    return stored;
}

static PackedCard pack_card(HostStore *store, const Card *card)
{
    Answers answers = card->answers;
    const Value **individual = set_apart(store, &answers, individual_card_facts());
    return (PackedCard){intern_answers(store, &answers), individual,
                        intern_node(store, card->extra_answers.properties),
                        intern_device_nodes(store, card), card->nodes.count};
}

/* Each fact is stored by itself, since hosts that differ in one share the others. */
static const Node **pack_facts(HostStore *store, const Node *host)
{
    size_t count = 0;
    while (host_facts[count].key)
        count++;
    const Node **facts = ARENA_ARRAY(store->arena, const Node *, count);
    for (size_t i = 0; i < count; i++)
        if (!str_equal(host_facts[i].key, "name"))
            facts[i] = intern_node(store, node_get(host, host_facts[i].key));
    return facts;
}

static PackedDevice pack_device(HostStore *store, const Device *device)
{
    Answers answers = device->answers;
    PackedDevice packed = {.individual = set_apart(store, &answers, individual_properties()),
                           .unknown = intern_node(store, device->extra_answers.properties),
                           .unknown_deep =
                               intern_node(store, device->extra_deep_answers.properties)};
    packed.shared = intern_answers(store, &answers);
    return packed;
}

static PackedPlatform pack_platform(HostStore *store, const Platform *platform)
{
    Answers answers = platform->answers;
    PackedPlatform packed = {
        intern_string(store, platform->driver), intern_answers(store, &answers),
        intern_node(store, platform->extra_answers.properties),
        ARENA_ARRAY(store->arena, PackedDevice, platform->devices.count), platform->devices.count};
    for (size_t i = 0; i < packed.device_count; i++)
        packed.devices[i] = pack_device(store, &platform->devices.items[i]);
    return packed;
}

static void pack_host(HostStore *store, Host *host, const Report *report, const Origin *origin)
{
    Arena *arena = store->arena;
    *host = (Host){.name = host->name,
                   .succession = host->succession,
                   .stem = arena_string(arena, origin->stem),
                   .is_named = report_names_host(report),
                   .collected_at = host->succession.chosen.collected_at,
                   .generator = intern_string(store, report->generator),
                   .schema_version = intern_string(store, report->schema_version),
                   .source = report->source,
                   .incomplete = intern_strings(store, &report->incomplete),
                   .messages = intern_strings(store, &report->messages),
                   .facts = pack_facts(store, report->host),
                   .loader = intern_node(store, report->loader),
                   .together = {.was_tried = report->together.was_tried,
                                .status = report->together.status,
                                .detail = intern_string(store, report->together.detail),
                                .messages = intern_strings(store, &report->together.messages)},
                   .knows_cards = report->knows_cards,
                   .cards = ARENA_ARRAY(arena, PackedCard, report->cards.count),
                   .drivers = ARENA_ARRAY(arena, Driver, report->drivers.count),
                   .platforms = ARENA_ARRAY(arena, PackedPlatform, report->platforms.count)};
    FOR_EACH (const Card, card, report->cards)
        host->cards[host->card_count++] = pack_card(store, card);
    FOR_EACH (const Driver, driver, report->drivers)
        host->drivers[host->driver_count++] =
            (Driver){.library = intern_string(store, driver->library),
                     .origin = intern_string(store, driver->origin),
                     .detail = intern_string(store, driver->detail),
                     .status = driver->status,
                     .during = driver->during,
                     .path = intern_string(store, driver->path),
                     .messages = intern_strings(store, &driver->messages)};
    FOR_EACH (const Platform, platform, report->platforms)
        host->platforms[host->platform_count++] = pack_platform(store, platform);
}

void host_store_add(HostStore *store, const char *host_name, const Report *report,
                    const Origin *origin)
{
    Host *host =
        map_get_or_add(store->arena, &store->hosts_by_name, text_key(host_name), sizeof *host);
    if (!host->name) {
        host->name = arena_string(store->arena, host_name);
        *VECTOR_PUSH(store->arena, store->hosts) = host;
    }
    if (succession_add(store->arena, &host->succession, report, origin))
        pack_host(store, host, report, origin);
}

const Host *host_store_keep(HostStore *store, const Report *report)
{
    Host *host = ARENA_NEW(store->arena, Host);
    pack_host(store, host, report, &(Origin){0});
    return host;
}

static int compare_hosts(const void *left, const void *right)
{
    return str_compare((*(const Host *const *)left)->name, (*(const Host *const *)right)->name);
}

void host_store_sort(HostStore *store)
{
    VECTOR_SORT(store->hosts, compare_hosts);
}

const Host *host_store_find(const HostStore *store, const char *host_name)
{
    return map_get(&store->hosts_by_name, text_key(host_name));
}

size_t host_store_superseded(const HostStore *store)
{
    size_t count = 0;
    for (size_t i = 0; i < store->hosts.count; i++)
        count += succession_superseded(&store->hosts.items[i]->succession);
    return count;
}

static void unpack_platform(Arena *arena, Platform *platform, const PackedPlatform *packed)
{
    platform->driver = packed->driver;
    platform->answers = *packed->answers;
    platform->extra_answers.properties = packed->unknown;
    platform->devices.items = ARENA_ARRAY(arena, Device, packed->device_count);
    platform->devices.count = platform->devices.capacity = packed->device_count;
    for (size_t i = 0; i < packed->device_count; i++) {
        Device *device = &platform->devices.items[i];
        Answers *answers = &device->answers;
        device->extra_answers.properties = packed->devices[i].unknown;
        device->extra_deep_answers.properties = packed->devices[i].unknown_deep;
        *answers = *packed->devices[i].shared;
        put_back(answers, packed->devices[i].individual, individual_properties());
    }
}

static void unpack_cards(Arena *arena, Report *report, const Host *host)
{
    report->knows_cards = host->knows_cards;
    report->cards.items = ARENA_ARRAY(arena, Card, host->card_count);
    report->cards.count = report->cards.capacity = host->card_count;
    for (size_t i = 0; i < host->card_count; i++) {
        const PackedCard *packed = &host->cards[i];
        Card *card = &report->cards.items[i];
        card->answers = *packed->shared;
        put_back(&card->answers, packed->individual, individual_card_facts());
        card->extra_answers.properties = packed->unknown;
        card->nodes.items = packed->nodes;
        card->nodes.count = card->nodes.capacity = packed->node_count;
    }
    report_link_cards(arena, report);
}

Report *host_unpack(Arena *arena, const Host *host)
{
    Report *report = report_new(arena, host->source);
    report->collected_at = host->collected_at;
    report->generator = host->generator;
    report->schema_version = host->schema_version;
    report->incomplete = host->incomplete;
    report->messages = host->messages;
    report->together = host->together;
    for (size_t i = 0; host_facts[i].key; i++)
        if (host->facts[i])
            node_add_copy(report->host, host_facts[i].key, host->facts[i]);
    report_set_host_name(report, host->name);
    node_add_members(report->loader, host->loader);
    report->drivers.items = host->drivers;
    report->drivers.count = report->drivers.capacity = host->driver_count;
    for (size_t i = 0; i < host->platform_count; i++)
        unpack_platform(arena, VECTOR_PUSH(arena, report->platforms), &host->platforms[i]);
    unpack_cards(arena, report, host);
    return report;
}
