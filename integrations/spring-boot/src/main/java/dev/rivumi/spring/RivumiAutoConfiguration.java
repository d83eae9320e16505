package dev.rivumi.spring;

import dev.rivumi.agent.Agents;
import dev.rivumi.config.InvalidSettingException;
import dev.rivumi.config.RivumiSettings;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunListener;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.RunObserver;
import dev.rivumi.sandbox.SandboxProvider;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/**
 * Makes a {@link Rivumi} from the {@code rivumi.*} properties, then the application's beans, and then its {@link
 * RivumiCustomizer customizers}. It does nothing if the application has a {@code Rivumi} of its own.
 */
@AutoConfiguration
@ConditionalOnMissingBean(Rivumi.class)
public final class RivumiAutoConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(RivumiAutoConfiguration.class);

    private final ConfigurableApplicationContext context;

    RivumiAutoConfiguration(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** It comes after the application's migrations, since Flyway refuses to begin in a schema that has tables. */
    @Bean
    @DependsOnDatabaseInitialization
    Rivumi rivumi(StorePool pool) {
        RivumiProperties properties = RivumiProperties.of(context.getEnvironment());
        Rivumi.Builder builder = Rivumi.builder();
        apply(properties.settings(), pool, builder);
        properties.dataSource().ifPresent(name -> builder.dataSource(ApplicationPool.named(name, context)));

        forEachBean(Model.class, builder::model);
        context.getBeanProvider(Agent.class).ifAvailable(builder::agent);
        context.getBeanProvider(SandboxProvider.class).ifAvailable(builder::backend);
        context.getBeanProvider(RequestPolicy.class).ifAvailable(builder::policy);
        forEachBean(Environment.class, builder::environment);
        forEachBean(RunListener.class, builder::listener);
        forEachBean(RunObserver.class, builder::observer);
        forEachBean(RivumiCustomizer.class, customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    StorePool rivumiStorePool() {
        return new StorePool();
    }

    @Bean
    ShutdownDrain rivumiDrain(Rivumi rivumi) {
        return new ShutdownDrain(rivumi, context);
    }

    private void apply(RivumiSettings settings, StorePool pool, Rivumi.Builder builder) {
        Map<String, String> variables = variables();
        try {
            if (hasBean(Model.class) || hasBean(RivumiCustomizer.class)) {
                builder.agent(Agents.bundled());
            } else if (settings.agent() == null && settings.toModels(variables).isEmpty()) {
                LOG.info("Rivumi has no model, so it takes no runs. Set rivumi.models to give it one.");
            }
            settings.applyTo(builder, variables, pool);
        } catch (InvalidSettingException e) {
            throw new InvalidPropertyException(RivumiProperties.PREFIX + "." + e.key(), e.reason());
        }
    }

    /** A variable that happens to be set does not put its model before those of the application. */
    private Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        context.getEnvironment().getSystemEnvironment().forEach((name, value) -> variables.put(name, value.toString()));
        if (hasBean(Model.class)) {
            for (Model.Api api : Model.Api.values()) {
                variables.remove(api + "_MODEL");
            }
        }
        return variables;
    }

    private boolean hasBean(Class<?> type) {
        return context.getBeanProvider(type).stream().findAny().isPresent();
    }

    private <T> void forEachBean(Class<T> type, Consumer<T> action) {
        context.getBeanProvider(type).orderedStream().forEach(action);
    }
}
