/* How `list` and `info` show what uses a prefix. */
#pragma once

#include "ops/in_use.h"
#include "ui/json.h"

/* Formats a time as "2025-06-01T12:00:00Z". */
struct short_text list_usage_time(int64_t seconds);
/* "3 days ago, 2 projects", or "-". */
char *list_usage_cell(const struct in_use *in_use, const struct prefix *prefix);
/* {last_used, projects, environments}. */
json_t *list_usage_json(const struct in_use *in_use, const struct prefix *prefix);
/* Prints the usage lines of `info`. */
void list_usage_print(const struct in_use *in_use, const struct prefix *prefix);
