/* The ways to start the guest. Each takes the words after its name, and returns an exit status if it returns. */
#pragma once

/* Supervises a sandbox, speaking the protocol on standard input and output. */
int serve(const char *guest_path);

/* Keeps a container alive for a supervisor that is started in it later. */
int hold(char **words);

/* Tells a `hold` process, if there is one, to end when this process does. */
void hold_attach(void);

/* Starts a supervisor, and moves its stream through files, for a machine that offers no stream. */
int courier(char *guest_path, char **words);

/* Reports on a pod and its network, or is the canary that one tries to reach. */
int pod(char **words);

/* Is a virtual machine's first process, and starts a supervisor. */
int init(const char *guest_path, char **words);

/* Runs on the host, and prepares the process that becomes bubblewrap. */
int launch(char **words);

/* Runs on the host, and writes a layer's files into a folder. */
int lay_out(char **words);

/* Runs on the host, and removes a folder of layers. */
int erase(char **words);
