package dev.rivumi.runtime;

import dev.rivumi.gateway.Model;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One run, as its agent sees it. Thread-safe, and useless once {@link Agent#run} has returned or was given up on.
 * Rivumi implements this interface and may add to it.
 */
public interface AgentContext {
    /** Returns the run's id. */
    String runId();

    /** Returns the name of the run's environment. */
    String environment();

    /**
     * Returns what the agent is asked to do. In a follow-up, an account of the earlier run comes after it. If it {@linkplain
     * #isResuming is resuming}, a last paragraph tells the model so.
     */
    String instruction();

    /**
     * Returns whether an agent already worked on this run, until its host shut down. The workspace then holds that work,
     * and {@link #maxSteps} and {@link #deadline} give what it left.
     */
    default boolean isResuming() {
        return false;
    }

    /** Returns the files and globs that it may change. With none, changes are discarded and the answer is the result. */
    List<String> allowedPaths();

    /** Returns the commands that will judge its changes. */
    List<List<String>> checks();

    /** Returns a few sentences for the model that say which of the existing tests it may change, if any. */
    default String testRules() {
        return "";
    }

    /** Returns the name of the model that the run is pinned to. */
    String model();

    /** Returns the API that this model speaks. */
    Model.Api modelApi();

    /** Returns the API of that family that an agent should speak, if it can. */
    Model.Protocol modelProtocol();

    /** Returns how many steps it may take. The gateway forwards two model requests more than this. */
    int maxSteps();

    /** Returns when the run's wall time ends. The checks have their own time, so a {@link #review} moves this. */
    Instant deadline();

    /**
     * Has the host judge the workspace as it is now, in a fresh sandbox, and waits for that. Call it when the work seems
     * done. If the final files are the same, the checks do not run again. A run gets ten reviews, and none starts once
     * they have together taken the checks' time.
     *
     * @return words for the model on a change that is not allowed, on checks that fail or are evaded and, once, on files
     *     that will be left out; empty if there are none, or no review could be made
     */
    Optional<String> review();

    /**
     * Puts back the request's file at this path of the workspace. For a folder, or the empty path, it puts back those
     * of the request's files below it whose changes the last {@link #review} did not allow.
     *
     * @return the paths that were written
     * @throws dev.rivumi.sandbox.SandboxException {@code BAD_PATH} if something else is in a file's way
     */
    List<String> restore(String path);

    /**
     * Returns the sandbox, with the request's files in its workspace. Commands run on it directly get no token. The
     * runtime destroys it, so closing it does nothing.
     */
    Sandbox sandbox();

    /**
     * Gives the workspace a git repository with the request's files in one commit. A request that was made from a
     * repository has one already.
     *
     * @return false if the sandbox has no git
     */
    boolean commitBaseline();

    /** Returns whether what is written at this path of the workspace would enter the patch, going by its name. */
    boolean keeps(String path);

    /** Returns, as lines of a {@code .gitignore}, the tools' leavings that never enter a patch. */
    List<String> junk();

    /** Reports progress as an event of the run. Never blocks. Long texts are cut, and a flood is dropped. */
    void progress(String message);

    /** Returns the gateway's URL for an agent in this JVM. It ends in {@code /v1}. */
    URI gatewayUrl();

    /** Returns the run's token, the bearer key for {@link #gatewayUrl()}. Keep it out of logs and of the sandbox. */
    String token();

    /**
     * Runs the agent's program in the sandbox until it exits or the deadline passes, whatever timeout the command has.
     * It finds {@code RIVUMI_TASK_FILE}, {@code RIVUMI_MODEL}, {@code RIVUMI_GATEWAY_URL} and {@code RIVUMI_TOKEN_FILE}.
     * Until this is called, the token is not in the sandbox.
     *
     * @throws dev.rivumi.sandbox.SandboxException {@code UNSUPPORTED} if the sandbox cannot reach the gateway
     */
    CommandResult runInside(Command command);

    /**
     * Returns the value of {@code RIVUMI_GATEWAY_URL}, for a program that reads it from a configuration file.
     *
     * @throws dev.rivumi.sandbox.SandboxException {@code UNSUPPORTED} if the sandbox cannot reach the gateway
     */
    URI gatewayUrlInside();

    /** Returns the value of {@code RIVUMI_TOKEN_FILE}, which {@link #runInside} writes. */
    default String tokenFile() {
        return Sandbox.SECRETS + "/token";
    }
}
