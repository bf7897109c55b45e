/* Reads the CUDA version from a container image's name and tag. */
#include "project/framework.h"
#include "project/reader.h"

/* NVIDIA's framework images are numbered by year and month. */
static void add_monthly(struct need *need, const char *tag)
{
	scoped(table) table = {0};
	struct version month = version_cut(version_of(tag), 2);
	struct framework_query query = {"ngc", {month, month}};

	table_load(&table, "frameworks.tsv");
	if (month.count < 2 || !framework_add_options(&table, &query, need))
		need->unclear = xstrdup("that image is not in cudaenv's tables");
	else
		need->specificity = SPECIFIC_BUILD;
}

static void add_cudnn(struct need *need, const char *tag)
{
	const char *cudnn = strstr(tag, "cudnn");

	if (cudnn && need->len) {
		need->items->build.needs_cudnn = true;
		need->items->build.cudnn_from = need->items->build.cudnn_to =
			version_cut(version_of(cudnn + strlen("cudnn")), 1);
	}
}

/* An image such as pytorch/pytorch has that framework installed. */
static void add_framework(const char *name, const char *tag, const char *where, struct needs *needs)
{
	scoped(requirements) requirements = {0};
	scoped(needs) own = {0};
	const char *package = text_matches(name, "pytorch/pytorch */pytorch/pytorch") ? "torch"
			      : text_matches(name, "*tensorflow/tensorflow") && strstr(tag, "gpu")
				      ? "tensorflow-gpu"
			      : text_matches(name, "*vllm/vllm-openai") ? "vllm"
									: NULL;

	if (!package || strchr(tag, '$'))
		return;

	struct requirement *requirement = requirements_add(&requirements, package, where);

	requirement->versions.from = requirement->versions.to = version_of(tag + (*tag == 'v'));
	requirement->flavour = flavour_of(tag);
	requirements_settle(&requirements, &own);
	vec_each (need, &own)
		needs_offer(needs, need);
}

void docker_read_image(const char *image, const char *where, struct needs *needs)
{
	/* What comes before an '@' is the name, unless it is a user and password. */
	const char *at = strchr(image, '@'), *start = at && strchr(at, '/') ? at + 1 : image;
	auto_free char *name = xstrndup(start, strcspn(start, "@"));
	auto_free char *title = text_escape(name, strlen(name));
	char *colon = strrchr(name, ':');
	const char *tag = colon && !strchr(colon, '/') ? colon + 1 : "";
	scoped(need) need = need_of(NEED_TOOLKIT, "the images", title, where);

	if (*tag)
		*colon = '\0';

	bool is_cuda = text_matches(name, "cuda */cuda */cudagl */l4t-cuda");
	struct version cuda = is_cuda && version_of(tag).count ? version_of(tag) : flavour_of(tag).cuda;

	if (!cuda.count)
		cuda = flavour_of(name).cuda;
	if (text_matches(name, "rocm/* */rocm/*"))
		need.accelerator = ACCELERATOR_ROCM;
	else if (cuda.count && !(is_cuda && tag[strspn(tag, "0123456789.")] == '$'))
		need_add_option(&need, (struct range){cuda, cuda});
	else if (text_matches(name, "nvcr.io/nvidia/pytorch nvcr.io/nvidia/tensorflow "
				    "nvcr.io/nvidia/tensorrt nvcr.io/nvidia/tritonserver"))
		add_monthly(&need, tag);
	else if (is_cuda || (strchr(tag, '$') && strcasestr(image, "cuda")))
		need.unclear = xstrdup(strchr(tag, '$') ? "a variable in it has no value"
							: "its tag names no version");
	add_cudnn(&need, tag);
	add_framework(name, tag, where, needs);
	/* Its torch is NVIDIA's own build, which pip leaves in place. */
	if (need.len && text_ends(name, "nvidia/pytorch")) {
		struct need torch = need_of(NEED_FRAMEWORK, "torch", "the image's torch", where);

		*vec_push(&torch) = need.items[0];
		torch.brings_cudnn = true;
		torch.specificity = need.specificity;
		needs_offer(needs, &torch);
	}
	if (need_is_for_cuda(&need) || need.accelerator != ACCELERATOR_CUDA)
		needs_offer(needs, &need);
}
