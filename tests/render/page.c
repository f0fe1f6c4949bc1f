/* One page, in every format that writes pages. */
#include <string.h>

#include "base/str.h"
#include "render/render.h"
#include "unit/unit.h"

extern const Renderer text_renderer, markdown_renderer, html_renderer, junit_renderer,
    github_renderer;
static const Renderer *const renderers[] = {&text_renderer, &markdown_renderer, &html_renderer,
                                            &junit_renderer, &github_renderer};

static void add_loss(Section *section, const char *extension, const char *host)
{
    Findings findings = {0};
    const Part *part = part_new(&arena, (Part){PART_DEVICE, "CUDA", .device = "H100"});
    Finding *finding =
        findings_add(&arena, &findings, RULE_EXTENSION_LOST, MESSAGE_EXTENSION_LOST, part);
    finding->property = &property_table[DEVICE_extensions];
    finding->item = extension;
    Entry entry = entry_of_finding(&arena, finding, ARENA_NEW(&arena, Policy), false);
    strings_add(&arena, &entry.hosts, host);
    section_add_finding(&arena, section, finding, entry);
}

START_TEST(every_format_shows_an_entry_with_its_subject_rule_and_host)
{
    Page page = {"test", .conclusion = "the end", .has_verdict = true, .verdict = VERDICT_FAILED};
    strings_add(&arena, &page.answer, page.conclusion);
    Section section = {.heading = "Findings"};
    add_loss(&section, "first", "node7");
    page_add_section(&arena, &page, section);
    page_add_section(&arena, &page, (Section){.heading = "Empty"});

    Text out = {0};
    renderers[_i]->page(&(Terminal){.out = &out}, &page);
    const char *text = text_finish(&out, &arena);
    for (const char *const *word =
             STRING_LIST("first is gone", "H100", "extension-lost", "node7", "the end");
         *word; word++)
        ck_assert_msg(strstr(text, *word), "'%s' is missing", *word);
    ck_assert_ptr_null(strstr(text, "Empty"));
}
END_TEST

START_TEST(lost_members_share_a_line_only_on_the_same_hosts)
{
    Section section = {0};
    add_loss(&section, "first", "node7");
    add_loss(&section, "second", "node8");
    add_loss(&section, "third", "node7");
    ck_assert_uint_eq(section.entries.count, 3);
    ck_assert_uint_eq(section.condensed.count, 2);
    ck_assert_str_eq(section.condensed.items[0].message, "extensions lost first, third");
    ck_assert_str_eq(section.condensed.items[1].message, "second is gone");
}
END_TEST

void add_page_tests(TCase *cases)
{
    add_test_of_rows(cases, every_format_shows_an_entry_with_its_subject_rule_and_host, renderers);
    tcase_add_test(cases, lost_members_share_a_line_only_on_the_same_hosts);
}
