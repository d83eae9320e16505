package dev.rivumi.runtime.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.Route;
import dev.rivumi.request.AllowedPaths;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.sandboxes.Specs;
import dev.rivumi.sandbox.SandboxFile;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/**
 * The files that a set-up is given.
 *
 * @param key a digest of the owner and of all that decides the result, in hexadecimal
 */
public record SetupInputs(List<SandboxFile> files, String key) {
    /** Changes with the format of archives, so that a release never reads another's. */
    private static final String FORMAT = "1";

    /** Picks the declared inputs from a tree. */
    public static SetupInputs of(List<SandboxFile> tree, Environment environment, String owner, String backend) {
        Setup setup = environment.setup().orElseThrow();
        AllowedPaths declared = AllowedPaths.of(setup.inputs());
        List<SandboxFile> files = tree.stream()
                .filter(file -> declared.allows(file.path()))
                .sorted(Comparator.comparing(SandboxFile::path))
                .toList();

        MessageDigest digest = sha256();
        add(
                digest,
                List.of(
                        FORMAT,
                        owner,
                        backend,
                        environment.name(),
                        Integer.toString(setup.commands().size())));
        setup.commands().forEach(argv -> add(digest, argv));
        add(digest, Specs.contents(environment.sandbox()));
        add(digest, environment.egress().hosts());
        add(digest, environment.egress().routes().stream().map(Route::toString).toList());
        for (SandboxFile file : files) {
            add(
                    digest,
                    List.of(
                            file.path(),
                            Integer.toString(file.mode()),
                            file.linkTarget().orElse("")));
            add(digest, file.content());
        }
        return new SetupInputs(files, HexFormat.of().formatHex(digest.digest()));
    }

    /** Every part follows its length, so that no two lists give the same bytes. */
    private static void add(MessageDigest digest, List<String> texts) {
        add(digest, UTF_8.encode(Integer.toString(texts.size())));
        texts.forEach(text -> add(digest, UTF_8.encode(text)));
    }

    private static void add(MessageDigest digest, ByteBuffer bytes) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.remaining()));
        digest.update(bytes);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    }
}
