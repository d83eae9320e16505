package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Optional;
import okio.Buffer;
import okio.BufferedSource;

/**
 * What the first message of a TLS connection says about the server that it wants.
 *
 * @param encrypted whether it carries an encrypted hello, in which the real name may differ
 */
record ClientHello(Optional<String> serverName, boolean encrypted) {
    private static final int FIRST_RECORD_TYPE = 20;
    private static final int HANDSHAKE_RECORD = 22;
    private static final int LAST_RECORD_TYPE = 24;
    private static final int CLIENT_HELLO = 1;
    private static final int SERVER_NAME = 0;
    private static final int ENCRYPTED_CLIENT_HELLO = 0xfe0d;
    private static final int VERSION_AND_RANDOM_BYTES = 34;
    /** Post-quantum key shares bring a real one to about 2 KB. */
    private static final int MAX_WIRE_BYTES = 64 << 10;

    /** Whether a stream that starts with this byte could be TLS. Servers skip some records before a hello. */
    static boolean mayStartWith(byte first) {
        return first >= FIRST_RECORD_TYPE && first <= LAST_RECORD_TYPE;
    }

    /**
     * Reads a hello, however it is split into records.
     *
     * @throws ProtocolException if it is malformed, ambiguous or too long
     * @throws EOFException if the stream ends first
     */
    static ClientHello read(BufferedSource source) throws IOException {
        Buffer handshake = new Buffer();
        long wireBytes = 0;
        while (handshake.size() < 4 || handshake.size() < 4 + (handshake.peek().readInt() & 0xff_ffff)) {
            require(source.readByte() == HANDSHAKE_RECORD);
            source.skip(2);
            int length = source.readShort() & 0xffff;
            wireBytes += 5 + length;
            require(length > 0 && wireBytes <= MAX_WIRE_BYTES);
            source.readFully(handshake, length);
        }
        try {
            require(handshake.readByte() == CLIENT_HELLO);
            Buffer hello = vector(handshake, 3);
            require(handshake.exhausted());
            return parse(hello);
        } catch (EOFException e) {
            throw malformed();
        }
    }

    private static ClientHello parse(Buffer hello) throws IOException {
        hello.skip(VERSION_AND_RANDOM_BYTES);
        vector(hello, 1); // session id
        vector(hello, 2); // cipher suites
        vector(hello, 1); // compression methods
        Buffer extensions = hello.exhausted() ? new Buffer() : vector(hello, 2);
        require(hello.exhausted());
        Optional<String> name = Optional.empty();
        boolean encrypted = false;
        while (!extensions.exhausted()) {
            int type = extensions.readShort() & 0xffff;
            Buffer data = vector(extensions, 2);
            encrypted |= type == ENCRYPTED_CLIENT_HELLO;
            if (type == SERVER_NAME) {
                // With two names, the server might pick the one that was not checked.
                Buffer names = vector(data, 2);
                require(name.isEmpty() && names.readByte() == 0);
                name = Optional.of(vector(names, 2).readString(ISO_8859_1));
                require(names.exhausted() && data.exhausted());
            }
        }
        return new ClientHello(name, encrypted);
    }

    private static Buffer vector(Buffer from, int lengthBytes) throws EOFException {
        long length = 0;
        for (int i = 0; i < lengthBytes; i++) {
            length = length << 8 | (from.readByte() & 0xff);
        }
        Buffer vector = new Buffer();
        from.readFully(vector, length);
        return vector;
    }

    private static void require(boolean condition) throws ProtocolException {
        if (!condition) {
            throw malformed();
        }
    }

    private static ProtocolException malformed() {
        return new ProtocolException("Malformed TLS ClientHello");
    }
}
