#include "select/old_name.h"
#include "select/prefix.h"
#include "select/program.h"

/* cuDNN was the only library that a spec could have. This saves the prompt hook a look-up for most pins. */
static bool may_be_old_name(const char *text, const struct spec *spec)
{
	bool is_new_form = !text_is(text, spec->text);

	library_each (i)
		is_new_form |= i != LIBRARY_CUDNN && spec->libraries[i].wanted;
	return spec->kind == SPEC_VERSION && is_new_form && text_is_word(text, "._+-");
}

int old_name_parse_spec(const char *text, struct spec *spec, struct error *err)
{
	if (spec_parse(text, spec, err) < 0)
		return -1;
	if (!may_be_old_name(text, spec))
		return 0;

	auto_free char *shim_root = program_shim_root();
	scoped(roots) roots = {0};
	scoped(prefix) named = {0};
	struct error problem;

	if (roots_init(&roots, shim_root, &problem) < 0)
		return 0;
	vec_each (root, &roots.all) {
		if (prefix_open(*root, text, &named, &problem) < 0 && problem.errnum)
			continue;
		if (!text_is(text, spec->text) || (named.name && !prefix_fits_spec(&named, spec)))
			*spec = spec_of_name(text);
		break;
	}
	return 0;
}

bool old_name_is(const struct spec *spec)
{
	struct spec plain;
	struct error ignored;

	return spec->kind == SPEC_NAME && spec_parse(spec->text, &plain, &ignored) == 0 &&
	       plain.kind == SPEC_VERSION;
}
