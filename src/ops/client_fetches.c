#include "ops/client_fetches.h"
#include "base/path.h"
#include "source/route.h"

#include <sys/param.h>

struct source_fetch {
	const struct source_kind *kind;
	struct source *listed, unlisted;
	struct client_fetch client_fetch;
};

/* Asks the kind for the client's next run, if one is needed. */
static int send_client(struct source_fetch *source_fetch, struct error *err)
{
	return client_fetch_is_stalled(&source_fetch->client_fetch)
		       ? source_fetch->kind->fetch(source_fetch->listed ?: &source_fetch->unlisted,
						   &source_fetch->client_fetch, err)
		       : 0;
}

static void update_jobs(const struct client_fetch *client_fetch, struct jobs *jobs)
{
	vec_each (client_file, client_fetch)
		vec_each (job, jobs) {
			if (!job->awaited || job->archive != client_file->archive)
				continue;
			job->download.received = client_file->received;
			job->path = xstrdup(client_file->path);
			job->is_installed = client_file->is_installed;
			job->awaited = !job->path;
		}
}

static int step(struct job_feeder *self, struct jobs *jobs, struct error *err)
{
	vec_each (source_fetch, (struct client_fetches *)self) {
		if (client_fetch_step(&source_fetch->client_fetch, err) < 0 ||
		    send_client(source_fetch, err) < 0)
			return -1;
		update_jobs(&source_fetch->client_fetch, jobs);
	}
	return 0;
}

static struct source_fetch *fetch_for(struct client_fetches *client_fetches, const struct source_kind *kind)
{
	vec_each (source_fetch, client_fetches)
		if (source_fetch->kind == kind)
			return source_fetch;

	struct source_fetch *source_fetch = vec_push(client_fetches);

	source_fetch->kind = kind;
	return source_fetch;
}

static int prepare(struct source_fetch *source_fetch, struct sources *sources, const struct plan *plan,
		   const char *folder, struct error *err)
{
	struct client_fetch *client_fetch = &source_fetch->client_fetch;
	auto_free char *name = source_name_of(client_fetch->items->archive);

	client_fetch->cuda_major = plan->cuda.part[0];
	client_fetch->offline = sources->offline;
	source_fetch->listed = sources_find(sources, client_fetch->items->archive);
	if ((!source_fetch->listed && source_fetch->kind->open &&
	     source_open(sources, name, &source_fetch->unlisted, err) < 0) ||
	    platform_find(plan->platform, &client_fetch->platform, err) < 0 ||
	    client_fetch_make_folder(client_fetch, path_join(folder, client_fetch->items->archive->sha256),
				     err) < 0)
		return -1;
	return send_client(source_fetch, err);
}

int client_fetches_init(struct client_fetches *client_fetches, struct sources *sources,
			const struct plan *plan, struct jobs *jobs, const char *folder, struct error *err)
{
	client_fetches->job_feeder.step = step;
	jobs->job_feeder = &client_fetches->job_feeder;
	vec_each (job, jobs) {
		if (job->path)
			continue;

		struct client_fetch *client_fetch =
			&fetch_for(client_fetches, source_kind_of(job->archive))->client_fetch;

		vec_push(client_fetch)->archive = job->archive;
		client_fetch->needs_files = !job->len;
		job->awaited = true;
	}
	vec_each (source_fetch, client_fetches) {
		if (prepare(source_fetch, sources, plan, folder, err) < 0)
			return -1;
		vec_each (client_file, &source_fetch->client_fetch) {
			int64_t size = client_file->path ? 0 : MAX(client_file->archive->size, 0);

			client_fetches->download += size;
			client_fetches->has_unknown |= !client_file->path && client_file->archive->size < 0;
			client_fetches->room += size * source_fetch->kind->client_room / 100;
		}
	}
	return 0;
}

void client_fetches_clear(struct client_fetches *client_fetches)
{
	vec_each (source_fetch, client_fetches) {
		client_fetch_clear(&source_fetch->client_fetch);
		source_clear(&source_fetch->unlisted);
	}
	free(take(*client_fetches).items);
}
