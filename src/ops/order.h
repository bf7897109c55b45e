/* Completing an order from the project: its lock, its Python environment, and the automatic choice. */
#pragma once

#include "choose/choose.h"
#include "ops/context.h"
#include "resolve/place.h"
#include "select/selection.h"

/* Sets the order's spec to the first candidate, and keeps any libraries that the order names already. */
void order_take_choice(struct order *order, const struct choice *choice, const struct roots *roots);
/*
 * Makes the order use the lock if the order is for the version in that lock's pin. Unless `selection` already
 * holds the pin, the pin is read into it; `selection` owns the lock. With `locked`, it is an error if the
 * lock cannot be used.
 */
must_check int order_follow_lock(struct order *order, struct selection *selection, bool locked,
				 struct error *err);
/*
 * If the first source is a Python environment, a new prefix gets its cuDNN and NCCL. An extension must be
 * built against the versions that its framework loads, and they need no download.
 */
void order_take_environment_libraries(struct order *order, const struct context *context);
