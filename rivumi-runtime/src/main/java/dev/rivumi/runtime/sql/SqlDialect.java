package dev.rivumi.runtime.sql;

import java.util.Map;

/** The few words in which the two engines differ. Statements name them in braces. */
enum SqlDialect {
    /** A transaction holds the one write lock from its start, so rows need no locks. */
    SQLITE(Map.of(
            "{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
            "{lock}", "",
            "{skip locked}", "",
            "{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT",
            "{id}", "INTEGER PRIMARY KEY",
            "{bytes}", "BLOB")),

    POSTGRESQL(Map.of(
            "{now}", "(extract(epoch FROM statement_timestamp()) * 1000)::bigint",
            "{lock}", "FOR UPDATE",
            "{skip locked}", "FOR UPDATE SKIP LOCKED",
            "{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "{id}", "BIGINT PRIMARY KEY",
            "{bytes}", "BYTEA"));

    @SuppressWarnings("ImmutableEnumChecker") // made by Map.of
    private final Map<String, String> words;

    SqlDialect(Map<String, String> words) {
        this.words = words;
    }

    String translate(String statement) {
        String translated = statement;
        if (statement.indexOf('{') >= 0) {
            for (Map.Entry<String, String> word : words.entrySet()) {
                translated = translated.replace(word.getKey(), word.getValue());
            }
        }
        return translated;
    }
}
