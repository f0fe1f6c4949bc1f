/* The result of `compare` as a document. */
#include "compare/internal.h"
#include "format/format.h"

static void add_column(Node *list, const ReportColumn *column)
{
    Node *node = node_add(list, NULL, NODE_MAP);
    node_add_string(node, "name", column->head);
    node_add_string(node, "file", column->origin.file);
    node_add_string(node, "host", report_host_name(column->report));
    node_add_string(node, "collected_at", column->report->collected_at);
    node_add_bool(node, "complete", !report_is_incomplete(column->report));
    node_add_bool(node, "unrelated", column->devices_unrelated);
    Findings remarks = column_remarks(list->arena, column);
    result_add_findings(node, "findings", &remarks, "locations");
    Node *context = node_add(node, "context", NODE_LIST);
    FOR_EACH (const HostChange, change, column->diff.host_changes)
        host_change_write(context, change);
    result_add_gaps(node, &column->diff.gaps);
}

static void add_listing(Node *list, const DeviceColumn *column_devices)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_uint(node, "count", column_devices->count);
    if (column_devices->listing) {
        node_add_string(node, "platform", platform_name(column_devices->listing->platform));
        node_add_string(node, "device", device_name(column_devices->listing->device));
    }
    node_add_strings(node, "locations", &column_devices->locations);
}

static void add_cell(Node *list, const GridRow *line, const GridCell *cell)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_string(node, "state", cell_state_names[cell->state]);
    node_add_string(node, "text", cell->text);
    if (cell->value)
        value_write(node, "value", line->property, cell->value);
    else if (line->member && cell->state == CELL_VALUE)
        node_add_bool(node, "value", cell->has_member);
    if (cell_mark(cell) != MARK_NONE) {
        node_add_string(node, "mark", mark_names[cell_mark(cell)]);
        node_add_string(node, "severity", severity_names[cell->finding->severity]);
        node_add_string(node, "rule", rule_names[cell->finding->rule]);
    }
}

static void add_line(Node *list, const GridRow *line, size_t width)
{
    static const char *const owners[] = {[SCOPE_PLATFORM] = "platform",
                                         [SCOPE_DEVICE] = "device",
                                         [SCOPE_DEEP] = "device",
                                         [SCOPE_KERNEL] = "device",
                                         [SCOPE_CARD] = "card"};
    Node *node = node_add(list, NULL, NODE_MAP);
    node_add_string(node, "of", line->property ? owners[line->property->scope] : "count");
    node_add_string(node, "property", line->property ? line->property->key : NULL);
    node_add_string(node, "item", line->member);
    Node *cells = node_add(node, "cells", NODE_LIST);
    for (size_t i = 0; i < width; i++)
        add_cell(cells, line, &line->cells[i]);
}

static void add_grid(Node *list, const Grid *grid, size_t width)
{
    Node *node = node_add(list, NULL, NODE_MAP);
    Node *columns = node_add(node, "listings", NODE_LIST),
         *rows = node_add(node, "rows", NODE_LIST);
    for (size_t i = 0; i < width; i++)
        add_listing(columns, &grid->columns[i]);
    FOR_EACH (const GridRow, line, grid->lines)
        add_line(rows, line, width);
    node_add_uint(node, "rows_left_out", grid->lines_left_out);
}

Node *compare_document(Arena *arena, const ReportComparison *sides)
{
    Node *root = node_new(arena, NODE_MAP);
    node_add_string(root, "schema", "clreport-compare");
    node_add_string(root, "schema_version", FORMAT_VERSION);
    Node *columns = node_add(root, "columns", NODE_LIST),
         *devices = node_add(root, "devices", NODE_LIST);
    FOR_EACH (const ReportColumn, column, sides->columns)
        add_column(columns, column);
    FOR_EACH (const Grid, grid, sides->grids)
        add_grid(devices, grid, sides->columns.count);
    result_add_gaps(root, &sides->input_gaps);
    return root;
}
