/*
 * doctor's checks of what Python environments contribute to a toolkit, and of the tools inside their wheels.
 */
#pragma once

#include "doctor/doctor.h"

void doctor_check_environment_programs(struct examination *examination);
void doctor_check_triton(struct examination *examination);
