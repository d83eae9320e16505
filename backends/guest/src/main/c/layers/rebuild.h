/* Turns a folder of an overlay into an equal one that lies wholly in the upper layer, and so can be renamed. */
#pragma once

#include "system.h"

/*
 * Does nothing to what can be renamed as it is. The long part, copying, changes nothing visible, and stops once `wanted`
 * says no. Returns 0, or -1 with errno and every file at its path.
 */
int rebuild(int parent, const char *name, bool (*wanted)(void));
