#include "choose/remedy.h"
#include "host/compat.h"

static bool has_cudnn_build(const struct compat *compat, struct version cudnn, struct version cuda)
{
	vec_each (row, &compat->cudnn)
		if (version_matches(version_of(row->items[0]), cudnn) &&
		    compat_cudnn_exists(compat, version_of(row->items[0]), cuda))
			return true;
	return false;
}

char *range_remedy(const struct toolkit_range *range, const struct prefixes *installed)
{
	scoped(compat) compat = {0};
	const struct prefix *best = NULL;
	struct version newest = range->cuda.to.count ? range->cuda.to : range->cuda.from;

	vec_each (prefix, installed)
		if (range_holds(range->cuda, prefix->receipt.plan.cuda) &&
		    version_matches(prefix->receipt.plan.libraries[LIBRARY_CUDNN], range->cudnn) &&
		    (!best || version_compare(prefix->receipt.plan.cuda, best->receipt.plan.cuda) > 0))
			best = prefix;
	if (best)
		return xasprintf("cudaenv use %s", best->name);
	compat_init(&compat);
	/* With no upper bound the oldest that serves asks least of the driver. */
	vec_each (row, &compat.toolkits) {
		struct version cuda = version_of(row->items[0]);

		if (range_holds(range->cuda, cuda) &&
		    (range->cudnn.count ? has_cudnn_build(&compat, range->cudnn, cuda)
					: range->cuda.to.count))
			newest = cuda;
	}

	struct spec spec = spec_of(newest, range->cudnn);

	return xasprintf("cudaenv install %s && cudaenv use %s", spec.text, spec.text);
}
