package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Debian's large programs, with their default settings. Each needs something in /etc or /var. */
@Tag("projects")
class LargeToolsTest {
    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final SandboxProvider provider = LocalSandboxes.provider();
    private static final Sandbox sandbox =
            provider.create(SandboxSpec.builder().mount(Mount.readOnly(JDK)).build());

    @AfterAll
    static void close() {
        provider.close();
    }

    @Test
    void matplotlibDrawsAPlot() {
        String plot = "import matplotlib.pyplot as p; p.title('plot'); p.savefig('plot.png')";

        assertThat(sh(sandbox, "/usr/bin/python3 -c \"" + plot + "\" && head -c 4 plot.png | tail -c 3"))
                .endsWith("PNG");
    }

    @Test
    void chromiumLaysOutText() {
        sandbox.write(List.of(SandboxFile.of("page.html", """
                <span id=text>words</span><script>text.textContent = 'drawn ' + (text.offsetWidth > 0)</script>
                """)));

        assertThat(sh(sandbox, "chromium --headless --no-sandbox --dump-dom page.html"))
                .contains("drawn true");
    }

    @Test
    void javasMonospacedFontIsMonospaced() {
        sandbox.write(List.of(SandboxFile.of("Widths.java", """
                import java.awt.Font;
                class Widths {
                    public static void main(String[] arguments) {
                        var metrics = new java.awt.image.BufferedImage(1, 1, 1).createGraphics()
                                .getFontMetrics(new Font(Font.MONOSPACED, Font.PLAIN, 20));
                        System.out.println(metrics.charWidth('i') == metrics.charWidth('W'));
                    }
                }
                """)));

        assertThat(sh(sandbox, "java -XX:TieredStopAtLevel=1 Widths.java")).isEqualTo("true\n");
    }

    @Test
    void postgresqlStartsAndAnswers() {
        assertThat(sh(sandbox, """
                        set -- /usr/lib/postgresql/*/bin
                        $1/initdb --no-sync data >/dev/null 2>&1 && $1/pg_ctl start -s -D data -l log || cat log
                        psql -At postgres -c 'select 6 * 7'
                        """)).isEqualTo("42\n");
    }
}
