package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.policy.HostPolicy;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the operator lets requests choose from: the agent, the models and the environments, under one policy. */
public final class OperatorCatalog {
    private final @Nullable Agent agent;
    private final List<Model> models;
    private final Map<String, PreparedEnvironment> preparedEnvironments = new LinkedHashMap<>();
    private final RequestValidator validator;

    /** @throws IllegalStateException if the parts contradict each other */
    public OperatorCatalog(
            @Nullable Agent agent,
            List<Model> models,
            Collection<Environment> environments,
            RequestPolicy policy,
            SandboxProvider provider) {
        if (agent != null && models.isEmpty()) {
            throw new IllegalStateException("An agent needs a model. Add one with model(Model.openAi(key, name)).");
        }
        this.agent = agent;
        this.models = models.stream()
                .filter(model -> policy.models().isEmpty() || policy.models().contains(model.name()))
                .toList();
        List<String> names = this.models.stream().map(Model::name).toList();
        List<String> unpriced = HostPolicy.unpriced(this.models);
        if (policy.defaultLimits().maxCost().isPresent() && !unpriced.isEmpty()) {
            throw new IllegalStateException("The policy limits the cost of runs, but " + unpriced
                    + " has no prices. Give them with Model.withPrices.");
        }
        for (Environment environment : environments) {
            preparedEnvironments.put(environment.name(), prepare(environment, provider));
        }
        requireAll("model", policy.models(), names);
        requireAll("environment", policy.environments().keySet(), preparedEnvironments.keySet());
        validator = RequestValidator.of(HostPolicy.of(policy, this.models, environments));
    }

    public RequestValidator validator() {
        return validator;
    }

    public List<Model> models() {
        return models;
    }

    public List<PreparedEnvironment> preparedEnvironments() {
        return List.copyOf(preparedEnvironments.values());
    }

    public Map<String, Set<Protection>> requiredProtections() {
        Map<String, Set<Protection>> required = new LinkedHashMap<>();
        preparedEnvironments.forEach(
                (name, prepared) -> required.put(name, prepared.agentSpec().required()));
        return required;
    }

    /** Returns the named environment, or throws {@link IllegalArgumentException}. */
    public PreparedEnvironment prepared(String environment) {
        PreparedEnvironment prepared = preparedEnvironments.get(environment);
        if (prepared == null) {
            throw new IllegalArgumentException(
                    "No environment is named '" + environment + "'. Use one of " + preparedEnvironments.keySet() + ".");
        }
        return prepared;
    }

    PreparedEnvironment prepared(RunRequest request) {
        return prepared(request.environment().orElse(RequestPolicy.DEFAULT_ENVIRONMENT));
    }

    Agent agent() {
        return Objects.requireNonNull(agent, "A host without an agent claims no runs.");
    }

    Model model(RunRequest request) {
        return models.stream()
                .filter(model -> request.model().map(model.name()::equals).orElse(true))
                .findFirst()
                .orElseThrow();
    }

    private PreparedEnvironment prepare(Environment environment, SandboxProvider provider) {
        SandboxSpec.Builder spec = environment.sandbox().toBuilder();
        if (agent != null) {
            boolean hasImage = environment.sandbox().image().isPresent();
            agent.prepare(
                    new Preparation(environment.name(), provider.name(), hasImage, provider.canMount(), models, spec));
        }
        // An agent may add to what the operator requires, but take nothing away.
        environment.sandbox().required().forEach(spec::require);
        return new PreparedEnvironment(environment, spec.build());
    }

    private static void requireAll(String kind, Set<String> named, Collection<String> present) {
        for (String name : named) {
            if (!present.contains(name)) {
                throw new IllegalStateException("The policy names the " + kind + " '" + name
                        + "', which was not given. Add it with " + kind + "(...), or take it out of the policy.");
            }
        }
    }

    private record Preparation(
            String environment,
            String backend,
            boolean hasImage,
            boolean canMount,
            List<Model> models,
            SandboxSpec.Builder sandbox)
            implements AgentSetup {}
}
