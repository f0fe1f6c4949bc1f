#include "cli/deliver.h"

const Command compare_command = {
    .name = "compare", .operands = "INPUT...", .summary = "To come", .details = "", .example = ""};
