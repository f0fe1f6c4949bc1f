AM_CPPFLAGS = -I$(srcdir)/src $(CJSON_CFLAGS) $(YAML_CFLAGS) -DPKGLIBDIR='"$(pkglibdir)"'
# Outputs must be the same everywhere. Arm has unsigned chars, and rounds a multiply-add only once.
BASE_CFLAGS = -std=c11 -fsigned-char -ffp-contract=off -pthread -Wall -Wextra $(STRICT_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS) $(SANITIZER_CFLAGS)
LDADD = libclreport.a $(CJSON_LIBS) $(YAML_LIBS)

# Everything but the command line, so that tests and fuzzers can link it.
noinst_LIBRARIES = libclreport.a
ARFLAGS = cr
libclreport_a_SOURCES =
nodist_libclreport_a_SOURCES =
CLEANFILES = $(nodist_libclreport_a_SOURCES)
EXTRA_DIST = .ci .clang-format .clang-tidy .github ci tests

# Turns a file in another language into the lines of a C array, without the comments.
LINES_AS_C = sed -e '/^--/d; /^\/\//d; /^$$/d; s/[\\"]/\\&/g; s/.*/"&\\n",/'

# A driver is loaded by name and never linked against, so it needs no libtool.
DRIVER_COMPILE_FLAGS = $(BASE_CFLAGS) -fPIC -fvisibility=hidden
DRIVER_LINK_FLAGS = -shared -Wl,-Bsymbolic

include src/base/Makemodule.am
include src/os/Makemodule.am
include src/model/Makemodule.am
include src/format/Makemodule.am
include src/replay/Makemodule.am
include src/input/Makemodule.am
include src/collect/Makemodule.am
include src/policy/Makemodule.am
include src/render/Makemodule.am
include src/doctor/Makemodule.am
include src/diff/Makemodule.am
include src/check/Makemodule.am
include src/export/Makemodule.am
include src/show/Makemodule.am
include src/schema/Makemodule.am
include src/fleet/Makemodule.am
include src/history/Makemodule.am
include src/compare/Makemodule.am
include src/cli/Makemodule.am
include tests/Makemodule.am

SCHEMAS = \
	schema/check.schema.json \
	schema/compare.schema.json \
	schema/diff.schema.json \
	schema/doctor.schema.json \
	schema/fleet.schema.json \
	schema/history.schema.json \
	schema/policy.schema.json \
	schema/report.schema.json \
	schema/show.schema.json
schemadir = $(pkgdatadir)/schema
dist_schema_DATA = $(SCHEMAS)
dist_man_MANS = \
	man/clreport.1 \
	man/clreport.5 \
	man/clreport-clinfo.7 \
	man/clreport-database.7 \
	man/clreport-diff.7 \
	man/clreport-doctor.7 \
	man/clreport-fleet.7 \
	man/clreport-integrations.7 \
	man/clreport-probes.7 \
	man/clreport-properties.7
dist_doc_DATA = CHANGELOG.md LICENSE README.md
# In the places where the README's links look for them.
manualdir = $(docdir)/docs
dist_manual_DATA = \
	docs/architecture.md \
	docs/ci.md \
	docs/drivers.md \
	docs/fleet.md \
	docs/history.png \
	docs/inventory.md \
	docs/missing-devices.md \
	docs/monitoring.md \
	docs/performance.md \
	docs/policy.md
examplesdir = $(docdir)/ci/examples
dist_examples_DATA = \
	ci/examples/alerts.test.yml \
	ci/examples/alerts.yml \
	ci/examples/clreport.service \
	ci/examples/clreport.timer \
	ci/examples/daemonset.yaml \
	ci/examples/gather-reports.yml \
	ci/examples/github-action.yml \
	ci/examples/github-hosted.yml \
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

dist-hook:
	cd "$(distdir)" && rm -rf tests/unit-tests tests/replay-client `find tests ci -name '*.o' \
		-o -name '*.so' -o -name '*.log' -o -name '*.trs' -o -name .deps -o -name .dirstamp \
		-o -name __pycache__`
