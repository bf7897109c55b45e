/* Progress by component: a reporter that adds up the rows of one name, and passes them on. */
#pragma once

#include "base/report.h"

struct progress_totals {
	struct reporter reporter;
	struct reporter *next;
};

struct progress_totals progress_totals_of(struct reporter *next);
