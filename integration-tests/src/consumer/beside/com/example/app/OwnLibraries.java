package com.example.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.client.RivumiClient;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.server.RivumiServer;
import dev.rivumi.testkit.FakeRuns;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

/** The application's libraries work, and so do Rivumi's other modules on them. */
class OwnLibraries {
    private static final String KEY = "made-up-key-of-the-application-0123456789";

    record Point(int x) {}

    @Test
    void jettyServesBesideASandbox() throws Exception {
        Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        jetty.start();
        Request request = new Request.Builder().url(jetty.getURI().toURL()).build();
        try (Rivumi rivumi = Rivumi.builder().build();
                Sandbox sandbox = rivumi.openSandbox();
                Response response = new OkHttpClient().newCall(request).execute()) {
            assertTrue(sandbox.run(Command.of("true")).succeeded());
            assertEquals("Jetty(" + Server.getVersion() + ")", response.header("Server"));
        } finally {
            jetty.stop();
        }
    }

    @Test
    void jacksonBinds() throws Exception {
        ObjectMapper mapper = new ObjectMapper().findAndRegisterModules();

        assertEquals(new Point(1), mapper.readValue(mapper.writeValueAsString(new Point(1)), Point.class));
    }

    @Test
    void theClientFollowsARunOnTheServer() throws Exception {
        List<RunEvent> events = new ArrayList<>();
        try (FakeRuns runs = new FakeRuns();
                RivumiServer server = RivumiServer.builder(runs).key("app", KEY).port(0).start();
                Runs client = RivumiClient.builder(server.url(), KEY).httpClient(new OkHttpClient()).build()) {
            runs.enqueue(FakeRuns.result(RunReason.UNCHECKED).build());

            RunResult result = client.submit(client.request("Look.").file("a", "").build()).follow(0, events::add);

            assertEquals(RunReason.UNCHECKED, result.reason().orElseThrow());
            assertTrue(events.size() > 1);
        }
    }

    @Test
    void theKubernetesClientReadsAndWritesAPod() {
        KubernetesSerialization serialization = new KubernetesSerialization();

        Pod pod = serialization.unmarshal("kind: Pod\napiVersion: v1\nmetadata: {name: a}", Pod.class);

        assertTrue(serialization.asJson(pod).contains("\"name\":\"a\""));
    }
}
