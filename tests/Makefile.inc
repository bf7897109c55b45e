## The tests' part of Makefile.am. docs/testing.md describes each kind.

fixture_sources = \
	tests/support/driver.c tests/support/library.c tests/support/make_fixtures.py tests/support/nvcc \
	tests/support/packing.py tests/support/toolkit.py

TESTS = tests/faults/inject.py tests/model/choosing.py tests/model/sequences.py $(cli_tests)

if HAVE_CMOCKA
TESTS += $(unit_tests)
check_PROGRAMS = $(unit_tests)
else
check-local:
	@echo 'SKIP: the unit tests, since configure found no cmocka'
endif

LDADD = $(all_libraries) $(CMOCKA_LIBS)

check_DATA = tests/fixtures/done
tests/fixtures/done: $(fixture_sources)
	$(AM_V_GEN)rm -rf tests/fixtures && python3 -B $(srcdir)/tests/support/make_fixtures.py tests/fixtures && touch $@

clean-local:
	rm -rf tests/fixtures tests/fuzz/work tests/real-tools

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
	$(test_environment) LIBRARY_FLAGS='$(LIBRARIES_CFLAGS) $(LIBRARIES_LIBS)' $(srcdir)/tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ)

bench: all
	$(test_environment) python3 $(srcdir)/tests/bench/bench.py '$(MIRROR)' $(BENCH_FLAGS)

.PHONY: check-real check-faults fuzz bench

EXTRA_DIST += $(cli_tests) $(support_files) tests/bench tests/data tests/faults tests/fuzz/run tests/model tests/real
dist-hook:
	cp $(srcdir)/tests/fuzz/*.[ch] $(srcdir)/tests/fuzz/*.seed $(distdir)/tests/fuzz
