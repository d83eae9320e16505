package dev.rivumi.agent.tool;

import java.util.List;

/** Something that the model can call. Its first parameter names what a call is about, for progress reports. */
record Tool(String name, String description, List<Parameter> parameters, Action action) {
    @FunctionalInterface
    interface Action {
        String run(Arguments arguments) throws ToolException;
    }

    /** One argument; {@code type} is a JSON Schema type. */
    record Parameter(String name, String type, boolean isRequired, String description) {
        static Parameter required(String name, String type, String description) {
            return new Parameter(name, type, true, description);
        }

        static Parameter optional(String name, String type, String description) {
            return new Parameter(name, type, false, description);
        }
    }
}
