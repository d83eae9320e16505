package dev.rivumi.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The results of one class's JMH benchmarks, each run for about eight seconds in a JVM of its own. */
public final class Jmh {
    private final Map<String, Double> medians = new HashMap<>();

    private Jmh() {}

    public static Jmh run(Class<?> benchmarks) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(benchmarks.getName() + "."))
                .mode(Mode.Throughput)
                .forks(1)
                .warmupIterations(4)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(9)
                .measurementTime(TimeValue.milliseconds(400))
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .build();
        Jmh results = new Jmh();
        for (RunResult result : new Runner(options).run()) {
            BenchmarkParams params = result.getParams();
            StringBuilder name = new StringBuilder(result.getPrimaryResult().getLabel());
            params.getParamsKeys().forEach(key -> name.append(' ').append(params.getParam(key)));
            results.medians.put(
                    name.toString(), result.getPrimaryResult().getStatistics().getPercentile(50));
        }
        return results;
    }

    /** Returns the median calls a second, given the method's name and then, after spaces, its parameters' values. */
    public double perSecond(String name) {
        Double median = medians.get(name);
        if (median == null) {
            throw new IllegalArgumentException("There is no result '" + name + "' among " + medians.keySet());
        }
        return median;
    }
}
