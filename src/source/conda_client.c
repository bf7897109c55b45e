#include "source/conda_client.h"
#include "base/environ.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/url.h"
#include "source/client.h"

#include <jansson.h>

#define FORGE "conda-forge"

enum {
	SILENCE_MS = 5000
};

static char *find_program(void)
{
	const char *named = setting("CUDAENV_CONDA");

	if (named)
		return xstrdup(named);
	/* The clients' shell set-up makes them functions, and names the programs in these variables. */
	return path_find("micromamba") ?: path_find("mamba") ?: path_find("conda")
			?: xstrdup(setting("MAMBA_EXE") ?: setting("CONDA_EXE"));
}

/* Uses the first of the user's channels that is conda-forge or a mirror of it. */
static void find_mirror(struct conda_client *client, json_t *channels)
{
	for (size_t i = 0; i < json_array_size(channels); i++) {
		const char *channel = json_string_value(json_array_get(channels, i)) ?: "";
		auto_free char *bare = path_normalize(channel);

		if (!strstr(path_name(bare), FORGE))
			continue;
		client->has_own_channels = conda_is_masked(channel);
		if (strchr(channel, '/') && !client->has_own_channels)
			client->channel = xstrdup(channel);
		return;
	}
}

static int ask_settings(struct conda_client *client, enum conda_dialect dialect, struct error *err)
{
	scoped(process) run = {.errors_apart = true};

	if (process_run(&run,
			ARGV(client->program, "config", dialect == CONDA_CONDA ? "--show" : "list",
			     "channels", "pkgs_dirs", "--json"),
			err) < 0)
		return -1;

	json_auto_t *answer = json_loads(strbuf_text(&run.output), 0, NULL);
	json_t *caches = json_object_get(answer, "pkgs_dirs");

	if (run.status || !caches)
		return 0;
	client->dialect = dialect;
	for (size_t i = 0; i < json_array_size(caches); i++)
		if (json_string_length(json_array_get(caches, i)))
			strv_add(&client->caches, json_string_value(json_array_get(caches, i)));
	if (!client->channel)
		find_mirror(client, json_object_get(answer, "channels"));
	return 0;
}

int conda_client_find(struct conda_client *client, struct error *err)
{
	if (client->program)
		return 0;
	client->program = find_program();
	if (!client->program) {
		error_of(err, ERROR_UNREACHABLE, "there is no conda client on PATH");
		return error_hint(err, "install micromamba, mamba or conda, or name a mirror with --source");
	}
	/* mamba 1 has the same interface as conda, and a wrapper may have any name. */
	if (!text_is(path_name(client->program), "conda") && ask_settings(client, CONDA_MAMBA, err) < 0)
		return -1;
	return client->dialect ? 0 : ask_settings(client, CONDA_CONDA, err);
}

void conda_client_command(const struct conda_client *client, const char *const *arguments,
			  const struct platform *platform, const char *cache, struct strv *argv,
			  struct strv *env)
{
	/* An environment made of links into the client's cache would break when that cache is deleted. */
	static const char *const turned_off[] = {"CONDA_REGISTER_ENVS",   "MAMBA_REGISTER_ENVS",
						 "CONDA_ALWAYS_SOFTLINK", "MAMBA_ALWAYS_SOFTLINK",
						 "CONDA_ALLOW_SOFTLINKS", "MAMBA_ALLOW_SOFTLINKS"};

	strv_add(argv, client->program);
	strv_add_all(argv, arguments);
	strv_add(argv, "--json");
	if (!client->has_own_channels)
		strv_add_all(argv, ARGV("--override-channels", "-c", client->channel ?: FORGE));
	/* The user's pinned and default packages apply only to their own environments. */
	if (text_is(arguments[0], "create") && client->dialect)
		strv_add_all(argv, ARGV("--no-pin",
					client->dialect == CONDA_CONDA ? "--no-default-packages" : NULL));
	environ_init(env);
	for (size_t i = 0; i < COUNT(turned_off); i++)
		environ_set(env, turned_off[i], "false");
	environ_set(env, "CONDA_SUBDIR", platform->conda);
	/* The toolkit follows the user's request, not this machine's driver. */
	environ_set(env, "CONDA_OVERRIDE_CUDA", "");
	if (cache)
		environ_set(env, "CONDA_PKGS_DIRS", cache);
}

/* Without the advice that the clients add to every message. */
static void add_text(struct strbuf *out, json_t *message)
{
	const char *text = json_string_value(message);

	if (text)
		strbuf_printf(out, "%.*s\n", (int)((strstr(text, "If you ") ?: strchr(text, 0)) - text),
			      text);
}

char *conda_client_complaint(const struct process *run)
{
	json_auto_t *answer = json_loads(strbuf_text(&run->output), JSON_DISABLE_EOF_CHECK, NULL);
	json_t *first = json_array_get(json_object_get(answer, "errors"), 0) ?: answer;
	struct strbuf said = {0};
	json_t *each;
	size_t index;

	add_text(&said, json_object_get(first, "message") ?: json_object_get(first, "error"));
	json_array_foreach (json_object_get(answer, "solver_problems"), index, each)
		add_text(&said, each);
	json_array_foreach (json_object_get(answer, "log_history"), index, each)
		if (!said.len &&
		    text_matches(json_string_value(json_object_get(each, "level")) ?: "", "error critical"))
			add_text(&said, json_object_get(each, "message"));
	if (!said.len)
		strbuf_puts(&said, strbuf_text(run->errors.len || answer ? &run->errors : &run->output));
	return strbuf_detach(&said);
}

int conda_client_failure(const struct conda_client *client, const struct process *run, enum error_kind kind,
			 const char *task, struct error *err)
{
	auto_free char *complaint = conda_client_complaint(run);
	auto_free char *words = client_words(complaint, client->channel);

	return error_of(err, kind, "%s could not %s (status %d)%s%s", path_name(client->program), task,
			run->status, *words ? ": " : "", words);
}

void conda_client_clear(struct conda_client *client)
{
	free(take(client->channel));
	free(take(client->program));
	strv_clear(&client->caches);
}

/* `news` is shown to the user if the client takes long; it may be NULL. */
static int run_client(struct conda_client *client, const char *const *arguments,
		      const struct platform *platform, const char *cache, const char *news,
		      struct process *run, struct error *err)
{
	scoped(strv) argv = {0};
	scoped(strv) env = {0};
	int64_t started = clock_ms();

	if (!platform->conda)
		return error_set(err, "cudaenv does not support conda as a source for %s", platform->name);
	if (conda_client_find(client, err) < 0)
		return -1;
	conda_client_command(client, arguments, platform, cache, &argv, &env);
	*run = (struct process){.env = &env, .errors_apart = true};

	int result = process_start(run, (const char *const *)argv.items, err);

	run->env = NULL;
	while (result == 0 && !process_poll(run, 25)) {
		if (news && client->reporter && clock_ms() - started > SILENCE_MS)
			report(client->reporter, "%s is %s", path_name(client->program), take(news));
		result = interrupt_check(err);
	}
	return result;
}

int conda_search(struct conda_client *client, const char *const *patterns, const struct platform *platform,
		 struct conda_packages *found, struct error *err)
{
	scoped(process) run = {0};
	scoped(strv) arguments = {0};

	strv_add(&arguments, "search");
	strv_add_all(&arguments, patterns);
	if (run_client(client, (const char *const *)arguments.items, platform, NULL,
		       "reading the channel's index", &run, err) < 0)
		return -1;

	auto_free char *channel = url_redact(client->channel ?: FORGE);
	auto_free char *task = xasprintf("search %s", channel);

	if (!conda_packages_read(found, strbuf_text(&run.output), run.status,
				 client->has_own_channels ? FORGE : NULL))
		return conda_client_failure(client, &run, ERROR_UNREACHABLE, task, err);
	return 0;
}

int conda_create(struct conda_client *client, const char *prefix, const char *spec,
		 const struct platform *platform, const char *folder, struct error *err)
{
	auto_free char *task = xasprintf("install %s", spec);
	scoped(process) run = {0};

	if (run_client(client, ARGV("create", "--yes", "--prefix", prefix, spec), platform, folder, NULL,
		       &run, err) < 0)
		return -1;
	return run.status ? conda_client_failure(client, &run, ERROR_FAILED, task, err) : 0;
}
