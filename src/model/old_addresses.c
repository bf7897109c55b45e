#include "model/old_addresses.h"
#include "base/url.h"

static char *redact(const char *base, struct strv *removed)
{
	char *shown = url_redact(base);

	if (!text_is(shown, base))
		strv_add_unique(removed, base);
	return shown;
}

void plan_redact_addresses(struct plan *plan, struct strv *removed)
{
	vec_each (archive, &plan->components) {
		if (!archive->url || !url_is_remote(archive->url))
			continue;

		auto_free char *base = url_base(archive->url, archive->location);

		/* Parts of the path itself may have been replaced by "***". */
		if (!base && url_is_nvidias(archive->url))
			base = xstrdup(URL_NVIDIA);
		else if (!base)
			base = xstrdup(text_after(archive->url, plan->source) ? plan->source : archive->url);

		auto_free char *shown = redact(base, removed);

		text_replace(&archive->url, url_join(shown, archive->location));
	}
	if (text_matches(plan->source, "[!/]*://*"))
		text_replace(&plan->source, redact(plan->source, removed));
}
