package dev.rivumi.bench.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The engine's exec, by its three API calls on a bare socket, so that no client's start-up counts against it. */
final class EngineExec {
    private static final Pattern ID = Pattern.compile("\"Id\":\"(\\w+)\"");

    private final UnixDomainSocketAddress engine;

    EngineExec(Path socket) {
        engine = UnixDomainSocketAddress.of(socket);
    }

    void runTrue(String container) throws IOException {
        String created = call(
                "POST /containers/" + container + "/exec",
                "{\"Cmd\":[\"true\"],\"AttachStdout\":true,\"AttachStderr\":true}");
        Matcher id = ID.matcher(created);
        if (!id.find()) {
            throw new IOException("The engine refused the exec: " + created);
        }
        call("POST /exec/" + id.group(1) + "/start", "{}");
        String state = call("GET /exec/" + id.group(1) + "/json", "");
        if (!state.contains("\"ExitCode\":0")) {
            throw new IOException("The exec failed: " + state);
        }
    }

    private String call(String target, String json) throws IOException {
        try (SocketChannel channel = SocketChannel.open(engine)) {
            String request = target + " HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: " + json.length()
                    + "\r\n\r\n" + json;
            Channels.newOutputStream(channel).write(request.getBytes(UTF_8));
            return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
        }
    }
}
