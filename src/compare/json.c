/* The result of `compare` as a document. */
#include "compare/internal.h"
#include "format/format.h"

static void add_column(Node *list, const ReportColumn *column)
{
    Node *node = node_add(list, NULL, NODE_MAP);
    node_add_string(node, "name", column->heading);
    node_add_string(node, "file", column->origin.file);
    node_add_string(node, "platform", column->platform ? platform_name(column->platform) : NULL);
    node_add_string(node, "host", report_host_name(column->report));
    node_add_string(node, "collected_at", column->report->collected_at);
    node_add_bool(node, "complete", !report_is_incomplete(column->report));
    node_add_bool(node, "unrelated", column->devices_unrelated);
    Findings others = findings_without_cells(list->arena, column);
    result_add_findings(node, "findings", &others);
    host_changes_write(node, &column->diff.host_changes);
    result_add_gaps(node, &column->diff.gaps);
}

static void add_listing(Node *list, const DeviceColumn *devices)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_uint(node, "count", devices->count);
    if (devices->listing) {
        node_add_string(node, "platform", platform_name(devices->listing->platform));
        node_add_string(node, "device", device_name(devices->listing->device));
    }
    node_add_strings(node, "locations", &devices->locations);
}

static void add_cell(Node *list, const GridRow *row, const GridCell *cell)
{
    static const char *const states[CELL_STATE_COUNT] = {[CELL_VALUE] = "value",
                                                         [CELL_UNSUPPORTED] = "unsupported",
                                                         [CELL_ERROR] = "error",
                                                         [CELL_UNKNOWN] = "unknown",
                                                         [CELL_ABSENT] = "absent"};
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_string(node, "state", states[cell->state]);
    node_add_string(node, "text", cell->text);
    if (cell->value)
        value_write(node, "value", row->property, cell->value);
    else if (row->member && cell->state == CELL_VALUE)
        node_add_bool(node, "value", cell->has_member);
    if (cell_mark(cell) != MARK_NONE) {
        node_add_string(node, "mark", mark_names[cell_mark(cell)]);
        node_add_string(node, "severity", severity_names[cell->finding->severity]);
        node_add_string(node, "rule", rule_names[cell->finding->rule]);
    }
}

static void add_row(Node *list, const GridRow *row, size_t width)
{
    static const char *const owners[] = {[SCOPE_PLATFORM] = "platform",
                                         [SCOPE_DEVICE] = "device",
                                         [SCOPE_DEEP] = "device",
                                         [SCOPE_KERNEL] = "device",
                                         [SCOPE_CARD] = "card"};
    Node *node = node_add(list, NULL, NODE_MAP);
    node_add_string(node, "of", row->property ? owners[row->property->scope] : "count");
    node_add_string(node, "property", row->property ? row->property->key : NULL);
    node_add_string(node, "item", row->member);
    Node *cells = node_add(node, "cells", NODE_LIST);
    for (size_t i = 0; i < width; i++)
        add_cell(cells, row, &row->cells[i]);
}

static void add_group(Node *list, const RowGroup *group, size_t width)
{
    Node *node = node_add(list, NULL, NODE_MAP);
    Node *columns = node_add(node, "listings", NODE_LIST),
         *rows = node_add(node, "rows", NODE_LIST);
    for (size_t i = 0; i < width; i++)
        add_listing(columns, &group->columns[i]);
    FOR_EACH (const GridRow, row, group->rows)
        add_row(rows, row, width);
    node_add_uint(node, "rows_left_out", group->minor_rows.count);
}

Node *compare_document(Arena *arena, const ReportComparison *comparison)
{
    Node *root = result_new(arena, "clreport-compare");
    Node *columns = node_add(root, "columns", NODE_LIST),
         *devices = node_add(root, "devices", NODE_LIST);
    FOR_EACH (const ReportColumn, column, comparison->columns)
        add_column(columns, column);
    FOR_EACH (const RowGroup, group, comparison->groups)
        add_group(devices, group, comparison->columns.count);
    result_add_gaps(root, comparison->input_gaps);
    return root;
}
