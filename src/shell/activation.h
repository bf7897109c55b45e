/*
 * Selecting a prefix in an environment, and undoing that exactly.
 *
 * CUDAENV_STATE records what was changed: for a plain variable its old value and ours, for a list only the
 * entry we put in front. Deactivating undoes only the values that are still ours, so the user's later changes
 * are kept. Lists are separated as PATH is, except GUARD_FLAGS_VARIABLE, which has spaces.
 */
#pragma once

#include "select/selection.h"

#define ACTIVATION_STATE "CUDAENV_STATE"

struct assignment {
	char *name;
	char *value;
	bool is_list; /* `value` is one entry, to be put in front of the existing ones */
};

/* The variables that selecting a prefix sets. Empty for the version `system`. */
struct activation {
	VEC(struct assignment);
	char *library_note; /* why LD_LIBRARY_PATH is left out */
	/* May be set beforehand, for an nvcc that only compiles. Its profile adds lib64 itself, so a shim can
	 * skip the search for wheels. */
	bool for_nvcc;
	/*
	 * May be set beforehand: the value of GUARD_VARIABLE, which turns the guard on. Freed with the rest.
	 */
	char *guarded;
	/*
	 * May be set beforehand. It is notified when activation_apply replaces a compiler that the user has
	 * set.
	 */
	struct reporter *reporter;
	const struct prefix *prefix; /* borrowed; NULL if none is selected */
};

/* Follows CUDAENV_LIBRARY_PATH and CUDAENV_COMPAT. An empty prefix gives an empty activation. */
must_check int activation_init(struct activation *activation, const struct prefix *prefix, struct error *err);
/* The same, with the guard on unless the version is only the global one. */
must_check int activation_init_selected(struct activation *activation, const struct selection *selection,
					struct error *err);
/*
 * An activation that is valid on any machine: the guard is on, LD_LIBRARY_PATH is set whatever the Python
 * environment is, and the forward compatibility libraries are left out.
 */
void activation_init_full(struct activation *activation, const struct prefix *prefix);
/* Takes ownership of `value`, which is a path. */
void activation_add(struct activation *activation, const char *name, char *value, bool is_list);
/* Adds the search paths of a view, and the guard if `guarded` is set. */
void activation_add_view(struct activation *activation, const char *view);
/*
 * Adds to `overrides` what depends on the user's own variables in `env`: replacements for those that name
 * another toolkit or an unsuitable compiler. activation_apply calls it, so an idle prompt does not pay for
 * it.
 */
void activation_add_overrides(struct activation *overrides, const struct activation *activation,
			      const struct strv *env);
/* Adds every alias of CUDA_HOME, for modules, which test in Tcl whether the user has set it. */
void activation_add_aliases(struct activation *overrides, const char *home);
/* Adds the variables, such as NCCL_HOME, of the libraries of a prefix at `path`. */
void activation_add_libraries(struct activation *activation, const struct plan *plan, const char *path);
/* A variable's value, or the entry that goes first in a list; NULL if it is left alone. */
const char *activation_value(const struct activation *activation, const char *name);
/* Undoes what is active in `env`, then applies `activation`. */
void activation_apply(const struct activation *activation, struct strv *env);
/*
 * Whether exactly this activation has been applied to `env`, and the list variables still hold its entries.
 */
bool activation_is_applied(const struct activation *activation, const struct strv *env);
/* Removes the first such entry from a list variable, and says whether there was one. */
bool activation_drop_entry(struct strv *env, const char *name, const char *entry);
void activation_clear(struct activation *activation);

/* Fills `env` with this process's environment as it is with `prefix` selected and the guard on. */
must_check int activation_environment(const struct prefix *prefix, struct strv *env, struct error *err);
/* Fills `env` with this process's environment as it was before any prefix was selected. */
void activation_undone_environment(struct strv *env);
