/* Shared memory that lies in no folder. It can be held without being in any process's page tables. */
#pragma once

#include "processes.h"

/* Adds each memfd and each shared anonymous mapping, once, to the charge of a process that holds it. */
void shared_charge(struct processes list);

/* Returns the bytes in System V segments, queues and semaphores, which belong to no process. */
int64_t shared_system_v_bytes(void);
