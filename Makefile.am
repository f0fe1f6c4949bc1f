AM_CPPFLAGS = -I$(srcdir)/src $(CJSON_CFLAGS) $(YAML_CFLAGS) -DPKGLIBDIR='"$(pkglibdir)"'
# Outputs must be the same everywhere. Arm has unsigned chars, and rounds a multiply-add only once.
BASE_CFLAGS = -std=c11 -fsigned-char -ffp-contract=off -pthread -Wall -Wextra $(STRICT_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS) $(SANITIZER_CFLAGS)
LDADD = libclreport.a $(CJSON_LIBS) $(YAML_LIBS)

# Everything but the command line, so that tests and fuzzers can link it.
noinst_LIBRARIES = libclreport.a
ARFLAGS = cr
libclreport_a_SOURCES =

libclreport_a_SOURCES += \
	src/base/arena.c \
	src/base/arena.h \
	src/base/bounds.h \
	src/base/error.c \
	src/base/error.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/macros.h \
	src/base/map.c \
	src/base/map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/node.c \
	src/base/node.h \
	src/base/sha256.c \
	src/base/sha256.h \
	src/base/str.c \
	src/base/str.h \
	src/base/suggest.c \
	src/base/suggest.h \
	src/base/text.c \
	src/base/text.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/base/vector.c \
	src/base/vector.h

libclreport_a_SOURCES += \
	src/os/calendar.h \
	src/os/child.h \
	src/os/clock.c \
	src/os/clock.h \
	src/os/command.h \
	src/os/decoder.h \
	src/os/draft.h \
	src/os/family.h \
	src/os/file.c \
	src/os/file.h \
	src/os/library.h \
	src/os/path.h \
	src/os/process.h \
	src/os/root.c \
	src/os/root.h \
	src/os/scratch.h \
	src/os/search.h \
	src/os/sink.c \
	src/os/sink.h \
	src/os/system.h \
	src/os/thread.c \
	src/os/thread.h \
	src/os/watch.h
if OS_WINDOWS
libclreport_a_SOURCES += \
	src/os/windows/absent.c \
	src/os/windows/calendar.c \
	src/os/windows/child.c \
	src/os/windows/decoder.c \
	src/os/windows/draft.c \
	src/os/windows/file.c \
	src/os/windows/library.c \
	src/os/windows/path.c \
	src/os/windows/process.c \
	src/os/windows/search.c \
	src/os/windows/system.c \
	src/os/windows/watch.c \
	src/os/windows/win32.c \
	src/os/windows/win32.h
else
libclreport_a_SOURCES += \
	src/os/unix/calendar.c \
	src/os/unix/child.c \
	src/os/unix/command.c \
	src/os/unix/decoder.c \
	src/os/unix/draft.c \
	src/os/unix/file.c \
	src/os/unix/invocation.c \
	src/os/unix/invocation.h \
	src/os/unix/kin.h \
	src/os/unix/library.c \
	src/os/unix/path.c \
	src/os/unix/pipe.c \
	src/os/unix/pipe.h \
	src/os/unix/process.c \
	src/os/unix/scratch.c \
	src/os/unix/search.c \
	src/os/unix/system.c \
	src/os/unix/watch.c
endif
if OS_LINUX
libclreport_a_SOURCES += src/os/unix/linux.c
endif
if OS_POSIX
libclreport_a_SOURCES += src/os/unix/plain.c src/os/unix/posix.c
endif
if OS_MACOS
libclreport_a_SOURCES += src/os/unix/macos.c src/os/unix/plain.c
endif

libclreport_a_SOURCES += \
	src/model/anonymise.c \
	src/model/anonymise.h \
	src/model/answers.c \
	src/model/answers.h \
	src/model/build.c \
	src/model/build.h \
	src/model/bus.c \
	src/model/bus.h \
	src/model/card.c \
	src/model/card.h \
	src/model/describe.c \
	src/model/describe.h \
	src/model/device_model.c \
	src/model/device_model.h \
	src/model/display.c \
	src/model/display.h \
	src/model/extension.c \
	src/model/extension.h \
	src/model/facts.c \
	src/model/facts.h \
	src/model/host.c \
	src/model/host.h \
	src/model/host_store.c \
	src/model/host_store.h \
	src/model/identity.c \
	src/model/identity.h \
	src/model/launch_limits.c \
	src/model/launch_limits.h \
	src/model/listing.c \
	src/model/listing.h \
	src/model/passwords.c \
	src/model/passwords.h \
	src/model/platform_order.c \
	src/model/platform_order.h \
	src/model/probe_status.h \
	src/model/property.c \
	src/model/property.h \
	src/model/ranking.c \
	src/model/ranking.h \
	src/model/redaction.c \
	src/model/redaction.h \
	src/model/report.c \
	src/model/report.h \
	src/model/reproducible.c \
	src/model/reproducible.h \
	src/model/rewrite.c \
	src/model/rewrite.h \
	src/model/size_groups.c \
	src/model/size_groups.h \
	src/model/table/amd.def \
	src/model/table/card.def \
	src/model/table/core.def \
	src/model/table/deep.def \
	src/model/table/embedded.def \
	src/model/table/extensions.def \
	src/model/table/intel.def \
	src/model/table/khr.def \
	src/model/table/nvidia.def \
	src/model/table/platform.def \
	src/model/table/rows.def \
	src/model/table/terms.def \
	src/model/value.c \
	src/model/value.h \
	src/model/variables.c \
	src/model/variables.h \
	src/model/version.c \
	src/model/version.h \
	src/model/vocabulary.c \
	src/model/vocabulary.h \
	src/model/voting.c \
	src/model/voting.h \
	src/model/wire.h \
	src/model/wrapped.c \
	src/model/wrapped.h

libclreport_a_SOURCES += \
	src/format/document.c \
	src/format/document.h \
	src/format/edit.c \
	src/format/edit.h \
	src/format/first_format.c \
	src/format/first_format.h \
	src/format/json.h \
	src/format/json_memo.c \
	src/format/json_memo.h \
	src/format/json_read.c \
	src/format/json_write.c \
	src/format/report_node.h \
	src/format/report_read.c \
	src/format/report_write.c \
	src/format/shape.c \
	src/format/shape.h \
	src/format/value_node.h \
	src/format/value_read.c \
	src/format/value_write.c \
	src/format/yaml.h \
	src/format/yaml_read.c \
	src/format/yaml_write.c

libclreport_a_SOURCES += \
	src/replay/encode.c \
	src/replay/encode.h \
	src/replay/launch.c \
	src/replay/launch.h \
	src/replay/script.h

libclreport_a_SOURCES += \
	src/input/boundary.c \
	src/input/boundary.h \
	src/input/clinfo/build_log.c \
	src/input/clinfo/build_log.h \
	src/input/clinfo/dialect.c \
	src/input/clinfo/dialect.h \
	src/input/clinfo/dialect_amd.c \
	src/input/clinfo/dialect_raw.c \
	src/input/clinfo/dialect_text.c \
	src/input/clinfo/dump.c \
	src/input/clinfo/dump.h \
	src/input/clinfo/failed_call.c \
	src/input/clinfo/failed_call.h \
	src/input/clinfo/flag_words.c \
	src/input/clinfo/flag_words.h \
	src/input/clinfo/json_reader.c \
	src/input/clinfo/json_reader.h \
	src/input/clinfo/line_reader.c \
	src/input/clinfo/line_reader.h \
	src/input/clinfo/list_reader.c \
	src/input/clinfo/list_reader.h \
	src/input/clinfo/messages.c \
	src/input/clinfo/messages.h \
	src/input/clinfo/owner.c \
	src/input/clinfo/owner.h \
	src/input/clinfo/parse_flags.c \
	src/input/clinfo/parse_flags.h \
	src/input/clinfo/parse_value.c \
	src/input/clinfo/parse_value.h \
	src/input/clinfo/queue_families.c \
	src/input/clinfo/queue_families.h \
	src/input/clinfo/repair/damage.c \
	src/input/clinfo/repair/damage.h \
	src/input/clinfo/repair/json_mend.c \
	src/input/clinfo/repair/json_mend.h \
	src/input/clinfo/repair/paste.c \
	src/input/clinfo/repair/paste.h \
	src/input/clinfo/repair/unwrap.c \
	src/input/clinfo/repair/unwrap.h \
	src/input/encoding.c \
	src/input/encoding.h \
	src/input/fence.c \
	src/input/fence.h \
	src/input/files.c \
	src/input/files.h \
	src/input/input.c \
	src/input/input.h \
	src/input/splice.c \
	src/input/splice.h \
	src/input/stream.c \
	src/input/stream.h

libclreport_a_SOURCES += \
	src/collect/assignment.c \
	src/collect/assignment.h \
	src/collect/bus_reader.c \
	src/collect/bus_reader.h \
	src/collect/caches.c \
	src/collect/caches.h \
	src/collect/card_facts.c \
	src/collect/card_facts.h \
	src/collect/cards.c \
	src/collect/cards.h \
	src/collect/channel.c \
	src/collect/channel.h \
	src/collect/collect.c \
	src/collect/collect.h \
	src/collect/collect_options.h \
	src/collect/compiler_options.c \
	src/collect/compiler_options.h \
	src/collect/decode.c \
	src/collect/decode.h \
	src/collect/discovery.c \
	src/collect/discovery.h \
	src/collect/errand.c \
	src/collect/errand.h \
	src/collect/event_clock.c \
	src/collect/event_clock.h \
	src/collect/host_facts.c \
	src/collect/host_facts.h \
	src/collect/includes.c \
	src/collect/includes.h \
	src/collect/kernel_source.h \
	src/collect/layers.c \
	src/collect/layers.h \
	src/collect/libraries.c \
	src/collect/libraries.h \
	src/collect/messages.c \
	src/collect/messages.h \
	src/collect/opencl.c \
	src/collect/opencl.h \
	src/collect/pci_device.c \
	src/collect/pci_device.h \
	src/collect/probe_images.c \
	src/collect/probe_images.h \
	src/collect/probe_kernel.c \
	src/collect/probe_kernel.h \
	src/collect/probe_sources.c \
	src/collect/probe_sources.h \
	src/collect/probe_speed.c \
	src/collect/probe_speed.h \
	src/collect/probes.c \
	src/collect/probes.h \
	src/collect/protocol.h \
	src/collect/query.c \
	src/collect/query.h \
	src/collect/roles.c \
	src/collect/roles.h \
	src/collect/skipped_drivers.c \
	src/collect/skipped_drivers.h \
	src/collect/supervisor.c \
	src/collect/supervisor.h \
	src/collect/together.c \
	src/collect/together.h \
	src/collect/transcript.c \
	src/collect/transcript.h \
	src/collect/trial.c \
	src/collect/trial.h \
	src/collect/visits.c \
	src/collect/visits.h \
	src/collect/worker.c \
	src/collect/worker.h \
	src/collect/workloads.c \
	src/collect/workloads.h

libclreport_a_SOURCES += \
	src/policy/acceptance.c \
	src/policy/acceptance.h \
	src/policy/amount.c \
	src/policy/amount.h \
	src/policy/bound.c \
	src/policy/bound.h \
	src/policy/finding.c \
	src/policy/finding.h \
	src/policy/gap.c \
	src/policy/gap.h \
	src/policy/host_key.c \
	src/policy/host_key.h \
	src/policy/misspelling.c \
	src/policy/misspelling.h \
	src/policy/policy.c \
	src/policy/policy.h \
	src/policy/policy_read.c \
	src/policy/requirement.c \
	src/policy/requirement.h \
	src/policy/requirement_parse.c \
	src/policy/requirement_read.c \
	src/policy/rule.c \
	src/policy/rule.h \
	src/policy/rules.def \
	src/policy/selector.c \
	src/policy/selector.h \
	src/policy/tolerance.c \
	src/policy/tolerance.h \
	src/policy/verdict.c \
	src/policy/verdict.h

libclreport_a_SOURCES += \
	src/render/data.c \
	src/render/escape.c \
	src/render/escape.h \
	src/render/finding_words.c \
	src/render/finding_words.h \
	src/render/gauges.c \
	src/render/gauges.h \
	src/render/github.c \
	src/render/html.c \
	src/render/html_chart.c \
	src/render/html_chart.h \
	src/render/html_style.c \
	src/render/html_style.h \
	src/render/html_table.c \
	src/render/html_table.h \
	src/render/html_timeline.c \
	src/render/html_timeline.h \
	src/render/html_words.c \
	src/render/html_words.h \
	src/render/junit.c \
	src/render/markdown.c \
	src/render/page.c \
	src/render/page.h \
	src/render/prometheus.c \
	src/render/renderer.h \
	src/render/result_node.c \
	src/render/result_node.h \
	src/render/summary.c \
	src/render/summary.h \
	src/render/terminal.c \
	src/render/terminal.h \
	src/render/text.c

libclreport_a_SOURCES += \
	src/doctor/advice.c \
	src/doctor/advice.h \
	src/doctor/diagnoses.c \
	src/doctor/diagnoses.h \
	src/doctor/doctor.c \
	src/doctor/doctor.h \
	src/doctor/doctor_node.c \
	src/doctor/doctor_node.h \
	src/doctor/doctor_summary.c \
	src/doctor/doctor_summary.h \
	src/doctor/failures.c \
	src/doctor/failures.h \
	src/doctor/missing.c \
	src/doctor/missing.h \
	src/doctor/runtime.c \
	src/doctor/runtime.h \
	src/doctor/small_bar.c \
	src/doctor/small_bar.h \
	src/doctor/spec.c \
	src/doctor/spec.h \
	src/doctor/spec_breach.c \
	src/doctor/spec_breach.h \
	src/doctor/spec_clause.c \
	src/doctor/spec_clause.h \
	src/doctor/spec_consistency.c \
	src/doctor/spec_consistency.h \
	src/doctor/spec_forms.c \
	src/doctor/spec_forms.h \
	src/doctor/spec_impossible.c \
	src/doctor/spec_impossible.h \
	src/doctor/spec_minimums.c \
	src/doctor/spec_minimums.h

libclreport_a_SOURCES += \
	src/check/check.c \
	src/check/check.h \
	src/check/check_node.c \
	src/check/check_node.h \
	src/check/check_summary.c \
	src/check/check_summary.h

libclreport_a_SOURCES += \
	src/diff/card_pairing.c \
	src/diff/card_pairing.h \
	src/diff/causes.c \
	src/diff/causes.h \
	src/diff/compare_answers.c \
	src/diff/compare_answers.h \
	src/diff/compare_builds.c \
	src/diff/compare_builds.h \
	src/diff/compare_cards.c \
	src/diff/compare_cards.h \
	src/diff/compare_sets.c \
	src/diff/compare_sets.h \
	src/diff/compare_speed.c \
	src/diff/compare_speed.h \
	src/diff/comparison.c \
	src/diff/comparison.h \
	src/diff/diff.c \
	src/diff/diff.h \
	src/diff/diff_node.c \
	src/diff/diff_node.h \
	src/diff/diff_policy.c \
	src/diff/diff_policy.h \
	src/diff/diff_summary.c \
	src/diff/diff_summary.h \
	src/diff/digest.c \
	src/diff/digest.h \
	src/diff/followers.c \
	src/diff/followers.h \
	src/diff/host_changes.c \
	src/diff/host_changes.h \
	src/diff/lost_and_added.c \
	src/diff/lost_and_added.h \
	src/diff/one_sided.c \
	src/diff/one_sided.h \
	src/diff/pairing.c \
	src/diff/pairing.h \
	src/diff/side_effects.c \
	src/diff/side_effects.h \
	src/diff/unknown_keys.c \
	src/diff/unknown_keys.h \
	src/diff/whereabouts.c \
	src/diff/whereabouts.h

libclreport_a_SOURCES += \
	src/schema/compare_shapes.c \
	src/schema/explain.c \
	src/schema/explain.h \
	src/schema/history_shapes.c \
	src/schema/notation.c \
	src/schema/notation.h \
	src/schema/report_shapes.c \
	src/schema/result_shapes.c \
	src/schema/schema.c \
	src/schema/schema.h

libclreport_a_SOURCES += \
	src/show/planning.c \
	src/show/planning.h \
	src/show/show.c \
	src/show/show.h

libclreport_a_SOURCES += \
	src/export/columns.c \
	src/export/columns.h \
	src/export/csv.c \
	src/export/export.c \
	src/export/export.h \
	src/export/ndjson.c \
	src/export/nfd.c \
	src/export/prometheus.c \
	src/export/snapshot_id.c \
	src/export/snapshot_id.h \
	src/export/sql.c

libclreport_a_SOURCES += \
	src/fleet/age.c \
	src/fleet/age.h \
	src/fleet/attribution.c \
	src/fleet/attribution.h \
	src/fleet/baseline.c \
	src/fleet/baseline.h \
	src/fleet/card_builds.c \
	src/fleet/card_builds.h \
	src/fleet/card_counts.c \
	src/fleet/card_counts.h \
	src/fleet/card_usage.c \
	src/fleet/card_usage.h \
	src/fleet/composition.c \
	src/fleet/composition.h \
	src/fleet/demands.c \
	src/fleet/demands.h \
	src/fleet/fleet.c \
	src/fleet/fleet.h \
	src/fleet/fleet_gauges.c \
	src/fleet/fleet_gauges.h \
	src/fleet/fleet_node.c \
	src/fleet/fleet_node.h \
	src/fleet/fleet_page.c \
	src/fleet/fleet_page.h \
	src/fleet/holdings.c \
	src/fleet/holdings.h \
	src/fleet/likely_causes.c \
	src/fleet/likely_causes.h \
	src/fleet/majority.c \
	src/fleet/majority.h \
	src/fleet/missing_cards.c \
	src/fleet/missing_cards.h \
	src/fleet/peer_groups.c \
	src/fleet/peer_groups.h \
	src/fleet/problem_entries.c \
	src/fleet/problem_entries.h \
	src/fleet/problems.c \
	src/fleet/problems.h \
	src/fleet/reach.c \
	src/fleet/reach.h \
	src/fleet/reach_sections.c \
	src/fleet/reach_sections.h \
	src/fleet/rollout.c \
	src/fleet/rollout.h \
	src/fleet/software_poll.c \
	src/fleet/software_poll.h \
	src/fleet/usual_differences.c \
	src/fleet/usual_differences.h

libclreport_a_SOURCES += \
	src/history/archive.c \
	src/history/archive.h \
	src/history/compare.c \
	src/history/compare.h \
	src/history/compare_cells.c \
	src/history/compare_cells.h \
	src/history/compare_columns.c \
	src/history/compare_columns.h \
	src/history/compare_grid.c \
	src/history/compare_grid.h \
	src/history/compare_lineups.c \
	src/history/compare_lineups.h \
	src/history/compare_node.c \
	src/history/compare_node.h \
	src/history/compare_page.c \
	src/history/compare_page.h \
	src/history/event.c \
	src/history/event.h \
	src/history/event_words.c \
	src/history/event_words.h \
	src/history/history.c \
	src/history/history.h \
	src/history/history_node.c \
	src/history/history_node.h \
	src/history/history_page.c \
	src/history/history_page.h \
	src/history/host_history.c \
	src/history/host_history.h \
	src/history/lanes.c \
	src/history/lanes.h \
	src/history/last_known.c \
	src/history/last_known.h \
	src/history/moves.c \
	src/history/moves.h \
	src/history/nameless.c \
	src/history/nameless.h \
	src/history/question.h \
	src/history/rhythm.c \
	src/history/rhythm.h \
	src/history/spells.c \
	src/history/spells.h \
	src/history/stays.c \
	src/history/stays.h

# Files in other languages become arrays of their lines, without the comments.
LINES_AS_C = sed -e '/^--/d; /^\/\//d; /^$$/d; s/[\\"]/\\&/g; s/.*/"&\\n",/'
nodist_libclreport_a_SOURCES = sql_tables.c workload_lines.c
CLEANFILES = $(nodist_libclreport_a_SOURCES)
sql_tables.c: src/export/tables.sql
	$(AM_V_GEN){ echo 'const char *const sql_tables[] = {'; \
		$(LINES_AS_C) $(srcdir)/src/export/tables.sql; echo '0};'; } > $@
workload_lines.c: src/collect/workloads.cl
	$(AM_V_GEN){ echo 'const char *const workload_lines[] = {'; \
		$(LINES_AS_C) $(srcdir)/src/collect/workloads.cl; echo '0};'; } > $@

bin_PROGRAMS = clreport
clreport_SOURCES = \
	src/cli/batch.c \
	src/cli/batch.h \
	src/cli/command.h \
	src/cli/command_check.c \
	src/cli/command_collect.c \
	src/cli/command_compare.c \
	src/cli/command_convert.c \
	src/cli/command_diff.c \
	src/cli/command_doctor.c \
	src/cli/command_explain.c \
	src/cli/command_export.c \
	src/cli/command_fleet.c \
	src/cli/command_history.c \
	src/cli/command_line.c \
	src/cli/command_line.h \
	src/cli/command_replay.c \
	src/cli/command_schema.c \
	src/cli/command_show.c \
	src/cli/deliver.c \
	src/cli/deliver.h \
	src/cli/formats.c \
	src/cli/formats.def \
	src/cli/formats.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/kernel_files.c \
	src/cli/kernel_files.h \
	src/cli/load.c \
	src/cli/load.h \
	src/cli/main.c \
	src/cli/messages.c \
	src/cli/messages.h \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/overwriting.c \
	src/cli/overwriting.h \
	src/cli/policy_output.c \
	src/cli/policy_output.h \
	src/cli/progress.c \
	src/cli/progress.h \
	src/cli/recorded.c \
	src/cli/recorded.h
if SANITIZED
clreport_SOURCES += tests/sanitizer_options.c
endif

# A driver is loaded by name and never linked against, so it needs no libtool.
DRIVER_COMPILE_FLAGS = $(BASE_CFLAGS) -fPIC -fvisibility=hidden
DRIVER_LINK_FLAGS = -shared -Wl,-Bsymbolic
driverdir = $(pkglibdir)
if HAS_ICD_FILES
driver_PROGRAMS = libclreport-replay.so
endif
libclreport_replay_so_SOURCES = \
	src/replay/driver/dispatch.c \
	src/replay/driver/objects.c \
	src/replay/driver/objects.h \
	src/replay/driver/queries.c \
	src/replay/driver/queries.h
libclreport_replay_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
libclreport_replay_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
libclreport_replay_so_LDADD =

SCHEMAS = \
	schema/check.schema.json \
	schema/compare.schema.json \
	schema/diff.schema.json \
	schema/doctor.schema.json \
	schema/fleet.schema.json \
	schema/history.schema.json \
	schema/policy.schema.json \
	schema/report.schema.json
schemadir = $(pkgdatadir)/schema
dist_schema_DATA = $(SCHEMAS)
dist_man_MANS = man/clreport.1 man/clreport.5 man/clreport-properties.7
dist_doc_DATA = CHANGELOG.md LICENSE README.md
# In the places where the README's links look for them.
manualdir = $(docdir)/docs
dist_manual_DATA = \
	docs/architecture.md \
	docs/ci.md \
	docs/compare.md \
	docs/drivers.md \
	docs/dumps.md \
	docs/fleet.md \
	docs/history.md \
	docs/inventory.md \
	docs/missing-devices.md \
	docs/performance.md \
	docs/policy.md \
	docs/specification.md \
	docs/speed.md \
	docs/systems.md
examplesdir = $(docdir)/ci/examples
dist_examples_DATA = \
	ci/examples/alerts.test.yml \
	ci/examples/alerts.yml \
	ci/examples/clreport.service \
	ci/examples/clreport.timer \
	ci/examples/daemonset.yaml \
	ci/examples/gather-reports.yml \
	ci/examples/github-action.yml \
	ci/examples/github-workflow.yml \
	ci/examples/gitlab-ci.yml \
	ci/examples/policy.yaml \
	ci/examples/slurm-health-check
actiondir = $(docdir)/ci/action
dist_action_DATA = ci/action/action.yml ci/action/compare

completiondir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash "$(DESTDIR)$(completiondir)/clreport"
uninstall-local:
	rm -f "$(DESTDIR)$(completiondir)/clreport"

# Generated files are committed, and a test fails when they are stale.
noinst_PROGRAMS = reference-page
reference_page_SOURCES = src/schema/reference_page.c
.PHONY: generate
generate: clreport reference-page
	for schema in $(SCHEMAS); do \
		./clreport schema `basename $$schema .schema.json` -o $(srcdir)/$$schema || exit; \
	done
	./reference-page > $(srcdir)/man/clreport-properties.7

# `make check` runs the unit tests. ci/test runs those and the tests on real drivers.
check_PROGRAMS = tests/libmock-clock.so tests/libmock-driver.so tests/libmock-loader.so \
	tests/replay-client
tests_libmock_clock_so_SOURCES = tests/mock_driver/clock.c
tests_libmock_clock_so_CPPFLAGS = -D_GNU_SOURCE
tests_libmock_clock_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
tests_libmock_clock_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
tests_libmock_clock_so_LDADD =
tests_libmock_driver_so_SOURCES = \
	tests/mock_driver/compiler.c \
	tests/mock_driver/compute.c \
	tests/mock_driver/driver.c \
	tests/mock_driver/faults.c \
	tests/mock_driver/mock.h \
	tests/mock_driver/timing.c
if OS_WINDOWS
tests_libmock_driver_so_SOURCES += tests/mock_driver/windows.c
else
tests_libmock_driver_so_SOURCES += tests/mock_driver/unix.c
endif
tests_libmock_driver_so_CPPFLAGS = -D_GNU_SOURCE
tests_libmock_driver_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
tests_libmock_driver_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
tests_libmock_driver_so_LDADD =
tests_libmock_loader_so_SOURCES = \
	tests/mock_driver/compiler.c \
	tests/mock_driver/compute.c \
	tests/mock_driver/faults.c \
	tests/mock_driver/loader.c \
	tests/mock_driver/timing.c \
	tests/mock_driver/unix.c
tests_libmock_loader_so_CPPFLAGS = -D_GNU_SOURCE
tests_libmock_loader_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
tests_libmock_loader_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
tests_libmock_loader_so_LDADD =
tests_replay_client_SOURCES = tests/replay_client.c
tests_replay_client_CFLAGS = $(BASE_CFLAGS)
tests_replay_client_LDADD = -l:libOpenCL.so.1

if HAVE_CHECK
TESTS = tests/unit-tests
check_PROGRAMS += tests/unit-tests
tests_unit_tests_SOURCES = \
	tests/fuzz/machine.c \
	tests/fuzz/machine.h \
	tests/fuzz/targets.c \
	tests/fuzz/targets.h \
	tests/unit/amounts.c \
	tests/unit/base.c \
	tests/unit/clock.c \
	tests/unit/cut_dumps.c \
	tests/unit/encoding.c \
	tests/unit/fuzz_findings.c \
	tests/unit/identity.c \
	tests/unit/main.c \
	tests/unit/pairing.c \
	tests/unit/random_report.c \
	tests/unit/requirements.c \
	tests/unit/round_trips.c \
	tests/unit/table.c \
	tests/unit/unit.h \
	tests/unit/versions.c \
	tests/unit/windows_search.c
tests_unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests -DTESTS_FOLDER='"$(abs_srcdir)/tests"'
tests_unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) -Wno-pedantic
tests_unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)
else
check-local:
	@echo "The unit tests need check (Debian: check). Install it, and run configure again." >&2
	@exit 1
endif

EXTRA_DIST = .ci .clang-format .clang-tidy ci src/cli/completion.bash src/collect/workloads.cl \
	src/export/tables.sql tests
dist-hook:
	cd "$(distdir)" && rm -rf tests/unit-tests tests/replay-client `find tests ci -name '*.o' \
		-o -name '*.so' -o -name '*.log' -o -name '*.trs' -o -name .deps -o -name .dirstamp \
		-o -name __pycache__`
