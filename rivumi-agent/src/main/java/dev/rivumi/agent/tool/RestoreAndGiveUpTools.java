package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.required;

import dev.rivumi.agent.model.ModelReply.ToolCall;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The tools that concern the run itself: taking changes back, and giving up. */
public final class RestoreAndGiveUpTools {
    private static final String GIVE_UP = "give_up";

    private final UnaryOperator<String> restore;
    private @Nullable String reasonForGivingUp;

    public RestoreAndGiveUpTools(UnaryOperator<String> restore) {
        this.restore = restore;
    }

    public static boolean givesUp(ToolCall call) {
        return call.name().equals(GIVE_UP);
    }

    public List<Tool> tools() {
        return List.of(
                new Tool(
                        "restore_files",
                        "Puts back a file as it was given, whether you changed or deleted it. Of a folder, it puts"
                                + " back just the files whose changes you were last told are not allowed.",
                        List.of(required("path", "string", "A file or folder; . is the whole workspace.")),
                        arguments -> restore.apply(arguments.pathOrRoot())),
                new Tool(
                        GIVE_UP,
                        "Ends the task as not done. Use it if you cannot do the task honestly.",
                        List.of(required("reason", "string", "For the user: what you tried, and what is in the way.")),
                        this::giveUp));
    }

    /** Returns the model's reason, once it has given up. */
    public Optional<String> reasonForGivingUp() {
        return Optional.ofNullable(reasonForGivingUp);
    }

    private String giveUp(ToolArguments arguments) throws ToolException {
        String reason = arguments.text("reason").strip();
        if (reason.isEmpty()) {
            throw new ToolException("The argument 'reason' must say why the task cannot be done.");
        }
        reasonForGivingUp = reason;
        return "Given up.";
    }
}
