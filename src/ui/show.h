/* Things that several commands show, each as text and as JSON. */
#pragma once

#include "model/finding.h"
#include "select/prefix.h"
#include "store/inventory.h"
#include "ui/json.h"

json_t *show_prefix_json(const struct prefix *prefix);
json_t *show_verdict_json(const char *name, const struct verdict *verdict);
void show_check(FILE *out, const char *name, const char *status, const char *detail);
void show_verdict(FILE *out, const struct verdict *verdict);
json_t *show_findings_json(const struct findings *findings);
void show_findings(const struct findings *findings);
/* Without SPDX's "LicenseRef-". NULL if it is not known. */
const char *show_licence_name(const struct component *component);
/* Names the licences of the components, and where their texts are. */
void show_licences(const struct prefix *prefix);
