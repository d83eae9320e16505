/* Channels that join a loopback port to the host. */
#pragma once

#include "channel.h"

/* LISTEN: answered by READY with the port. The channel holds the port for as long as the guest lives. */
void tunnel_listen(struct channel *channel);

/* ACCEPT: the listening channel's id. Answered by READY when a connection arrives, whose bytes it then carries. */
void tunnel_accept(struct channel *channel);

/* CONNECT: a port on the loopback. Answered by READY once connected, and then carries the connection's bytes. */
void tunnel_connect(struct channel *channel);
