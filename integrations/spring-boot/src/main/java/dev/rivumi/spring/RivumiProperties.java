package dev.rivumi.spring;

import dev.rivumi.config.RivumiSettings;
import dev.rivumi.config.StoreSettings;
import java.beans.PropertyEditorSupport;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * The {@code rivumi.*} properties. They are not a bean, so no actuator endpoint can walk them.
 *
 * @param dataSource the name of the application's bean that is to hold the store
 */
record RivumiProperties(RivumiSettings settings, Optional<String> dataSource) {
    static final String PREFIX = "rivumi";
    static final String DATA_SOURCE = PREFIX + ".store.data-source";

    static RivumiProperties of(ConfigurableEnvironment environment) {
        UnknownKeys.refuse(environment);
        Binder binder = new Binder(
                ConfigurationPropertySources.get(environment),
                new PropertySourcesPlaceholdersResolver(environment),
                ApplicationConversionService.getSharedInstance(),
                editors -> editors.registerCustomEditor(Path.class, new PlainPath()));
        try {
            return new RivumiProperties(
                    binder.bind(PREFIX, RivumiSettings.class).orElseGet(RivumiSettings::defaults),
                    Optional.ofNullable(binder.bind(DATA_SOURCE, String.class).orElse(null)));
        } catch (BindException e) {
            throw new InvalidPropertyException(e.getName().toString(), remedyFor(e));
        }
    }

    RivumiProperties {
        StoreSettings store = settings.store();
        if (dataSource.isPresent() && store != null && (store.folder() != null || store.jdbcUrl() != null)) {
            throw new InvalidPropertyException(PREFIX + ".store", "Give only one of folder, jdbc-url and data-source.");
        }
    }

    private static String remedyFor(BindException failure) {
        Class<?> type = failure.getTarget().getType().toClass();
        if (failure.getCause() instanceof UnboundConfigurationPropertiesException) {
            return "Its items cannot be read. Number them from 0 without a gap, and give them all in one place.";
        }
        if (type.isEnum()) {
            return "Its value is not known. Give one of "
                    + Arrays.toString(type.getEnumConstants())
                            .toLowerCase(Locale.ROOT)
                            .replace('_', '-') + ".";
        }
        return type.isRecord()
                ? "It takes no value of its own. Give its keys: " + UnknownKeys.keysOf(type) + "."
                : "Its value cannot be read. Give one of the type " + type.getSimpleName() + ".";
    }

    /** Spring's own editor would take a relative path for a resource, if the class path has one of that name. */
    private static final class PlainPath extends PropertyEditorSupport {
        @Override
        public void setAsText(String text) {
            setValue(text.isBlank() ? null : Path.of(text));
        }
    }
}
