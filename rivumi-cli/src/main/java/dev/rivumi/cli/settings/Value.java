package dev.rivumi.cli.settings;

import java.util.List;
import java.util.Map;

/** A setting as it was written. Text stays text until its key gives it a type, so YAML's guesses play no part. */
sealed interface Value {
    Origin origin();

    /** A key with nothing after it. */
    record Nothing(Origin origin) implements Value {}

    record Text(Origin origin, String text) implements Value {}

    record Items(Origin origin, List<Value> items) implements Value {}

    record Table(Origin origin, Map<String, Value> entries) implements Value {}

    /** Returns the same value as given at another place, such as its key's line. */
    default Value at(Origin place) {
        if (this instanceof Table table) {
            return new Table(place, table.entries());
        }
        if (this instanceof Items list) {
            return new Items(place, list.items());
        }
        return this instanceof Text text ? new Text(place, text.text()) : new Nothing(place);
    }
}
