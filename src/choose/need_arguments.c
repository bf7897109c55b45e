#include "choose/need_arguments.h"
#include "base/path.h"
#include "host/loader.h"
#include "host/soname.h"
#include "project/requirements.h"

static int from_program(const char *path, struct needs *needs, struct error *err)
{
	scoped(load_order) order = {0};
	struct range cuda = {0};
	struct version cudnn = {0};
	bool any = false;

	if (loader_trace(path, &order, err) < 0)
		return -1;
	vec_each (library, &order) {
		struct toolkit_range range;

		/*
		 * Ignore what CUDA's own libraries need: that depends on whichever toolkit happens to be on
		 * the path.
		 */
		if (library == order.items ||
		    (library->parent && soname_is_cuda(order.items[library->parent].name)) ||
		    !soname_toolkits(library->name, &range))
			continue;
		any = true;
		cuda = range_intersect(cuda, range.cuda);
		cudnn = range.cudnn.count ? range.cudnn : cudnn;
	}
	if (!any)
		return error_set(
			err,
			"'%s' loads no library of a CUDA toolkit or of cuDNN, so it needs none installed",
			path);
	if (range_is_empty(cuda))
		return error_set(err, "'%s' needs libraries of both CUDA %s and CUDA %s", path,
				 version_text(cuda.to).text, version_text(cuda.from).text);
	needs_add_program(needs, path, (struct toolkit_range){cuda, cudnn});
	return 0;
}

/* Accepts pip's syntax, and looser forms: "torch 2.4", "torch@2.4", "torch=2.4", "tf==2.15", "cuda>=12.2". */
static bool from_package(const char *text, struct requirements *requirements)
{
	size_t len = strcspn(text, "=<>!~@; ");
	const char *rest = text + len, *number = rest + strspn(rest, "=~@ ");
	bool is_loose = version_of(number).count && !text_matches(rest, "~=* *[,\\<\\>]*");
	auto_free char *line =
		xasprintf("%.*s%s%s", (int)len, text, is_loose ? "==" : "", is_loose ? number : rest);
	struct requirement *package = requirements_add_pip(requirements, line, NULL);

	if (!package)
		return false;
	if (text_matches(package->name, "tf ort"))
		text_replace(&package->name, xstrdup(*package->name == 't' ? "tensorflow" : "onnxruntime"));
	package->is_conda = text_matches(package->name, "cuda cudatoolkit cuda-version pytorch-cuda");
	return package->is_conda || requirement_affects_cuda(requirements, package);
}

static int read_need(const char *text, struct requirements *requirements, struct needs *needs,
		     struct project *project, struct error *err)
{
	bool is_path = path_has_folder(text) && !strstr(text, "://");

	if (project_knows_file(text) && (is_path || path_exists(text) || text_ends(text, ".txt")))
		return project_read_file(project, text, err);
	if (!is_path && from_package(text, requirements))
		return 0;
	if (path_is_folder(text))
		return project_read_folder(project, text, err);
	if (is_path || path_exists(text))
		return from_program(text, needs, err);

	auto_free char *shown = text_escape(text, strlen(text));

	error_of(err, ERROR_USAGE, "'%s' is neither a framework that cudaenv knows nor a file", shown);
	return error_hint(err,
			  "write torch==2.4, 'jax[cuda12]>=0.6', tensorflow, requirements.txt or ./program");
}

/*
 * A framework named on the command line is not installed yet, so ask for its cuDNN even if a wheel would
 * include one.
 */
static void ask_for_cudnn(struct needs *needs)
{
	vec_each (need, needs) {
		need->brings_cudnn = false;
		vec_each (option, need)
			option->build.needs_cudnn |= option->build.cudnn_from.count > 0;
	}
}

int need_read(const struct strv *texts, struct project *project, struct error *err)
{
	scoped(requirements) requirements = {.is_asked = true};
	scoped(needs) needs = {0};

	vec_each (text, texts)
		if (read_need(*text, &requirements, &needs, project, err) < 0)
			return -1;
	requirements_settle(&requirements, &needs);
	ask_for_cudnn(&needs);
	project_add(project, ROLE_ALWAYS, &needs);
	return 0;
}
