package dev.rivumi.sandbox.docker;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An image as an operator names it.
 *
 * @param repository the name without tag or digest
 * @param version a digest if the name has one, or else a tag
 */
record ImageName(String repository, String version) {
    private static final Pattern NAME = Pattern.compile(
            "((?:[A-Za-z0-9][A-Za-z0-9.-]*(?::[0-9]+)?/)?[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*){0,32})"
                    + "(?::(\\w[\\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}))?");

    static ImageName parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            // The name is left out, because it may hold a registry's password.
            throw new IllegalArgumentException(
                    "The 'image' is not an image's name. Give NAME, NAME:TAG, NAME@sha256:DIGEST or sha256:ID, in lower case.");
        }
        // Asked to pull with no tag, the engine would pull them all.
        String tag = Objects.requireNonNullElse(parts.group(2), "latest");
        return new ImageName(parts.group(1), Objects.requireNonNullElse(parts.group(3), tag));
    }

    boolean hasDigest() {
        return version.startsWith("sha256:");
    }

    /** An id names an image on one engine, and no registry knows it. */
    boolean isId() {
        return repository.equals("sha256");
    }

    @Override
    public String toString() {
        return repository + (hasDigest() ? "@" : ":") + version;
    }
}
