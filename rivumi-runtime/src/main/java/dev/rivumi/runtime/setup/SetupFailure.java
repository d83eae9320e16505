package dev.rivumi.runtime.setup;

import dev.rivumi.run.UntrustedText;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.SandboxException;

/** Marks a {@link SandboxException} as the fault of an environment's own commands, and not of the backend. */
public final class SetupFailure extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int TAIL_CHARS = 1_500;

    private SetupFailure() {
        super("The environment's set-up or one of its services failed.", null, false, false);
    }

    public static SandboxException saying(String message) {
        return new SandboxException(SandboxException.Kind.FAILED, message, new SetupFailure());
    }

    /** Follows the message with the end of what the command printed. */
    public static SandboxException saying(String message, CommandResult ran) {
        return saying(message + " Its output ends: " + (tail(ran.stdout()) + " " + tail(ran.stderr())).strip());
    }

    public static boolean caused(Throwable failure) {
        return failure.getCause() instanceof SetupFailure;
    }

    private static String tail(Output output) {
        String text = output.text().strip();
        int characters = text.codePointCount(0, text.length());
        return UntrustedText.line(text.substring(text.offsetByCodePoints(0, Math.max(0, characters - TAIL_CHARS))));
    }
}
