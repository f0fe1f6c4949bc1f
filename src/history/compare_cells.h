/* What each report says of one property, as lines of cells. Nothing here judges. */
#ifndef CLREPORT_HISTORY_COMPARE_CELLS_H
#define CLREPORT_HISTORY_COMPARE_CELLS_H

#include "model/answers.h"
#include "policy/finding.h"

typedef enum {
    CELL_VALUE,
    CELL_UNSUPPORTED,
    CELL_ERROR,
    CELL_UNKNOWN,
    CELL_ABSENT, /* the device is not in this report */
    CELL_STATE_COUNT
} CellState;
extern const char *const cell_state_names[CELL_STATE_COUNT];

typedef struct {
    CellState state;
    bool has_member; /* in a member's line */
    const char *text;
    const Value *value;     /* of a whole property */
    uint64_t hash;          /* equal where two cells of a line say the same */
    const Finding *finding; /* by which it is better or worse than its left neighbour, or NULL */
} GridCell;

typedef struct {
    const Property *property; /* NULL for the number of devices */
    const char *member;       /* as a finding's `item` has it; NULL for the property as a whole */
    GridCell *cells;          /* one for each column */
} GridRow;
typedef VECTOR(GridRow) GridRows;

/* The answers of one device, platform or card in each column; NULL where it is absent. */
typedef struct {
    const Answers **of;
    size_t width;
} Sides;

/* With `is_verbatim`, a version comes with all the text that its driver puts around it. */
GridRow line_of_property(Arena *arena, const Sides *sides, const Property *property,
                         bool is_verbatim);

/* Whether diff tells of its extensions, features, flags or other members one by one. */
bool has_member_lines(const Property *property);
/* A line for each member that any column has, by name. */
GridRows lines_of_members(Arena *arena, const Sides *sides, const Property *property);

#endif
