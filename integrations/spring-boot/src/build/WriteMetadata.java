import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.config.RivumiSettings;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.ResolvableType;

/**
 * Writes what an IDE shows of each property, from the settings' records and their Javadoc. Boot's own processor reads
 * neither another module's comments nor the keys inside lists and maps. The build runs it with the folder of those
 * sources and the file to write.
 */
final class WriteMetadata {
    /** A number, perhaps with a unit, or one word that is a value. */
    private static final Pattern DEFAULT =
            Pattern.compile("The default is (?!none|never)(\\d[\\d,]*[A-Za-z]*|[a-z]+)(\\.|, )");

    private final ObjectMapper json = new ObjectMapper();
    private final ObjectNode metadata = json.createObjectNode();
    private final ArrayNode groups = metadata.putArray("groups");
    private final ArrayNode properties = metadata.putArray("properties");
    private final Path sources;

    private WriteMetadata(Path sources) {
        this.sources = sources;
    }

    public static void main(String[] arguments) throws IOException {
        new WriteMetadata(Path.of(arguments[0])).write(Path.of(arguments[1]));
    }

    private void write(Path file) throws IOException {
        addSection("rivumi", RivumiSettings.class);
        properties
                .addObject()
                .put("name", "rivumi.store.data-source")
                .put("type", String.class.getName())
                .put("description", "Keeps runs in the PostgreSQL of the DataSource bean with this name.");
        metadata.putArray("hints")
                .addObject()
                .put("name", "rivumi.store.data-source")
                .putArray("providers")
                .addObject()
                .put("name", "spring-bean-reference")
                .putObject("parameters")
                .put("target", "javax.sql.DataSource");
        Files.createDirectories(file.getParent());
        json.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), metadata);
    }

    private void addSection(String prefix, Class<?> section) throws IOException {
        String source = Files.readString(sources.resolve(section.getName().replace('.', '/') + ".java"));
        for (RecordComponent component : section.getRecordComponents()) {
            String name = prefix + "." + DataObjectPropertyName.toDashedForm(component.getName());
            ResolvableType type = ResolvableType.forType(component.getGenericType());
            String description = description(component, source);
            ObjectNode entry = (type.toClass().isRecord() ? groups : properties)
                    .addObject()
                    .put("name", name)
                    .put("type", type.toString())
                    .put("description", description)
                    .put("sourceType", section.getName());
            addDefault(entry, type.toClass(), description);
            addAnyKeysInside(name, type);
        }
    }

    private void addAnyKeysInside(String name, ResolvableType type) throws IOException {
        if (type.toClass() == List.class) {
            addAnyKeysInside(name + "[*]", type.getGeneric(0));
        } else if (type.toClass() == Map.class) {
            addAnyKeysInside(name + ".*", type.getGeneric(1));
        } else if (type.toClass().isRecord()) {
            addSection(name, type.toClass());
        }
    }

    private static void addDefault(ObjectNode entry, Class<?> type, String description) {
        Matcher stated = DEFAULT.matcher(description);
        if (!stated.find()) {
            if (type == Boolean.class) {
                entry.put("defaultValue", false);
            }
        } else if (Number.class.isAssignableFrom(type)) {
            entry.put("defaultValue", Long.parseLong(stated.group(1).replace(",", "")));
        } else {
            entry.put("defaultValue", stated.group(1));
        }
    }

    private static String description(RecordComponent component, String source) {
        Matcher comment = Pattern.compile("@param " + component.getName() + " (.+?)\\s+\\*(/| @)", Pattern.DOTALL)
                .matcher(source);
        if (!comment.find()) {
            throw new IllegalStateException(component.getDeclaringRecord() + " has no @param " + component.getName());
        }
        return comment.group(1).replaceAll("\\n \\*\\s+", " ");
    }
}
