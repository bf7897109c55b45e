#include "check/explain.h"
#include "check/log_scan.h"
#include "host/compiler.h"
#include "host/system.h"
#include "select/selection.h"

enum {
	EXPLAIN_PATIENCE_MS = 5000
};

struct machine {
	struct table errors;
	struct compat compat;
	struct prefixes installed;
	struct selection selection;
	struct driver driver;
};

/* What is said of one sighting. Advisors add to the table's words. */
struct answer {
	const struct sighting *sighting;
	struct strbuf message, remedy;
	struct range range; /* toolkits that do not have the error; empty if that is not the cure */
};

static void machine_release(struct machine *machine)
{
	table_release(&machine->errors);
	compat_release(&machine->compat);
	prefixes_release(&machine->installed);
	selection_release(&machine->selection);
}

static void add_remedy(struct answer *answer, char *remedy)
{
	strbuf_separate(&answer->remedy, "; or: ");
	strbuf_puts(&answer->remedy, remedy);
	free(remedy);
}

static void add_missing_driver_remedy(struct answer *answer)
{
	add_remedy(answer,
		   xstrdup(system_is_container() ? "docker run --gpus all ..."
						 : "install the NVIDIA driver, or run on a node with a GPU"));
}

static void advise_compiler(const struct machine *machine, struct answer *answer)
{
	const struct prefix *prefix = &machine->selection.prefix;
	struct compiler_limits limits = {0};
	scoped(compiler) found = {0};
	struct error unfit;

	if (prefix->name && compiler_check_prefix(prefix, &unfit) < 0) {
		add_remedy(answer, xstrdup(text_after(unfit.hint, "run: ") ?: unfit.hint));
		return;
	}
	if (prefix->name)
		limits = compiler_limits_of(prefix->receipt.plan.cuda, NULL);
	limits.gcc_max = version_of(text_after(answer->sighting->after, "! gcc versions later than ")).part[0]
				 ?: limits.gcc_max;
	if (limits.gcc_max)
		compiler_search(&limits, &found);
	if (found.path && !found.is_clang) {
		strbuf_printf(&answer->message, "; %s would fit", found.path);
		add_remedy(answer, xasprintf("export CUDAHOSTCXX=%s NVCC_APPEND_FLAGS=-ccbin=%s", found.path,
					     found.path));
		return;
	}

	char *command = system_gcc_install_command(limits.gcc_max ?: 99);

	if (command)
		add_remedy(answer, command);
	add_remedy(answer, xasprintf("cudaenv install %s --host-compiler conda", prefix->name ?: "VERSION"));
}

static void advise_fixup(const struct machine *machine, struct answer *answer)
{
	const struct prefix *prefix = &machine->selection.prefix;

	if (prefix->name && prefix->receipt.fixups.len)
		add_remedy(answer, xasprintf("cudaenv exec %s -- make  (its header is mended, so the build "
					     "ran another nvcc)",
					     prefix->name));
	else
		add_remedy(answer,
			   xasprintf("cudaenv install %s%s  (which mends the header)",
				     prefix->name ? version_text(prefix->receipt.plan.cuda).text : "VERSION",
				     prefix->name ? " --upgrade --name mended" : ""));
}

static void advise_architecture(const struct machine *machine, struct answer *answer)
{
	int number =
		version_of(answer->sighting->after + strcspn(answer->sighting->after, "0123456789")).part[0];
	struct version cc = {2, {number / 10, number % 10}};
	const struct compat *compat = &machine->compat;
	auto_free char *range = compat_toolkit_range(compat, cc);

	strbuf_release(&answer->message);
	if (!*compat_gpu_cell(compat, cc, "cc")) {
		strbuf_printf(&answer->message,
			      "the build asks for an architecture (%d) that neither this nvcc nor cudaenv's "
			      "tables know",
			      number);
		add_remedy(answer, xstrdup("correct the build's list of architectures; 'nvcc "
					   "--list-gpu-arch' shows what it takes"));
		return;
	}
	strbuf_printf(&answer->message, "compute_%d is %s", number,
		      compat_gpu_cell(compat, cc, "architecture"));
	if (*compat_gpu_cell(compat, cc, "examples"))
		strbuf_printf(&answer->message, " (%s)", compat_gpu_cell(compat, cc, "examples"));
	strbuf_printf(&answer->message, ", and needs %s", range);
	answer->range = (struct range){.from = version_of(compat_gpu_cell(compat, cc, "first")),
				       .to = version_of(compat_gpu_cell(compat, cc, "last"))};
	if (machine->driver.gpu_count && version_compare(machine->driver.gpus[0].cc, cc) != 0)
		strbuf_printf(&answer->message, "; this machine's %s is %s, so the build could also drop it",
			      machine->driver.gpus[0].name, version_text(machine->driver.gpus[0].cc).text);
}

static void advise_library(const struct machine *machine, struct answer *answer)
{
	const char *soname = answer->sighting->before;

	(void)machine;
	strbuf_release(&answer->message);
	strbuf_printf(&answer->message, "the loader did not find %s", soname);
	if (text_matches(soname, "libcuda.so* libnvidia-ml.*")) {
		strbuf_puts(&answer->message, ", which is the driver's and in no toolkit");
		add_missing_driver_remedy(answer);
	} else if (!range_of_soname(soname, &answer->range)) {
		answer->range = (struct range){0};
		add_remedy(answer,
			   xstrdup(text_after(soname, "libnccl")       ? "cudaenv install --with nccl"
				   : text_after(soname, "libcutensor") ? "cudaenv install --with cutensor"
				   : text_after(soname, "libcudnn")    ? "cudaenv install --cudnn latest"
								       : "cudaenv exec -- PROGRAM"));
	} else if (answer->range.cudnn.count) {
		strbuf_printf(&answer->message, ", which is of cuDNN %s",
			      version_text(answer->range.cudnn).text);
	} else {
		auto_free char *range = range_text(&answer->range);

		strbuf_printf(&answer->message, ", which is of %s", range);
	}
}

static void advise_driver(const struct machine *machine, struct answer *answer)
{
	const struct driver *driver = &machine->driver;

	if (!driver->cuda.count) {
		strbuf_puts(&answer->message, "; this machine has no driver that loads");
		add_missing_driver_remedy(answer);
		return;
	}
	strbuf_printf(&answer->message, "; this machine's driver serves CUDA up to %s",
		      version_text(driver->cuda).text);
	answer->range.to = driver->cuda;
}

static void advise_rebuild(const struct machine *machine, struct answer *answer)
{
	const struct gpu *gpu = &machine->driver.gpus[0];

	if (!machine->driver.gpu_count) {
		add_remedy(answer, xstrdup("on the machine with the GPU, rebuild with: nvcc -arch=native"));
		return;
	}

	auto_free char *range = compat_toolkit_range(&machine->compat, gpu->cc);

	strbuf_printf(&answer->message, "; the %s needs %s, and the driver serves up to %s", gpu->name, range,
		      version_text(machine->driver.cuda).text);
	add_remedy(answer, xasprintf("rebuild with: nvcc -arch=sm_%d%d", gpu->cc.part[0], gpu->cc.part[1]));
}

static const struct {
	const char *name;
	void (*advise)(const struct machine *machine, struct answer *answer);
} advisors[] = {
	{"compiler", advise_compiler}, {"fixup", advise_fixup},   {"architecture", advise_architecture},
	{"library", advise_library},   {"driver", advise_driver}, {"rebuild", advise_rebuild}};

static void add_finding(const struct machine *machine, const struct sighting *sighting,
			struct findings *findings)
{
	const struct table *errors = &machine->errors;
	struct answer answer = {sighting,
				.range = {.from = version_of(table_cell(errors, sighting->row, "from")),
					  .to = version_of(table_cell(errors, sighting->row, "to"))}};

	strbuf_puts(&answer.message, table_cell(errors, sighting->row, "cause"));
	strbuf_puts(&answer.remedy, table_cell(errors, sighting->row, "remedy"));
	for (size_t i = 0; i < COUNT(advisors); i++)
		if (text_is(advisors[i].name, table_cell(errors, sighting->row, "advisor")))
			advisors[i].advise(machine, &answer);
	if (answer.range.from.count || answer.range.to.count || answer.range.cudnn.count) {
		char *remedy = range_remedy(&answer.range, &machine->installed);

		if (text_after(remedy, "cudaenv use "))
			strbuf_printf(&answer.message, "; the installed %s serves",
				      text_after(remedy, "cudaenv use "));
		add_remedy(&answer, remedy);
	}
	findings_add(findings, sighting->row->items[0], SEVERITY_ERROR, strbuf_detach(&answer.message),
		     strbuf_detach(&answer.remedy));
}

int explain_log(int fd, const struct roots *roots, struct reporter *reporter, struct findings *findings,
		struct error *err)
{
	scoped(machine) machine = {0};
	scoped(sightings) found = {0};
	struct error ignored;

	table_load(&machine.errors, "errors.tsv");
	if (log_scan(&machine.errors, fd, &found, err) < 0)
		return -1;
	if (!found.len)
		return 0;
	compat_init(&machine.compat);
	if (prefixes_list_all(roots, &machine.installed, reporter, err) < 0 ||
	    driver_probe(&machine.driver, false, EXPLAIN_PATIENCE_MS, err) < 0)
		return -1;
	if (selection_resolve(roots, NULL, &machine.selection, &ignored) < 0)
		selection_release(&machine.selection);
	vec_each (sighting, &found)
		add_finding(&machine, sighting, findings);
	return 0;
}

char *explain_cause(const char *text)
{
	scoped(table) errors = {0};
	scoped(sightings) found = {0};

	table_load(&errors, "errors.tsv");
	log_scan_text(&errors, text, strlen(text), &found);
	return found.len ? xstrdup(table_cell(&errors, found.items[0].row, "cause")) : NULL;
}
