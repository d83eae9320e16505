/* Tells which entries of the workspace are still its layer's, from what the overlay's upper folder lacks. */
#pragma once

#include "system.h"

/* Opens the upper twin of a folder, given by path and descriptor. Returns -1 if nothing in it can be vouched for. */
int changes_open(const char *path, int folder);

/* Returns whether an entry of the folder is, with all below it, what the layer has at the same path. */
bool changes_lack(int twin, const char *name);
