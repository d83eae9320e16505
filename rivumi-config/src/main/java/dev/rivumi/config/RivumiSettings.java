package dev.rivumi.config;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.policy.HostPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an operator can set by value. A configuration file and the {@code rivumi.*} properties both bind to this.
 *
 * @param models The models that requests may name; the first is the default. Without any, OPENAI_MODEL and
 *     ANTHROPIC_MODEL name them.
 * @param agent The agent of every run. The default is the bundled one.
 * @param backend Where sandboxes run.
 * @param environments The environments that requests may name. The one named default serves those that name none.
 * @param policy What requests may hold and choose.
 * @param limits What this host takes on.
 * @param store Where runs are kept. The default store is temporary.
 * @param gateway The proxy through which sandboxes reach models and routes.
 */
public record RivumiSettings(
        @Nullable List<ModelSettings> models,
        @Nullable AgentSettings agent,
        @Nullable BackendSettings backend,
        @Nullable Map<String, EnvironmentSettings> environments,
        @Nullable PolicySettings policy,
        @Nullable LimitSettings limits,
        @Nullable StoreSettings store,
        @Nullable GatewaySettings gateway) {

    /** Returns settings that leave everything at its default. */
    public static RivumiSettings defaults() {
        return new RivumiSettings(null, null, null, null, null, null, null, null);
    }

    /**
     * Applies the settings. Later calls on the builder override them, or add to the models and environments. With
     * neither a model nor an agent, the host takes no runs.
     *
     * @param variables where secrets and default models are looked up; usually {@link System#getenv()}
     * @param pools asked last, and only if the store has a JDBC URL
     * @return the builder
     * @throws InvalidSettingException if a setting cannot be used
     * @throws IllegalArgumentException if the variables name a model that cannot be used
     */
    public Rivumi.Builder applyTo(Rivumi.Builder builder, Map<String, String> variables, ConnectionPools pools) {
        SettingPath root = new SettingPath("", variables);
        List<Model> all = toModels(variables);
        if (agent != null) {
            builder.agent(agent.toAgent(root.at("agent")));
        } else if (!all.isEmpty()) {
            builder.agent(Agents.bundled());
        }
        all.forEach(builder::model);
        toEnvironments(root).forEach(builder::environment);
        builder.policy(toPolicy(root));
        root.set("limits", limits, given -> given.applyTo(builder, root.at("limits")));
        root.set("gateway", gateway, given -> given.applyTo(builder, root.at("gateway")));
        root.set("backend", backend, given -> given.applyTo(builder, root.at("backend")));
        root.set("store", store, given -> given.applyTo(builder, root.at("store"), pools));
        return builder;
    }

    /**
     * Returns the models, as {@link #applyTo} adds them.
     *
     * @throws IllegalArgumentException if one cannot be used
     */
    public List<Model> toModels(Map<String, String> variables) {
        if (models == null || models.isEmpty()) {
            return Model.fromEnvironment(variables);
        }
        Map<String, Model> named = new LinkedHashMap<>();
        new SettingPath("", variables).each("models", models, (at, settings) -> {
            Model model = settings.toModel(at);
            if (named.putIfAbsent(model.name(), model) != null) {
                throw at.at("name").refusal("An earlier model has the same name. Remove one.");
            }
        });
        return List.copyOf(named.values());
    }

    /**
     * Returns a validator that judges requests as a host with these settings does, without starting one.
     *
     * @throws IllegalArgumentException if a setting cannot be used
     */
    public RequestValidator toValidator(Map<String, String> variables) {
        SettingPath root = new SettingPath("", variables);
        return RequestValidator.of(HostPolicy.of(toPolicy(root), toModels(variables), toEnvironments(root)));
    }

    private RequestPolicy toPolicy(SettingPath root) {
        return policy == null ? RequestPolicy.defaults() : policy.toPolicy(root.at("policy"));
    }

    private List<Environment> toEnvironments(SettingPath root) {
        List<Environment> all = new ArrayList<>();
        root.entries(
                "environments",
                environments,
                (name, settings) -> all.add(
                        settings.toEnvironment(name, root.at("environments").at(name))));
        return all;
    }
}
