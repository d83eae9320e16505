package dev.rivumi.gateway.egress;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Optional;
import okio.Buffer;

/** Any bytes are read or cleanly refused, and a hello reads the same however it is cut into records. */
public final class ClientHelloFuzzer {
    private ClientHelloFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        read(new Buffer().write(input));
        if (input.length <= 8_000) {
            byte[] hello =
                    new Buffer().writeInt(1 << 24 | input.length).write(input).readByteArray();
            if (!read(inRecordsOf(hello.length, hello)).equals(read(inRecordsOf(3, hello)))) {
                throw new AssertionError("The records' sizes changed the reading.");
            }
        }
    }

    static Buffer inRecordsOf(int size, byte[] handshake) {
        Buffer wire = new Buffer();
        for (int at = 0; at < handshake.length; at += size) {
            int count = Math.min(size, handshake.length - at);
            wire.writeByte(22).writeShort(0x0301).writeShort(count).write(handshake, at, count);
        }
        return wire;
    }

    static Optional<ClientHello> read(Buffer wire) {
        try {
            return Optional.of(ClientHello.read(wire));
        } catch (ProtocolException | EOFException refused) {
            return Optional.empty();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
