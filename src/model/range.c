#include "model/range.h"

bool range_holds(struct range range, struct version version)
{
	return version_compare_shared(version, range.from) >= 0 &&
	       version_compare_shared(version, range.to) <= 0;
}

struct range range_intersect(struct range a, struct range b)
{
	if (version_compare(b.from, a.from) > 0)
		a.from = b.from;
	if ((version_compare_shared(b.to, a.to) ?: a.to.count - b.to.count) < 0)
		a.to = b.to;
	return a;
}

bool range_is_empty(struct range range)
{
	return version_compare_shared(range.from, range.to) > 0;
}

struct short_text range_text(struct range range)
{
	struct short_text from = version_text(range.from), to = version_text(range.to), out;

	if (text_is(from.text, to.text))
		return from;
	if (*from.text && *to.text)
		snprintf(out.text, sizeof(out.text), "%.30s to %.30s%s", from.text, to.text,
			 range.to.count < 2 || range.to.count < range.from.count ? ".x" : "");
	else
		snprintf(out.text, sizeof(out.text), "%.30s%.30s or %s", from.text, to.text,
			 *from.text ? "later" : "older");
	return out;
}

bool range_narrow(struct range *range, struct version from, struct version to)
{
	struct range left = range_intersect(*range, (struct range){from, to});

	if (range_is_empty(left))
		return false;
	*range = left;
	return true;
}

char *range_describe_cuda(struct range range)
{
	struct short_text versions = range_text(range);

	return *versions.text ? xasprintf("CUDA %s", versions.text) : xstrdup("any CUDA");
}
