package dev.rivumi.sandbox.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Paths as the guest takes and gives them, and what it can say is wrong with one. */
final class GuestPaths {
    /** Linux's limit on a path, without its NUL. */
    static final int MAX_BYTES = 4095;

    static final int ENOENT = 2;
    static final int EFBIG = 27;
    static final int ENAMETOOLONG = 36;

    /** A byte that is not valid UTF-8 is carried in a string as this plus its value. */
    private static final int ESCAPE = 0xDC00;

    private GuestPaths() {}

    /** Returns the path from the root, with no empty or "." part. */
    static String absolute(String path) {
        StringBuilder absolute = new StringBuilder(path.startsWith("/") ? "" : Sandbox.WORKSPACE);
        for (String name : path.split("/", -1)) {
            if (name.equals("..") || name.indexOf('\0') >= 0) {
                throw failure(Kind.BAD_PATH, "use", path, "a path must not hold '..' or NUL");
            }
            if (!name.isEmpty() && !name.equals(".")) {
                absolute.append('/').append(name);
            }
        }
        String result = absolute.length() == 0 ? "/" : absolute.toString();
        if (tooLong(result)) {
            throw failure(ENAMETOOLONG, "use", path);
        }
        return result;
    }

    static boolean tooLong(String path) {
        return path.length() * 3L > MAX_BYTES && encode(path).length > MAX_BYTES;
    }

    static byte[] encode(String text) {
        ByteArrayOutputStream escaped = new ByteArrayOutputStream();
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit >= ESCAPE + 0x80
                    && unit <= ESCAPE + 0xFF
                    && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
                escaped.writeBytes(text.substring(start, i).getBytes(UTF_8));
                escaped.write(unit - ESCAPE);
                start = i + 1;
            }
        }
        escaped.writeBytes(text.substring(start).getBytes(UTF_8));
        return escaped.toByteArray();
    }

    static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf(0xFFFD) < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    /** Explains an errno, which has the same number on both of the guest's architectures. */
    static SandboxException failure(int errno, String action, String path) {
        return switch (errno) {
            case ENOENT -> failure(Kind.NOT_FOUND, action, path, "it does not exist");
            case 1, 13 -> failure(Kind.BAD_PATH, action, path, "permission is denied");
            case 6, 11, 19 -> failure(Kind.BAD_PATH, action, path, "it is not a regular file");
            case 16, 30 -> failure(Kind.BAD_PATH, action, path, "it is read-only");
            case 20 -> failure(Kind.BAD_PATH, action, path, "a part of it is a link or a file, not a folder");
            case 21, 39 -> failure(Kind.BAD_PATH, action, path, "it is a folder");
            case 40 -> failure(Kind.BAD_PATH, action, path, "it is a link, and links are not followed");
            case ENAMETOOLONG -> failure(Kind.BAD_PATH, action, path, "the name is too long");
            case 12, EFBIG, 28, 122 ->
                failure(Kind.LIMIT_EXCEEDED, action, path, "the sandbox's disk is full. Raise its disk limit");
            default -> failure(Kind.FAILED, action, path, "the guest reported errno " + errno);
        };
    }

    static SandboxException failure(Kind kind, String action, String path, String why) {
        return new SandboxException(kind, "Cannot " + action + " '" + SandboxTexts.printable(path) + "': " + why + ".");
    }
}
