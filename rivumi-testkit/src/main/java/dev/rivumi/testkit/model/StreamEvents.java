package dev.rivumi.testkit.model;

import java.util.List;

/**
 * A stream's events, each with its framing.
 *
 * @param content those that carry what the model says
 * @param end those that carry the final usage and end the stream
 * @param error the one that reports a failure in place of the end
 */
record StreamEvents(List<String> content, List<String> end, String error) {}
