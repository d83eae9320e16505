package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries a guest's stream to and from a {@link RemoteMachine} in parcels, which are files. The guest's {@code
 * courier.c} is the other half. The first read installs the guest, so that the connector's patience and its answer to
 * an interrupt cover that too.
 */
final class RemoteMachineStreams {
    /** How long one call waits on the machine for the guest to speak. Many services end a call after 30 s. */
    private static final int WAIT_MILLIS = 20_000;

    /** As in {@code courier.c}. */
    private static final int MAX_PARCEL_BYTES = 4 << 20;

    /** Login scripts may print around an answer. */
    private static final Pattern ANSWER = Pattern.compile("(?m)^courier (\\w{1,8})$");

    private final RemoteMachine machine;
    private final String home = "/var/tmp/rivumi-" + UUID.randomUUID();
    private final String guest = home + "/guest";
    private final String parcels = home + "/stream";
    private InputStream unread = InputStream.nullInputStream();
    private long taken;
    private long given;
    private volatile boolean closed;
    private volatile String failure = "";

    RemoteMachineStreams(RemoteMachine machine) {
        this.machine = machine;
    }

    InputStream fromGuest() {
        return ByteStreams.input(this::read, () -> closed = true);
    }

    OutputStream toGuest() {
        return ByteStreams.output(this::give, () -> {});
    }

    /** Returns why the stream broke, if it has. */
    String failure() {
        return failure;
    }

    private int read(byte[] into, int offset, int length) throws IOException {
        try {
            while (unread.available() == 0 && !closed) {
                if (taken == 0) {
                    install();
                }
                unread = new ByteArrayInputStream(take(++taken));
            }
        } catch (IOException | RuntimeException e) {
            throw noted(e);
        }
        return unread.read(into, offset, length);
    }

    private void give(byte[] bytes, int offset, int length) throws IOException {
        String name = "in-" + ++given;
        try {
            machine.upload().write(parcels + "/" + name, Arrays.copyOfRange(bytes, offset, offset + length));
            askCourier("give " + name);
        } catch (IOException | RuntimeException e) {
            throw noted(e);
        }
    }

    private void install() throws IOException {
        String architecture = ask("umask 022 && mkdir -p /var/tmp && mkdir " + home + " && mkdir -m 700 " + parcels
                + " && echo courier $(uname -m)");
        // Uploads may belong to another user than scripts do, so the program is a script's own copy.
        String upload = parcels + "/guest";
        machine.upload().write(upload, Guest.binary(architecture));
        ask("cat " + upload + " >" + guest + " && chmod 555 " + guest + " && " + courier("start"));
    }

    private byte[] take(long number) throws IOException {
        int size = Integer.parseInt(askCourier("take out-" + number + " out-" + (number - 1) + " " + WAIT_MILLIS));
        if (size > MAX_PARCEL_BYTES) {
            throw new IOException("the machine offered a file of " + size + " bytes, which the guest never writes");
        }
        byte[] parcel = size == 0 ? new byte[0] : machine.download().read(parcels + "/out-" + number);
        if (parcel.length != size) {
            throw new IOException("a download of " + size + " bytes came with " + parcel.length);
        }
        return parcel;
    }

    private String askCourier(String request) throws IOException {
        return ask(courier(request));
    }

    private String courier(String request) {
        return guest + " courier " + parcels + " " + request;
    }

    private String ask(String script) throws IOException {
        String printed = machine.exec().run("exec 2>&1; " + script);
        Matcher answer = ANSWER.matcher(printed);
        if (!answer.find()) {
            throw new IOException(printed.isBlank() ? "a script on the machine printed nothing" : printed.strip());
        }
        return answer.group(1);
    }

    private IOException noted(Exception cause) {
        failure = cause.getMessage() != null ? cause.getMessage() : cause.toString();
        return new IOException(cause);
    }
}
