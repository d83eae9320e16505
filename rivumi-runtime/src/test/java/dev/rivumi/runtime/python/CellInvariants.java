package dev.rivumi.runtime.python;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.PythonResult;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;

/** What must hold whatever a Python session sends, and however that is cut into pieces. */
public final class CellInvariants {
    private CellInvariants() {}

    /** The first byte gives the size of the pieces. */
    public static void check(byte[] input) {
        if (input.length == 0 || input.length > 8_000) {
            return;
        }
        int pieceBytes = 1 + Byte.toUnsignedInt(input[0]);
        byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
        String text = new String(bytes, UTF_8);

        Cell hostile = cell(bytes, (text + "\n").getBytes(UTF_8), pieceBytes);
        assertThat(hostile.text())
                .isEqualTo(cell(bytes, new byte[0], Integer.MAX_VALUE).text());
        hostile.reply().ifPresent(reply -> {
            assertThat(reply.images()).hasSizeLessThanOrEqualTo(CellReply.MAX_IMAGES);
            reply.images().forEach(PythonResult.Image::bytes);
        });

        String field = Base64.getEncoder().encodeToString(bytes);
        CellReply honest = cell(bytes, (field + ",," + field + "\n").getBytes(UTF_8), pieceBytes)
                .reply()
                .orElseThrow();
        assertThat(honest.value().orElse("")).isEqualTo(text);
        assertThat(honest.error()).isEmpty();
        assertThat(honest.images()).containsExactly(new PythonResult.Image(field));
    }

    private record Cell(String text, Optional<CellReply> reply) {}

    private static Cell cell(byte[] printed, byte[] reply, int pieceBytes) {
        CellOutput output = new CellOutput();
        String mark = output.newMark();
        send(output, false, reply, pieceBytes);
        send(output, true, printed, pieceBytes);
        send(output, true, mark.getBytes(UTF_8), pieceBytes);
        Cell cell = new Cell(output.takeText(), output.takeReply().flatMap(CellReply::parse));
        assertThat(cell.text()).doesNotContain(mark);
        return cell;
    }

    private static void send(CellOutput output, boolean stderr, byte[] bytes, int pieceBytes) {
        for (int at = 0; at < bytes.length; at += pieceBytes) {
            output.onOutput(stderr, Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + pieceBytes)));
        }
    }
}
