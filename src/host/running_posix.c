#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "host/running.h"

#include <unistd.h>

/* Fields of /proc/PID/stat, counted from the one after the program's name. */
enum {
	FIELD_PARENT = 1,
	FIELD_GROUP = 2,
	FIELD_START = 19
};

struct task {
	int64_t id, parent, group, start;
	char name[16];
};

static char *file_of(int64_t id, const char *name)
{
	return xasprintf("/proc/%d/%s", (int)id, name);
}

static bool task_read(int64_t id, struct task *task)
{
	auto_free char *path = file_of(id, "stat");
	auto_free char *text = file_text(NULL, path);
	const char *open = text ? strchr(text, '(') : NULL, *close = text ? strrchr(text, ')') : NULL;
	scoped(strv) fields = {0};

	if (!open || !close)
		return false;
	task->id = id;
	snprintf(task->name, sizeof(task->name), "%.*s", (int)(close - open - 1), open + 1);
	strv_split(&fields, close + 1, " ");
	return fields.len > FIELD_START && text_to_count(fields.items[FIELD_PARENT], &task->parent) &&
	       text_to_count(fields.items[FIELD_GROUP], &task->group) &&
	       text_to_count(fields.items[FIELD_START], &task->start);
}

/* A build has no file of the toolkit open between two compiles, but its environment still names it. */
static bool was_started_with(int64_t id, const char *folder)
{
	auto_free char *path = file_of(id, "environ");
	auto_free char *below = xasprintf("%s/", folder);
	auto_file FILE *file = fopen(path, "re");
	auto_free char *variable = NULL;
	size_t room = 0;

	while (file && getdelim(&variable, &room, '\0', file) > 0) {
		const char *home = text_after(variable, "CUDA_HOME=");
		bool is_search_path =
			text_after(variable, "PATH=") || text_after(variable, "LD_LIBRARY_PATH=");

		if ((home && path_same(home, folder)) || (is_search_path && strstr(variable, below)))
			return true;
	}
	return false;
}

static bool has_mapped(int64_t id, const char *real_folder)
{
	auto_free char *path = file_of(id, "maps");
	auto_free char *maps = file_text(NULL, path);
	auto_free char *below = xasprintf(" %s/", real_folder);

	return maps && strstr(maps, below);
}

static bool is_ancestor(int64_t id, const struct task *self)
{
	struct task task = *self;

	while (task.parent != id)
		if (!task_read(task.parent, &task))
			return false;
	return true;
}

/* Such as the tee of `cudaenv uninstall 12.4 | tee log`, which only inherits the shell's selection. */
static bool follows_in_pipeline(const struct task *task, const struct task *self)
{
	return task->group == self->group && task->start >= self->start && task->id > self->id;
}

void running_find_users(const char *folder, struct strv *processes)
{
	auto_free char *real_folder = realpath(folder, NULL);
	scoped(strv) names = {0};
	struct task self, task;
	struct error unreadable;

	if (!real_folder || !task_read(getpid(), &self) || folder_list("/proc", &names, &unreadable) < 0)
		return;

	/*
	 * /proc shows the environment that a shell started with. Ours shows what our own shell selects now.
	 */
	bool is_selected_here = was_started_with(self.id, folder);

	vec_each (name, &names) {
		int64_t id;

		if (!text_to_count(*name, &id) || id == self.id || !task_read(id, &task) ||
		    follows_in_pipeline(&task, &self))
			continue;

		bool selects = was_started_with(id, folder) && (is_selected_here || !is_ancestor(id, &self));
		auto_free char *shown = text_escape(task.name, strlen(task.name));

		if (selects || has_mapped(id, real_folder))
			strv_add_owned(processes, xasprintf("%s (%s)", *name, shown));
	}
}
