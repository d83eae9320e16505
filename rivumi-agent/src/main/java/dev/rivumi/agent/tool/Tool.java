package dev.rivumi.agent.tool;

import java.util.List;

/** Something that the model can call. Its first parameter names what a call is about, for progress reports. */
public record Tool(String name, String description, List<Parameter> parameters, Action action) {
    /** What a call does. It returns the text for the model. */
    @FunctionalInterface
    public interface Action {
        String run(ToolArguments arguments) throws ToolException;
    }

    /** One argument; {@code type} is a JSON Schema type. */
    public record Parameter(String name, String type, boolean isRequired, String description) {
        public static Parameter required(String name, String type, String description) {
            return new Parameter(name, type, true, description);
        }

        public static Parameter optional(String name, String type, String description) {
            return new Parameter(name, type, false, description);
        }
    }
}
