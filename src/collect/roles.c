#include "collect/roles.h"

#include "base/str.h"
#include "collect/bus_reader.h"
#include "collect/libraries.h"
#include "collect/worker.h"

static const struct {
    const char *argument;
    void (*run)(const Text *orders, int records);
} roles[] = {
    {WORKER_ROLE, worker_run},
    {BUS_READER_ROLE, bus_reader_run},
    {LIBRARY_FINDER_ROLE, library_finder_run},
};

bool role_play(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (!str_equal(argument, roles[i].argument))
            continue;
        Text orders = {0};
        int records = child_enter(&orders);
        roles[i].run(&orders, records);
        text_free(&orders);
        return true;
    }
    return false;
}
