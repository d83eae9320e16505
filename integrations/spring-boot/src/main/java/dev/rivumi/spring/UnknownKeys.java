package dev.rivumi.spring;

import static java.util.stream.Collectors.joining;
import static org.springframework.core.env.StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
import static org.springframework.core.env.StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;

import dev.rivumi.config.RivumiSettings;
import dev.rivumi.config.StoreSettings;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/** Refuses a key that no setting has. Boot's own check would print its value, which may be a secret. */
final class UnknownKeys {
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of(RivumiProperties.PREFIX);
    private static final ConfigurationPropertyName DATA_SOURCE =
            ConfigurationPropertyName.of(RivumiProperties.DATA_SOURCE);

    private UnknownKeys() {}

    static void refuse(ConfigurableEnvironment environment) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream()
                        .filter(name -> ROOT.isAncestorOf(name) && !name.equals(DATA_SOURCE))
                        .filter(name -> isMeantAsASetting(name, source))
                        .forEach(name -> check(name, source));
            }
        }
    }

    static String keysOf(Class<?> section) {
        return Arrays.stream(section.getRecordComponents())
                        .map(component -> DataObjectPropertyName.toDashedForm(component.getName()))
                        .collect(joining(", "))
                + (section == StoreSettings.class ? ", data-source" : "");
    }

    /** Others name variables and system properties too: Kubernetes sets RIVUMI_GATEWAY_PORT for such a service. */
    private static boolean isMeantAsASetting(ConfigurationPropertyName name, ConfigurationPropertySource source) {
        String sourceName = source.getUnderlyingSource() instanceof PropertySource<?> known ? known.getName() : "";
        return sourceName.equals(SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME)
                ? component(RivumiSettings.class, name, 1).isPresent()
                : !sourceName.equals(SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    }

    private static void check(ConfigurationPropertyName name, ConfigurationPropertySource source) {
        ResolvableType type = ResolvableType.forClass(RivumiSettings.class);
        for (int i = 1; i < name.getNumberOfElements(); i++) {
            Class<?> holder = type.toClass();
            Optional<RecordComponent> component = holder.isRecord() ? component(holder, name, i) : Optional.empty();
            if (component.isPresent()) {
                type = ResolvableType.forType(component.get().getGenericType());
            } else if (holder == List.class && name.isNumericIndex(i)) {
                type = type.getGeneric(0);
            } else if (holder == Map.class) {
                type = type.getGeneric(1);
                if (type.toClass() == String.class) {
                    // The rest of the name is the entry's key, dots included.
                    return;
                }
            } else {
                Origin origin = Origin.from(source.getConfigurationProperty(name));
                throw new InvalidPropertyException(
                        name.chop(i + 1).toString(),
                        "There is no such key" + (origin == null ? "" : " (" + origin + ")") + ". " + name.chop(i)
                                + describe(holder));
            }
        }
    }

    private static Optional<RecordComponent> component(Class<?> section, ConfigurationPropertyName name, int element) {
        return Arrays.stream(section.getRecordComponents())
                .filter(component -> component.getName().equalsIgnoreCase(name.getElement(element, Form.UNIFORM)))
                .findFirst();
    }

    private static String describe(Class<?> holder) {
        if (holder.isRecord()) {
            return " has these: " + keysOf(holder) + ".";
        }
        return holder == List.class ? " is a list, so number its items from [0]." : " takes a single value.";
    }
}
