package dev.rivumi.spring.actuator;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.spring.RivumiAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The health indicator for Boot 4, which has the same types as Boot 3 in other packages. */
@AutoConfiguration(after = RivumiAutoConfiguration.class)
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
@ConditionalOnSingleCandidate(Rivumi.class)
final class RivumiBoot4HealthAutoConfiguration {
    @Bean
    @ConditionalOnEnabledHealthIndicator("rivumi")
    @ConditionalOnMissingBean(name = {"rivumiHealthIndicator", "rivumiHealthContributor"})
    HealthIndicator rivumiHealthIndicator(Rivumi rivumi) {
        return () -> {
            var now = rivumi.health();
            return Health.status(HealthDetails.statusOf(now))
                    .withDetails(HealthDetails.of(now))
                    .build();
        };
    }
}
