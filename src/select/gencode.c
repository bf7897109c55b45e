#include "select/gencode.h"
#include "model/gpu_target.h"

/* One entry of the `code` list of a -gencode option. */
struct target {
	size_t option, value; /* indexes of arguments; the same for -gencode=VALUE */
	char arch[32];
	struct gpu_target code;
	bool kept;
};

struct targets {
	VEC(struct target);
	bool relocatable; /* the device code is linked in a later step */
};

static void targets_clear(struct targets *targets)
{
	free(take(*targets).items);
}

/* Reads "arch=compute_80,code=[sm_80,compute_80]". The list may be in quotes instead, or come first. */
static bool read_value(struct targets *targets, const char *value, struct target target)
{
	scoped(strv) words = {0};
	size_t before = targets->len;

	strv_split(&words, value, ",=[]\"'\\ ");
	for (size_t i = 0; i + 1 < words.len; i++)
		if (text_is(words.items[i], "arch") && strlen(words.items[i + 1]) < sizeof(target.arch)) {
			snprintf(target.arch, sizeof(target.arch), "%s", words.items[i + 1]);
			strv_remove_at(&words, i);
			strv_remove_at(&words, i);
			break;
		}
	if (!*target.arch || !strv_remove(&words, "code"))
		return false;
	vec_each (word, &words) {
		if (!text_is(gpu_target_scan(*word, &target.code), ""))
			return false;
		*vec_push(targets) = target;
	}
	return targets->len > before;
}

static bool asks_for_relocatable_code(char *const *argument)
{
	if (text_matches(*argument, "-rdc --relocatable-device-code"))
		return text_is(argument[1], "true");
	return text_matches(*argument,
			    "-dc --device-c -dlink --device-link -rdc=true --relocatable-device-code=true");
}

static bool read_targets(struct targets *targets, const struct strv *arguments)
{
	for (size_t i = 0; i < arguments->len; i++) {
		const char *argument = arguments->items[i];
		const char *value =
			text_after(argument, "-gencode=") ?: text_after(argument, "--generate-code=");
		size_t option = i;

		targets->relocatable |= asks_for_relocatable_code(&arguments->items[i]);
		if (text_is(argument, "-gencode") || text_is(argument, "--generate-code"))
			value = arguments->items[++i] ?: "";
		if (value && !read_value(targets, value, (struct target){option, i}))
			return false;
	}
	return targets->len;
}

static bool is_usable(const struct target *target, enum gpu_code kind, struct version cc)
{
	return target->code.code == kind && gpu_target_runs_on(target->code, cc);
}

/* Returns whether the GPU can use any target of this kind. */
static bool keep_kind(struct targets *targets, enum gpu_code kind, struct version cc)
{
	/* The device link may name an older architecture than the newest of this file. */
	bool keeps_older = targets->relocatable && kind != GPU_CODE_PTX;
	bool found = false;
	int newest = 0;

	vec_each (target, targets)
		if (is_usable(target, kind, cc) && !target->code.suffix && target->code.number > newest)
			newest = target->code.number;
	vec_each (target, targets)
		if (is_usable(target, kind, cc) &&
		    (target->code.suffix || target->code.number == newest || keeps_older)) {
			target->kept = true;
			found = true;
		}
	return found;
}

static void choose(struct targets *targets, const struct strv *gpus)
{
	vec_each (gpu, gpus) {
		struct version cc = version_of(*gpu);

		keep_kind(targets, GPU_CODE_LTO, cc);
		if (!keep_kind(targets, GPU_CODE_MACHINE, cc))
			keep_kind(targets, GPU_CODE_PTX, cc);
	}
	vec_each (target, targets)
		if (target->kept)
			return;
	/* With no target at all, nvcc would compile for its default, which the file may not support. */
	targets->items[targets->len - 1].kept = true;
}

/* Rewrites or removes the one option that holds these targets. */
static void rewrite_option(struct strv *arguments, const struct target *targets, size_t count)
{
	scoped(strbuf) codes = {0};
	size_t kept = 0, option = targets->option, value = targets->value;

	for (const struct target *target = targets; target < targets + count; target++)
		if (target->kept) {
			strbuf_separate(&codes, ",");
			strbuf_puts(&codes, gpu_target_text(target->code).text);
			kept++;
		}
	if (!kept) {
		strv_remove_at(arguments, value);
		if (option != value)
			strv_remove_at(arguments, option);
	} else if (kept < count) {
		text_replace(&arguments->items[value],
			     xasprintf("%sarch=%s,code=%s%s%s", option == value ? "-gencode=" : "",
				       targets->arch, kept > 1 ? "[" : "", codes.data, kept > 1 ? "]" : ""));
	}
}

void gencode_filter(struct strv *arguments, const char *gpus)
{
	scoped(targets) targets = {0};
	scoped(strv) list = {0};

	strv_split(&list, gpus, ",");
	vec_each (gpu, &list)
		if (!text_matches(*gpu, "[1-9].[0-9] [1-9][0-9].[0-9]"))
			return;
	if (!list.len || !read_targets(&targets, arguments))
		return;
	choose(&targets, &list);
	/* Backward, so that removing an option does not move those that are still to do. */
	for (size_t end = targets.len, start = end; start--;)
		if (!start || targets.items[start - 1].option != targets.items[start].option) {
			rewrite_option(arguments, &targets.items[start], end - start);
			end = start;
		}
}
