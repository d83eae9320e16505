package dev.rivumi.runtime.policy;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.runtime.Environment;
import java.util.Collection;
import java.util.List;

/** The one place where the operator's policy, models and environments become what requests are held to. */
public final class HostPolicy {
    private HostPolicy() {}

    public static RequestPolicy of(RequestPolicy policy, List<Model> models, Collection<Environment> environments) {
        RequestPolicy.Builder whole = policy.toBuilder()
                .models(models.stream().map(Model::name).toList())
                .unpricedModels(unpriced(models));
        for (Environment environment : environments) {
            String name = environment.name();
            whole.environment(name, policy.allowedChecks(name).and(environment.allowedChecks()));
        }
        return whole.build();
    }

    public static List<String> unpriced(List<Model> models) {
        return models.stream()
                .filter(model -> model.prices().isEmpty())
                .map(Model::name)
                .toList();
    }
}
