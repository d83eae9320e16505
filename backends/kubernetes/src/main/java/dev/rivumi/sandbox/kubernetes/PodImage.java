package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The image that a pod runs.
 *
 * @param digest the registry's digest, or the id of an image that was loaded onto the node
 * @param exactName what a later pod names to get the same one
 */
record PodImage(String digest, String exactName) {
    private static final String DIGEST = "sha256:[0-9a-f]{64}";
    private static final Pattern REPORTED = Pattern.compile("(?:[a-z-]+://)?(?:(.*)@)?(" + DIGEST + ")");

    /**
     * Reads a node's report.
     *
     * @param asked the name before the hook and the cluster's webhooks, which will see the exact name too
     * @param admitted the name after them
     */
    static PodImage of(String asked, String admitted, String reported) {
        Matcher report = REPORTED.matcher(reported);
        if (!report.matches()) {
            throw SandboxException.withRemedy(
                    Kind.FAILED,
                    "The node did not report the digest of the image.",
                    "Use a container runtime that does.");
        }
        // A node that knows an image under several digests reports any of them.
        Matcher named = REPORTED.matcher(admitted);
        String digest = named.matches() ? named.group(2) : report.group(2);
        if (REPORTED.matcher(asked).matches()) {
            return new PodImage(digest, asked);
        }
        if (report.group(1) == null) {
            return new PodImage(digest, digest);
        }
        // A digest of another repository, such as the one that kind makes up for a loaded image, cannot be asked for.
        String repository = asked.replaceFirst(":[^:/]*$", "");
        boolean served = ("/" + report.group(1)).endsWith("/" + repository.replaceFirst("^docker\\.io/", ""));
        return new PodImage(digest, served ? repository + "@" + digest : asked);
    }

    /** An id names an image on the nodes, and no registry knows it. */
    static boolean isId(String name) {
        return name.matches(DIGEST);
    }
}
