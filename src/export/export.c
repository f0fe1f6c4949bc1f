#include "export/export.h"

void export_keep_latest(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    (void)scratch;
    host_store_add(&run->latest, snapshot->report, snapshot->origin);
}
