package dev.rivumi.core.internal;

import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.core.util.VersionUtil;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.security.CodeSource;
import java.util.Optional;

/**
 * Refuses the versions of an application's libraries that Rivumi cannot work with, which would otherwise fail in the
 * middle of a run. OkHttp is looked at by name, since this module does not depend on it.
 */
public final class LibraryVersions {
    private static final String JACKSON_CORE = "com.fasterxml.jackson.core.JsonFactory";
    private static final String JACKSON_DATABIND = "com.fasterxml.jackson.databind.ObjectMapper";
    private static final String JACKSON_ANNOTATIONS = "com.fasterxml.jackson.annotation.JsonProperty";
    private static final String OKHTTP = "okhttp3.OkHttpClient";
    private static final String OKHTTP_VERSION = "okhttp3.OkHttp";
    private static final String OKIO = "okio.Buffer";

    private final ClassLoader loader;

    private LibraryVersions(ClassLoader loader) {
        this.loader = loader;
    }

    /**
     * Checks the libraries that a class sees.
     *
     * @param user a class of the module that needs Jackson and OkHttp
     * @throws IllegalStateException naming the version and the remedy
     */
    public static void check(Class<?> user) {
        LibraryVersions libraries = new LibraryVersions(user.getClassLoader());
        libraries.checkJackson();
        libraries.checkOkHttp();
    }

    private void checkJackson() {
        String remedy = "Import com.fasterxml.jackson:jackson-bom, version 2.15 or later.";
        requireAtLeast("jackson-core", com.fasterxml.jackson.core.json.PackageVersion.VERSION, 2, 15, remedy);
        requireAtLeast("jackson-databind", com.fasterxml.jackson.databind.cfg.PackageVersion.VERSION, 2, 15, remedy);
        try {
            // Some mixtures work, so only a trial can tell.
            ObjectMapper mapper = new ObjectMapper();
            mapper.readTree(mapper.writeValueAsString(mapper.createObjectNode().put("a", 1.5)));
        } catch (LinkageError | IOException e) {
            throw new IllegalStateException(
                    jarOf(JACKSON_DATABIND) + " does not work with " + jarOf(JACKSON_CORE) + " and "
                            + jarOf(JACKSON_ANNOTATIONS) + ". " + remedy,
                    e);
        }
    }

    private void checkOkHttp() {
        String remedy = "Depend on com.squareup.okhttp3:okhttp 4.12, or on okhttp-jvm 5.";
        Version okHttp = okHttpVersion()
                .orElseThrow(() -> new IllegalStateException(
                        "Rivumi needs OkHttp 4.12 or later, and found " + jarOf(OKHTTP) + ". " + remedy));
        requireAtLeast("OkHttp", okHttp, 4, 12, remedy);
        boolean isReleased5 = okHttp.getMajorVersion() >= 5 && !okHttp.isSnapshot();
        if (!isBeside(OKIO, isReleased5 ? "okio.Socket" : "okio.FileSystem")) {
            throw new IllegalStateException("OkHttp " + okHttp + " does not work with " + jarOf(OKIO)
                    + ". Import com.squareup.okio:okio-bom, version 3.18 or later.");
        }
    }

    private Optional<Version> okHttpVersion() {
        if (!isBeside(OKHTTP, OKHTTP_VERSION)) {
            return Optional.empty();
        }
        try {
            Object version = Class.forName(OKHTTP_VERSION, true, loader)
                    .getField("VERSION")
                    .get(null);
            return Optional.of(VersionUtil.parseVersion(String.valueOf(version), "", ""));
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }

    private static void requireAtLeast(String name, Version found, int major, int minor, String remedy) {
        if (found.getMajorVersion() < major || (found.getMajorVersion() == major && found.getMinorVersion() < minor)) {
            throw new IllegalStateException("Rivumi needs " + name + " " + major + "." + minor + " or later, and found "
                    + found + ". " + remedy);
        }
    }

    /** An old jar can hide part of a new one with another name, so a class counts only if it is in the jar that serves. */
    private boolean isBeside(String className, String otherName) {
        return find(otherName).isPresent() && jarOf(className).equals(jarOf(otherName));
    }

    /** Returns the name of the jar that a class comes from, which usually has the version in it. */
    private String jarOf(String className) {
        return find(className)
                .map(type -> type.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .map(location -> location.toString().replaceFirst(".*/([^/]+\\.jar).*", "$1"))
                .orElse("no jar of it");
    }

    private Optional<Class<?>> find(String className) {
        try {
            return Optional.of(Class.forName(className, false, loader));
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.empty();
        }
    }
}
