package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.CheckTemplate;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.ArrayList;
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
    private final Map<String, PreparedEnvironment> blueprints = new LinkedHashMap<>();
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
        List<String> unpriced = this.models.stream()
                .filter(model -> model.prices().isEmpty())
                .map(Model::name)
                .toList();
        if (policy.defaultLimits().maxCost().isPresent() && !unpriced.isEmpty()) {
            throw new IllegalStateException("The policy limits the cost of runs, but " + unpriced
                    + " has no prices. Give them with Model.withPrices.");
        }
        RequestPolicy.Builder offered = policy.toBuilder().models(names).unpricedModels(unpriced);
        for (Environment environment : environments) {
            offered.environment(environment.name(), checks(policy, environment));
            templates(policy, environment).forEach(template -> offered.allowCheck(environment.name(), template));
            blueprints.put(environment.name(), prepare(environment, provider));
        }
        requireAll("model", policy.models(), names);
        requireAll("environment", policy.environments().keySet(), blueprints.keySet());
        validator = RequestValidator.of(offered.build());
    }

    public RequestValidator validator() {
        return validator;
    }

    public List<Model> models() {
        return models;
    }

    public List<PreparedEnvironment> blueprints() {
        return List.copyOf(blueprints.values());
    }

    public Map<String, Set<Protection>> requiredProtections() {
        Map<String, Set<Protection>> required = new LinkedHashMap<>();
        blueprints.forEach(
                (name, blueprint) -> required.put(name, blueprint.agentSpec().required()));
        return required;
    }

    /** Returns the named environment, or throws {@link IllegalArgumentException}. */
    public PreparedEnvironment blueprint(String environment) {
        PreparedEnvironment blueprint = blueprints.get(environment);
        if (blueprint == null) {
            throw new IllegalArgumentException(
                    "No environment is named '" + environment + "'. Use one of " + blueprints.keySet() + ".");
        }
        return blueprint;
    }

    PreparedEnvironment blueprint(RunRequest request) {
        return blueprint(request.environment().orElse(RequestPolicy.DEFAULT_ENVIRONMENT));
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

    private static List<List<String>> checks(RequestPolicy policy, Environment environment) {
        Map<String, List<List<String>>> listed = policy.environments();
        List<List<String>> checks = new ArrayList<>(listed.getOrDefault(
                environment.name(), listed.getOrDefault(RequestPolicy.DEFAULT_ENVIRONMENT, List.of())));
        checks.addAll(environment.checks());
        return checks;
    }

    private static List<CheckTemplate> templates(RequestPolicy policy, Environment environment) {
        boolean listed = policy.environments().containsKey(environment.name());
        List<CheckTemplate> templates =
                new ArrayList<>(policy.checkTemplates(listed ? environment.name() : RequestPolicy.DEFAULT_ENVIRONMENT));
        templates.addAll(environment.checkTemplates());
        return templates;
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
