package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arguments of one call. Numbers and booleans may come quoted, as small models send them, and 1 as 1.0, as Gemini does. */
public record ToolArguments(JsonValue json) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d{1,9})(\\.0+)?");

    public String text(String name) throws ToolException {
        JsonValue value = json.get(name);
        if (!value.isString()) {
            throw new ToolException("The argument '" + name + "' is required, and must be a string.");
        }
        if (!UTF_8.newEncoder().canEncode(value.text())) {
            throw new ToolException("The argument '" + name + "' holds half a surrogate pair, which is not text.");
        }
        return value.text();
    }

    /** Returns the empty string if none is given. */
    String optionalText(String name, int maxChars) throws ToolException {
        String text = json.get(name).isNull() ? "" : text(name);
        if (text.length() > maxChars) {
            throw new ToolException("The argument '" + name + "' is longer than " + maxChars + " characters.");
        }
        return text;
    }

    /** Returns text that the kernel can take as a path or an argument. */
    String systemText(String name) throws ToolException {
        String text = text(name);
        if (text.indexOf('\0') >= 0) {
            throw new ToolException("The argument '" + name + "' cannot hold NUL.");
        }
        return text;
    }

    /** Returns a positive number. Zero counts as none given. */
    public int number(String name, int otherwise) throws ToolException {
        JsonValue value = json.get(name);
        if (value.isNull()) {
            return otherwise;
        }
        Matcher whole = WHOLE_NUMBER.matcher(value.text());
        if (!whole.matches()) {
            throw new ToolException("The argument '" + name + "' must be a positive whole number.");
        }
        int number = Integer.parseInt(whole.group(1));
        return number == 0 ? otherwise : number;
    }

    boolean flag(String name) {
        return Boolean.parseBoolean(json.get(name).text());
    }

    /** Returns {@code path} as {@link Workspace} takes it, refusing the workspace itself. */
    String file() throws ToolException {
        String path = normalise(systemText("path"));
        if (path.isEmpty()) {
            throw new ToolException("The argument 'path' must name a file.");
        }
        return path;
    }

    /** Returns {@code path} as {@link Workspace} takes it, or the workspace itself if there is none. */
    String pathOrRoot() throws ToolException {
        return json.get("path").isNull() ? "" : normalise(systemText("path"));
    }

    private static String normalise(String path) throws ToolException {
        if (path.length() > Workspace.MAX_PATH_CHARS) {
            throw new ToolException("The path is longer than " + Workspace.MAX_PATH_CHARS + " characters.");
        }
        Deque<String> names = new ArrayDeque<>();
        for (String name : (path.startsWith("/") ? path : Workspace.ROOT + "/" + path).split("/", -1)) {
            if (name.equals("..")) {
                names.pollLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        if (!Workspace.ROOT.equals("/" + names.pollFirst())) {
            throw new ToolException("'" + path + "' is outside " + Workspace.ROOT + ", where the file tools work.");
        }
        return String.join("/", names);
    }
}
