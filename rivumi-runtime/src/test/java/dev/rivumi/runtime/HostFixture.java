package dev.rivumi.runtime;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** Hosts on a fake backend and a scripted model, closed after each test. */
abstract class HostFixture {
    static final String KEY = "sk-made-up-provider-key-0123456789";
    static final String[] PYTEST = {"python3", "-m", "pytest", "-q"};
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Fixes the one file of {@link #request}. */
    static final Agent FIXER = context -> {
        context.sandbox().write(List.of(SandboxFile.of("src/a.txt", "fixed\n")));
        return AgentOutcome.answered("done");
    };

    private static final OkHttpClient CLIENT = new OkHttpClient.Builder()
            .retryOnConnectionFailure(false)
            .readTimeout(PATIENCE)
            .build();

    final FakeProvider provider = new FakeProvider().onCommand("python3", FakeProgram.exit(0, "1 passed\n"));
    final ScriptedModel model = ScriptedModel.start().otherwise(Reply.text("hi").withUsage(10, 2));
    private final List<Rivumi> hosts = new ArrayList<>();

    @AfterEach
    void closeHosts() throws Exception {
        provider.heal();
        try (provider;
                model) {
            hosts.forEach(Rivumi::close);
        } finally {
            afterHosts();
        }
    }

    void afterHosts() throws Exception {}

    Rivumi.Builder host(Agent agent) {
        return Rivumi.builder()
                .model(Model.openAi(KEY, "m").withBaseUrl(model.baseUrl().toString()))
                .agent(agent)
                .backend(provider)
                .drainTimeout(Duration.ZERO);
    }

    Rivumi start(Agent agent) {
        return start(host(agent));
    }

    Rivumi start(Rivumi.Builder builder) {
        Rivumi rivumi = builder.build();
        hosts.add(rivumi);
        return rivumi;
    }

    static RunRequest.Builder request(Rivumi rivumi) {
        return request(rivumi, "Fix it.");
    }

    static RunRequest.Builder request(Rivumi rivumi, String instruction) {
        return rivumi.request(instruction).file("src/a.txt", "broken\n").allow("src/**");
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10));
    }

    static List<RunEvent> events(RunHandle run) {
        List<RunEvent> events = new ArrayList<>();
        run.follow(0, events::add);
        return events;
    }

    static int callModel(AgentContext context) throws IOException {
        return callModel(context.gatewayUrl(), context.token());
    }

    /** Returns the status of one streamed model call. */
    static int callModel(URI gateway, String token) throws IOException {
        Request request = new Request.Builder()
                .url(gateway + "/chat/completions")
                .header("Authorization", "Bearer " + token)
                .header("Connection", "close")
                .post(RequestBody.create(
                        "{\"model\":\"m\",\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"hi\"}]}",
                        MediaType.get("application/json")))
                .build();
        try (Response response = CLIENT.newCall(request).execute()) {
            response.body().string();
            return response.code();
        }
    }

    interface Advice {
        Object call(String method, Object[] arguments, Callable<Object> real) throws Exception;
    }

    /** Returns the target, with each call to it going through the advice. */
    static <T> T around(Class<T> type, T target, Advice advice) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            try {
                return advice.call(method.getName(), arguments, () -> method.invoke(target, arguments));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Returns the backend, with each call to one of its sandboxes going through the advice. */
    SandboxProvider aroundSandboxes(Advice advice) {
        return around(
                SandboxProvider.class,
                provider,
                (method, arguments, real) ->
                        method.equals("create") ? around(Sandbox.class, (Sandbox) real.call(), advice) : real.call());
    }

    /** An agent that waits in each run until the test lets that run go on. */
    static final class Turnstile implements Agent {
        record Visit(AgentContext context, CountDownLatch gate) {
            void release() {
                gate.countDown();
            }
        }

        final BlockingQueue<Visit> visits = new LinkedBlockingQueue<>();

        @Override
        public AgentOutcome run(AgentContext context) throws Exception {
            Visit visit = new Visit(context, new CountDownLatch(1));
            visits.add(visit);
            visit.gate().await();
            return FIXER.run(context);
        }

        Visit next() throws InterruptedException {
            Visit visit = visits.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (visit == null) {
                throw new AssertionError("No run reached its agent.");
            }
            return visit;
        }
    }
}
