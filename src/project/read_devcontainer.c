/* devcontainer.json: its image or Dockerfile, and the feature that installs CUDA. */
#include "base/path.h"
#include "project/reader.h"
#include "project/variables.h"

enum {
	MOST_ARGUMENTS = 1000
};

static void read_features(const struct reading *file, const struct node *features, struct needs *needs)
{
	node_each (feature, features) {
		const struct node *version = node_member(feature, "cudaVersion");
		auto_free char *text = variables_expand_environment(version->text ?: "");
		auto_free char *where = reader_where(file, version->line);
		struct version cuda = version_of(text);

		if (!cuda.count || !strstr(feature->key ?: "", "nvidia-cuda"))
			continue;

		struct need need = need_of(NEED_TOOLKIT, "the feature", "the feature nvidia-cuda", where);

		need_add_option(&need, (struct range){cuda, cuda})->build.needs_cudnn =
			text_is(node_text(feature, "installCudnn"), "true");
		needs_offer(needs, &need);
	}
}

/* The workspace is the folder that contains .devcontainer or .devcontainer.json. */
static char *path_of_dockerfile(const struct reading *file, const char *name)
{
	const char *rest = text_after(name, "${localWorkspaceFolder}"),
		   *own = strstr(file->path, ".devcontainer");
	auto_free char *joined = NULL;

	if (!rest)
		return reader_path(file, name);
	joined = xasprintf("%.*s.%s", (int)((own ?: path_name(file->path)) - file->path), file->path, rest);
	return path_normalize(joined);
}

static int read_build(const struct reading *file, const struct node *name, const struct node *arguments)
{
	auto_free char *expanded = variables_expand_environment(name->text);
	auto_free char *path = path_of_dockerfile(file, expanded);
	scoped(strbuf) text = {0};
	scoped(strv) given = {0};
	struct reading dockerfile = *file;

	/* The file need not exist yet: the container's initializeCommand may generate it. */
	if (strstr(expanded, "://") || reader_load(file, path, SCRIPT_LIMIT, &text) < 0) {
		reader_note(file->project, "%s:%d was skipped: its Dockerfile cannot be read", file->path,
			    name->line);
		return 0;
	}
	node_each (argument, arguments) {
		auto_free char *value = variables_expand_environment(argument->text ?: "");

		if (argument->key && given.len < MOST_ARGUMENTS)
			strv_add_owned(&given, xasprintf("%s=%s", argument->key, value));
	}
	dockerfile.path = path;
	dockerfile.text = text.data;
	return docker_read(&dockerfile, &given);
}

int read_devcontainer(const struct reading *file)
{
	scoped(node) top = {0};
	scoped(needs) needs = {0};

	if (document_parse_json(file->path, file->text, &top, file->err) < 0)
		return -1;

	const struct node *image = node_member(&top, "image"), *build = node_at(&top, "build.dockerfile"),
			  *compose = node_member(&top, "dockerComposeFile");
	auto_free char *name = variables_expand_environment(image->text ?: "");
	auto_free char *where = reader_where(file, image->line);

	if (!build->text)
		build = node_member(&top, "dockerFile");
	if (node_exists(compose))
		reader_note(file->project, "%s:%d was skipped: Compose files are not read", file->path,
			    compose->line);
	docker_read_image(name, where, &needs);
	read_features(file, node_member(&top, "features"), &needs);
	project_add(file->project, file->role, &needs);
	return build->text ? read_build(file, build, node_at(&top, "build.args")) : 0;
}
