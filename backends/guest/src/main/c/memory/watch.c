#include "watch.h"

#include <signal.h>
#include <stdlib.h>

#include "options.h"
#include "processes.h"
#include "shared.h"

enum { SOONEST_MS = 10, LATEST_MS = 100, FAST_GROWTH_PER_MS = 4 << 20, REST_PER_WORK = 4, SMALL_BYTES = 4 << 20 };
enum { MOST_RECOUNTS = 4 };

static int64_t kills, stored_before;

/* Charges each process and returns the sum. Forks are told apart only where that matters, since it is slow. */
static int64_t charge(struct processes list, int64_t room) {
    int64_t total = 0;
    shared_charge(list);
    for (size_t i = 0; i < list.count; i++) {
        list.all[i].charge += list.all[i].anonymous + list.all[i].page_tables;
        total += list.all[i].charge;
    }
    if (total <= room) return total;
    for (size_t i = 0; i < list.count; i++) {
        int64_t counted_twice = list.all[i].anonymous - process_fair_share(&list.all[i]);
        list.all[i].charge -= counted_twice;
        total -= counted_twice;
    }
    return total;
}

/* The nearest keeper is taken, so that an agent outlives a command that it runs through `isolate`. */
static struct process *keeper_of(struct processes list, const bool *keeps, const struct process *process) {
    struct process *above = processes_find(list, process->parent);
    for (size_t steps = 0; above && steps < list.count; steps++, above = processes_find(list, above->parent)) {
        if (keeps[above - list.all]) return above;
    }
    return NULL;
}

static void kill_largest_command(struct processes list) {
    bool *keeps = allocate(list.count * sizeof *keeps);
    int64_t *held = allocate(list.count * sizeof *held);
    const struct process *largest = NULL;
    for (size_t i = 0; i < list.count; i++) keeps[i] = process_is_keeper(&list.all[i]);
    for (size_t i = 0; i < list.count; i++) {
        const struct process *keeper = keeper_of(list, keeps, &list.all[i]);
        if (!keeper) continue;
        held[keeper - list.all] += list.all[i].charge;
        if (!largest || held[keeper - list.all] > held[largest - list.all]) largest = keeper;
    }
    /* The command's first process goes first, or it might see the others die and exit with 0. */
    for (size_t i = 0; largest && i < list.count; i++) {
        if (list.all[i].parent == largest->pid) kill(list.all[i].pid, SIGKILL);
    }
    for (size_t i = 0; largest && i < list.count; i++) {
        if (keeper_of(list, keeps, &list.all[i]) == largest) kill(list.all[i].pid, SIGKILL);
    }
    kills += largest != NULL;
    if (largest) stored_before = INT64_MAX; /* What it writes until it dies is not the next command's doing. */
    free(keeps);
    free(held);
}

/* Returns the bytes left below the limit. */
static int64_t enforce(int64_t stored) {
    int64_t room = options.max_memory - stored;
    /* Where files alone fill the limit, a small command that adds none is left to delete some. */
    if (stored <= stored_before && room < SMALL_BYTES) room = SMALL_BYTES;
    stored_before = stored;

    struct processes list = processes_list();
    int64_t left = room - charge(list, room);
    /* Processes are read one by one, so a fork or an exit in between can make one count too high. */
    for (int recount = 0; left < 0 && recount < MOST_RECOUNTS; recount++) {
        list = processes_list();
        left = room - charge(list, room);
        if (!processes_any_exited(list)) break;
    }
    if (left < 0 && list.count > 0) kill_largest_command(list);
    return left;
}

static int64_t processor_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return nanoseconds(used) / 1000;
}

int64_t memory_look(int64_t file_bytes) {
    int64_t started = processor_us();
    int64_t left = enforce(file_bytes + shared_system_v_bytes());
    int64_t rest = (processor_us() - started) * REST_PER_WORK / 1000;
    int64_t safe = left / FAST_GROWTH_PER_MS < LATEST_MS ? left / FAST_GROWTH_PER_MS : LATEST_MS;
    int64_t wait = safe > rest ? safe : rest;
    int64_t soonest = options.before_kernel ? 1 : SOONEST_MS;
    return wait > soonest ? wait : soonest;
}

int64_t memory_kills(void) {
    return kills;
}
