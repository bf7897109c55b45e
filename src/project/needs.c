#include "project/needs.h"

enum {
	MOST_OPTIONS = 256
};

struct need need_of(enum need_kind kind, const char *name, const char *title, const char *where)
{
	return (struct need){kind, xstrdup(name), xstrdup(title), xstrdup(where)};
}

struct need_option *need_add_option(struct need *need, struct range cuda)
{
	struct need_option *option = vec_push(need);
	bool is_exact = cuda.to.count > 1 && version_matches(cuda.from, version_cut(cuda.to, 2));

	if (is_exact)
		need->specificity = need->kind == NEED_PACKAGE ? SPECIFIC_HINT : SPECIFIC_BUILD;
	else if (cuda.to.count || cuda.from.count)
		need->specificity = cuda.to.count ? SPECIFIC_RANGE : SPECIFIC_FLOOR;

	option->build.cuda_from = version_cut(cuda.from, 2);
	option->build.cuda_to = version_cut(cuda.to, 2);
	return option;
}

bool need_is_for_cuda(const struct need *need)
{
	return need->len || need->unclear;
}

char *need_subject(const struct need *need)
{
	return need->where ? xasprintf("%s (%s)", need->title, need->where) : xstrdup(need->title);
}

void need_clear(struct need *need)
{
	free(need->name);
	free(need->title);
	free(need->where);
	free(need->unclear);
	free(take(*need).items);
}

void needs_add(struct needs *needs, struct need *need)
{
	*vec_push(needs) = take(*need);
}

/* Which of two needs of one name is kept: a known CUDA build, then an unclear one, then a CPU build. */
static int precedence(const struct need *need)
{
	if (need->len)
		return need->specificity == SPECIFIC_NONE ? 3 : 4;
	return need->unclear ? 2 : !need->by_default;
}

void needs_offer(struct needs *needs, struct need *need)
{
	struct need *earlier = needs_find(needs, need->name);
	scoped(need) offered = take(*need);

	if (!earlier) {
		needs_add(needs, &offered);
	} else if (precedence(&offered) > precedence(earlier)) {
		need_clear(earlier);
		*earlier = take(offered);
	} else if (offered.len && precedence(&offered) == precedence(earlier) &&
		   earlier->len < MOST_OPTIONS) {
		bool is_alike =
			version_compare(earlier->items->build.cuda_from, offered.items->build.cuda_from) == 0;

		vec_each (option, &offered)
			*vec_push(earlier) = *option;
		if (!is_alike)
			text_replace(&earlier->title, xstrdup(earlier->name));
		if (offered.specificity > earlier->specificity) {
			earlier->specificity = offered.specificity;
			earlier->releases = offered.releases;
		}
		earlier->by_default &= offered.by_default;
		earlier->is_implied &= offered.is_implied;
		earlier->brings_cudnn |= offered.brings_cudnn;
	}
}

void needs_add_copy(struct needs *needs, const struct need *need)
{
	struct need copy = *need;

	copy.name = xstrdup(need->name);
	copy.title = xstrdup(need->title);
	copy.where = xstrdup(need->where);
	copy.unclear = xstrdup(need->unclear);
	copy.items = NULL;
	copy.len = copy.cap = 0;
	vec_each (option, need)
		*vec_push(&copy) = *option;
	needs_add(needs, &copy);
}

void needs_add_program(struct needs *needs, const char *name, struct toolkit_range toolkits)
{
	struct need need = need_of(NEED_PROGRAM, name, name, NULL);
	struct framework_build *build = &need_add_option(&need, toolkits.cuda)->build;

	build->cudnn_from = build->cudnn_to = toolkits.cudnn;
	build->needs_cudnn = toolkits.cudnn.count;
	needs_add(needs, &need);
}

struct need *needs_find(const struct needs *needs, const char *name)
{
	vec_each (need, needs)
		if (text_is(need->name, name))
			return need;
	return NULL;
}

bool needs_want_cuda(const struct needs *needs)
{
	vec_each (need, needs)
		if (need_is_for_cuda(need))
			return true;
	return false;
}

bool needs_refuse_cuda(const struct needs *needs)
{
	vec_each (need, needs)
		if (!need_is_for_cuda(need) && !need->by_default)
			return true;
	return false;
}

enum specificity needs_specificity(const struct needs *needs)
{
	enum specificity most = SPECIFIC_NONE;

	vec_each (need, needs)
		most = need->specificity > most ? need->specificity : most;
	return most;
}

/* Whether another need decides which build this one gets. */
static bool gives_way(const struct need *need, const struct needs *all)
{
	bool is_any_torch = text_is(need->name, "torch") && need->by_default && !need->is_pinned;

	vec_each (other, all) {
		/* `torch==2.1.0` in one file is met by the torch 2.1.0+cu118 that another installs. */
		if (need->by_default && !other->by_default && text_is(other->name, need->name) &&
		    (need_is_for_cuda(other) || !need->is_pinned))
			return true;
		if (is_any_torch && other->len &&
		    (text_is(other->name, "vllm") || (text_is(other->name, "torch") && other->is_pinned)))
			return true;
		if (is_any_torch && need->is_implied &&
		    (other->specificity >= SPECIFIC_HINT ||
		     (text_is(other->name, "torch") && !other->is_implied)))
			return true;
	}
	return false;
}

void needs_copy_deciding(const struct needs *all, struct needs *kept)
{
	vec_each (need, all)
		if (!gives_way(need, all))
			needs_add_copy(kept, need);
}

void needs_clear(struct needs *needs)
{
	vec_each (need, needs)
		need_clear(need);
	free(take(*needs).items);
}
