package dev.rivumi.testkit.sandbox;

import java.util.concurrent.CountDownLatch;

/** What a command does in a {@link FakeSandbox}. */
@FunctionalInterface
public interface FakeProgram {
    /**
     * Runs on a thread of its own, which is interrupted when the command is killed. An exception is a crash: status 1,
     * with the exception on standard error. An {@link AssertionError} also fails {@link FakeProvider#close()}.
     *
     * @return the exit status
     */
    int run(FakeProcess process) throws Exception;

    /** Returns a program that prints this to standard output and exits. */
    static FakeProgram exit(int exitCode, String stdout) {
        return process -> {
            process.print(stdout);
            return exitCode;
        };
    }

    /** Returns a program that runs until it is killed. */
    static FakeProgram hang() {
        return process -> {
            new CountDownLatch(1).await();
            return 0;
        };
    }
}
