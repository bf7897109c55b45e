/* Plans from NVIDIA's own manifests, which are not part of the project: NVIDIA_MANIFESTS names their folder.
 */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "model/contents.h"
#include "source/index.h"
#include "source/manifest.h"
#include "unit.h"

#include <jansson.h>

static const char *const platforms[] = {"linux-x86_64", "linux-sbsa", "linux-aarch64", "linux-ppc64le"};
static const char *const profiles[] = {"compiler", "default", "full", "runtime"};

static char *folder_of(const char *product)
{
	return path_join(setting("NVIDIA_MANIFESTS"), product);
}

static void check_plan(const struct query *query, json_t *manifest, const struct components *plan)
{
	vec_each (component, plan) {
		assert_false(text_matches(component->name,
					  "*driver* nvidia_fs fabricmanager *nscq imex *compat*"));
		assert_true(component->size > 0);
		assert_non_null(strstr(component->url, query->platform->name));
	}
	/* Nothing that is wanted and there is passed over. */
	vec_each (wanted, query->wanted) {
		json_t *entry =
			json_object_get(json_object_get(manifest, wanted->name), query->platform->name);
		auto_free char *variant = xasprintf("cuda%d", query->cuda.part[0]);

		entry = json_object_get(entry, variant) ?: entry;
		const struct component *planned = components_find(plan, wanted->name);

		assert_string_equal(planned ? planned->sha256 : "",
				    json_string_value(json_object_get(entry, "sha256")) ?: "");
	}
}

/* Returns how many archives were planned. */
static size_t plan_everywhere(struct sources *sources, struct query query, const char *label)
{
	auto_free char *folder = folder_of(query.product);
	auto_free char *path = xasprintf("%s/redistrib_%s.json", folder, label);
	json_auto_t *manifest = json_load_file(path, 0, NULL);
	scoped(strbuf) text = {0};
	size_t archives = 0;

	assert_done(file_read(path, MIB, &text, &err));
	each_of(platform, platforms)
	{
		scoped(components) plan = {0};

		assert_done(platform_find(*platform, &query.platform, &err));
		assert_done(manifest_offer(sources->items, &text, &query, &plan, &err));
		check_plan(&query, manifest, &plan);
		archives += plan.len;
	}
	return archives;
}

static void open_product(const char *product, struct sources *sources, struct strv *labels)
{
	auto_free char *folder = folder_of(product);

	index_scan_folder(folder, labels);
	assert_done(sources_init(sources, "/mirror", NULL, &err));
}

TEST(every_profile_of_every_toolkit_on_every_platform)
{
	scoped(sources) sources = {0};
	scoped(strv) labels = {0};

	open_product("cuda", &sources, &labels);
	assert_true(labels.len > 30);
	vec_each (label, &labels)
		each_of(profile, profiles)
		{
			scoped(components) wanted = {0};
			struct request request = {0};
			struct query query = {"cuda", *label, version_of(*label), version_of(*label),
					      .wanted = &wanted};

			assert_done(request_set_profile(&request, *profile, &err));
			contents_expand(&sources.catalog, &request, query.cuda, &wanted);
			assert_true(plan_everywhere(&sources, query, *label) >= 6);
		}
}

static void plan_library(const char *product, char *name)
{
	static const char *const toolkits[] = {"10.2", "11.8", "12.4", "13.0"};
	struct components wanted = {.items = &(struct component){.name = name}, .len = 1};
	scoped(sources) sources = {0};
	scoped(strv) labels = {0};

	open_product(product, &sources, &labels);
	assert_true(labels.len > 10);
	vec_each (label, &labels) {
		size_t archives = 0;

		each_of(cuda, toolkits) archives +=
			plan_everywhere(&sources,
					(struct query){product, *label, version_of(*label), version_of(*cuda),
						       .wanted = &wanted},
					*label);
		assert_true(archives > 0);
	}
}

TEST(every_cudnn_and_cutensor_for_every_cuda_major)
{
	plan_library("cudnn", "cudnn");
	plan_library("cutensor", "libcutensor");
}

/* Through a mirror of one folder, so that the labels and the table of builds are tested too. */
static bool serves(const char *product, const char *label, const char *cuda)
{
	auto_free char *manifests = folder_of("../library-manifests");
	auto_free char *from = path_join(manifests, product);
	auto_free char *real = realpath(from, NULL);
	auto_free char *mirror = path_absolute("tests/unit/manifests.mirror");
	auto_free char *link = xasprintf("%s/%s/redist", mirror, product);
	struct component wish = {.name = (char *)library_table[library_find(product)].component};
	struct query query = {product, label, version_cut(version_of(label), 3), version_of(cuda),
			      .wanted = &(struct components){.items = &wish, .len = 1}};
	scoped(sources) sources = {0};
	scoped(components) plan = {0};
	scoped(strv) labels = {0};

	assert_done(folder_make_parent(link, &err));
	assert_done(file_replace_link(link, real, &err));
	assert_done(platform_find("linux-x86_64", &query.platform, &err));
	assert_done(sources_init(&sources, mirror, NULL, &err));
	assert_done(source_releases(sources.items, product, query.platform, &labels, &err));
	assert_true(strv_has(&labels, label));
	assert_done(sources.items->kind->offer(sources.items, &query, &plan, &err));
	assert_done(folder_remove(mirror, &err));
	return plan.len;
}

TEST(each_library_manifest_serves_the_toolkits_that_it_has_builds_for)
{
	static const char *const toolkits[] = {"10.2", "11.8", "12.4", "13.0"};
	static const char *const cases[][3] = {{"cudss", "0.3.0", "12.4"},
					       {"cudss", "1.0.0", "12.4 13.0"},
					       {"cuquantum", "23.03.0", "11.8 12.4"},
					       {"cuquantum", "26.11.0", "12.4 13.0"},
					       {"cusparselt", "0.6.3", "12.4"},
					       {"cusparselt", "0.10.0", "13.0"},
					       {"cutensor", "1.7.0", "10.2 11.8 12.4"},
					       {"cutensor", "2.8.1", "12.4 13.0"},
					       {"nccl", "2.29.2-cuda12.9", "12.4"},
					       {"nccl", "2.32.6-cuda12.9", "12.4"},
					       {"nccl", "2.32.6-cuda13.5", "13.0"},
					       {"nvcomp", "4.2.0.11", "11.8 12.4"},
					       {"nvcomp", "6.0.0", "12.4 13.0"},
					       {"nvshmem", "3.2.5", "11.8 12.4"},
					       {"nvshmem", "3.7.2", "12.4 13.0"}};

	each_of(row, cases)
	{
		scoped(strv) served = {0};

		each_of(cuda, toolkits) if (serves((*row)[0], (*row)[1], *cuda)) strv_add(&served, *cuda);

		auto_free char *list = strv_join(&served, " ");

		assert_string_equal(list, (*row)[2]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_profile_of_every_toolkit_on_every_platform),
		cmocka_unit_test(every_cudnn_and_cutensor_for_every_cuda_major),
		cmocka_unit_test(each_library_manifest_serves_the_toolkits_that_it_has_builds_for)};

	/* cmocka's own skip() reads as a failure in TAP. */
	if (!setting("NVIDIA_MANIFESTS"))
		return puts("1..0 # SKIP NVIDIA_MANIFESTS is not set") < 0;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
