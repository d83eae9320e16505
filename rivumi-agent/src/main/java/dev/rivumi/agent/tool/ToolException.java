package dev.rivumi.agent.tool;

/** A tool call that failed in a way the model can correct. The message is written for the model. */
public final class ToolException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean notFound;

    public ToolException(String message) {
        this(message, false);
    }

    private ToolException(String message, boolean notFound) {
        super(message);
        this.notFound = notFound;
    }

    public boolean isNotFound() {
        return notFound;
    }

    /** Returns the refusal of a path that is, or leads through, a link or a special file. */
    public static ToolException notPlain(String path, String expected) {
        return new ToolException("'" + path + "' is not a " + expected
                + ", or its path holds a link. The file tools follow no link: give the real path, or use run_command.");
    }

    public static ToolException notFound(String path) {
        return new ToolException("'" + path + "' does not exist.", true);
    }

    public static ToolException tooLarge(String path, int maxBytes) {
        return new ToolException("'" + path + "' is larger than " + maxBytes + " bytes. Use run_command.");
    }

    public static ToolException tooMany(int maxEntries) {
        return new ToolException("The folder holds more than " + maxEntries + " entries. Give a folder inside it.");
    }
}
