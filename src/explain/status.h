/* The meaning of an error code of the CUDA runtime or driver, from the rule named cuda-error-CODE. */
#pragma once

#include "host/driver.h"

/* "CUDA error 35: the driver is older than ..." */
char *status_cause(int code);
char *status_remedy(int code);
/* driver_trouble, with the cause of the error code. */
char *status_of_driver(const struct driver *driver);
