#include "versions.c"
