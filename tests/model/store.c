/* The store of reports, for each host's latest and as a series. */
#include "model/store.h"
#include "unit/unit.h"

static const char *const days[] = {"2026-12-01T00:00:00Z", "2026-12-02T00:00:00Z",
                                   "2026-12-03T00:00:00Z"};
static const size_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                   {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

static void add(ReportStore *store, const char *host, Report report, const char *time,
                const char *file)
{
    report.collected_at = time;
    store_add(store, host, &report, &(Origin){file, file, host});
}

/* The first two days have the same report. */
static const Host *three_days(StorePurpose purpose, const size_t *order, const Report *last)
{
    ReportStore store = {purpose, .pool = {.arena = &arena}};
    const Report *first = random_report(1);
    for (size_t i = 0; i < COUNT_OF(days); i++)
        add(&store, "node", order[i] == 2 ? *last : *first, days[order[i]], days[order[i]]);
    add(&store, "another", *first, days[0], "another");
    store_finish(&store);
    ck_assert_uint_eq(store.hosts.count, 2);
    ck_assert_str_eq(store.hosts.items[0]->name, "another");
    ck_assert_ptr_null(store_find(&store, "unknown"));
    return store_find(&store, "node");
}

START_TEST(the_latest_report_is_kept_whole_in_any_order)
{
    const Report *last = random_report(2);
    const Host *host = three_days(FIND_LATEST, orders[_i], last);
    ck_assert_str_eq(record_time(&arena, host_latest(host)), days[2]);
    ck_assert_uint_eq(hosts_count_superseded(&(Hosts){&host, .count = 1}), 2);
    ck_assert_uint_eq(diff_by_default(last, host_unpack(&arena, host)).findings.count, 0);
}
END_TEST

START_TEST(all_reports_are_kept_by_time_and_equal_ones_share_their_contents)
{
    const Host *host = three_days(ORDER_AS_SERIES, orders[_i], random_report(2));
    const Record *records = host->records.items;
    ck_assert_uint_eq(host->records.count, COUNT_OF(days));
    for (size_t i = 0; i < COUNT_OF(days); i++)
        ck_assert_str_eq(record_time(&arena, &records[i]), days[i]);
    ck_assert_ptr_eq(records[0].contents, records[1].contents);
    ck_assert_ptr_ne(records[1].contents, records[2].contents);
}
END_TEST

START_TEST(reports_of_one_time_conflict_only_if_they_differ)
{
    ReportStore store = {FIND_LATEST, .pool = {.arena = &arena}};
    const Report *one = random_report(1), *other = random_report(1);
    add(&store, "same", *one, days[0], "a");
    add(&store, "same", *one, days[0], "b");
    add(&store, "unequal", *one, days[0], "d");
    add(&store, "unequal", *other, days[0], "c");
    store_finish(&store);
    Strings files = host_conflicting_files(&arena, store_find(&store, "unequal"));
    ck_assert_str_eq(strings_join_with(&arena, &files, " "), "c d");
    ck_assert_uint_eq(host_conflicting_files(&arena, store_find(&store, "same")).count, 0);
}
END_TEST

void add_store_tests(TCase *cases)
{
    add_test_of_rows(cases, the_latest_report_is_kept_whole_in_any_order, orders);
    add_test_of_rows(cases, all_reports_are_kept_by_time_and_equal_ones_share_their_contents,
                     orders);
    tcase_add_test(cases, reports_of_one_time_conflict_only_if_they_differ);
}
