#include "cmd/options.h"
#include "base/path.h"
#include "host/gpu_list.h"
#include "host/system.h"

enum {
	MAX_JOBS = 256
};

const char *options_gpus(const struct call *call)
{
	return gpu_list_setting(call_value(call, "gpu"));
}

char *options_source_list(const struct call *call)
{
	scoped(strv) named = {0};

	call_values(call, "source", "", &named);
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
	int64_t count = text ? 0 : system_default_jobs();

	if (text && (!text_to_count(text, &count) || !count))
		return error_of(err, ERROR_USAGE, "the number of jobs must be 1 or more, not '%s'", text);
	*jobs = count > MAX_JOBS ? MAX_JOBS : (int)count;
	return 0;
}

int options_open_context(const struct call *call, struct context *context, struct error *err)
{
	context->roots = &call->roots;
	context->reporter = call->reporter;
	context->machine.gpus = options_gpus(call);
	return gpu_list_check(context->machine.gpus, err) < 0 || options_jobs(call, &context->jobs, err) < 0
		       ? -1
		       : options_open_sources(call, &context->sources, err);
}

static bool looks_like_file(const char *value)
{
	return path_has_folder(value) || (path_exists(value) && !path_is_folder(value)) ||
	       text_matches(value, "*.tgz *.txz *.tar *.tar.* *.deb *.zip");
}

static int want_library(struct spec *spec, int library, struct version version, const char *word,
			struct error *err)
{
	struct version known = spec->libraries[library].version;

	if (version_compare_shared(known, version) != 0)
		return error_of(err, ERROR_USAGE, "%s and '%s' ask for different %ss", spec->text, word,
				library_table[library].title);
	spec_want(spec, library, version.count < known.count ? known : version);
	return 0;
}

int options_read_addition(const struct table *catalog, const char *word, struct order *order,
			  struct error *err)
{
	struct request *request = &order->request;
	scoped(strv) names = {0};
	struct version version;
	int library = spec_parse_library(word, &version);

	if (library >= 0 && version.count)
		return want_library(&request->spec, library, version, word, err);
	if (catalog_resolve(catalog, word, &names, err) < 0) {
		if (!looks_like_file(word))
			return -1;
		strv_add(&order->library_files, word);
	}
	vec_each (name, &names) {
		library = library_find(*name);
		/* With the runtime profile, only a library's shared objects are installed. */
		if (library < 0 || !library_table[library].always_named)
			request_wish(&request->with, *name,
				     library >= 0 ||
					     (request->runtime && (text_after(*name, "lib") ||
								   *catalog_cell(catalog, *name, "runtime"))),
				     false);
		else if (want_library(&request->spec, library, (struct version){0}, word, err) < 0)
			return -1;
	}
	return 0;
}

static void split_values(const struct call *call, const char *option, struct strv *words)
{
	scoped(strv) values = {0};

	call_values(call, option, "", &values);
	vec_each (value, &values)
		if (path_exists(*value))
			strv_add(words, *value);
		else
			strv_split(words, *value, path_has_folder(*value) ? "," : ", ");
}

static int read_cudnn(const char *value, struct order *order, struct error *err)
{
	struct version version = {0};
	const char *number = text_after_nocase(value, "cudnn") ?: value;

	if (strcasecmp(value, "latest") == 0 ||
	    version_parse(text_after_nocase(number, "v") ?: number, &version))
		return want_library(&order->request.spec, LIBRARY_CUDNN, version, value, err);
	if (!looks_like_file(value))
		return error_of(err, ERROR_USAGE,
				"--cudnn takes a version, 'latest' or a file, and '%s' is none of them",
				value);
	strv_add(&order->cudnn_files, value);
	return 0;
}

static int refuse_contradiction(const struct request *request, struct error *err)
{
	vec_each (name, &request->without)
		if (components_find(&request->with, *name) ||
		    (library_find(*name) >= 0 && request->spec.libraries[library_find(*name)].wanted))
			return error_of(err, ERROR_USAGE, "%s is both asked for and in --without", *name);
	return 0;
}

int options_read_contents(const struct call *call, struct order *order, struct error *err)
{
	struct request *request = &order->request;
	scoped(table) catalog = {0};
	scoped(strv) with = {0};
	scoped(strv) without = {0};
	scoped(strv) cudnns = {0};

	catalog_load(&catalog);
	request->with_static = call_flag(call, "static");
	if (call_flag(call, "profile") && request_set_profile(request, call_value(call, "profile"), err) < 0)
		return -1;
	split_values(call, "with", &with);
	split_values(call, "without", &without);
	call_values(call, "cudnn", "", &cudnns);
	vec_each (word, &with)
		if (options_read_addition(&catalog, *word, order, err) < 0)
			return -1;
	vec_each (word, &without)
		if (catalog_resolve(&catalog, *word, &request->without, err) < 0)
			return -1;
	vec_each (value, &cudnns)
		if (read_cudnn(*value, order, err) < 0)
			return -1;
	return refuse_contradiction(request, err);
}

int options_platforms(const struct call *call, struct strv *platforms, struct error *err)
{
	scoped(strv) names = {0};
	const struct platform *platform;

	call_values(call, "platform", ", ", &names);
	vec_each (name, &names) {
		if (platform_find(*name, &platform, err) < 0)
			return -1;
		strv_add_unique(platforms, platform->name);
	}
	return 0;
}
