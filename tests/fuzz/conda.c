#include "fuzz.h"
#include "source/client.h"
#include "source/conda_choice.h"

static int any(const struct conda_package *package, const void *context)
{
	(void)package;
	(void)context;
	return 1;
}

/* A client's output, as a search's answer and as a complaint. */
FUZZ
{
	auto_free char *words = client_words(text, text);
	scoped(conda_packages) known = {0};
	scoped(strv) usable = {0};
	scoped(conda_choice) choice = {&known, any, NULL, &usable};

	assert(strlen(words) < 1000 && !text_has_control(words));
	conda_packages_read(&known, text, 0, NULL);
	vec_each (package, &known)
		if (text_is_word(package->name, "-_"))
			strv_add_unique(&usable, package->name);
	if (conda_choose(&choice, &usable))
		vec_each (name, &usable)
			assert(conda_chosen(&choice, *name));
}
