/*
 * Without redirects, an overlay answers EXDEV to the rename of a folder that its lower layer has, and git gives up on
 * that. So a keeper holds up its command's renames, rebuilds such a folder in the upper layer, and lets the call go on.
 * The kernel then makes and checks the call as the command's own, so nothing rests on what the keeper read of it.
 */
#pragma once

#include "system.h"

/* Holds up the renames of this process and all that it starts. Returns a descriptor to poll, or -1. */
int renames_intercept(void);

/* Deals with one rename that is waiting. */
void renames_answer(int listener);
