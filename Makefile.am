AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(LIBRARIES_CFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS)
ARFLAGS = cr

bin_PROGRAMS = cudaenv cudaenv-shim
noinst_LIBRARIES = libselect.a libcudaenv.a
all_libraries = libcudaenv.a libselect.a libcudaenv.a $(LIBRARIES_LIBS) $(DL_LIBS) -lpthread

cudaenv_SOURCES = src/main.c
cudaenv_LDADD = $(all_libraries)

# libc alone: it runs at every prompt and before every nvcc.
cudaenv_shim_SOURCES = shims/main.c
cudaenv_shim_LDADD = libselect.a

libselect_a_SOURCES = \
	src/base/data.c src/base/data.h src/base/environ.c src/base/environ.h src/base/error.c \
	src/base/error.h src/base/file.c src/base/file.h src/base/folder.c src/base/folder.h \
	src/base/interrupt.c src/base/interrupt.h src/base/lock.c src/base/lock.h src/base/memory.c \
	src/base/memory.h src/base/path.c src/base/path.h src/base/process.c src/base/process.h \
	src/base/report.c src/base/report.h src/base/strbuf.c src/base/strbuf.h src/base/strv.c \
	src/base/strv.h src/base/text.c src/base/text.h src/base/version.c src/base/version.h \
	src/select/activation.c src/select/activation.h src/select/hook.c src/select/hook.h \
	src/select/listing.c src/select/listing.h src/select/lockfile.c src/select/lockfile.h \
	src/select/pin.c src/select/pin.h src/select/plan.c src/select/plan.h src/select/prefix.c \
	src/select/prefix.h src/select/program.c src/select/program.h src/select/python.c \
	src/select/python.h src/select/receipt.c src/select/receipt.h src/select/roots.c src/select/roots.h \
	src/select/selection.c src/select/selection.h src/select/shell.c src/select/shell.h \
	src/select/spec.c src/select/spec.h

libcudaenv_a_SOURCES = \
	src/host/compat.c src/host/compat.h src/host/compiler.c src/host/compiler.h src/host/driver.c \
	src/host/driver.h src/host/elf.c src/host/elf.h src/host/loader.c src/host/loader.h \
	src/host/platform.c src/host/platform.h src/host/system.c src/host/system.h src/host/toolkit.c \
	src/host/toolkit.h \
	src/net/digest.c src/net/digest.h src/net/download.c src/net/download.h src/net/easy.c \
	src/net/easy.h src/net/http.c src/net/http.h \
	src/unpack/conda.c src/unpack/deb.c src/unpack/limits.h src/unpack/makeself.c src/unpack/makeself.h \
	src/unpack/members.c src/unpack/members.h src/unpack/naming.c src/unpack/naming.h \
	src/unpack/reader.c src/unpack/reader.h src/unpack/redist.c src/unpack/runfile.c src/unpack/sniff.c \
	src/unpack/sniff.h src/unpack/stream.c src/unpack/stream.h src/unpack/unpack.c src/unpack/unpack.h \
	src/unpack/writer.c src/unpack/writer.h src/unpack/xz_decode.c src/unpack/xz_decode.h \
	src/unpack/xz_file.c src/unpack/xz_file.h src/unpack/xz_index.c src/unpack/xz_index.h \
	src/unpack/xz_pool.c src/unpack/xz_pool.h \
	src/source/catalog.c src/source/catalog.h src/source/conda.c src/source/conda.h \
	src/source/conda_client.c src/source/conda_client.h src/source/index.c src/source/index.h \
	src/source/legacy.c src/source/legacy.h src/source/local.c src/source/local.h src/source/manifest.c \
	src/source/manifest.h src/source/planner.c src/source/planner.h src/source/redist.c \
	src/source/redist.h src/source/release.c src/source/release.h src/source/source.c \
	src/source/source.h \
	src/store/assemble.c src/store/assemble.h src/store/audit.c src/store/audit.h src/store/database.c \
	src/store/database.h src/store/fixups.c src/store/fixups.h src/store/furnish.c src/store/furnish.h \
	src/store/inventory.c src/store/inventory.h src/store/layout.c src/store/layout.h \
	src/store/placement.c src/store/placement.h src/store/store.c src/store/store.h \
	src/ops/adopt.c src/ops/adopt.h src/ops/alternatives.c src/ops/alternatives.h src/ops/build.c \
	src/ops/build.h src/ops/fetch.c src/ops/fetch.h src/ops/gc.c src/ops/gc.h src/ops/host_compiler.c \
	src/ops/host_compiler.h src/ops/install.c src/ops/install.h src/ops/job.c src/ops/job.h \
	src/ops/mirror.c src/ops/mirror.h src/ops/modulefiles.c src/ops/modulefiles.h src/ops/own_files.c \
	src/ops/own_files.h src/ops/pipeline.c src/ops/pipeline.h src/ops/repair.c src/ops/repair.h \
	src/ops/shims.c src/ops/shims.h src/ops/system_link.c src/ops/system_link.h src/ops/target.c \
	src/ops/target.h src/ops/uninstall.c src/ops/uninstall.h src/ops/workspace.c src/ops/workspace.h \
	src/check/doctor.c src/check/doctor.h src/check/doctor_machine.c src/check/doctor_paths.c \
	src/check/explain.c src/check/explain.h src/check/finding.c src/check/finding.h \
	src/check/library_probe.c src/check/library_probe.h src/check/libs.c src/check/libs.h \
	src/check/log_scan.c src/check/log_scan.h src/check/need.c src/check/need.h src/check/suggest.c \
	src/check/suggest.h src/check/trial.h src/check/trial_kernel.c src/check/trial_library.c \
	src/check/verify.c src/check/verify.h \
	src/ui/command.c src/ui/command.h src/ui/console.c src/ui/console.h src/ui/help.c src/ui/help.h \
	src/ui/json.c src/ui/json.h src/ui/print.c src/ui/print.h src/ui/show.c src/ui/show.h \
	src/cmd/adopt.c src/cmd/choice.c src/cmd/choice.h src/cmd/commands.c src/cmd/commands.h \
	src/cmd/complete.c src/cmd/current.c src/cmd/doctor.c src/cmd/env.c src/cmd/exec.c src/cmd/explain.c \
	src/cmd/gc.c src/cmd/global.c src/cmd/help.c src/cmd/info.c src/cmd/init.c src/cmd/install.c \
	src/cmd/install_plan.c src/cmd/install_plan.h src/cmd/libs.c src/cmd/list.c src/cmd/local.c \
	src/cmd/lock.c src/cmd/mirror.c src/cmd/modulefiles.c src/cmd/options.c src/cmd/options.h \
	src/cmd/prefix.c src/cmd/probe.c src/cmd/repair.c src/cmd/suggest.c src/cmd/switch.c \
	src/cmd/uninstall.c src/cmd/use.c src/cmd/verify.c src/cmd/which.c
nodist_libcudaenv_a_SOURCES = embedded.c

embedded_files = \
	share/activate.ps1 share/activate.sh share/complete.bash share/complete.fish share/complete.zsh \
	share/components.tsv share/cudnn-archives.tsv share/cudnn.tsv share/errors.tsv share/forward.sh \
	share/frameworks.tsv share/gpus.tsv share/init.bash share/init.fish share/init.sh share/init.tcsh \
	share/init.zsh share/kernel.cu share/runfiles.tsv share/sonames.tsv share/toolkits.tsv

embedded.c: $(embedded_files) build-aux/embed
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) build-aux/embed $(embedded_files)) >$@.new && mv $@.new $@

dist_man_MANS = man/cudaenv.1
dist_doc_DATA = README.md LICENSE
manualdir = $(docdir)/docs
dist_manual_DATA = \
	docs/architecture.md docs/ci.md docs/clusters.md docs/concepts.md docs/formats.md docs/installing.md \
	docs/performance.md docs/sources.md docs/switching.md docs/testing.md docs/troubleshooting.md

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

# DT_RPATH, unlike DT_RUNPATH, also serves the libraries that the bundled ones need.
EXTRA_PROGRAMS = cudaenv-portable
cudaenv_portable_SOURCES = $(cudaenv_SOURCES)
cudaenv_portable_LDADD = $(cudaenv_LDADD)
cudaenv_portable_LDFLAGS = -Wl,--disable-new-dtags -Wl,-rpath,'$$ORIGIN/../lib'

portable: cudaenv-portable
	MAKE='$(MAKE)' $(srcdir)/build-aux/make-portable $(VERSION)

deb:
	MAKE='$(MAKE)' $(srcdir)/build-aux/make-deb $(VERSION)

.PHONY: portable deb

EXTRA_DIST = $(embedded_files) README bootstrap build-aux/embed build-aux/make-deb build-aux/make-portable
CLEANFILES = embedded.c $(completions) $(EXTRA_PROGRAMS)

include tests/Makefile.inc
