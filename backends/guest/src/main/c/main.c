/* Rivumi's guest: the static program that supervises a sandbox. docs/guest.md describes it. */
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "commands/keeper.h"
#include "confinement/confine.h"
#include "confinement/landlock.h"
#include "modes.h"
#include "options.h"

/* Runs a program where it cannot read or, given Landlock's scopes, signal its caller. */
static int isolate(char **argv) {
    if (!argv[0]) fail(EXIT_GUEST_FAILED, "isolate needs a program");
    confine_hide();
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs");
    int fence = landlock_fence();
    if (fence < 0) fail(EXIT_GUEST_FAILED, "cannot isolate %s: this kernel has no Landlock", argv[0]);
    keep(&(struct job){.argv = argv, .environment = environ, .fence = fence, .ruleset = fence}, getppid());
}

/* Confines itself as it would a command, and becomes the program. Given none, says what it could apply. */
static int confine(char **words) {
    char **argv = options_parse(words);
    uint32_t applied = confine_process();
    int ruleset = landlock_files();
    if (argv[0]) confine_and_execute(ruleset, argv);
    landlock_enter(ruleset);
    printf("no_new_privileges%s%s%s\n", applied & HAS_NON_ROOT ? " non_root" : "", ruleset >= 0 ? " landlock" : "",
           applied & HAS_SECCOMP ? " seccomp" : "");
    return 0;
}

int main(int count, char **words) {
    const char *mode = count > 1 ? words[1] : "";
    if (!strcmp(mode, "serve")) return serve(words[0]);
    if (!strcmp(mode, "isolate")) return isolate(words + 2);
    if (!strcmp(mode, "confine")) return confine(words + 2);
    if (!strcmp(mode, "hold")) return hold(words + 2);
    if (!strcmp(mode, "courier")) return courier(words[0], words + 2);
    if (!strcmp(mode, "pod")) return pod(words + 2);
    if (!strcmp(mode, "init")) return init(words[0], words + 2);
    if (!strcmp(mode, "launch")) return launch(words + 2);
    if (!strcmp(mode, "lay-out")) return lay_out(words + 2);
    if (!strcmp(mode, "erase")) return erase(words + 2);
    if (!strcmp(mode, "build-id")) return puts(BUILD_ID) < 0;
    fail(EXIT_GUEST_FAILED, "expected serve, isolate, confine, hold, courier, pod, init, launch, lay-out, erase or build-id");
}
