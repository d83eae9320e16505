package dev.rivumi.runtime.trees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** A listing stamps only files that were asked about, and no file's name can change the stamp of another. */
public final class ListingInvariants {
    private ListingInvariants() {}

    public static void check(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        FileStamp.parse(text, List.of("/a", "/b c")).forEach((path, stamp) -> {
            assertThat(path).isIn("/a", "/b c");
            assertThat(text).contains("at " + stamp.modified() + " " + path, stamp.checksum() + " " + path);
        });

        String odd = "/b" + text.replace("\n", "");
        String honest = "at noon /a\nat night " + odd + "\n1 2 /a\n3 4 " + odd + "\n";
        assertThat(FileStamp.parse(honest, List.of("/a", odd)))
                .isEqualTo(Map.of("/a", new FileStamp("noon", "1 2"), odd, new FileStamp("night", "3 4")));
    }
}
