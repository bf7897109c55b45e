/*
 * The user's own micromamba, mamba or conda, which knows their mirrors and tokens. cudaenv names the channel
 * conda-forge and does not hard-code its address.
 *
 * The least that a client must do is `search PATTERN --json` and `create --download-only
 * NAME=VERSION=BUILD...`. We use more only if it also reports its settings.
 */
#pragma once

#include "base/process.h"
#include "base/report.h"
#include "host/platform.h"
#include "source/conda_package.h"

enum conda_dialect {
	CONDA_PLAIN,
	CONDA_CONDA,
	CONDA_MAMBA,
};

struct conda_client {
	/* Optional, set by the caller. */
	char *channel; /* a name, a URL with any credentials, or a folder */
	struct reporter *reporter;

	/* Detected when it is first needed. */
	char *program;
	enum conda_dialect dialect;
	struct strv caches;    /* the user's */
	bool has_own_channels; /* it masks a secret in its mirror's URL, so we pass no channel */
};

/* ERROR_UNREACHABLE without a client. */
must_check int conda_client_find(struct conda_client *client, struct error *err);
/* The command for `arguments`. `cache` is NULL for the user's own. */
void conda_client_command(const struct conda_client *client, const char *const *arguments,
			  const struct platform *platform, const char *cache, struct strv *argv,
			  struct strv *env);
/* Returns all the error output of a failed run. It may contain secrets. */
char *conda_client_complaint(const struct process *run);
/* Sets the error "CLIENT could not TASK", followed by the client's error output. */
int conda_client_failure(const struct conda_client *client, const struct process *run, enum error_kind kind,
			 const char *task, struct error *err);
void conda_client_clear(struct conda_client *client);

/* Adds the packages whose names match. Only mamba takes several patterns. ERROR_UNREACHABLE without a client
 * or an answer. */
must_check int conda_search(struct conda_client *client, const char *const *patterns,
			    const struct platform *platform, struct conda_packages *found, struct error *err);
/* Makes an environment at `prefix` with the package `spec`, caching in `folder`. */
must_check int conda_create(struct conda_client *client, const char *prefix, const char *spec,
			    const struct platform *platform, const char *folder, struct error *err);
