/* The input stands for a wheel's RECORD, its METADATA, a list of wheels' names, and uv's pylock.toml. */
#include "fuzz.h"
#include "source/uv.h"
#include "unpack/record.h"

FUZZ
{
	scoped(listing) files = {0};
	scoped(wheel_index) wheel_index = {.platform = platform_of_machine(0)};
	scoped(strv) names = {0};

	if (record_parse(text, &files, err) == 0)
		vec_each (file, &files)
			assert(listed_path_is_valid(file->path) && sha256_is_valid(file->sha256));
	strv_split(&names, text, "\n");
	vec_each (name, &names)
		wheel_index_add_file(&wheel_index, *name);
	uv_read_lock(&wheel_index, text);
	if (!wheel_index.len)
		return;
	wheel_read_metadata(wheel_index.items, text);
	wheel_index_find(&wheel_index, wheel_index.items->name,
			 wheel_pin(wheel_index.items, "nvidia-cublas").version);
}
