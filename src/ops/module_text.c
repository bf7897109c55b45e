#include "ops/module_text.h"
#include "base/path.h"
#include "net/digest.h"
#include "shell/activation.h"
#include "shell/guard.h"
#include "shell/view.h"

/* The module's name is in it, so that a copy under another name is not mistaken for ours. */
static char *heading_of(const char *name)
{
	return xasprintf("%s# cudaenv updates %s unless it is edited. Checksum: ", MODULE_MAGIC, name);
}

struct short_text module_checksum(const char *text)
{
	char sha256[SHA256_TEXT];
	struct short_text checksum;

	digest_text(text, strlen(text), sha256);
	snprintf(checksum.text, sizeof(checksum.text), "%.8s", sha256);
	return checksum;
}

static void add_quoted(struct strbuf *out, const char *value)
{
	strbuf_puts(out, "\"");
	for (const char *c = value; *c; c++)
		strbuf_printf(out, strchr("\\\"$[]{}", *c) ? "\\%c" : "%c", *c);
	strbuf_puts(out, "\"");
}

static void add_command(struct strbuf *out, const char *command, const char *name, const char *value)
{
	strbuf_printf(out, "%s %s ", command, name);
	add_quoted(out, value);
	strbuf_puts(out, "\n");
}

static void add_description(struct strbuf *out, const struct plan *plan)
{
	int listed = 0;

	strbuf_printf(out, "module-whatis \"CUDA %s", version_text(plan->cuda).text);
	library_each (i)
		if (plan->libraries[i].count)
			strbuf_printf(out, "%s %s %s", listed++ == 0 ? " with" : ",", library_table[i].title,
				      version_text(plan->libraries[i]).text);
	strbuf_puts(out, "\"\nconflict cuda\n");
}

/*
 * A module can outlive its prefix: it may be a copy, or edited. Loading it would leave another nvcc in use.
 */
static void add_presence_check(struct strbuf *out, const struct prefix *prefix)
{
	auto_free char *receipt = path_join(prefix->folder, RECEIPT_PATH);

	add_command(out, "set", "receipt", receipt);
	add_command(out, "set", "toolkit", prefix->path);
	strbuf_puts(out,
		    "if {[module-info mode load] && !([file exists $receipt] && [file exists $toolkit])} {\n"
		    "    error \"The CUDA toolkit $toolkit is no longer installed.\"\n"
		    "}\n");
}

static void add_assignment(struct strbuf *out, const struct assignment *assignment)
{
	const char *command = assignment->is_list ? "prepend-path" : "setenv";

	/* Lmod removes repeated entries. Split at spaces, the user's flags would lose a second -Xcompiler. */
	if (text_is(assignment->name, GUARD_FLAGS_VARIABLE))
		command = "prepend-path -d \"\\t\"";
	add_command(out, command, assignment->name, assignment->value);
}

/* The Tcl form of activation_add_overrides, for variables that name another toolkit. */
static void add_overrides(struct strbuf *out, const struct activation *activation,
			  const struct prefix *prefix)
{
	const char *view = activation_value(activation, VIEW_VARIABLE);
	auto_free char *cpath = view ? path_join(view, "cpath") : NULL;
	scoped(activation) aliases = {0};

	activation_add_aliases(&aliases, prefix->path);
	vec_each (alias, &aliases) {
		strbuf_printf(out, "if {[info exists env(%s)]} {\n    ", alias->name);
		add_assignment(out, alias);
		strbuf_puts(out, "}\n");
	}
	if (!cpath)
		return;
	strbuf_puts(out, "foreach folder [expr {[info exists env(CPATH)] ? [split $env(CPATH) :] : {}}] {\n"
			 "    if {[file exists $folder/cuda.h] || [file exists $folder/cuda_runtime_api.h] "
			 "|| [file exists $folder/thrust]} {\n");
	add_command(out, "        prepend-path", "CPATH", cpath);
	strbuf_puts(out, "    }\n}\n");
}

int module_text(struct strbuf *out, const struct prefix *prefix, struct module_options options,
		struct error *err)
{
	auto_free char *heading = heading_of(prefix->name);
	scoped(activation) activation = {0};
	scoped(strbuf) body = {0};

	/* Lmod turns a path into Lua code without escaping it. */
	if (strpbrk(prefix->path, "\"\\") || strpbrk(prefix->folder, "\"\\"))
		return error_set(
			err, "the path '%s' has a double quote or a backslash, which Lmod would read as code",
			strpbrk(prefix->path, "\"\\") ? prefix->path : prefix->folder);
	activation_init_full(&activation, prefix);
	if (options.with_compat && path_holds(prefix->path, "compat/libcuda.so.1"))
		activation_add(&activation, "LD_LIBRARY_PATH", path_join(prefix->path, "compat"), true);
	add_description(&body, &prefix->receipt.plan);
	add_presence_check(&body, prefix);
	vec_each (assignment, &activation)
		if (!options.no_library_path || !text_is(assignment->name, "LD_LIBRARY_PATH"))
			add_assignment(&body, assignment);
	add_overrides(&body, &activation, prefix);
	/*
	 * With these, the shims and the hook select exactly this prefix, wherever the user's own cudaenv
	 * looks.
	 */
	add_command(&body, "setenv", "CUDAENV_VERSION", prefix->name);
	add_command(&body, "setenv", "CUDAENV_MODULE", prefix->folder);
	strbuf_printf(out, "%s%s\n%s", heading, module_checksum(body.data).text, body.data);
	return 0;
}

enum module_author module_author(const char *name, const char *text)
{
	auto_free char *heading = heading_of(name);
	auto_free char *old_ending = xasprintf("\nsetenv CUDAENV_VERSION \"%s\"\n", name);
	const char *checksum = text ? text_after(text, heading) : NULL;
	const char *body = checksum ? strchr(checksum, '\n') : NULL;

	if (body)
		return text_after(checksum, module_checksum(body + 1).text) == body ? MODULE_OURS
										    : MODULE_EDITED;
	if (!text || !text_after(text, MODULE_OLD_HEADING) || !strstr(text, old_ending))
		return MODULE_FOREIGN;
	return text_ends(text, old_ending) ? MODULE_OLD : MODULE_EDITED;
}
