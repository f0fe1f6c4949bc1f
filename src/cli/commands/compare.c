/* The command `compare`. */
#include "compare/compare.h"
#include "cli/cli.h"

typedef struct {
    Arena *arena;
    ReportColumns columns;
} Reader;

static bool take(void *context, Arena *scratch, const Report *report, const Origin *origin)
{
    Reader *reader = context;
    (void)scratch;
    if (reader->columns.count == MAX_COLUMNS) {
        print_message("%s: compare takes at most %d reports; for more, use history or fleet",
                      origin->file, MAX_COLUMNS);
        return false;
    }
    columns_add(reader->arena, &reader->columns, report, origin);
    return true;
}

/* A shell sorts v10 before v9. The order stays as given, since a downgrade may be meant. */
static void mention_shell_order(Arena *arena, const Strings *inputs)
{
    Strings natural = inputs_in_natural_order(arena, inputs);
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i] != natural.items[i]) {
            print_message("%s comes before %s, as given; to have numbers sorted, give their folder",
                          inputs->items[i], natural.items[i]);
            return;
        }
    }
}

static int run(Arena *arena, const Options *options)
{
    Reader reader = {.arena = arena};
    Gaps gaps = {0};
    Batch batch = {.take = take, .context = &reader, .gaps = &gaps};
    mention_shell_order(arena, &options->operands);
    batch_read(arena, &batch, &options->operands);
    if (batch.taken == 0 || batch.taken > MAX_COLUMNS)
        return EXIT_ERROR;
    if (batch.taken == 1 && (options->operands.count > 1 || gaps_find(&gaps, EFFECT_BAD_INPUT))) {
        print_message("compare got only one of the reports that it was given");
        return EXIT_ERROR;
    }
    Error error;
    const ReportComparison *comparison =
        compare_reports(arena, reader.columns, &gaps, options->given[OPTION_ALL], &error);
    if (!comparison) {
        print_error(batch.taken == 1 ? reader.columns.items->origin.file : NULL, &error);
        return EXIT_ERROR;
    }
    Page page = compare_page(arena, comparison),
         sent = has_recipient(options) ? compare_recipient_page(arena, comparison) : page;
    const Node *document = writes_document(options) ? compare_document(arena, comparison) : NULL;
    return write_outputs(
        options, (CommandOutput){.document = document, .page = &page, .recipient_page = &sent},
        gaps_find(&gaps, EFFECT_BAD_INPUT) ? EXIT_ERROR : EXIT_PASSED);
}

const Command compare_command = {
    .name = "compare",
    .operands = "INPUT...",
    .summary = "Say what each driver version gained and lost, side by side",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. Each report is a column, in\n"
        "the order given, and each cell is marked better or worse than its left neighbour.\n"
        "One report alone gives a column for each of the drivers that offer the same device.\n"
        "--all adds the rows that follow from others, and sizes within their tolerance.\n",
    .example = "clreport compare pocl-5.json pocl-6.json pocl-7.json -o notes.md",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {TAKES(ALSO), TAKES(ALL)},
    .outputs = {.document = true, .page = true},
    .default_format = "text",
    .run = run,
};
