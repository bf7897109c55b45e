#pragma once

#include "doctor/doctor.h"

/* Applies the checks of `libs` to the shared libraries of the Python environment's packages. */
void doctor_check_extensions(struct examination *examination);
