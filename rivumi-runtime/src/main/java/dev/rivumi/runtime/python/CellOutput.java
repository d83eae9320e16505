package dev.rivumi.runtime.python;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Output;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/**
 * Sorts an interpreter's two streams into one cell's text and reply. Either stream can overtake the other, so a cell is
 * over only once its reply has come on the one and its mark on the other. Bytes are held as one character each.
 */
final class CellOutput implements Command.OutputListener {
    private static final int MAX_TEXT_BYTES = 64 << 10;

    private Output.Collector text = Output.collector(MAX_TEXT_BYTES);
    private StringBuilder reply = new StringBuilder();
    private String mark = "";
    private String mayBeMark = "";
    private boolean marked = true;
    private boolean replied;
    private boolean broken;

    synchronized String newMark() {
        mark = UUID.randomUUID().toString();
        marked = false;
        return mark;
    }

    @Override
    public synchronized void onOutput(boolean stderr, byte[] bytes) {
        String piece = new String(bytes, ISO_8859_1);
        if (stderr) {
            addText(mayBeMark + piece);
        } else if (replied || reply.length() + piece.length() > CellReply.MAX_BYTES) {
            broken = true;
        } else {
            reply.append(piece);
            replied = piece.endsWith("\n");
        }
        if (isOver()) {
            notifyAll();
        }
    }

    /** Notes that the interpreter has gone. */
    synchronized void end() {
        broken = true;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    synchronized boolean awaitOver(Duration longest) throws InterruptedException {
        if (!isOver()) {
            wait(longest.toMillis());
        }
        return isOver();
    }

    synchronized Optional<String> takeReply() {
        Optional<String> line = replied && marked ? Optional.of(reply.toString().strip()) : Optional.empty();
        reply = new StringBuilder();
        replied = false;
        return line;
    }

    synchronized String takeText() {
        keep(mayBeMark);
        mayBeMark = "";
        String taken = text.toOutput().text();
        text = Output.collector(MAX_TEXT_BYTES);
        return taken;
    }

    private boolean isOver() {
        return broken || (replied && marked);
    }

    private void addText(String bytes) {
        marked |= bytes.contains(mark);
        int held = marked ? 0 : Math.min(bytes.length(), mark.length());
        keep(bytes.substring(0, bytes.length() - held).replace(mark, ""));
        mayBeMark = bytes.substring(bytes.length() - held);
    }

    private void keep(String bytes) {
        text.add(bytes.getBytes(ISO_8859_1), 0, bytes.length());
    }
}
