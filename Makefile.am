include sources.am

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I./lazy $(LIBRARIES_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = cudaenv cudaenv-shim
noinst_LIBRARIES = libselect.a libcudaenv.a
all_libraries = libcudaenv.a libselect.a libcudaenv.a $(LIBRARIES_LIBS) $(DL_LIBS) -lpthread

cudaenv_SOURCES = src/main.c
cudaenv_LDADD = $(all_libraries)

# libc alone: it runs at every prompt and before every nvcc.
cudaenv_shim_SOURCES = shims/main.c
cudaenv_shim_LDADD = libselect.a
cudaenv_shim_LDFLAGS = $(SHIM_LDFLAGS)

libselect_a_SOURCES = $(libc_only_sources)
libcudaenv_a_SOURCES = $(other_sources)
if WINDOWS
libselect_a_SOURCES += $(libc_only_windows)
libcudaenv_a_SOURCES += $(other_windows)
else
libselect_a_SOURCES += $(libc_only_posix)
libcudaenv_a_SOURCES += $(other_posix)
endif
nodist_libcudaenv_a_SOURCES = embedded.c

embedded.c: $(embedded_files) build-aux/embed
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) build-aux/embed $(embedded_files)) >$@.new && mv $@.new $@

$(libcudaenv_a_OBJECTS): lazy/done
lazy/done: build-aux/lazy-headers
	$(AM_V_GEN)COMPILE='$(CC) $(LIBRARIES_CFLAGS) $(CPPFLAGS)' LIBS="$(LDFLAGS) $(LIBRARIES_LIBS)" \
		LAZY_LIBRARIES='$(LAZY_LIBRARIES)' READELF='$(READELF)' $(srcdir)/build-aux/lazy-headers && touch $@

dist_man_MANS = man/cudaenv.1
dist_doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
dist_manual_DATA = $(guides)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletion_DATA = completions/cudaenv
zshcompletion_DATA = completions/_cudaenv
fishcompletion_DATA = completions/cudaenv.fish
completions = $(bashcompletion_DATA) $(zshcompletion_DATA) $(fishcompletion_DATA)
write_completion = $(AM_V_GEN)$(MKDIR_P) completions && sed 's/[@]CUDAENV[@]/cudaenv/' $< >$@

completions/cudaenv: share/complete.bash
	$(write_completion)
completions/_cudaenv: share/complete.zsh
	$(write_completion)
completions/cudaenv.fish: share/complete.fish
	$(write_completion)

# From a copy of the sources, since configure refuses a source folder that was itself configured.
portable-tree:
	$(MKDIR_P) portable && $(MAKE) --silent distdir distdir=portable/source
	cd portable && source/build-aux/portable/make-tree

portable: portable-tree
	name=$(PACKAGE)-$(VERSION)-linux-$$(uname -m) && \
		tar -C portable --owner=0 --group=0 --transform="s/^tree/$$name/" -czf $$name.tar.gz tree && \
		echo $$name.tar.gz

wheel: portable-tree
	$(srcdir)/build-aux/portable/make-wheel $(VERSION) portable/tree

check-portable: portable wheel $(check_DATA)
	$(test_environment) TOOLCHAIN=$$($(srcdir)/build-aux/portable/toolchain) bats --tap $(srcdir)/tests/portable

windows-tree:
	$(MKDIR_P) windows && $(MAKE) --silent distdir distdir=windows/source
	cd windows && source/build-aux/windows/make-tree $(WINDOWS_FLAGS)

windows: windows-tree
	name=$(PACKAGE)-$(VERSION)-windows-x86_64 && cd windows && rm -rf $$name ../$$name.zip && cp -R tree $$name && \
		zip -qr ../$$name.zip $$name && echo $$name.zip

check-windows: windows all
	$(test_environment) bats --tap $(srcdir)/tests/windows

deb:
	MAKE='$(MAKE)' $(srcdir)/build-aux/make-deb $(VERSION)

.PHONY: portable-tree portable wheel check-portable windows-tree windows check-windows deb

EXTRA_DIST = \
	$(embedded_files) README bootstrap build-aux/check-includes build-aux/embed build-aux/lazy-headers build-aux/list-sources \
	build-aux/make-deb build-aux/portable build-aux/windows tests/portable tests/windows
CLEANFILES = embedded.c $(completions)

mostlyclean-local:
	rm -rf lazy portable windows

include tests/Makefile.inc
