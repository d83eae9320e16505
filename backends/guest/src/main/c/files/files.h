/* Channels that move files. */
#pragma once

#include "stream/channel.h"

/* READ: the most bytes of one file, then paths. Each is answered by DATA frames and a NEXT that holds an errno. */
void files_read(struct channel *channel);

/* LIST: paths of folders, answered in the same way with entries as the data. */
void files_list(struct channel *channel);

/* WRITE: followed by FILE frames, each with its DATA, LINK frames, and EOF. */
void files_write(struct channel *channel);

/* Lists as files_list does, and marks the entries that are still the workspace's layer's. */
void files_list_changes(struct channel *channel);
