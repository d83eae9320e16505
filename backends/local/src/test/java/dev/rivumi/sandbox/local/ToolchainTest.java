package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real tools, each asked for what has broken in a sandbox before. */
class ToolchainTest {
    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final SandboxProvider provider = LocalSandboxes.provider();
    private static final Sandbox sandbox =
            provider.create(SandboxSpec.builder().mount(Mount.readOnly(JDK)).build());

    @AfterAll
    static void close() {
        provider.close();
    }

    @Test
    void theHostsOwnJdk() {
        sandbox.write(List.of(SandboxFile.of("Main.java", """
                class Main {
                    public static void main(String[] arguments) throws Exception {
                        java.util.UUID.randomUUID();
                        var trust = javax.net.ssl.TrustManagerFactory.getInstance("PKIX");
                        trust.init((java.security.KeyStore) null);
                        var anchors = ((javax.net.ssl.X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers();
                        System.out.println(System.getProperty("user.home") + " é " + (anchors.length > 0) + " "
                                + java.net.InetAddress.getLocalHost());
                    }
                }
                """)));

        assertThat(sh(sandbox, JDK + "/bin/java -XX:TieredStopAtLevel=1 Main.java"))
                .isEqualTo("/home/sandbox é true sandbox/127.0.0.1\n");
    }

    @Test
    void maven() {
        assumeInstalled("mvn");
        sandbox.write(List.of(SandboxFile.of(
                "maven/pom.xml",
                "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId>"
                        + "<version>1</version></project>")));

        assertThat(sh(sandbox, "cd maven && MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -o validate && ls -A"))
                .contains("BUILD SUCCESS")
                .doesNotContain("\n?");
    }

    @Test
    void python() {
        sandbox.write(List.of(SandboxFile.of("python/test_it.py", """
                import getpass, multiprocessing, os, pty, socket
                def test_it():
                    assert multiprocessing.Pool(2).map(abs, [-1]) == [1]
                    assert os.isatty(pty.openpty()[1])
                    assert getpass.getuser() == 'sandbox'
                    server = socket.create_server(('localhost', 0))
                    socket.create_connection(server.getsockname())
                    os.mkdir('inner'); os.rename('test_it.py', 'inner/moved')
                """)));

        assertThat(sh(sandbox, "cd python && python3 -m pytest -q")).contains("1 passed");
    }

    @Test
    void servicesProtocolsAndMediaTypesAreTheHosts() throws IOException {
        String lookUp = "/usr/bin/python3 -c \"import mimetypes, socket; print(socket.getservbyname('https'),"
                + " socket.getprotobyname('tcp'), mimetypes.guess_type('a.odt')[0])\"; date +%Z; cat /etc/os-release";

        assertThat(sh(sandbox, lookUp)).startsWith("443 6 ").isEqualTo(LocalSandboxes.onHost("unset TZ; " + lookUp));
    }

    @Test
    void aMountedToolIsFoundByNameWithoutItsSettings(@TempDir Path home) throws IOException {
        LocalSandboxes.onHost("cd " + home + "; mkdir -p node/bin node/etc flat; echo token >node/etc/npmrc;"
                + " for tool in node/bin/node flat/beside single; do printf '#!/bin/sh\\necho %s' $tool >$tool; done;"
                + " chmod -R 755 .");
        SandboxSpec.Builder spec = SandboxSpec.builder();
        List.of("node", "flat", "single").forEach(name -> spec.mount(Mount.readOnly(home.resolve(name))));

        try (Sandbox mounted = provider.create(spec.build())) {
            assertThat(mounted.run(Command.of("node")).stdout().text()).isEqualTo("node/bin/node\n");
            assertThat(sh(mounted, "beside; single; cat " + home + "/node/etc/npmrc"))
                    .isEqualTo("flat/beside\nsingle\n");
        }
    }

    @Test
    void git() {
        assertThat(sh(
                        sandbox,
                        "git init -q repo && cd repo && echo a >f && git add f && git commit -qm one"
                                + " && echo b >f && git diff --name-only"))
                .isEqualTo("f\n");
    }

    @Test
    void aCCompiler() {
        assertThat(sh(sandbox, "echo 'int main(void) { return 7; }' | cc -xc -o seven - && ./seven; echo $?"))
                .isEqualTo("7\n");
    }

    @Test
    void node() {
        assumeInstalled("node");

        assertThat(
                        sh(
                                sandbox,
                                "node -e \"require('fs').promises.readdir('/home').then(names =>"
                                        + " console.log(names + ' ' + require('child_process').execSync('id -un').toString().trim()))\""))
                .isEqualTo("sandbox sandbox\n");
    }

    private static void assumeInstalled(String tool) {
        assumeTrue(Files.exists(Path.of("/usr/bin", tool)), tool + " is not in /usr/bin");
    }
}
