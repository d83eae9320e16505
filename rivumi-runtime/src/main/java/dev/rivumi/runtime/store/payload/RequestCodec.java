package dev.rivumi.runtime.store.payload;

import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What is stored of a request. A new part of a request needs a line in {@link #encode} and one in {@link #decode}. Leave
 * it out where the caller did not set it, so that an earlier submission can still be repeated with its key.
 */
public final class RequestCodec {
    private RequestCodec() {}

    public static StoredRequest encode(RunRequest request) {
        RequestFields fields = new RequestFields()
                .put("instruction", request.instruction())
                .putList("model", request.model().stream().toList())
                .putList("environment", request.environment().stream().toList())
                .putList("allowedPaths", request.allowedPaths().patterns())
                .putLists("checks", request.checks())
                .putList("labelNames", List.copyOf(request.labels().keySet()))
                .putList("labelValues", List.copyOf(request.labels().values()))
                .put("maxSteps", request.limits().maxSteps())
                .put("wallTimeSeconds", request.limits().wallTime().toSeconds());
        request.limits().maxTokens().ifPresent(tokens -> fields.put("maxTokens", tokens));
        request.limits().maxCost().ifPresent(amount -> fields.put("maxCost", amount));
        if (!request.limits().checkTime().equals(request.limits().wallTime())) {
            fields.put("checkTimeSeconds", request.limits().checkTime().toSeconds());
        }
        fields.putFlag("mayChangeTests", request.mayChangeTests()).putFlag("mustFailFirst", request.mustFailFirst());
        if (!request.keep().isEmpty()) {
            fields.putList("keep", request.keep());
        }
        request.followUp().ifPresent(runId -> fields.put("followUp", runId));
        Map<String, Tree> trees = Map.of(
                "files", request.tree(), "repository", request.repository(), "hiddenFiles", request.hiddenTree());
        return new StoredRequest(fields, trees, request.warnings());
    }

    /** Holds the request to the policy of the host that will run it. */
    public static RunRequest decode(StoredRequest stored, RequestValidator validator) {
        RequestFields fields = stored.fields();
        RunRequest.Builder request =
                validator.request(fields.text("instruction").orElseThrow());
        fields.text("model").ifPresent(request::model);
        fields.text("environment").ifPresent(request::environment);
        fields.text("followUp").ifPresent(request::followUp);
        fields.list("allowedPaths").forEach(request::allow);
        fields.lists("checks").forEach(request::check);
        List<String> labels = fields.list("labelNames");
        for (int i = 0; i < labels.size(); i++) {
            request.label(labels.get(i), fields.list("labelValues").get(i));
        }
        fields.number("maxSteps").map(Math::toIntExact).ifPresent(request::maxSteps);
        fields.number("wallTimeSeconds").map(Duration::ofSeconds).ifPresent(request::wallTime);
        fields.number("checkTimeSeconds").map(Duration::ofSeconds).ifPresent(request::checkTime);
        request.mayChangeTests(fields.flag("mayChangeTests")).mustFailFirst(fields.flag("mustFailFirst"));
        fields.number("maxTokens").ifPresent(request::maxTokens);
        fields.text("maxCost").map(BigDecimal::new).ifPresent(request::maxCost);
        request.loaded(new RepositoryLoader.Loaded(stored.tree("files"), stored.tree("repository"), stored.warnings()));
        request.hidden(stored.tree("hiddenFiles"));
        fields.list("keep").forEach(request::keep);
        return request.build();
    }
}
