package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.util.Fields;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.UntrustedText;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A call's query. An unknown name is refused, because a mistyped filter would otherwise match every run. */
final class QueryParameters {
    static final String WAIT_MILLIS = "waitMillis";

    private static final long MAX_WAIT_MILLIS = 60_000;
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    private final Map<String, String> values;

    private QueryParameters(Map<String, String> values) {
        this.values = values;
    }

    static QueryParameters of(Request request, List<String> known) {
        return of(decode(request), known);
    }

    static QueryParameters of(Fields query, List<String> known) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Fields.Field field : query) {
            String name = field.getName();
            if (known.stream().noneMatch(one -> one.endsWith(".") ? name.startsWith(one) : name.equals(one))) {
                throw invalid(name, "is not a parameter here. This call takes " + (known.isEmpty() ? "none" : known));
            }
            String value = single(name, field.getValues()).orElse("");
            if (!UntrustedText.line(name + value).equals(name + value)) {
                throw invalid(name, "holds a control character");
            }
            values.put(name, value);
        }
        return new QueryParameters(values);
    }

    static Optional<String> single(String name, List<String> values) {
        if (values.size() > 1) {
            throw invalid(name, "is given more than once");
        }
        return values.stream().findFirst();
    }

    static long number(String name, String value, long least, long most) {
        long number = NUMBER.matcher(value).matches() ? Long.parseLong(value) : -1;
        if (number < least || number > most) {
            throw invalid(name, "must be a whole number from " + least + (most < Long.MAX_VALUE ? " to " + most : ""));
        }
        return number;
    }

    static RequestRefusedException invalid(String name, String problem) {
        return ApiError.INVALID_PARAMETER.because("'" + UntrustedText.line(name, 200) + "' " + problem + ".");
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    Optional<String> oneOf(String name, List<String> choices) {
        if (!text(name).map(choices::contains).orElse(true)) {
            throw invalid(name, "must be one of " + choices);
        }
        return text(name);
    }

    Optional<Long> number(String name, long least, long most) {
        return text(name).map(value -> number(name, value, least, most));
    }

    Optional<Duration> maxWait() {
        return number(WAIT_MILLIS, 0, MAX_WAIT_MILLIS).map(Duration::ofMillis);
    }

    /** Returns those whose names start with the prefix, without it. */
    Map<String, String> under(String prefix) {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    private static Fields decode(Request request) {
        try {
            return Request.extractQueryParameters(request, UTF_8);
        } catch (RuntimeException e) {
            throw ApiError.INVALID_PARAMETER.because("The query is not percent-encoded UTF-8.");
        }
    }
}
