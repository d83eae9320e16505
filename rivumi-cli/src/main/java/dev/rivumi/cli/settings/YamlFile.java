package dev.rivumi.cli.settings;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.cli.settings.RawSetting.Items;
import dev.rivumi.cli.settings.RawSetting.Nothing;
import dev.rivumi.cli.settings.RawSetting.Table;
import dev.rivumi.cli.settings.RawSetting.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads one YAML document. No refusal quotes the file or the parser, since a line may hold a secret. */
final class YamlFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_ALIASED_WEIGHT = 4 << 20;
    private static final int WEIGHT_OF_A_VALUE = 32;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final String MERGE = "<<";
    private static final String QUOTE_IT = "Put quotes around a value that starts with a sign such as * & ! or @.";

    /** @param weight about the bytes that it would take if it were written out */
    private record Anchored(RawSetting value, long weight) {}

    private final Path file;
    private final Iterator<Event> events;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();
    private long weight;

    private YamlFile(Path file, Iterator<Event> events) {
        this.file = file;
        this.events = events;
    }

    static RawSetting read(Path file) {
        return parse(file, bytesOf(file));
    }

    static RawSetting parse(Path file, byte[] content) {
        InputStream bytes = new ByteArrayInputStream(content);
        try {
            return new YamlFile(
                            file,
                            new Parse(LoadSettings.builder().build())
                                    .parseInputStream(bytes)
                                    .iterator())
                    .onlyDocument();
        } catch (MarkedYamlEngineException e) {
            int line = lineOf(e.getProblemMark());
            int start = e.getContextMark().isPresent() ? lineOf(e.getContextMark()) : line;
            throw SettingOrigin.ofLine(file, line)
                    .refusal("This is not valid YAML"
                            + (start == line ? "" : ", in what starts on line " + start)
                            + ". Use plain spaces, not tabs or no-break spaces, and close every quote and bracket. "
                            + QUOTE_IT
                            + " Do the same for one that holds ': ', and for a placeholder within brackets.");
        } catch (YamlEngineException e) {
            throw new IllegalArgumentException(
                    file + " is not text that YAML allows. Save it as UTF-8, without control characters.");
        }
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is larger than 1 MiB. Give --config a file of settings.");
            }
            return bytes;
        } catch (IOException e) {
            String cause =
                    Files.notExists(file) ? "there is no such file" : "it is a folder, or this user may not read it";
            throw new IllegalArgumentException(
                    "Cannot read " + file + ": " + cause + ". Check the path in --config.", e);
        }
    }

    private RawSetting onlyDocument() {
        RawSetting document = null;
        while (events.hasNext()) {
            Event event = events.next();
            if (event instanceof NodeEvent node) {
                RawSetting value = value(node, 0);
                if (document != null && !(value instanceof Nothing)) {
                    throw value.origin().refusal("A second document starts here. Remove the --- above it.");
                }
                document = requireNonNullElse(document, value);
            }
        }
        return requireNonNullElse(document, new Nothing(SettingOrigin.ofLine(file, 1)));
    }

    private RawSetting value(NodeEvent event, int depth) {
        SettingOrigin origin = SettingOrigin.ofLine(file, lineOf(event.getStartMark()));
        long before = weight;
        RawSetting value = event instanceof AliasEvent alias ? aliased(alias, origin) : written(event, origin, depth);
        if (weight > MAX_ALIASED_WEIGHT || depth > MAX_DEPTH) {
            throw origin.refusal("The settings are too many or too deep, with their aliases written out. Use fewer.");
        }
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor, new Anchored(value, weight - before)));
        return value;
    }

    private RawSetting aliased(AliasEvent alias, SettingOrigin origin) {
        Anchored anchored = anchors.get(alias.getAlias());
        if (anchored == null) {
            throw origin.refusal("This is an alias of no earlier anchor. " + QUOTE_IT);
        }
        weight += anchored.weight();
        return anchored.value();
    }

    private RawSetting written(NodeEvent event, SettingOrigin origin, int depth) {
        Optional<String> tag =
                event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (tag.isPresent()) {
            throw origin.refusal("A configuration has no tags. " + QUOTE_IT);
        }
        weight += WEIGHT_OF_A_VALUE;
        if (event instanceof ScalarEvent scalar) {
            weight += scalar.getValue().length();
            return scalar.isPlain() && NULLS.contains(scalar.getValue())
                    ? new Nothing(origin)
                    : new Text(origin, scalar.getValue());
        }
        List<RawSetting> parts = new ArrayList<>();
        while (depth <= MAX_DEPTH && events.next() instanceof NodeEvent part) {
            parts.add(value(part, depth + 1));
        }
        return event instanceof MappingStartEvent ? table(origin, parts) : new Items(origin, parts);
    }

    private static Table table(SettingOrigin origin, List<RawSetting> keysAndValues) {
        Map<String, RawSetting> entries = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            if (!(keysAndValues.get(i) instanceof Text key)) {
                throw keysAndValues.get(i).origin().refusal("A key must be a name. Put quotes around it.");
            }
            RawSetting earlier =
                    entries.put(key.text(), keysAndValues.get(i + 1).at(key.origin()));
            if (earlier != null) {
                throw key.origin()
                        .refusal("This key was already given, at "
                                + earlier.origin().label() + ". Remove one.");
            }
        }
        RawSetting merged = entries.remove(MERGE);
        if (merged != null) {
            (merged instanceof Items several ? several.items() : List.of(merged)).forEach(one -> merge(one, entries));
        }
        return new Table(origin, entries);
    }

    private static void merge(RawSetting merged, Map<String, RawSetting> entries) {
        if (!(merged instanceof Table table)) {
            throw merged.origin().refusal("Only keys with their values can be merged. Give << the alias of some.");
        }
        table.entries().forEach(entries::putIfAbsent);
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
