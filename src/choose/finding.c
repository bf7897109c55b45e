#include "choose/finding.h"
#include "host/compat.h"

#define TOOLKIT_LIBRARIES                                                                                    \
	"libcudart.* libcublas* libcufft* libcurand.* libcusolver* libcusparse.* libnpp* libnvrtc* "         \
	"libnvJitLink.* "                                                                                    \
	"libnvjpeg.* libcupti.* libnvblas.* libnvfatbin.*"

void findings_add(struct findings *findings, const char *id, enum severity severity, char *message,
		  char *remedy)
{
	vec_each (finding, findings)
		if (text_is(finding->id, id) && text_is(finding->message, message)) {
			free(message);
			free(remedy);
			return;
		}
	*vec_push(findings) = (struct finding){xstrdup(id), severity, message, remedy};
}

void findings_add_error(struct findings *findings, const char *id, const struct error *problem)
{
	const char *hint = problem->hint, *quoted = text_after(hint, "run '"), *bare = strstr(hint, "run: ");
	const char *command = quoted ?: bare ? bare + strlen("run: ") : NULL;
	size_t len = command ? strcspn(command, quoted ? "'" : ";") : 0;
	/* What the hint says beside its command would spoil the pasting. */
	bool says_more = bare && (bare != hint || command[len]);

	findings_add(findings, id, SEVERITY_ERROR,
		     says_more ? xasprintf("%s; %s", problem->message, hint) : xstrdup(problem->message),
		     command ? xstrndup(command, len)
		     : *hint ? xstrdup(hint)
			     : NULL);
}

bool findings_have(const struct findings *findings, enum severity severity)
{
	vec_each (finding, findings)
		if (finding->severity == severity)
			return true;
	return false;
}

const char *severity_name(enum severity severity)
{
	return severity == SEVERITY_OK ? "ok" : severity == SEVERITY_WARNING ? "warning" : "error";
}

void findings_clear(struct findings *findings)
{
	vec_each (finding, findings) {
		free(finding->id);
		free(finding->message);
		free(finding->remedy);
	}
	free(take(*findings).items);
}

bool range_holds(const struct range *range, struct version cuda)
{
	return version_compare_shared(cuda, range->from) >= 0 && version_compare_shared(cuda, range->to) <= 0;
}

bool range_narrow(struct range *range, struct version from, struct version to)
{
	struct range left = *range;

	if (version_compare(from, left.from) > 0)
		left.from = from;
	if (to.count && (version_compare_shared(to, left.to) < 0 || version_matches(to, left.to)))
		left.to = to;
	if (version_compare_shared(left.from, left.to) > 0)
		return false;
	*range = left;
	return true;
}

char *range_text(const struct range *range)
{
	struct short_text from = version_text(range->from), to = version_text(range->to);

	if (!range->from.count || !range->to.count)
		return range->from.count ? xasprintf("CUDA %s or later", from.text)
		       : range->to.count ? xasprintf("CUDA %s or older", to.text)
					 : xstrdup("any CUDA");
	return text_is(from.text, to.text) ? xasprintf("CUDA %s", from.text)
					   : xasprintf("CUDA %s to %s", from.text, to.text);
}

bool soname_is_cuda(const char *soname)
{
	return text_matches(soname, TOOLKIT_LIBRARIES
			    " libcudnn* libcuda.so* libnvidia-ml.* libnccl.* "
			    "libcutensor* libcufile* libnvToolsExt.* libnvvm.* libcusparseLt.* libcudss* "
			    "libnvshmem* libnvcomp* libcustatevec.* libnvinfer* libnvonnxparser.*");
}

bool soname_is_driver(const char *soname)
{
	return text_matches(soname, "libcuda.so* libnvidia-*");
}

bool soname_extends(const char *longer, const char *name)
{
	const char *rest = text_after(longer, name);

	return rest && (!*rest || *rest == '.');
}

bool range_of_soname(const char *soname, struct range *range)
{
	struct version number = version_cut(version_of(text_after(strstr(soname, ".so.") ?: "", ".so.")), 2);
	scoped(table) exceptions = {0};

	*range = (struct range){0};
	if (text_after(soname, "libcudnn")) {
		range->cudnn = version_cut(number, 1);
		return number.count;
	}
	*range = (struct range){.from = number, .to = number};
	table_load(&exceptions, "sonames.tsv");
	vec_each (row, &exceptions)
		if (text_matches(soname, row->items[0]))
			*range = (struct range){.from = version_of(table_cell(&exceptions, row, "from")),
						.to = version_of(table_cell(&exceptions, row, "to"))};
	return number.count && text_matches(soname, TOOLKIT_LIBRARIES);
}

static bool has_cudnn_build(const struct compat *compat, struct version cudnn, struct version cuda)
{
	vec_each (row, &compat->cudnn)
		if (version_matches(version_of(row->items[0]), cudnn) &&
		    compat_cudnn_exists(compat, version_of(row->items[0]), cuda))
			return true;
	return false;
}

char *range_remedy(const struct range *range, const struct prefixes *installed)
{
	scoped(compat) compat = {0};
	const struct prefix *best = NULL;
	struct version newest = range->to.count ? range->to : range->from;

	vec_each (prefix, installed)
		if (range_holds(range, prefix->receipt.plan.cuda) &&
		    version_matches(prefix->receipt.plan.libraries[LIBRARY_CUDNN], range->cudnn) &&
		    (!best || version_compare(prefix->receipt.plan.cuda, best->receipt.plan.cuda) > 0))
			best = prefix;
	if (best)
		return xasprintf("cudaenv use %s", best->name);
	compat_init(&compat);
	/* With no upper bound the oldest that serves asks least of the driver. */
	vec_each (row, &compat.toolkits) {
		struct version cuda = version_of(row->items[0]);

		if (range_holds(range, cuda) &&
		    (range->cudnn.count ? has_cudnn_build(&compat, range->cudnn, cuda) : range->to.count))
			newest = cuda;
	}

	struct spec spec = spec_of(newest, range->cudnn);

	return xasprintf("cudaenv install %s && cudaenv use %s", spec.text, spec.text);
}
