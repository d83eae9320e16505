package dev.rivumi.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Any bytes are refused, or are a request whose body is no longer than they are. */
public final class ModelRequestInvariants {
    private ModelRequestInvariants() {}

    public static void check(byte[] bytes) {
        try {
            ModelRequest request =
                    ModelRequestReader.read(new ByteArrayInputStream(bytes), OutputStream.nullOutputStream());
            assertThat(request.body()).hasSizeLessThan(bytes.length);
        } catch (IOException refused) {
            // Most inputs are not a request.
        }
    }
}
