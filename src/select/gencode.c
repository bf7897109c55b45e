#include "select/gencode.h"
#include "base/version.h"

enum code_kind {
	CODE_MACHINE, /* sm_90 */
	CODE_PTX,     /* compute_90 */
	CODE_LTO,     /* lto_90 */
};

static const char *const kind_prefixes[] = {"sm_", "compute_", "lto_"};

/* One entry of the `code` list of a -gencode option. */
struct target {
	size_t option, value; /* indexes of arguments; the same for -gencode=VALUE */
	char arch[32];
	enum code_kind kind;
	int number;     /* 90 */
	char suffix[2]; /* "", "a" or "f" */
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

static bool read_code(const char *word, struct target *target)
{
	for (size_t kind = 0; kind < COUNT(kind_prefixes); kind++) {
		struct version number;
		const char *rest = version_scan(text_after(word, kind_prefixes[kind]) ?: "", &number);

		if (!rest || number.count != 1 || (*rest && !text_matches(rest, "a f")))
			continue;
		target->kind = (enum code_kind)kind;
		target->number = number.part[0];
		target->suffix[0] = *rest;
		return true;
	}
	return false;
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
		if (!read_code(*word, &target))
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

static bool runs_on(const struct target *target, int gpu)
{
	bool same_major = target->number / 10 == gpu / 10;

	if (target->number > gpu)
		return false;
	/* sm_101 is in no family but its own. */
	if (*target->suffix == 'a' || (*target->suffix == 'f' && (gpu == 101 || target->number == 101)))
		return target->number == gpu;
	return same_major || (target->kind != CODE_MACHINE && !*target->suffix);
}

/* Returns whether the GPU can use any target of this kind. */
static bool keep_kind(struct targets *targets, enum code_kind kind, int gpu)
{
	/* The device link may name an older architecture than the newest of this file. */
	bool keeps_older = targets->relocatable && kind != CODE_PTX;
	bool found = false;
	int newest = 0;

	vec_each (target, targets)
		if (target->kind == kind && runs_on(target, gpu) && !*target->suffix &&
		    target->number > newest)
			newest = target->number;
	vec_each (target, targets)
		if (target->kind == kind && runs_on(target, gpu) &&
		    (*target->suffix || target->number == newest || keeps_older)) {
			target->kept = true;
			found = true;
		}
	return found;
}

static void choose(struct targets *targets, const struct strv *gpus)
{
	vec_each (text, gpus) {
		struct version cc = version_of(*text);
		int gpu = cc.part[0] * 10 + cc.part[1];

		keep_kind(targets, CODE_LTO, gpu);
		if (!keep_kind(targets, CODE_MACHINE, gpu))
			keep_kind(targets, CODE_PTX, gpu);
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
			strbuf_printf(&codes, "%s%d%s", kind_prefixes[target->kind], target->number,
				      target->suffix);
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
