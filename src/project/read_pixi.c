/* pixi's manifest and its lock file. Each of their environments is a way to set the project up. */
#include "host/platform.h"
#include "project/reader.h"

static enum role role_of(const char *environment)
{
	return text_is(environment, "default") ? ROLE_ALWAYS : reader_role(environment, ROLE_OPTIONAL);
}

static const char *conda_platform(void)
{
	return OS_IS_WINDOWS ? "win-64" : platform_of_machine(0)->conda ?: "linux-aarch64";
}

static int add_dependencies(const struct reading *file, const struct node *table, bool is_conda,
			    struct requirements *requirements)
{
	node_each (dependency, table) {
		auto_free char *where = reader_where(file, dependency->line);
		const char *versions = dependency->text ?: node_text(dependency, "version");
		auto_free char *spec = xasprintf("%s %s %s", dependency->key ?: "",
						 *versions ? versions : "*", node_text(dependency, "build"));
		scoped(strbuf) extras = {0};

		requirements_add_channel(requirements, node_text(dependency, "channel"), where);

		struct requirement *requirement =
			is_conda ? requirements_add_conda(requirements, spec, where)
				 : requirements_add(requirements, dependency->key ?: "", where);

		if (!requirement || (!is_conda && !requirement_set_versions(requirement, versions))) {
			if (reader_reject(file, dependency->line, requirements, versions,
					  "a range of versions") < 0)
				return -1;
			continue;
		}
		node_each (extra, node_member(dependency, "extras"))
			strbuf_printf(&extras, "%s,", extra->text ?: "");
		requirement->extras = take(extras.data);
		requirement_set_url(requirement, node_text(dependency, "url"));
		requirement_set_index(requirement, node_text(dependency, "index"));
	}
	return 0;
}

static int add_tables(const struct reading *file, const struct node *tables,
		      struct requirements *requirements)
{
	node_each (table, tables)
		if (text_matches(table->key ?: "", "dependencies host-dependencies "
						   "build-dependencies pypi-dependencies") &&
		    add_dependencies(file, table, !text_is(table->key, "pypi-dependencies"), requirements) <
			    0)
			return -1;
	return 0;
}

static void add_settings(const struct reading *file, const struct node *settings,
			 struct requirements *requirements)
{
	const struct node *options = node_member(settings, "pypi-options"),
			  *cuda = node_at(settings, "system-requirements.cuda");
	auto_free char *where = reader_where(file, options->line);

	node_each (channel, node_member(settings, "channels")) {
		auto_free char *line = reader_where(file, channel->line);

		requirements_add_channel(requirements, channel->text ?: node_text(channel, "channel"), line);
	}
	requirements_add_index(requirements, node_text(options, "index-url"), true, where);
	node_each (url, node_member(options, "extra-index-urls"))
		requirements_add_index(requirements, url->text ?: "", false, where);
	/* This is the CUDA that the driver must support, so the solver picks a toolkit of the same major. */
	if (version_of(cuda->text).count) {
		auto_free char *line = reader_where(file, cuda->line);
		struct requirement *requirement = requirements_add(requirements, "cuda-requirement", line);

		requirement->versions.from = requirement->versions.to =
			version_cut(version_of(cuda->text), 1);
		requirement->is_conda = true;
	}
}

static int add_feature(const struct reading *file, const struct node *feature,
		       struct requirements *requirements)
{
	add_settings(file, feature, requirements);
	node_each (target, node_member(feature, "target"))
		if ((text_matches(target->key ?: "", OS_IS_WINDOWS ? "win" : "linux unix") ||
		     text_is(target->key, conda_platform())) &&
		    add_tables(file, target, requirements) < 0)
			return -1;
	return add_tables(file, feature, requirements);
}

static int read_setup(const struct reading *file, const struct node *manifest, const struct node *environment)
{
	scoped(requirements) requirements = {file->project->python};

	node_each (name, environment->kind == NODE_LIST ? environment : node_member(environment, "features"))
		if (reader_spend(file,
				 (int64_t)(requirements.added + node_member(manifest, "feature")->len)) < 0 ||
		    add_feature(file, node_member(node_member(manifest, "feature"), name->text ?: ""),
				&requirements) < 0)
			return -1;
	add_settings(file, node_member(manifest, "workspace"), &requirements);
	add_settings(file, node_member(manifest, "project"), &requirements);
	if (!text_is(node_text(environment, "no-default-feature"), "true") &&
	    add_feature(file, manifest, &requirements) < 0)
		return -1;
	return reader_settle(file, &requirements, role_of(environment->key ?: "default"));
}

int pixi_read_manifest(const struct reading *file, const struct node *manifest)
{
	if (read_setup(file, manifest, node_at(manifest, "environments.default")) < 0)
		return -1;
	node_each (environment, node_member(manifest, "environments"))
		if (environment->key && !text_is(environment->key, "default") &&
		    read_setup(file, manifest, environment) < 0)
			return -1;
	return 0;
}

int read_pixi(const struct reading *file)
{
	scoped(node) top = {0};

	return document_parse_toml(file->path, file->text, &top, file->err) < 0
		       ? -1
		       : pixi_read_manifest(file, &top);
}

static void add_locked(const struct reading *file, const struct node *package,
		       struct requirements *requirements)
{
	auto_free char *where = reader_where(file, package->line);
	const char *conda = node_text(package, "conda"), *wheel = node_text(package, "pypi");

	if (*conda)
		requirements_add_conda(requirements, conda, where);
	else if (strstr(wheel, ".whl"))
		requirements_add_pip(requirements, wheel, where);
}

/* A project may name its platforms as it likes, so look at the URLs of their packages. */
static bool is_for_this_machine(const struct node *packages)
{
	auto_free char *folder = xasprintf("/%s/", conda_platform());

	node_each (package, packages)
		if (strstr(node_text(package, "conda"), folder))
			return true;
	return text_is(packages->key, conda_platform());
}

int read_pixi_lock(const struct reading *file)
{
	scoped(node) top = {0};

	if (document_parse_yaml(file->path, file->text, &top, file->err) < 0)
		return -1;
	node_each (environment, node_member(&top, "environments"))
		node_each (platform, node_member(environment, "packages")) {
			scoped(requirements) requirements = {.is_locked = true};

			if (!is_for_this_machine(platform))
				continue;
			node_each (package, platform) {
				size_t len = strlen(node_text(package, "conda")) +
					     strlen(node_text(package, "pypi"));

				if (reader_spend(file, (int64_t)len / 4) < 0)
					return -1;
				add_locked(file, package, &requirements);
			}
			if (reader_settle(file, &requirements,
					  reader_role(platform->key ?: "", role_of(environment->key ?: ""))) <
			    0)
				return -1;
		}
	return 0;
}
