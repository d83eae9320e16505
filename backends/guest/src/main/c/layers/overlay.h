/* Lets the launcher give a sandbox a writable view of a folder of the host, which itself never changes. */
#pragma once

#include "system.h"

/* Where the two folders of the tracked overlay are passed on. LauncherArguments.java knows the numbers too. */
enum { UPPER_DESCRIPTOR = 9, LOWER_DESCRIPTOR = 10 };

/* Adds a folder, to be covered by an overlay on itself in a private mount namespace. At most one is tracked. */
void overlay_add(const char *path, bool tracked);

/* Mounts all that was added, each with this much memory for its changes. Root names the user; anyone else gives 0. */
void overlay_mount(int64_t bytes, uid_t user, bool has_namespace);
