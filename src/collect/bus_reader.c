#include "collect/bus_reader.h"

#include <stdatomic.h>

#include "base/str.h"
#include "collect/card_facts.h"
#include "collect/errand.h"
#include "model/identity.h"
#include "os/root.h"
#include "os/thread.h"

/* A file that blocks keeps one thread, and the others read on. */
enum { THREADS_A_CARD = 6, MAX_THREADS = 24 };

typedef struct {
    const char *root;
    int descriptor;
    Strings folders; /* of the cards */
    atomic_size_t next_task;
} BusReader;

static void tell_refused(const BusReader *reader, const Strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        errand_tell(reader->descriptor, "refused %s", paths->items[i]);
}

static void read_source(const BusReader *reader, size_t position, const CardSource *source)
{
    Arena arena = {0};
    Strings refused = {0};
    PciDevice card = {&arena, reader->root, reader->folders.items[position], &refused};
    Node *facts = node_new(&arena, NODE_MAP);
    if (!source->wakes_card || !pci_is_asleep(card))
        source->read(source, card, facts);
    FOR_EACH_CHILD (fact, facts)
        errand_tell(reader->descriptor, "fact %zu %s %s", position, fact->key, fact->text);
    tell_refused(reader, &refused);
    errand_tell(reader->descriptor, "done %zu %td", position, source - card_sources);
    arena_free(&arena);
}

/* Each source is read for all cards before the next, so the safe facts come first. */
static void *read_sources(void *shared)
{
    BusReader *reader = shared;
    size_t cards = reader->folders.count;
    for (size_t task; (task = reader->next_task++) < cards * card_source_count;)
        read_source(reader, task % cards, &card_sources[task / cards]);
    return NULL;
}

static bool list_cards(Arena *arena, BusReader *reader)
{
    Strings names = {0}, refused = {0};
    if (!root_list(arena, reader->root, PCI_DEVICES, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = arena_printf(arena, PCI_DEVICES "/%s", names.items[i]);
        PciAddress address;
        if (pci_parse(names.items[i], &address) &&
            pci_is_card((PciDevice){arena, reader->root, folder, &refused})) {
            strings_add(arena, &reader->folders, folder);
            errand_tell(reader->descriptor, "card %s", pci_format(arena, address));
        }
    }
    tell_refused(reader, &refused);
    return true;
}

void bus_reader_run(const Text *orders, int descriptor)
{
    Arena arena = {0};
    BusReader reader = {.root = orders->length ? orders->data : NULL, .descriptor = descriptor};
    errand_tell(descriptor, "%s", list_cards(&arena, &reader) ? "listed" : "unlisted");
    if (reader.folders.count)
        run_in_threads(MIN(THREADS_A_CARD * reader.folders.count, MAX_THREADS), read_sources,
                       &reader);
    arena_free(&arena);
}
