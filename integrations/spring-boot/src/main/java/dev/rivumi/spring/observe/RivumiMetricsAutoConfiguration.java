package dev.rivumi.spring.observe;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.RunObserver;
import dev.rivumi.spring.RivumiAutoConfiguration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;

/** Keeps metrics in the application's registry. */
@AutoConfiguration(after = RivumiAutoConfiguration.class)
@ConditionalOnClass(MeterRegistry.class)
@ConditionalOnSingleCandidate(Rivumi.class)
final class RivumiMetricsAutoConfiguration {
    /** The registry is looked for late, so that it does not matter which configuration of which Boot makes it. */
    @Bean
    RunObserver rivumiMeters(ObjectProvider<MeterRegistry> registry) {
        return new RunMeters(registry.getIfUnique(CompositeMeterRegistry::new));
    }

    @Bean
    MeterBinder rivumiGauges(Rivumi rivumi) {
        return registry -> {
            Gauge.builder("rivumi.runs.running", () -> rivumi.health().running())
                    .description("The runs that this host is working on")
                    .register(registry);
            Gauge.builder("rivumi.runs.queued", () -> rivumi.health().queued())
                    .description("The runs that wait in the store, for any host")
                    .register(registry);
        };
    }
}
