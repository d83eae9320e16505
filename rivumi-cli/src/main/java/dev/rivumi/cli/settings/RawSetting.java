package dev.rivumi.cli.settings;

import java.util.List;
import java.util.Map;

/** A setting as it was written. Text stays text until its key gives it a type, so YAML's guesses play no part. */
sealed interface RawSetting {
    SettingOrigin origin();

    /** A key with nothing after it. */
    record Nothing(SettingOrigin origin) implements RawSetting {}

    record Text(SettingOrigin origin, String text) implements RawSetting {}

    record Items(SettingOrigin origin, List<RawSetting> items) implements RawSetting {}

    record Table(SettingOrigin origin, Map<String, RawSetting> entries) implements RawSetting {}

    /** Returns the same value as given at another place, such as its key's line. */
    default RawSetting at(SettingOrigin place) {
        if (this instanceof Table table) {
            return new Table(place, table.entries());
        }
        if (this instanceof Items list) {
            return new Items(place, list.items());
        }
        return this instanceof Text text ? new Text(place, text.text()) : new Nothing(place);
    }
}
