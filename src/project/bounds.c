#include "project/bounds.h"

#include <ctype.h>

#define VERSION_TAIL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.*+_-"

struct version version_predecessor(struct version version)
{
	while (version.count > 1 && !version.part[version.count - 1])
		version.count--;
	version.part[version.count - 1]--;
	return version;
}

static bool read_clause(const char *sign, struct version version, struct range *clause)
{
	struct version padded = version;

	padded.count = version.count < 3 ? 3 : version.count;

	struct version next = padded;

	next.part[next.count - 1]++;
	if (!*sign || text_matches(sign, "= == ==="))
		*clause = (struct range){version, version};
	else if (text_is(sign, "~="))
		*clause = (struct range){version, version_cut(version, version.count - 1 ?: 1)};
	else if (text_is(sign, "~"))
		*clause = (struct range){version, version_cut(version, 2)};
	else if (text_is(sign, "^"))
		*clause = (struct range){version, version_cut(version, version.part[0] ? 1 : 2)};
	else if (text_is(sign, "<"))
		clause->to = version_predecessor(version);
	else if (text_is(sign, "<="))
		clause->to = padded;
	else if (text_is(sign, ">="))
		clause->from = version;
	else if (text_is(sign, ">"))
		clause->from = next;
	else
		return text_is(sign, "!=");
	return true;
}

static bool parse_clauses(const char *text, struct range *bounds)
{
	while (*(text += strspn(text, " \t,()"))) {
		auto_free char *sign = xstrndup(text, strspn(text, "<>=!~^"));
		struct range clause = {0};
		struct version version;

		text += strlen(sign);
		text += strspn(text, " \t");
		text += *text == 'v';

		size_t digits = strspn(text, "0123456789");

		/* No CUDA package has an epoch or a time stamp as its version. */
		if (digits > 9 || (digits && text[digits] == '!' && text[digits + 1] != '='))
			return true;
		if (*text != '*' && (!version_scan(text, &version) || !read_clause(sign, version, &clause)))
			return false;
		text += strspn(text, VERSION_TAIL);
		*bounds = range_intersect(*bounds, clause);
	}
	return true;
}

bool bounds_parse(const char *text, struct range *bounds)
{
	scoped(strv) choices = {0};

	*bounds = (struct range){0};
	strv_split(&choices, text, "|");
	vec_each (choice, &choices) {
		struct range one = {0};

		if (!parse_clauses(*choice, &one))
			return false;
		if (choice == choices.items || version_compare(one.from, bounds->from) < 0)
			bounds->from = one.from;
		if (choice == choices.items || !one.to.count ||
		    version_compare_shared(one.to, bounds->to) > 0)
			bounds->to = one.to;
	}
	return true;
}

/* cu124 is 12.4 and cu92 is 9.2, while cu12 and cuda12x are 12. */
static struct version scan_cuda(const char *text)
{
	struct version cuda = version_cut(version_of(text), 2);
	int number = cuda.part[0];

	if (number >= 70)
		cuda = (struct version){2, {number / 10, number % 10}};
	return cuda.part[0] >= 7 && cuda.part[0] < 30 ? cuda : (struct version){0};
}

struct flavour flavour_of(const char *text)
{
	static const char *const others[] = {
		[ACCELERATOR_CPU] = "cpu", [ACCELERATOR_ROCM] = "rocm", [ACCELERATOR_XPU] = "xpu"};

	for (const char *at = text; *at; at++) {
		const char *cuda = text_after_nocase(at, "cuda"), *rest = cuda ?: text_after_nocase(at, "cu");

		/* An address has "%2B" for '+'. */
		if (at > text && isalpha((unsigned char)at[-1]) &&
		    !(at > text + 2 && text_after_nocase(at - 3, "%2B")))
			continue;

		struct version number =
			rest ? scan_cuda(rest + (cuda && *rest && strchr("-_", *rest))) : (struct version){0};

		if (number.count)
			return (struct flavour){true, ACCELERATOR_CUDA, number};
		for (enum accelerator other = ACCELERATOR_CPU; other <= ACCELERATOR_XPU; other++)
			if (text_after_nocase(at, others[other]))
				return (struct flavour){true, other};
	}
	return (struct flavour){0};
}

struct flavour flavour_of_index(const char *url, const char *framework)
{
	bool is_torch = text_is(framework, "torch");
	scoped(strv) parts = {0};

	strv_split(&parts, url, "/");
	for (size_t i = parts.len; i-- > 1;) {
		struct flavour flavour = flavour_of(parts.items[i]);

		/* A mirror may lack "torch" in its URL. Then only /whl/cuNNN counts: other projects have
		 * /whl/cpu too. */
		bool is_torchs = text_matches(parts.items[i], "cu[0-9]* cpu* rocm* xpu pytorch-*") &&
				 (strstr(url, "torch") || (strstr(url, "/whl/") && flavour.cuda.count));

		if (flavour.is_named && (text_after(parts.items[i], framework) || (is_torch && is_torchs)))
			return flavour;
	}
	return (struct flavour){0};
}

const char *accelerator_name(enum accelerator accelerator)
{
	return (const char *[]){"CUDA", "CPU", "ROCm", "XPU"}[accelerator];
}
