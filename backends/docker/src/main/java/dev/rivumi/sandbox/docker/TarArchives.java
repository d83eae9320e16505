package dev.rivumi.sandbox.docker;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.kamranzafar.jtar.TarEntry;
import org.kamranzafar.jtar.TarHeader;
import org.kamranzafar.jtar.TarOutputStream;

/** Packs what the engine is sent. */
final class TarArchives {
    private TarArchives() {}

    /** Returns an archive of programs by name, which belong to root and which nobody may change. */
    static byte[] ofPrograms(Map<String, byte[]> programs) {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarOutputStream tar = new TarOutputStream(archive)) {
            for (Map.Entry<String, byte[]> program : programs.entrySet()) {
                TarEntry entry = new TarEntry(
                        TarHeader.createHeader(program.getKey(), program.getValue().length, 0, false, 0555));
                entry.setUserName("root");
                tar.putNextEntry(entry);
                tar.write(program.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return archive.toByteArray();
    }
}
