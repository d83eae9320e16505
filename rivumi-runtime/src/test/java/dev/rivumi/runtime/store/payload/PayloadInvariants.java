package dev.rivumi.runtime.store.payload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Spool;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A stored request, in either layout, is refused or means the same once it has been written again. */
public final class PayloadInvariants {
    private PayloadInvariants() {}

    public static void checkFields(byte[] payload) throws IOException {
        RequestFields fields;
        try {
            fields = RequestFields.read(stream(payload));
        } catch (IOException refused) {
            return;
        }
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        fields.write(new DataOutputStream(written));
        RequestFields again = RequestFields.read(stream(written.toByteArray()));
        assertThat(again.names()).isEqualTo(fields.names());
        fields.names().forEach(name -> assertThat(again.lists(name)).isEqualTo(fields.lists(name)));
    }

    public static void checkFirstFormat(byte[] payload) throws IOException {
        try (Spool spool = new Spool()) {
            StoredRequest request;
            try {
                request = FirstRequestFormat.read(stream(payload), spool);
            } catch (IOException | IllegalArgumentException refused) {
                return;
            }
            ByteArrayOutputStream written = new ByteArrayOutputStream();
            FirstRequestFormat.write(request, new DataOutputStream(written));
            DataInputStream again = stream(written.toByteArray());
            assertThat(again.read()).isEqualTo(FirstRequestFormat.VERSION);
            assertThat(FirstRequestFormat.read(again, spool).digest()).isEqualTo(request.digest());
        }
    }

    private static DataInputStream stream(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }
}
