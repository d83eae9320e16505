package dev.rivumi.request;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a request says, apart from its files. A builder changes its own, and nothing changes a request's. */
final class RequestFields {
    final List<String> allowedPaths = new ArrayList<>();
    final List<List<String>> checks = new ArrayList<>();
    final List<String> keep = new ArrayList<>();
    final Map<String, String> labels = new LinkedHashMap<>();
    final Map<LimitField, Long> limits = new EnumMap<>(LimitField.class);
    String instruction = "";
    boolean mayChangeTests;
    boolean mustFailFirst;

    @Nullable
    String model;

    @Nullable
    String environment;

    @Nullable
    String followUp;

    RequestFields copy() {
        RequestFields copy = new RequestFields();
        copy.allowedPaths.addAll(allowedPaths);
        copy.checks.addAll(checks);
        copy.keep.addAll(keep);
        copy.labels.putAll(labels);
        copy.limits.putAll(limits);
        copy.instruction = instruction;
        copy.mayChangeTests = mayChangeTests;
        copy.mustFailFirst = mustFailFirst;
        copy.model = model;
        copy.environment = environment;
        copy.followUp = followUp;
        return copy;
    }

    /** Puts them through the rules, in the steps that the JSON reader takes. */
    RunRequest validate(RequestPolicy policy, FileSources sources) {
        RequestValidation validation = new RequestValidation(policy);
        validation.instruction(instruction);
        sources.addTo(validation);
        for (int i = 0; i < allowedPaths.size() && validation.admitsAllowedPath(i); i++) {
            validation.allowedPath(i, allowedPaths.get(i));
        }
        for (int i = 0; i < checks.size() && validation.admitsCheck(i); i++) {
            validation.check(i, checks.get(i));
        }
        for (int i = 0; i < keep.size() && validation.admitsKeep(i); i++) {
            validation.keep(i, keep.get(i));
        }
        validation.fields.mayChangeTests = mayChangeTests;
        validation.fields.mustFailFirst = mustFailFirst;
        Optional.ofNullable(model).ifPresent(validation::model);
        Optional.ofNullable(environment).ifPresent(validation::environment);
        Optional.ofNullable(followUp).ifPresent(validation::followUp);
        int index = 0;
        for (Map.Entry<String, String> label : labels.entrySet()) {
            if (validation.admitsLabel(index++)) {
                validation.label(label.getKey(), label.getValue());
            }
        }
        limits.forEach(validation::limit);
        return validation.finish();
    }
}
