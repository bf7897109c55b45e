## The tests' part of Makefile.am. docs/testing.md describes each kind.

unit_tests = \
	tests/unit/environment.test tests/unit/manifests.test tests/unit/parsers.test tests/unit/spec.test \
	tests/unit/suggest.test tests/unit/xz.test
cli_tests = \
	tests/cli/adopt.bats tests/cli/archives.bats tests/cli/cluster.bats tests/cli/compiler.bats \
	tests/cli/conda.bats tests/cli/doctor.bats tests/cli/explain.bats tests/cli/filesystems.bats \
	tests/cli/formats.bats tests/cli/healing.bats tests/cli/help.bats tests/cli/install.bats \
	tests/cli/libs.bats tests/cli/lock.bats tests/cli/mirror.bats tests/cli/own_files.bats \
	tests/cli/races.bats tests/cli/runfiles.bats tests/cli/select.bats tests/cli/servers.bats \
	tests/cli/shells.bats tests/cli/shims.bats tests/cli/stand_alone.bats tests/cli/suggest.bats \
	tests/cli/switch.bats tests/cli/verify.bats
fixture_sources = \
	tests/support/driver.c tests/support/library.c tests/support/make_fixtures.py tests/support/nvcc \
	tests/support/packing.py tests/support/toolkit.py

TESTS = tests/faults/inject.py $(cli_tests)

if HAVE_CMOCKA
TESTS += $(unit_tests)
check_PROGRAMS = $(unit_tests)
else
check-local:
	@echo 'SKIP: the unit tests, since configure found no cmocka'
endif

LDADD = $(all_libraries) $(CMOCKA_LIBS)
tests_unit_environment_test_SOURCES = tests/unit/environment.c tests/unit/unit.h
tests_unit_manifests_test_SOURCES = tests/unit/manifests.c
tests_unit_parsers_test_SOURCES = tests/unit/parsers.c
tests_unit_spec_test_SOURCES = tests/unit/spec.c
tests_unit_suggest_test_SOURCES = tests/unit/suggest.c
tests_unit_xz_test_SOURCES = tests/unit/xz.c

check_DATA = tests/fixtures/done
tests/fixtures/done: $(fixture_sources)
	$(AM_V_GEN)rm -rf tests/fixtures && python3 -B $(srcdir)/tests/support/make_fixtures.py tests/fixtures && touch $@

clean-local:
	rm -rf tests/fixtures tests/fuzz/work

test_environment = BUILD='$(abs_builddir)' TOP='$(abs_srcdir)' CMOCKA_MESSAGE_OUTPUT=TAP PYTHONDONTWRITEBYTECODE=1
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export $(test_environment);
TEST_EXTENSIONS = .bats .py .test
BATS_LOG_COMPILER = bats --tap
BATS_LOG_DRIVER = $(tap_driver)
PY_LOG_COMPILER = python3
PY_LOG_DRIVER = $(tap_driver)
TEST_LOG_DRIVER = $(tap_driver)

check-real: all
	$(test_environment) bats --tap $(srcdir)/tests/real

check-faults: all $(check_DATA)
	$(test_environment) python3 $(srcdir)/tests/faults/inject.py --all

FUZZ_SECONDS = 120
fuzz: embedded.c $(check_DATA)
	$(test_environment) LIBRARY_FLAGS='$(LIBRARIES_CFLAGS) $(LIBRARIES_LIBS)' $(srcdir)/tests/fuzz/run $(FUZZ_SECONDS)

bench: all
	$(test_environment) python3 $(srcdir)/tests/bench/bench.py '$(MIRROR)' $(BENCH_FLAGS)

.PHONY: check-real check-faults fuzz bench

EXTRA_DIST += \
	$(cli_tests) $(fixture_sources) tests/bench tests/data tests/faults tests/fuzz/run tests/fuzz/targets.c \
	tests/real tests/support/bad_archive.py tests/support/common.bash tests/support/conda.py \
	tests/support/runfile.bash tests/support/server.py tests/support/terminal.py
