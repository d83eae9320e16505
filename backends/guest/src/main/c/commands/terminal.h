/* Pseudo-terminals for commands. Each function takes the supervisor's side. */
#pragma once

#include "system.h"

/* Opens both sides. Returns 0, or an errno: ENOTTY where the sandbox has no terminals. */
int terminal_open(int *ours, int *theirs);

void terminal_resize(int ours, const char *columns, const char *rows);

/* Sends SIGINT to the job in the foreground. Returns false if there is none yet. */
bool terminal_interrupt(int ours);

/* Types Ctrl-D. It ends one read only, so a terminal whose input has ended needs it again and again. */
void terminal_type_end(int ours);
