#include "cli/deliver.h"

const Command history_command = {
    .name = "history", .operands = "INPUT...", .summary = "To come", .details = "", .example = ""};
