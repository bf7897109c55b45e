#include "ops/clean_addresses.h"
#include "source/addresses.h"
#include "store/inventory.h"

static void keep_addresses(const struct workspace *workspace, const struct prefix *prefix)
{
	scoped(strv) usable = {0};
	struct error err;

	/* The older cudaenv masked whatever looked like a token. */
	vec_each (address, &prefix->receipt.exposed_addresses)
		if (!strstr(*address, "***"))
			strv_add(&usable, *address);
	if (usable.len && addresses_store(&usable, &err) < 0)
		report(workspace->reporter,
		       "warning: cannot store the address that %s came from (%s); pass --source again to "
		       "'add' and 'repair'",
		       prefix->name, err.message);
}

/*
 * Reading the receipt has redacted it. The inventory must be updated first, or its old rows would look up to
 * date.
 */
static int clean_prefix(const struct workspace *workspace, struct prefix *prefix, struct error *err)
{
	if (receipt_read_whole(prefix->folder, &prefix->receipt, err) < 0 ||
	    inventory_sync(workspace->root, false, workspace->reporter, err) < 0)
		return -1;
	keep_addresses(workspace, prefix);
	return receipt_write(prefix->folder, &prefix->receipt, err) < 0
		       ? -1
		       : inventory_update_addresses(workspace->root, prefix, err);
}

void clean_addresses(const struct workspace *workspace)
{
	scoped(prefixes) prefixes = {0};
	struct error err;

	if (prefixes_list(workspace->root, &prefixes, NULL, &err) < 0)
		return;
	vec_each (prefix, &prefixes)
		if (prefix->receipt.exposed_addresses.len && clean_prefix(workspace, prefix, &err) < 0)
			report(workspace->reporter,
			       "warning: cannot remove the source's path from the receipt of %s: %s",
			       prefix->name, err.message);
}
