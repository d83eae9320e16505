package dev.rivumi.git.eol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * How git inside a sandbox converts files: by their own {@code .gitattributes}, and by the caller's {@code autocrlf} and
 * {@code eol}. The caller's other attribute files stay outside. Thread-safe.
 */
public final class SandboxLineEnds {
    private static final List<String> SETTINGS = List.of(LineEnds.AUTOCRLF, LineEnds.EOL, LineEnds.CRLF_BLOBS);
    private static final String ENCODING = "working-tree-encoding";

    private final Tree settings;
    private final Tree attributeFiles;
    private final LineEnds lineEnds;

    /** Files that are stored as they are, although git takes them for text. */
    private final Set<String> verbatim = new LinkedHashSet<>();

    /** Reads the rules from the files and from a request's repository tree, which is not trusted. */
    public SandboxLineEnds(Tree files, Tree repository) throws IOException {
        settings = repository.filter(entry -> SETTINGS.contains(entry.path()));
        attributeFiles = files.filter(GitAttributes::isAttributesFile);
        lineEnds = LineEnds.of(files, settings);
        boolean mayHaveEncodings =
                attributeFiles.entries().stream().anyMatch(file -> text(file).contains(ENCODING));
        if (mayHaveEncodings || settings.find(LineEnds.CRLF_BLOBS).isPresent()) {
            for (Entry file : files.entries()) {
                LineEndConversion conversion = lineEnds.conversion(file.path());
                if ((conversion.kind() == LineEndConversion.Kind.TEXT && conversion.blobHasCrlf())
                        || (mayHaveEncodings
                                && lineEnds.otherConversion(file.path()).isPresent())) {
                    verbatim.add(file.path());
                }
            }
        }
    }

    /** Returns a digest of the rules: while it stays the same, so does the conversion of every path. */
    public Digest digest() {
        return attributeFiles.under("files").plus(settings).digest();
    }

    /** Returns the bytes that git stores for each file or link. */
    public List<Content> blobsOf(List<Entry> entries) throws IOException {
        List<Content> blobs = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            blobs.add(
                    entry.isLink()
                            ? Content.of(entry.linkTarget().getBytes(UTF_8))
                            : conversion(entry.path()).toStored(entry.content()));
        }
        return blobs;
    }

    private synchronized LineEndConversion conversion(String path) throws IOException {
        return verbatim.contains(path) ? LineEndConversion.NONE : lineEnds.conversion(path);
    }

    /** Returns lines for the {@code [core]} section of the sandbox's config. */
    public String coreSettings() {
        String autocrlf = setting(LineEnds.AUTOCRLF);
        if (!autocrlf.isEmpty()) {
            return autocrlf.equals("true") ? "\tautocrlf = true\n" : "\tautocrlf = input\n";
        }
        return setting(LineEnds.EOL).equals("crlf") ? "\teol = crlf\n" : "";
    }

    /** Returns the {@code info/attributes} by which git converts nothing that the host does not; empty if none is needed. */
    public String overrides() {
        if (attributeFiles.isEmpty()) {
            return "";
        }
        StringBuilder lines = new StringBuilder("* !ident !" + ENCODING + "\n");
        for (String path : verbatim) {
            String pattern = path.replaceAll("[*?\\[]", "[$0]").replace("\"", "\\\"");
            lines.append("\"/").append(pattern).append("\" -text\n");
        }
        return lines.toString();
    }

    private String setting(String name) {
        return settings.find(name).map(SandboxLineEnds::text).orElse("");
    }

    /** {@link LineEnds} has bounded its size. */
    private static String text(Entry entry) {
        return new String(entry.content().toBytes(), UTF_8);
    }
}
