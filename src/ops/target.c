#include "ops/target.h"
#include "base/path.h"
#include "ops/own_files.h"
#include "source/planner.h"

struct resolving {
	const struct roots *roots;
	const struct workspace *workspace;
	struct sources *sources;
	const struct install_request *request;
	struct target *target;
	struct plan *plan;
	const char *profile; /* what the plan is to be filled up to; may be NULL */
};

bool install_request_is_plain(const struct install_request *request)
{
	return wishes_are_empty(&request->wishes) && !request->cudnn_files.len &&
	       !request->library_files.len && !request->runfile && !request->name &&
	       !request->host_compiler && !request->upgrade && !request->no_fixups;
}

static bool is_foreign(const struct resolving *state, const struct prefix *prefix)
{
	return prefix->receipt.adopted || !text_is(prefix->root, state->roots->own);
}

/* The install goes on from what this prefix of ours has. */
static void continue_prefix(struct resolving *state, struct prefix *prefix)
{
	struct target *target = state->target;
	const struct receipt *old = &prefix->receipt;

	receipt_release(&target->receipt);
	plan_copy(state->plan, &old->plan);
	target->receipt.installed = old->installed;
	target->receipt.host_compiler = xstrdup(old->host_compiler);
	target->receipt.host_compiler_named = old->host_compiler_named;
	target->receipt.no_fixups = old->no_fixups;
	strv_add_all(&target->receipt.fixups, (const char *const *)old->fixups.items);
	text_replace(&target->name, xstrdup(prefix->name));
	target->existing = take(*prefix);
	state->profile = state->plan->base ? NULL : state->request->wishes.profile;
	sources_prefer(state->sources, state->plan->source);
}

/* Keeps of a sibling's components those of the profile that the user names. */
static void trim_to_profile(struct resolving *state)
{
	scoped(components) wanted = {0};
	scoped(components) all = take(state->plan->components);

	catalog_select(&state->sources->catalog, state->profile, &state->request->wishes, &wanted);
	vec_each (component, &all)
		if (components_find(&wanted, component->name))
			components_add_part(&state->plan->components, component,
					    components_find(&wanted, component->name));
}

/* A new prefix takes the release that is installed, so that it moves no project that resolves to that one. */
static int start_from_sibling(struct resolving *state, const struct prefix *sibling, bool replaces_cudnn,
			      struct error *err)
{
	struct plan *plan = state->plan;
	const struct wishes *wishes = &state->request->wishes;

	if (prefix_check_present(sibling, err) < 0)
		return -1;
	plan_copy(plan, &sibling->receipt.plan);
	state->target->receipt.host_compiler = xstrdup(sibling->receipt.host_compiler);
	state->target->receipt.host_compiler_named = sibling->receipt.host_compiler_named;
	if (is_foreign(state, sibling)) {
		components_release(&plan->components);
		text_replace(&plan->base, xstrdup(sibling->path));
	}
	if (replaces_cudnn) {
		components_remove(&plan->components, "cudnn");
		plan->cudnn = (struct version){0};
	}
	if (plan->base && (wishes->profile || wishes->without.len)) {
		error_set(err, "%s is not cudaenv's to change, so --profile and --without do not apply to it",
			  sibling->name);
		return error_hint(err,
				  "--upgrade installs a toolkit of your own, and --name gives it a name");
	}
	if (!wishes->profile && (plan->base || path_holds(sibling->path, "bin/nvcc")))
		state->profile = NULL;
	if (wishes->profile)
		trim_to_profile(state);
	sources_prefer(state->sources, plan->source);
	return 0;
}

static int start_from_installed(struct resolving *state, struct error *err)
{
	const struct install_request *request = state->request;
	bool adds_cudnn =
		request->cudnn_files.len || (request->spec.kind == SPEC_NAME && request->spec.wants_cudnn);
	struct spec toolkit = request->spec.kind == SPEC_NAME
				      ? request->spec
				      : spec_of(request->spec.cuda, (struct version){0});
	scoped(prefix) match = {0};

	if (!adds_cudnn && prefix_match(state->roots, &request->spec, NULL, &match, err) < 0)
		return -1;
	if (match.name && is_foreign(state, &match) && install_request_is_plain(request)) {
		state->target->is_foreign = true;
		continue_prefix(state, &match);
		return prefix_check_present(&state->target->existing, err);
	}
	if (match.name && !is_foreign(state, &match) && !request->name) {
		continue_prefix(state, &match);
		return 0;
	}
	if (match.name)
		return start_from_sibling(state, &match, false, err);
	if ((adds_cudnn || request->spec.wants_cudnn) &&
	    prefix_match(state->roots, &toolkit, NULL, &match, err) < 0)
		return -1;
	if (match.name)
		return start_from_sibling(state, &match, true, err);
	if (request->spec.kind != SPEC_NAME)
		return 0;
	error_of(err, ERROR_MISSING, "'%s' is neither a version nor the name of an installed prefix",
		 request->spec.text);
	return error_hint(err, "versions look like 12.4 or 12.4-cudnn9; 'cudaenv list --remote' shows them");
}

/* Whether adding the lock's archives to this plan would put two builds of one component together. */
static bool conflicts(const struct plan *locked, const struct prefix *prefix)
{
	const struct components *held = &prefix->receipt.plan.components;

	vec_each (component, &locked->components)
		if (components_find(held, component->name) &&
		    !text_is(components_find(held, component->name)->sha256, component->sha256))
			return true;
	return prefix->receipt.adopted || prefix->receipt.plan.base ||
	       !text_is(prefix->receipt.plan.platform, locked->platform) ||
	       !components_find(held, "toolkit") != !components_find(&locked->components, "toolkit");
}

static int add_locked(struct resolving *state, const struct plan *locked, struct error *err)
{
	vec_each (wanted, &locked->components) {
		struct component *held = components_find(&state->plan->components, wanted->name);
		auto_free char *address = NULL;

		if (!table_find(&state->sources->catalog, wanted->name))
			return error_set(err,
					 "the lock has the component %s, which this cudaenv does not install",
					 wanted->name);
		if (held) {
			held->with_static |= wanted->with_static;
			held->libraries_only &= wanted->libraries_only;
			continue;
		}
		if (sources_address(state->sources, wanted, &address, err) < 0)
			return -1;
		components_add(&state->plan->components, wanted)->url = url_redact(address);
	}
	return 0;
}

static int find_home_for_lock(struct resolving *state, const struct plan *locked, struct error *err)
{
	struct spec exact = spec_of(locked->cuda, locked->cudnn);
	scoped(prefix) found = {0};

	if (prefix_match(state->roots, &exact, state->request->lock, &found, err) < 0)
		return -1;
	state->target->is_foreign = found.name && is_foreign(state, &found);
	if (!found.name && prefix_open(state->roots->own, exact.text, &found, err) == 0 &&
	    conflicts(locked, &found)) {
		scoped(strbuf) hashes = {0};
		char digest[SHA256_TEXT];

		vec_each (component, &locked->components)
			strbuf_puts(&hashes, component->sha256);
		digest_text(hashes.data, hashes.len, digest);
		state->target->name = xasprintf("%s-lock%.8s", exact.text, digest);
	} else if (found.name) {
		continue_prefix(state, &found);
	}
	return 0;
}

static int start_from_lock(struct resolving *state, struct error *err)
{
	const struct lockfile *lock = state->request->lock;
	const struct platform *platform =
		state->request->platform ?: platform_of_machine(lock->items[0].cuda.part[0]);
	const struct plan *locked = lockfile_plan(lock, platform->name);

	if (!locked) {
		error_set(err, "the lock has no archives for %s", platform->name);
		return error_hint(err, "run 'cudaenv lock --platform %s'", platform->name);
	}
	*state->plan = (struct plan){
		.cuda = locked->cuda, .cudnn = locked->cudnn, .platform = xstrdup(platform->name)};
	vec_each (source, state->sources)
		if (source->base && !state->plan->source)
			state->plan->source = xstrdup(source->shown);
	state->profile = state->request->wishes.profile;
	if (state->roots && find_home_for_lock(state, locked, err) < 0)
		return -1;
	return add_locked(state, locked, err);
}

/* Asks the sources for what the plan lacks. A cached manifest may be older than a mirror's, so a miss asks
 * again. */
static int complete(struct resolving *state, struct error *err)
{
	const struct install_request *request = state->request;
	struct spec spec = request->spec;
	scoped(plan) start = {0};

	spec.wants_cudnn &= !request->cudnn_files.len;
	plan_copy(&start, state->plan);
	if (planner_complete(state->sources, &spec, state->profile, &request->wishes, request->platform,
			     state->plan, err) == 0)
		return 0;
	if (err->kind != ERROR_MISSING || state->sources->refresh || !state->sources->cache)
		return -1;
	state->sources->refresh = true;
	plan_copy(state->plan, &start);
	return planner_complete(state->sources, &spec, state->profile, &request->wishes, request->platform,
				state->plan, err);
}

static int add_own_files(struct resolving *state, struct error *err)
{
	const struct install_request *request = state->request;

	if (request->cudnn_files.len && own_cudnn(state->workspace, state->sources, &request->cudnn_files,
						  request->wishes.with_static, state->plan, err) < 0)
		return -1;
	if (request->cudnn_files.len && version_compare_shared(state->plan->cudnn, request->spec.cudnn) != 0)
		return error_set(err, "'%s' is cuDNN %s, not %s", request->cudnn_files.items[0],
				 version_text(state->plan->cudnn).text,
				 version_text(request->spec.cudnn).text);
	if (!request->library_files.len)
		return 0;
	return own_libraries(state->workspace, state->sources, &request->library_files,
			     request->wishes.with_static, state->plan, err);
}

/* Returns 1 if a prefix has the target's name already, and the install must go on from that one. */
static int meet_namesake(struct resolving *state, struct error *err)
{
	scoped(prefix) namesake = {0};
	const struct plan *theirs = &namesake.receipt.plan, *ours = state->plan;

	if (prefix_open(state->roots->own, state->target->name, &namesake, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (namesake.receipt.adopted || version_compare(theirs->cuda, ours->cuda) != 0 ||
	    version_compare(theirs->cudnn, ours->cudnn) != 0) {
		error_set(err, "the name %s is taken by %s %s", namesake.name,
			  namesake.receipt.adopted ? "the adopted" : "CUDA",
			  namesake.receipt.adopted ?: spec_of(theirs->cuda, theirs->cudnn).text);
		return error_hint(err, "give the new prefix another with --name");
	}
	continue_prefix(state, &namesake);
	return 1;
}

static int start(struct resolving *state, struct error *err)
{
	const struct install_request *request = state->request;

	if (request->lock)
		return start_from_lock(state, err);
	if (request->runfile) {
		state->plan->platform = xstrdup((request->platform ?: platform_of_machine(0))->name);
		state->profile = NULL;
		return own_runfile(state->workspace, state->sources, request->runfile, &request->spec,
				   &request->wishes, state->plan, err);
	}
	if (state->roots && !request->upgrade)
		return start_from_installed(state, err);
	return request->spec.kind == SPEC_NAME
		       ? error_of(err, ERROR_USAGE, "'%s' is not a version", request->spec.text)
		       : 0;
}

int target_resolve(const struct roots *roots, const struct workspace *workspace, struct sources *sources,
		   const struct install_request *request, struct target *target, struct error *err)
{
	struct resolving state = {roots,
				  workspace,
				  sources,
				  request,
				  target,
				  &target->receipt.plan,
				  request->wishes.profile ?: "default"};

	if (request->spec.kind == SPEC_SYSTEM)
		return error_set(
			err,
			"'system' is the toolkit that cudaenv does not manage; there is nothing to install");
	sources->refresh = request->upgrade;
	if (start(&state, err) < 0)
		return -1;
	if (target->is_foreign)
		return 0;
	if (complete(&state, err) < 0 || add_own_files(&state, err) < 0)
		return -1;
	if (!target->name)
		target->name = xstrdup(request->name ?: spec_of(state.plan->cuda, state.plan->cudnn).text);

	int met = roots && !target->existing.name ? meet_namesake(&state, err) : 0;

	if (met < 0 || (met && (complete(&state, err) < 0 || add_own_files(&state, err) < 0)))
		return -1;
	target->receipt.no_fixups |= request->no_fixups;
	return 0;
}

void target_release(struct target *target)
{
	free(take(target->name));
	receipt_release(&target->receipt);
	prefix_release(&target->existing);
}

void install_request_release(struct install_request *request)
{
	wishes_release(&request->wishes);
	strv_release(&request->cudnn_files);
	strv_release(&request->library_files);
}
