/* Gathers the evidence that doctor asks for. A helper process reads files while the trials run. It
 * sends "KIND SUBJECT SOURCE TEXT" with tabs between them for each observation, and then "end". */
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "model/privacy.h"

enum { MAX_MISSING_CARDS = 16, TRIAL_TIMEOUT_MS = 3500 };

/* Returns the text up to the next tab or line end, and steps over that. */
static const char *next_field(Arena *arena, const char **cursor)
{
    size_t length = strcspn(*cursor, "\t\n");
    const char *field = arena_substring(arena, *cursor, length);
    *cursor += length + ((*cursor)[length] != '\0');
    return field;
}

/* What was seen is sent after each source, since the next one may block. */
static void send_new(const Evidence *evidence, size_t *sent, int descriptor)
{
    for (; *sent < evidence->count; ++*sent) {
        const Observation *each = &evidence->items[*sent];
        helper_send(descriptor, "%d\t%s\t%s\t%s", (int)each->kind, each->subject, each->source,
                    each->text);
    }
}

void evidence_reader_run(const Text *input, int descriptor)
{
    Arena arena = {0};
    Evidence evidence = {0};
    VECTOR(MissingCard) cards = {0};
    const char *rest = input->data;
    while (*rest && !scan_literal(&rest, "\n")) {
        MissingCard *card = VECTOR_PUSH(&arena, cards);
        card->address = next_field(&arena, &rest);
        card->id = next_field(&arena, &rest);
        card->bound_module = next_field(&arena, &rest);
        card->needed_module = next_field(&arena, &rest);
    }
    size_t sent = 0;
    Tristate lacks_fabric_manager = ANSWER_UNKNOWN;
    Observer observer = {&arena, *rest ? rest : NULL, &evidence, ""};
    environment_observe(observer);
    send_new(&evidence, &sent, descriptor);
    FOR_EACH (const MissingCard, card, cards) {
        observer.subject = card->address;
        fabric_observe(observer, card, &lacks_fabric_manager);
        module_observe(observer, card);
        send_new(&evidence, &sent, descriptor);
    }
    observer.subject = "";
    kernel_log_observe(observer, cards.items, cards.count);
    FOR_EACH (const MissingCard, card, cards) {
        send_new(&evidence, &sent, descriptor);
        observer.subject = card->address;
        override_observe(observer, card);
    }
    send_new(&evidence, &sent, descriptor);
    helper_send(descriptor, "end");
    arena_free(&arena);
}

void evidence_record(Arena *arena, Report *report, Strings lines)
{
    Observer observer = {arena, .evidence = &report->evidence};
    FOR_EACH (const char *, line, lines) {
        uint64_t kind;
        if (!str_to_uint(next_field(arena, line), &kind) || kind >= EVIDENCE_KIND_COUNT)
            return; /* the end */
        observer.subject = next_field(arena, line);
        const char *source = next_field(arena, line);
        observe(observer, (EvidenceKind)kind, source, *line);
    }
    observer.subject = "";
    observe(observer, EVIDENCE_NOT_READ, "the system's files", "some did not answer in time");
}

static Helper start_reader(Observer observer, const EvidenceRequest *request)
{
    Text input = {0};
    FOR_EACH (const MissingCard, card, request->cards) {
        if (card - request->cards.items < MAX_MISSING_CARDS)
            text_printf(&input, "%s\t%s\t%s\t%s\n", card->address, card->id, card->bound_module,
                        card->needed_module);
        else
            observe(observer, EVIDENCE_NOT_READ, "further cards", "too many are missing");
    }
    text_printf(&input, "\n%s", str_or(observer.root, ""));
    return helper_start(EVIDENCE_READER_ROLE, text_finish(&input, observer.arena),
                        HELPER_TIMEOUT_MS);
}

void collect_evidence(Arena *arena, Report *report, const CollectOptions *options,
                      const EvidenceRequest *request)
{
    if (!request->is_wanted || !os_family.has_sysfs)
        return;
    Observer observer = {arena, options->sysroot, &report->evidence, ""};
    Helper reader = start_reader(observer, request);
    conda_observe_loader(observer, report);
    trials_run(arena, report, *request, MIN(options->timeout_ms, TRIAL_TIMEOUT_MS));
    evidence_record(arena, report, helper_finish(arena, &reader));
    report_remove_passwords(arena, report);
}
