package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.local.LayerManifest.Item;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes a folder of the host hold a layer, through the guest's {@code lay-out} mode. lay_out.c has the format. */
final class LayerWriter {
    private static final int BUFFER_BYTES = 64 << 10;

    /**
     * What to write.
     *
     * @param base what the folder starts from
     * @param source another folder that holds the base, to take hard links from; null if the folder itself holds it
     */
    record Job(
            Path folder,
            LayerManifest wanted,
            LayerManifest base,
            @Nullable Path source) {}

    private final Process process;
    private final Layer layer;
    private final BooleanSupplier abandoned;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int buffered;

    private LayerWriter(Process process, Layer layer, BooleanSupplier abandoned) {
        this.process = process;
        this.layer = layer;
        this.abandoned = abandoned;
    }

    /** Writes as the user, or as the JVM's own for 0. After a failure the folder holds nothing of use. */
    static void write(Path launcher, int user, Layer layer, Job job, BooleanSupplier abandoned) throws IOException {
        List<String> line = new ArrayList<>(
                List.of(launcher.toString(), "lay-out", job.folder().toString(), Integer.toString(user)));
        if (job.source() != null) {
            line.add(job.source().toString());
        }
        Process process = Launcher.spawn(line);
        try {
            new LayerWriter(process, layer, abandoned).send(job);
            Launcher.finish(process);
        } finally {
            // The folder cannot be removed while something is still writing in it.
            if (process.isAlive()) {
                process.destroyForcibly().onExit().join();
            }
        }
    }

    private void send(Job job) throws IOException {
        LayerManifest present = job.source() == null ? job.base() : LayerManifest.EMPTY;
        for (Item item : present.itemsNotIn(job.wanted())) {
            step('r', item.path(), 0, "");
        }
        sendFolders(present, job.wanted());
        Iterator<Item> added = job.wanted().itemsNotIn(job.base()).iterator();
        int nextAdded = added.hasNext() ? added.next().index() : -1;
        for (Item item : job.wanted().items()) {
            if (item.index() == nextAdded) {
                put(item);
                nextAdded = added.hasNext() ? added.next().index() : -1;
            } else if (job.source() != null) {
                step('h', item.path(), 0, "");
            }
        }
        flush();
        process.getOutputStream().close();
    }

    private void sendFolders(LayerManifest present, LayerManifest wanted) throws IOException {
        for (String folder : present.folders().descendingKeySet()) {
            if (!wanted.folders().containsKey(folder)) {
                step('x', folder, 0, "");
            }
        }
        for (Map.Entry<String, Integer> folder : wanted.folders().entrySet()) {
            if (!folder.getValue().equals(present.folders().get(folder.getKey()))) {
                step('d', folder.getKey(), folder.getValue(), "");
            }
        }
    }

    private void put(Item item) throws IOException {
        if (item.isLink()) {
            step('l', item.path(), 0, item.content().toString());
            return;
        }
        step('f', item.path(), item.mode(), Long.toString(item.size()));
        // A SandboxFile holds its source to the size, so no byte of a file is ever taken for a step.
        SandboxFile file =
                SandboxFile.of(item.path(), item.size(), layer.entries().get(item.index())::open);
        try (InputStream content = file.open()) {
            for (int count = 0; count >= 0; count = content.read(buffer, buffered, buffer.length - buffered)) {
                buffered += count;
                if (buffered == buffer.length) {
                    flush();
                }
            }
        }
    }

    private void step(char letter, String path, int mode, String detail) throws IOException {
        byte[] step = (letter + "/" + path + '\0' + mode + '\0' + detail + '\0').getBytes(UTF_8);
        if (step.length > buffer.length - buffered) {
            flush();
        }
        System.arraycopy(step, 0, buffer, buffered, step.length);
        buffered += step.length;
    }

    private void flush() throws IOException {
        if (abandoned.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the layer is no longer wanted");
        }
        try {
            OutputStream out = process.getOutputStream();
            out.write(buffer, 0, buffered);
            out.flush();
            buffered = 0;
        } catch (IOException brokenPipe) {
            Launcher.finish(process); // Its own words say why it left.
            throw brokenPipe;
        }
    }
}
