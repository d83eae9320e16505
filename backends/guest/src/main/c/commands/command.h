/* Channels that run commands, each under a keeper. */
#pragma once

#include "stream/channel.h"

/* Prepares the supervisor to run commands. Returns whether they get Landlock. */
bool commands_open(const char *guest_path);

/* Reaps the keepers that have ended. */
void commands_reap(void);

/* RUN: timeout in ms, whether input follows, a terminal's columns and rows or two zeros, folder,
 * number of arguments, the arguments, the variables. */
void command_run(struct channel *channel);

/* KILL_ALL. */
void command_kill_all(struct channel *channel);
