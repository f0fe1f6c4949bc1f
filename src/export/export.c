#include "export/export.h"

void export_keep_latest(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    (void)scratch;
    host_store_add(&run->latest, snapshot->host, snapshot->report, snapshot->origin);
}

/* The store of latest reports keeps none of a host's facts. */
bool exporter_writes_host_labels(const Exporter *exporter)
{
    return exporter->add != export_keep_latest;
}
