/* Reads from PyTorch's own files which CUDA, cuDNN and GPUs it was built for. */
#include "base/file.h"
#include "base/path.h"
#include "project/framework.h"
#include "project/installed.h"

/* The text of `name = '12.1'` or `name: Optional[str] = '12.1'`; NULL for None. */
static char *assigned(const struct strv *lines, const char *name)
{
	vec_each (line, lines) {
		const char *rest = text_after(*line, name), *quote = strpbrk(*line, "'\"");

		if (rest && strchr(" :=", *rest) && quote)
			return xstrndup(quote + 1, strcspn(quote + 1, "'\""));
	}
	return NULL;
}

/* PyTorch's headers keep nvcc's flags: "-gencode;arch=compute_50,code=sm_50;...". */
static void read_architectures(const char *site, struct framework_build *build)
{
	auto_free char *header = file_text(site, "torch/include/ATen/cuda/CUDAConfig.h");

	for (const char *at = header; at && (at = strstr(at, "arch=compute_")); at++) {
		int number = version_of(at + strlen("arch=compute_")).part[0];
		struct version cc = {2, {number / 10, number % 10}};

		if (!build->cc_min.count || version_compare(cc, build->cc_min) < 0)
			build->cc_min = cc;
		/* Machine code also serves the later GPUs of its major. */
		if (!strstr(header, "code=compute_") && cc.part[0] > build->cc_max.part[0])
			build->cc_max = version_cut(cc, 1);
	}
}

/* PyTorch 2 loads cuDNN from a wheel, from conda or from its own folder, unless it was installed without. */
static void ask_for_cudnn(const struct installed *installed, const char *site,
			  const struct python_package *package, struct framework_build *build)
{
	struct version release = version_cut(version_of(package ? package->version : NULL), 3);
	scoped(strv) own = {0};
	scoped(need) known = {0};
	scoped(table) table = {0};

	path_glob(&own, site, "{torch/lib/*cudnn*,nvidia/*}");
	if (own.len || release.part[0] < 2 || path_holds(installed->python.folder, "conda-meta"))
		return;
	table_load(&table, "frameworks.tsv");
	if (framework_add_options(&table,
				  &(struct framework_query){"torch", {release, release}, build->cuda_from},
				  &known)) {
		build->cudnn_from = build->cudnn_to = known.items->build.cudnn_from;
		build->needs_cudnn = build->cudnn_from.count;
	}
}

void installed_read_torch(struct installed *installed, const char *site)
{
	auto_free char *file = path_join(site, "torch/version.py");
	auto_free char *text = file_text(NULL, file);
	scoped(strv) lines = {0};

	if (!text || installed_find(installed, "torch"))
		return;
	text_lines(&lines, text);

	auto_free char *cuda = assigned(&lines, "cuda");
	auto_free char *hip = assigned(&lines, "hip");
	auto_free char *xpu = assigned(&lines, "xpu");
	const struct python_package *package = python_packages_find(&installed->packages, "torch"),
				    *cudnn = python_packages_find(&installed->packages, "nvidia-cudnn-cu*");
	struct framework_build build = {.brings_libraries = true};

	build.accelerator = cuda  ? ACCELERATOR_CUDA
			    : hip ? ACCELERATOR_ROCM
			    : xpu ? ACCELERATOR_XPU
				  : ACCELERATOR_CPU;
	build.cuda_from = build.cuda_to = version_cut(version_of(cuda), 2);
	if (cuda && cudnn)
		build.cudnn_from = build.cudnn_to = version_cut(version_of(cudnn->version), 3);
	read_architectures(site, &build);
	if (cuda && !cudnn)
		ask_for_cudnn(installed, site, package, &build);
	*vec_push(installed) = (struct installed_framework){
		xstrdup("torch"), assigned(&lines, "__version__") ?: xstrdup(package ? package->version : ""),
		take(file), build};
}
