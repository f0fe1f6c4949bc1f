/* The command `check`. */
#include "cli/cli.h"

static Check judge(Arena *arena, const Report *report, Policy *policy, bool is_saved)
{
    policy->host = report_host_name(report);
    Check check = check_report(arena, report, policy);
    if (is_saved)
        check.verdict = policy_require_recorded(arena, policy, report, &check.gaps, check.verdict);
    return check;
}

static int check_one(Arena *arena, const Options *options, Policy *policy)
{
    const char *path = options_operand(options, 0);
    const Report *report =
        load_report_for(arena, path, options, policy, WITHOUT_ADVICE | policy_needs(policy));
    if (!report)
        return EXIT_ERROR;
    Check check = judge(arena, report, policy, path);
    Page page = check_page(arena, &check, policy, report_title(arena, path)),
         sent = has_recipient(options)
                    ? check_recipient_page(arena, &check, policy, report, page.title)
                    : page;
    Triage triage = {0};
    triage_add(arena, &triage, page.title, &check, policy);
    return write_outputs(options,
                         (CommandOutput){check_document(arena, &check), &page,
                                         .table = &triage.table, .recipient_page = &sent},
                         (int)verdict_exit_code(check.verdict, &check.gaps));
}

typedef struct {
    Arena *arena;
    Policy *policy;
    Triage triage;
} Reader;

static bool take(void *context, Arena *scratch, const Report *report, const Origin *origin)
{
    Reader *reader = context;
    Check check = judge(scratch, report, reader->policy, true);
    period_add_report(&reader->triage.period, report);
    triage_add(reader->arena, &reader->triage, origin->file, &check, reader->policy);
    return true;
}

static void skip(void *context, const Origin *origin, const Error *error)
{
    Reader *reader = context;
    triage_add_unreadable(reader->arena, &reader->triage, origin->file,
                          error_describe(reader->arena, NULL, error));
}

static int check_many(Arena *arena, const Options *options, Policy *policy)
{
    Reader reader = {arena, policy,
                     .triage.inputs = writes_document(options) ? node_new(arena, NODE_LIST) : NULL};
    Gaps gaps = {0};
    batch_read(arena, &(Batch){take, skip, &reader, .gaps = &gaps}, &options->operands);
    const Triage *triage = &reader.triage;
    if (triage->table.rows.count == 0)
        return EXIT_ERROR;
    Page page = triage_page(arena, triage, &gaps),
         sent = has_recipient(options) ? triage_recipient_page(arena, triage, &gaps) : page;
    const Node *document = triage->inputs ? triage_document(arena, triage, &gaps) : NULL;
    return write_outputs(
        options, (CommandOutput){document, &page, .table = &triage->table, .recipient_page = &sent},
        (int)verdict_exit_code(page.verdict, &gaps));
}

static int run(Arena *arena, const Options *options)
{
    const char *first = options_operand(options, 0);
    Policy *policy = load_policy(arena, options);
    if (!policy || !load_kernels(arena, options, policy))
        return EXIT_ERROR;
    if (first && options->given[OPTION_LABEL])
        print_message("--label has no effect, since this machine is not collected");
    return (has_many_inputs(options) ? check_many : check_one)(arena, options, policy);
}

const Command check_command = {
    .name = "check",
    .operands = "[INPUT]...",
    .summary = "Require that one device has all that you need",
    .details = "Without INPUT, it checks this machine. What is unknown counts as not met. With no\n"
               "requirement it asks for an available device, and no crash, hang or failed probe.\n"
               "Several reports or dumps, or a folder of them, get a row each.\n"
               "\n"
               "Requirements:\n"
               "  cl_khr_fp64               an extension or OpenCL C feature\n"
               "  cl_khr_semaphore>=1.0     an extension at a revision\n"
               "  image_support             a boolean; '!' in front negates any requirement\n"
               "  max_mem_alloc_size>=2GiB  a number: >=, <=, >, <, = or !=\n"
               "  driver_version>=535.104   a version\n"
               "  type=gpu                  a flag, a member of a list, or the whole text\n"
               "  name~H100                 a part of the text\n"
               "  platform.name~CUDA        a property of the device's platform\n"
               "  card.link_width>=16       a fact of its card on the PCI bus\n"
               "  host.kernel>=6.8          a fact of the host; label.KEY is one of its labels\n"
               "  probe_kernel              a kernel builds, runs and gives the right result\n"
               "  measured_fp32>=50TFLOPS   a figure of --measure\n"
               "  name~H100 or name~H200    either of two or more\n",
    .example = "clreport check --require cl_khr_fp64 --require 'max_mem_alloc_size>=2GiB'",
    .max_operands = ANY_NUMBER,
    .options = {LIVE_OPTIONS, TAKES(ALSO), TAKES(REQUIRE), TAKES(COUNT), TAKES(POLICY),
                TAKES(LABEL)},
    .outputs = {.document = true, .page = true, .table = true, .has_verdict = true},
    .default_format = "text",
    .requires_recorded = true,
    .run = run,
};
