#include "cmd/options.h"
#include "base/path.h"
#include "host/system.h"

enum {
	MAX_JOBS = 256
};

char *options_source_list(const struct call *call)
{
	scoped(strv) named = {0};

	call_values(call, "source", &named);
	return named.len ? strv_join(&named, "\n") : xstrdup(setting("CUDAENV_SOURCE"));
}

int options_open_sources(const struct call *call, struct sources *sources, struct error *err)
{
	auto_free char *list = options_source_list(call);

	sources->offline = call_flag(call, "offline");
	sources->cache = path_join(call->roots.own, "downloads/manifests");
	return sources_init(sources, list, call->reporter, err);
}

int options_jobs(const struct call *call, int *jobs, struct error *err)
{
	const char *text = call_value(call, "jobs") ?: setting("CUDAENV_JOBS");
	int64_t count = text ? 0 : system_usable_cores();

	if (text && (!text_to_count(text, &count) || !count))
		return error_of(err, ERROR_USAGE, "the number of jobs must be 1 or more, not '%s'", text);
	*jobs = count > MAX_JOBS ? MAX_JOBS : (int)count;
	return 0;
}

static bool looks_like_file(const char *value)
{
	return strchr(value, '/') || (path_exists(value) && !path_is_folder(value)) ||
	       text_matches(value, "*.tgz *.txz *.tar *.tar.* *.deb *.zip");
}

static int read_components(const struct call *call, const char *option, struct strv *names,
			   struct strv *files, struct error *err)
{
	scoped(table) catalog = {0};
	scoped(strv) values = {0};
	scoped(strv) words = {0};

	catalog_load(&catalog);
	call_values(call, option, &values);
	vec_each (value, &values)
		if (path_exists(*value))
			strv_add(&words, *value);
		else
			strv_split(&words, *value, strchr(*value, '/') ? "," : ", ");
	vec_each (word, &words) {
		if (catalog_resolve(&catalog, *word, names, err) == 0)
			continue;
		if (!files || !looks_like_file(*word))
			return -1;
		strv_add(files, *word);
	}
	return 0;
}

static int read_cudnn(const char *value, struct install_request *request, struct error *err)
{
	struct spec *spec = &request->spec;
	struct version version = {0};
	const char *number = text_after_nocase(value, "cudnn") ?: value;

	if (strcasecmp(value, "latest") != 0 &&
	    !version_parse(text_after_nocase(number, "v") ?: number, &version)) {
		if (!looks_like_file(value))
			return error_of(
				err, ERROR_USAGE,
				"--cudnn takes a version, 'latest' or a file, and '%s' is none of them",
				value);
		strv_add(&request->cudnn_files, value);
		return 0;
	}
	if (version_compare_shared(spec->cudnn, version) != 0)
		return error_of(err, ERROR_USAGE, "%s and --cudnn %s ask for different cuDNNs", spec->text,
				value);
	if (version.count >= spec->cudnn.count)
		spec_add_cudnn(spec, version);
	return 0;
}

int options_read_contents(const struct call *call, struct install_request *request, struct error *err)
{
	struct wishes *wishes = &request->wishes;
	scoped(strv) cudnns = {0};

	wishes->with_static = call_flag(call, "static");
	if ((call_flag(call, "profile") &&
	     wishes_set_profile(wishes, call_value(call, "profile"), err) < 0) ||
	    read_components(call, "with", &wishes->with, &request->library_files, err) < 0 ||
	    read_components(call, "without", &wishes->without, NULL, err) < 0)
		return -1;
	vec_each (name, &wishes->with)
		if (strv_has(&wishes->without, *name))
			return error_of(err, ERROR_USAGE, "%s is in both --with and --without", *name);
	call_values(call, "cudnn", &cudnns);
	vec_each (value, &cudnns)
		if (read_cudnn(*value, request, err) < 0)
			return -1;
	return 0;
}

int options_platforms(const struct call *call, struct strv *platforms, struct error *err)
{
	scoped(strv) values = {0};
	scoped(strv) names = {0};
	const struct platform *platform;

	call_values(call, "platform", &values);
	vec_each (value, &values)
		strv_split(&names, *value, ", ");
	vec_each (name, &names) {
		if (platform_find(*name, &platform, err) < 0)
			return -1;
		strv_add_unique(platforms, platform->name);
	}
	return 0;
}

int options_plan_shareable(struct sources *sources, struct install_request *request, const char *platform,
			   struct plan *plan, struct error *err)
{
	scoped(target) target = {0};

	if (request->cudnn_files.len || request->library_files.len)
		return error_of(err, ERROR_USAGE, "a file of your own cannot be locked or mirrored");
	if (!sources_drop_conda(sources)) {
		error_set(err, "locks and mirrors hold NVIDIA's archives, and conda has other bytes");
		return error_hint(err, "name nvidia or a mirror with --source");
	}
	if ((platform && platform_find(platform, &request->platform, err) < 0) ||
	    target_resolve(NULL, NULL, sources, request, &target, err) < 0)
		return -1;
	*plan = take(target.receipt.plan);
	return 0;
}
