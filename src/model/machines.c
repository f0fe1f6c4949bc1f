/* Sorts the reports of a store into hosts: it follows each machine through renames, and keeps apart
 * the machines that share a name. */
#include "base/hash.h"
#include "base/str.h"
#include "model/store.h"

typedef struct LinkedRecord LinkedRecord;

typedef struct {
    const LinkedRecord *latest;
    const LinkedRecord
        *predecessor; /* the last report of the machine that had its first name before */
    Host *host;
} Machine;

/* What is known of one host name. */
typedef struct {
    LinkedRecord *last;
    int64_t taken_over; /* a machine whose reports end before this time has been replaced */
    size_t hosts;       /* that have the name in the end */
} Name;

/* One report, with its neighbours in time under the same name. */
struct LinkedRecord {
    const Record *record;
    Name *name;
    const LinkedRecord *previous, *next;
    Machine *machine;
};

/* The index has each Machine under the pairs of name, key and card that it has had. */
typedef struct {
    Arena *arena;
    Map by_name_and_key, by_name_and_card, by_key_and_card;
} MachineIndex;

static Key pair_key(uint64_t first, uint64_t second)
{
    return number_key(hash_number(first, second));
}

static void index_machine(MachineIndex *index, const LinkedRecord *entry)
{
    const Identity *identity = entry->record->identity;
    uint64_t name = (uintptr_t)entry->name, key = hash_string(0, identity->key);
    if (!identity->key)
        return;
    map_put(index->arena, &index->by_name_and_key, pair_key(name, key), entry->machine);
    FOR_EACH (const uint64_t, card, identity->cards) {
        map_put(index->arena, &index->by_name_and_card, pair_key(name, *card), entry->machine);
        map_put(index->arena, &index->by_key_and_card, pair_key(key, *card), entry->machine);
    }
}

/* Whether `neighbour`, which has the name of `own`, shows that name to be another machine than
 * `other`. Then a card went from one clone to another, and nothing was renamed. */
static bool is_separate(const LinkedRecord *neighbour, const LinkedRecord *own,
                        const LinkedRecord *other)
{
    if (!neighbour)
        return false;
    const Identity *identity = neighbour->record->identity;
    return !identities_share_card(identity, other->record->identity) &&
           (identity->cards.count == 0 || identities_share_card(identity, own->record->identity));
}

static bool is_rename(const LinkedRecord *from, const LinkedRecord *to)
{
    const Record *before = from->record, *after = to->record;
    return from->name != to->name && before->is_dated && before->seconds < after->seconds &&
           is_same_machine(before->identity, after->identity) &&
           !is_separate(from->next, from, to) && !is_separate(to->previous, to, from);
}

static Machine *find_renamed(const MachineIndex *index, const LinkedRecord *entry)
{
    const Identity *identity = entry->record->identity;
    uint64_t key = hash_string(0, identity->key);
    FOR_EACH (const uint64_t, card, identity->cards) {
        Machine *machine = map_get(&index->by_key_and_card, pair_key(key, *card));
        if (machine && is_rename(machine->latest, entry))
            return machine;
    }
    return NULL;
}

/* An undated report is of no round, so it goes by its name alone. */
static bool continues_by_name(const Machine *machine, const LinkedRecord *entry)
{
    const Record *latest = machine ? machine->latest->record : NULL;
    return latest && machine->latest->name == entry->name &&
           !(latest->is_dated && is_other_hardware(latest->identity, entry->record->identity));
}

static Machine *find_by_name(const MachineIndex *index, const LinkedRecord *entry)
{
    const Identity *identity = entry->record->identity;
    uint64_t name = (uintptr_t)entry->name;
    Machine *machine =
        map_get(&index->by_name_and_key, pair_key(name, hash_string(0, identity->key)));
    FOR_EACH (const uint64_t, card, identity->cards)
        if (!continues_by_name(machine, entry))
            machine = map_get(&index->by_name_and_card, pair_key(name, *card));
    if (!continues_by_name(machine, entry) && entry->previous)
        machine = entry->previous->machine;
    return continues_by_name(machine, entry) ? machine : NULL;
}

static void assign_machine(MachineIndex *index, LinkedRecord *entry)
{
    const LinkedRecord *previous = entry->previous;
    bool is_unchanged = previous && previous->machine->latest == previous &&
                        previous->record->identity == entry->record->identity;
    Machine *machine = is_unchanged ? previous->machine : find_renamed(index, entry);
    if (!machine)
        machine = find_by_name(index, entry);
    if (!machine) {
        machine = ARENA_NEW(index->arena, Machine);
        machine->predecessor = previous;
    }
    machine->latest = entry;
    entry->machine = machine;
    if (!is_unchanged)
        index_machine(index, entry);
}

/* A machine takes a name over with its second report since the other's last. If it has made only
 * one report in all, that must be of a later round. Until then, the two clash. */
static void find_takeovers(Arena *arena, const LinkedRecord *entries, size_t count)
{
    Map times = {0};
    for (size_t i = 0; i < count; i++) {
        const Record *record = entries[i].record;
        Name *name = entries[i].name;
        Key key = pair_key((uintptr_t)name, hash_string(0, record->identity->key));
        const Record *previous = map_get(&times, key);
        if (!record->is_dated || (previous && previous->seconds == record->seconds))
            continue;
        name->taken_over =
            MAX(name->taken_over, previous ? previous->seconds : record->seconds - ROUND_SECONDS);
        map_put(arena, &times, key, record);
    }
}

static bool was_replaced(const LinkedRecord *entry)
{
    return entry == entry->machine->latest && entry->record->is_dated &&
           entry->record->seconds < entry->name->taken_over;
}

/* New hardware goes on with the host that it replaces, so that it is compared with the old. */
static void add_to_host(Arena *arena, Hosts *hosts, const LinkedRecord *entry)
{
    Machine *machine = entry->machine;
    if (!machine->host && machine->predecessor && was_replaced(machine->predecessor))
        machine->host = machine->predecessor->machine->host;
    if (!machine->host) {
        machine->host = ARENA_NEW(arena, Host);
        *VECTOR_PUSH(arena, *hosts) = machine->host;
    }
    machine->host->is_replaced = was_replaced(entry);
    *VECTOR_PUSH(arena, machine->host->records) = *entry->record;
}

/* The start of its key tells a machine from others of its name. */
static void name_hosts(Arena *arena, const Hosts *hosts, const Map *names)
{
    FOR_EACH (const Host *const, host, *hosts)
        ((Name *)map_get(names, text_key(host_latest(*host)->name)))->hosts +=
            !(*host)->is_replaced;
    FOR_EACH (const Host *const, each, *hosts) {
        Host *host = (Host *)*each;
        const Record *latest = host_latest(host);
        const Name *name = map_get(names, text_key(latest->name));
        host->has_name_clash = !host->is_replaced && name->hosts > 1;
        host->name = host->is_replaced || host->has_name_clash
                         ? arena_printf(arena, "%s (machine %.8s)", latest->name,
                                        str_or(latest->identity->key, "unknown"))
                         : latest->name;
    }
}

static int undated_first(const void *left, const void *right)
{
    const Record *a = ((const LinkedRecord *)left)->record,
                 *b = ((const LinkedRecord *)right)->record;
    int order = FIRST_DIFFERENCE(a->is_dated - b->is_dated, ORDER_OF(a->seconds, b->seconds));
    /* Among reports of one time, the order of the inputs must not decide. */
    return order ? order
                 : FIRST_DIFFERENCE(str_compare(a->name, b->name),
                                    str_compare(a->identity->key, b->identity->key),
                                    ORDER_OF(a->serial, b->serial));
}

Hosts hosts_of_records(Arena *arena, const Records *records)
{
    Arena scratch = {0};
    MachineIndex index = {.arena = &scratch};
    Map names = {0};
    Hosts hosts = {0};
    size_t count = records->count;
    LinkedRecord *entries = ARENA_ARRAY(&scratch, LinkedRecord, count);
    for (size_t i = 0; i < count; i++)
        entries[i].record = &records->items[i];
    vector_sort(entries, count, sizeof *entries, undated_first);

    for (LinkedRecord *entry = entries; entry < entries + count; entry++) {
        Name *name = map_get_or_add(&scratch, &names, text_key(entry->record->name), sizeof *name);
        if (name->last)
            name->last->next = entry;
        entry->name = name;
        entry->previous = name->last;
        *name = (Name){entry, .taken_over = INT64_MIN};
    }
    for (size_t i = 0; i < count; i++)
        assign_machine(&index, &entries[i]);
    find_takeovers(&scratch, entries, count);
    for (size_t i = 0; i < count; i++)
        add_to_host(arena, &hosts, &entries[i]);
    name_hosts(arena, &hosts, &names);
    arena_free(&scratch);
    return hosts;
}
