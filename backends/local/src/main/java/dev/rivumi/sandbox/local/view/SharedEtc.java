package dev.rivumi.sandbox.local.view;

import java.util.List;

/**
 * The host's configuration that programs need. Nothing here is a place for a password: so there is no settings.xml of
 * Maven's, no openssl.cnf, no policy.xml of ImageMagick's, and none of Chromium's flags or keys.
 */
final class SharedEtc {
    /** Each is mounted, and searched for {@link ToolSettings}. */
    static final List<String> FOLDERS = List.of(
            "/etc/alternatives",
            "/etc/crypto-policies",
            "/etc/fonts",
            "/etc/java",
            "/etc/java-[0-9]*",
            "/etc/java*-openjdk",
            "/etc/pki/ca-trust/extracted",
            "/etc/pki/java",
            "/etc/pki/tls/certs",
            "/etc/ssl/certs",
            "/etc/texmf/web2c");

    /** Each is copied, which takes a third of the time of a mount. */
    static final List<String> FILES = List.of(
            // The system
            "/etc/ld.so.cache",
            "/etc/ld-musl-*.path",
            "/etc/os-release",
            "/etc/debian_version",
            "/etc/localtime",
            "/etc/timezone",
            "/etc/services",
            "/etc/protocols",
            "/etc/mime.types",
            "/etc/papersize",
            // Tools' defaults. Chromium's launcher fails unless its folder holds something.
            "/etc/chromium.d/README",
            "/etc/ImageMagick-*/type*.xml",
            "/etc/m2.conf",
            "/etc/maven/m2.conf",
            "/etc/maven/logging/simplelogger.properties",
            "/etc/matplotlibrc",
            "/etc/R/ldpaths",
            "/etc/R/Makeconf",
            "/usr/local/etc/php/conf.d/docker-php-ext-*.ini");

    private SharedEtc() {}
}
