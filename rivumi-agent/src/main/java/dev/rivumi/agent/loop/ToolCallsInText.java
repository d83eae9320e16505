package dev.rivumi.agent.loop;

import dev.rivumi.agent.model.Prompt.ToolSpec;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spots a tool call that came as text, as it does when a local server has no parser for its model's way of calling. */
final class ToolCallsInText {
    private static final String MARKER =
            "(?:<\\W?(?:\\w{1,20}:)?(?:tool.?calls?|tool_use|function|invoke|python_tag|tool▁)"
                    + "|\\[TOOL_(?:CALLS|REQUEST)]|to=functions\\.|```tool_)";

    /** An answer may well quote a call between backticks, within a line. */
    private static final Pattern QUOTE = Pattern.compile("(?<=[^`\\s] )`[^`\\n]{1,500}+`");

    private final Pattern call;

    ToolCallsInText(List<ToolSpec> tools) {
        String tool = tools.stream().map(ToolSpec::name).collect(Collectors.joining("|", "(?:", ")"));
        call = Pattern.compile(
                String.join(
                        "|",
                        "\\A\\s*+" + MARKER,
                        MARKER + ".{0,100}?" + tool,
                        "[\"'](?:name|tool|tool_name|function)[\"']\\s*+:\\s*+[\"'](?:functions\\.)?" + tool + "[\"']",
                        "<" + tool + "[ >]",
                        "(?:\\A|\\n)\\[?" + tool + "(?:\\((?:\\w++=|\\{)|\\s?\\{\")"),
                Pattern.DOTALL);
    }

    boolean occurIn(String text) {
        return call.matcher(QUOTE.matcher(text).replaceAll("")).find();
    }
}
