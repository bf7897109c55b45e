/* devcontainer.json: its image or Dockerfile, and the feature that installs CUDA. */
#include "base/path.h"
#include "project/reader.h"

static void read_features(const struct reading *file, const struct node *features, struct needs *needs)
{
	node_each (feature, features) {
		const struct node *version = node_member(feature, "cudaVersion");
		struct version cuda = version_of(version->text);
		auto_free char *where = reader_where(file, version->line);

		if (!cuda.count || !strstr(feature->key ?: "", "nvidia-cuda"))
			continue;

		struct need need = need_of(NEED_TOOLKIT, "the feature", "the feature nvidia-cuda", where);

		need_add_option(&need, (struct range){cuda, cuda})->build.needs_cudnn =
			text_is(node_text(feature, "installCudnn"), "true");
		needs_add(needs, &need);
	}
}

static int read_build(const struct reading *file, const struct node *name, const struct node *arguments)
{
	auto_free char *joined = xasprintf("%s/../%s", file->path, name->text);
	auto_free char *path = path_normalize(joined);
	scoped(strbuf) text = {0};
	scoped(strv) given = {0};
	struct reading dockerfile = *file;

	if (document_load(path, &text, file->err) < 0) {
		auto_free char *cause = xstrdup(file->err->message);

		return document_error(file->err, file->path, name->line, "%s", cause);
	}
	node_each (argument, arguments)
		if (argument->key && argument->text)
			strv_add_owned(&given, xasprintf("%s=%s", argument->key, argument->text));
	dockerfile.path = path;
	dockerfile.text = text.data;
	/* With arguments, it is another way to build what may be the project's own Dockerfile. */
	if (given.len && file->role == ROLE_ALWAYS)
		dockerfile.role = ROLE_VARIANT;
	return docker_read(&dockerfile, &given);
}

int read_devcontainer(const struct reading *file)
{
	scoped(node) top = {0};
	scoped(needs) needs = {0};

	if (document_parse_json(file->path, file->text, &top, file->err) < 0)
		return -1;

	const struct node *image = node_member(&top, "image"), *build = node_at(&top, "build.dockerfile");
	auto_free char *where = reader_where(file, image->line);

	if (!build->text)
		build = node_member(&top, "dockerFile");
	docker_read_image(image->text ?: "", where, &needs);
	read_features(file, node_member(&top, "features"), &needs);
	project_add(file->project, file->role, &needs);
	return build->text ? read_build(file, build, node_at(&top, "build.args")) : 0;
}
