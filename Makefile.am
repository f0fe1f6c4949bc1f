AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(CJSON_CFLAGS) $(YAML_CFLAGS) \
	-DPKGLIBDIR='"$(pkglibdir)"'
BASE_CFLAGS = -std=c11 -pthread -Wall -Wextra $(STRICT_CFLAGS)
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
	src/base/encoding.c \
	src/base/encoding.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.c \
	src/base/file.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/macros.h \
	src/base/map.c \
	src/base/map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/node.c \
	src/base/node.h \
	src/base/sink.c \
	src/base/sink.h \
	src/base/str.c \
	src/base/str.h \
	src/base/suggest.c \
	src/base/suggest.h \
	src/base/text.c \
	src/base/text.h \
	src/base/timestamp.c \
	src/base/timestamp.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/base/vector.c \
	src/base/vector.h

libclreport_a_SOURCES += \
	src/model/answers.c \
	src/model/answers.h \
	src/model/describe.c \
	src/model/describe.h \
	src/model/display.c \
	src/model/display.h \
	src/model/extension.c \
	src/model/extension.h \
	src/model/host.c \
	src/model/host.h \
	src/model/identity.c \
	src/model/identity.h \
	src/model/merit.c \
	src/model/merit.h \
	src/model/property.c \
	src/model/property.h \
	src/model/report.c \
	src/model/report.h \
	src/model/value.c \
	src/model/value.h \
	src/model/version.c \
	src/model/version.h \
	src/model/vocabulary.c \
	src/model/vocabulary.h \
	src/model/wire.h \
	src/model/table/amd.def \
	src/model/table/core.def \
	src/model/table/deep.def \
	src/model/table/embedded.def \
	src/model/table/extensions.def \
	src/model/table/intel.def \
	src/model/table/khr.def \
	src/model/table/nvidia.def \
	src/model/table/platform.def \
	src/model/table/rows.def \
	src/model/table/terms.def

libclreport_a_SOURCES += \
	src/format/document.c \
	src/format/document.h \
	src/format/json.h \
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
	src/probe/anonymise.c \
	src/probe/anonymise.h \
	src/probe/channel.c \
	src/probe/channel.h \
	src/probe/child.c \
	src/probe/child.h \
	src/probe/collect.c \
	src/probe/collect.h \
	src/probe/decode.c \
	src/probe/decode.h \
	src/probe/deep.c \
	src/probe/deep.h \
	src/probe/discovery.c \
	src/probe/discovery.h \
	src/probe/host_facts.c \
	src/probe/host_facts.h \
	src/probe/opencl.c \
	src/probe/opencl.h \
	src/probe/protocol.h \
	src/probe/query.c \
	src/probe/query.h \
	src/probe/supervisor.c \
	src/probe/supervisor.h \
	src/probe/transcript.c \
	src/probe/transcript.h \
	src/probe/worker.c \
	src/probe/worker.h

libclreport_a_SOURCES += \
	src/import/damage.c \
	src/import/damage.h \
	src/import/dialect.c \
	src/import/dialect.h \
	src/import/dialect_amd.c \
	src/import/dialect_raw.c \
	src/import/dialect_text.c \
	src/import/dump.c \
	src/import/dump.h \
	src/import/input.c \
	src/import/input.h \
	src/import/json_mend.c \
	src/import/json_mend.h \
	src/import/json_reader.c \
	src/import/layout.c \
	src/import/layout.h \
	src/import/line_reader.c \
	src/import/paste.c \
	src/import/paste.h \
	src/import/phrases.c \
	src/import/phrases.h \
	src/import/printed.c \
	src/import/printed.h \
	src/import/queue_families.c \
	src/import/queue_families.h \
	src/import/statements.c \
	src/import/statements.h \
	src/import/stream.c \
	src/import/stream.h \
	src/import/symbols.c \
	src/import/symbols.h

libclreport_a_SOURCES += \
	src/analysis/amount.c \
	src/analysis/amount.h \
	src/analysis/causes.c \
	src/analysis/causes.h \
	src/analysis/census.c \
	src/analysis/census.h \
	src/analysis/check.c \
	src/analysis/check.h \
	src/analysis/comparison.c \
	src/analysis/comparison.h \
	src/analysis/consensus.c \
	src/analysis/consensus.h \
	src/analysis/context.c \
	src/analysis/context.h \
	src/analysis/diff.c \
	src/analysis/diff.h \
	src/analysis/finding.c \
	src/analysis/finding.h \
	src/analysis/fleet.c \
	src/analysis/fleet.h \
	src/analysis/inventory.c \
	src/analysis/inventory.h \
	src/analysis/members.c \
	src/analysis/pairing.c \
	src/analysis/pairing.h \
	src/analysis/peers.c \
	src/analysis/peers.h \
	src/analysis/planning.c \
	src/analysis/planning.h \
	src/analysis/policy.c \
	src/analysis/policy.h \
	src/analysis/policy_read.c \
	src/analysis/presence.c \
	src/analysis/presence.h \
	src/analysis/requirement.c \
	src/analysis/requirement.h \
	src/analysis/requirement_parse.c \
	src/analysis/rules.def

libclreport_a_SOURCES += \
	src/output/columns.c \
	src/output/columns.h \
	src/output/csv.c \
	src/output/escape.c \
	src/output/escape.h \
	src/output/explain.c \
	src/output/explain.h \
	src/output/export.h \
	src/output/markdown.c \
	src/output/markdown.h \
	src/output/ndjson.c \
	src/output/nfd.c \
	src/output/outline.c \
	src/output/outline.h \
	src/output/outline_github.c \
	src/output/outline_junit.c \
	src/output/outline_markdown.c \
	src/output/outline_of_check.c \
	src/output/outline_of_diff.c \
	src/output/outline_text.c \
	src/output/page.c \
	src/output/page.h \
	src/output/page_html.c \
	src/output/page_markdown.c \
	src/output/page_text.c \
	src/output/prometheus.c \
	src/output/results.c \
	src/output/results.h \
	src/output/schema.c \
	src/output/schema.h \
	src/output/schema_notation.h \
	src/output/schema_report.c \
	src/output/schema_results.c \
	src/output/show.c \
	src/output/show.h \
	src/output/sql.c \
	src/output/sql_dialects.h \
	src/output/sql_tables.c \
	src/output/terminal.c \
	src/output/terminal.h

libclreport_a_SOURCES += \
	src/replay/encode.c \
	src/replay/encode.h \
	src/replay/launch.c \
	src/replay/launch.h \
	src/replay/script.h

bin_PROGRAMS = clreport
clreport_SOURCES = \
	src/cli/batch.c \
	src/cli/batch.h \
	src/cli/command.h \
	src/cli/command_check.c \
	src/cli/command_collect.c \
	src/cli/command_convert.c \
	src/cli/command_diff.c \
	src/cli/command_explain.c \
	src/cli/command_export.c \
	src/cli/command_fleet.c \
	src/cli/command_replay.c \
	src/cli/command_schema.c \
	src/cli/command_show.c \
	src/cli/deliver.c \
	src/cli/deliver.h \
	src/cli/formats.c \
	src/cli/formats.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/input_files.c \
	src/cli/input_files.h \
	src/cli/load.c \
	src/cli/load.h \
	src/cli/main.c \
	src/cli/messages.c \
	src/cli/messages.h \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/progress.c \
	src/cli/progress.h
if SANITIZED
clreport_SOURCES += tests/sanitizer_options.c
endif

# A driver is loaded by name and never linked against, so it needs no libtool.
DRIVER_COMPILE_FLAGS = $(BASE_CFLAGS) -fPIC -fvisibility=hidden
DRIVER_LINK_FLAGS = -shared -Wl,-Bsymbolic
driverdir = $(pkglibdir)
driver_PROGRAMS = libclreport-replay.so
libclreport_replay_so_SOURCES = \
	src/replay/driver/dispatch.c \
	src/replay/driver/objects.c \
	src/replay/driver/objects.h \
	src/replay/driver/queries.c
libclreport_replay_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
libclreport_replay_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
libclreport_replay_so_LDADD =

SCHEMAS = \
	schema/check.schema.json \
	schema/diff.schema.json \
	schema/fleet.schema.json \
	schema/policy.schema.json \
	schema/report.schema.json
schemadir = $(pkgdatadir)/schema
dist_schema_DATA = $(SCHEMAS)
dist_man_MANS = man/clreport.1 man/clreport.5 man/clreport-properties.7
dist_doc_DATA = LICENSE README.md

completiondir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash "$(DESTDIR)$(completiondir)/clreport"
uninstall-local:
	rm -f "$(DESTDIR)$(completiondir)/clreport"

# Generated files are committed, and a test fails when they are stale.
noinst_PROGRAMS = reference-page
reference_page_SOURCES = src/manual/reference_page.c
.PHONY: generate
generate: clreport reference-page
	for schema in $(SCHEMAS); do \
		./clreport schema `basename $$schema .schema.json` -o $(srcdir)/$$schema || exit; \
	done
	./reference-page > $(srcdir)/man/clreport-properties.7

# `make check` runs the unit tests. ci/test runs those and the tests on real drivers.
check_PROGRAMS = tests/libmock-driver.so tests/replay-client
tests_libmock_driver_so_SOURCES = \
	tests/mock_driver/compute.c \
	tests/mock_driver/driver.c \
	tests/mock_driver/faults.c \
	tests/mock_driver/mock.h
tests_libmock_driver_so_CFLAGS = $(DRIVER_COMPILE_FLAGS)
tests_libmock_driver_so_LDFLAGS = $(DRIVER_LINK_FLAGS)
tests_libmock_driver_so_LDADD =
tests_replay_client_SOURCES = tests/replay_client.c
tests_replay_client_CFLAGS = $(BASE_CFLAGS)
tests_replay_client_LDADD = -l:libOpenCL.so.1

if HAVE_CHECK
TESTS = tests/unit-tests
check_PROGRAMS += tests/unit-tests
tests_unit_tests_SOURCES = \
	tests/fuzz/targets.c \
	tests/fuzz/targets.h \
	tests/unit/cut_dumps.c \
	tests/unit/fuzz_findings.c \
	tests/unit/main.c \
	tests/unit/random_report.c \
	tests/unit/round_trips.c \
	tests/unit/table.c \
	tests/unit/unit.h
tests_unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests -DTESTS_FOLDER='"$(abs_srcdir)/tests"'
tests_unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) -Wno-pedantic
tests_unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)
endif

EXTRA_DIST = .ci .clang-format .clang-tidy ci docs src/cli/completion.bash tests
dist-hook:
	cd "$(distdir)" && rm -rf tests/unit-tests tests/replay-client `find tests ci -name '*.o' \
		-o -name '*.so' -o -name '*.log' -o -name '*.trs' -o -name .deps -o -name .dirstamp \
		-o -name __pycache__`
