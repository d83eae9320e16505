/* Tells which entries of the workspace are still its layer's. */
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include "system.h"

/* The folders at one path in the overlay's two layers. */
struct twins {
    int upper, lower;
};
#define NO_TWINS ((struct twins){-1, -1})

/* Opens the twins of a folder, given by path and descriptor. Without both, nothing in it is vouched for. */
struct twins changes_open(const char *path, int folder);

/* Returns whether an entry of the folder is, with all below it, what the layer has at the same path. */
bool changes_vouch(struct twins twins, const struct dirent *entry, const struct stat *status);

void changes_close(struct twins *twins);
