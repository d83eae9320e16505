package dev.rivumi.sandbox.guest;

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

    /** Login scripts may print around an answer. */
    private static final Pattern ANSWER = Pattern.compile("(?m)^courier (\\w{1,8})$");

    private final RemoteMachine machine;
    private final String home = "/var/tmp/rivumi-" + UUID.randomUUID();
    private final String guest = home + "/guest";
    private final String parcels = home + "/stream";
    private volatile boolean closed;
    private volatile String failure = "";

    RemoteMachineStreams(RemoteMachine machine) {
        this.machine = machine;
    }

    InputStream fromGuest() {
        return new InputStream() {
            private InputStream parcel = InputStream.nullInputStream();
            private long taken;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    while (length > 0 && parcel.available() == 0 && !closed) {
                        if (taken == 0) {
                            install();
                        }
                        parcel = new ByteArrayInputStream(take(++taken));
                    }
                } catch (IOException | RuntimeException e) {
                    throw noted(e);
                }
                return parcel.read(into, offset, length);
            }

            @Override
            public void close() {
                closed = true;
            }
        };
    }

    OutputStream toGuest() {
        return new OutputStream() {
            private long given;

            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                String name = "in-" + ++given;
                try {
                    machine.upload().write(parcels + "/" + name, Arrays.copyOfRange(bytes, offset, offset + length));
                    askCourier("give " + name);
                } catch (IOException | RuntimeException e) {
                    throw noted(e);
                }
            }
        };
    }

    /** Returns why the stream broke, if it has. */
    String failure() {
        return failure;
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
