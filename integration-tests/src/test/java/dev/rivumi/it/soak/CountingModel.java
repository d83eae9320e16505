package dev.rivumi.it.soak;

import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The model's provider. It keeps its own account of each run's calls, which owes nothing to the hosts. */
final class CountingModel implements AutoCloseable {
    private static final Pattern SCENARIO_RUN_SANDBOX = Pattern.compile("\"([A-Z_]+) ([-\\w]+) ([-\\w]+)\"");

    private final Map<String, List<String>> callers = new ConcurrentHashMap<>();
    private final ScriptedModel model = ScriptedModel.start().otherwise(Reply.from(this::reply));

    String url() {
        return model.baseUrl().toString();
    }

    /** Returns the sandbox that each of a run's calls came from. */
    List<String> callsOf(String runId) {
        return callers.getOrDefault(runId, List.of());
    }

    @Override
    public void close() {
        model.close();
    }

    private Reply reply(ModelRequest request) {
        MatchResult call = SCENARIO_RUN_SANDBOX
                .matcher(request.body())
                .results()
                .findFirst()
                .orElseThrow();
        callers.computeIfAbsent(call.group(2), run -> new CopyOnWriteArrayList<>())
                .add(call.group(3));
        return switch (RunScenario.valueOf(call.group(1))) {
            case PROVIDER_REFUSES -> Reply.error(500, "Out of order.");
            case PROVIDER_HANGS_UP -> Reply.text("Fine.").withFault(Fault.disconnect(Fault.Point.MID_EVENT));
            default -> Reply.text("Fine.");
        };
    }
}
