package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import okhttp3.Credentials;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real npm, pip and git, fetching through routes from password-protected repositories on loopback. */
@Tag("projects")
class RouteToolsTest extends EgressFixture {
    private static final String PASSWORD = "Xk7-pQz2-Vb9w-Lm4T";

    @TempDir
    Path folder;

    @Test
    void npmInstallsAScopedPackageAndThenFromALockFileThatNamesTheRepository() throws Exception {
        String base = server.url() + "/repository/npm/";
        sh("""
                mkdir package app && echo {} > app/package.json
                echo '{"name":"@acme/a","version":"1.0.0"}' > package/package.json && tar czf a.tgz package""");
        serve((request, wire) -> {
            switch (request.target()) {
                case "/repository/npm/@acme%2fa" ->
                    wire.reply(
                            200,
                            json(
                                    "{'name':'@acme/a','dist-tags':{'latest':'1.0.0'},'versions':{'1.0.0':{'name':'@acme/a',"
                                            + "'version':'1.0.0','dist':{'tarball':'" + base
                                            + "@acme/a/-/a-1.0.0.tgz'}}}}"),
                            "Content-Type: application/json");
                case "/repository/npm/@acme/a/-/a-1.0.0.tgz" -> sendFile(wire, "a.tgz");
                default -> wire.reply(404, "");
            }
        });
        String route = tunnel(Route.npm("r", base));
        String options = " --registry " + route + " --no-audit --no-fund --no-update-notifier --fetch-retries 0";

        sh("cd app && npm install @acme/a" + options);
        sh("cd app && rm -r node_modules ../.npm && sed -i 's|" + route + "|" + base + "|' package-lock.json"
                + " && npm ci --replace-registry-host always" + options);

        assertThat(folder.resolve("app/node_modules/@acme/a/package.json")).exists();
        assertThat(server.requests)
                .filteredOn(request -> request.target().endsWith(".tgz"))
                .hasSize(2);
    }

    @Test
    void pipInstallsAWheelThatLiesOutsideTheIndexFromHtmlAndFromJson() throws Exception {
        sh("""
                mkdir a-1.dist-info && touch a.py a-1.dist-info/RECORD
                printf 'Metadata-Version: 2.1\\nName: a\\nVersion: 1\\n' > a-1.dist-info/METADATA
                printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > a-1.dist-info/WHEEL
                python3 -m zipfile -c a.whl a.py a-1.dist-info""");
        String wheel = "a-1-py3-none-any.whl";
        String index = tunnel(Route.pip("r", server.url() + "/pypi/simple"));
        Map<String, String> pages = Map.of(
                "text/html",
                "<!DOCTYPE html><a href=\"../../files/" + wheel + "\">" + wheel + "</a>",
                "application/vnd.pypi.simple.v1+json",
                json("{'files':[{'filename':'" + wheel + "','url':'" + server.url() + "/pypi/files/" + wheel + "'}]}"));
        for (var page : pages.entrySet()) {
            serve((request, wire) -> {
                if (request.target().equals("/pypi/files/" + wheel)) {
                    sendFile(wire, "a.whl");
                } else {
                    wire.reply(200, page.getValue(), "Content-Type: " + page.getKey());
                }
            });

            sh("rm -rf site; python3 -m pip install --isolated --no-cache-dir --disable-pip-version-check --retries 0"
                    + " --target site --index-url " + index + " a");

            assertThat(folder.resolve("site/a.py")).exists();
        }
    }

    @Test
    void gitClonesButCannotPush() throws Exception {
        sh(
                "git init -q origin && cd origin && echo hi > f && git add f && git -c user.name=t -c user.email=t commit -qm m");
        serve((request, wire) -> {
            String[] target = (request.target().substring("/git".length()) + "?").split("\\?", -1);
            Files.writeString(folder.resolve("request"), request.body());
            sh("GIT_PROJECT_ROOT=$PWD GIT_HTTP_EXPORT_ALL=1 PATH_INFO=" + target[0] + " QUERY_STRING=" + target[1]
                    + " REQUEST_METHOD=" + request.firstLine().split(" ", -1)[0]
                    + " CONTENT_TYPE=application/x-git-upload-pack-request git http-backend < request > reply");
            String reply = Files.readString(folder.resolve("reply"), ISO_8859_1);
            int end = reply.indexOf("\r\n\r\n");
            wire.send("HTTP/1.1 200 OK", reply.substring(end + 4).getBytes(ISO_8859_1), reply.substring(0, end));
        });

        sh("git clone -q " + tunnel(Route.git("r", server.url() + "/git")) + "origin clone");
        sh("cd clone && ! git push origin HEAD:other 2> ../refusal");

        assertThat(folder.resolve("clone/f")).hasContent("hi");
        assertThat(folder.resolve("refusal")).content().contains("The route r is read-only");
    }

    private void serve(StubServer.Answer answer) {
        server.answer = (request, wire) -> {
            if (Credentials.basic("ci", PASSWORD).equals(request.headers().get("Authorization"))) {
                answer.to(request, wire);
            } else {
                wire.reply(401, "");
            }
        };
    }

    private void sendFile(Wire wire, String name) throws IOException {
        wire.send("HTTP/1.1 200 OK", Files.readAllBytes(folder.resolve(name)));
    }

    /** Joins a port to an entrance, as a sandbox's tunnel does, and returns the route's URL on it. */
    private String tunnel(Route route) throws IOException {
        open(Egress.none().withRoute(route.withPassword("ci", () -> PASSWORD)));
        ServerSocket port = closing(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        StubServer.background(() -> {
            while (true) {
                Wire wire = new Wire(port.accept());
                StubServer.background(() -> wire.joinTo(entrance.connect().socket()));
            }
        });
        return "http://127.0.0.1:" + port.getLocalPort() + route.path();
    }

    private void sh(String script) throws Exception {
        Path log = Files.createTempFile(folder, "sh", ".log");
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("HOME", folder.toString());
        Process process = builder.start();
        closing(process::destroyForcibly);
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        assertThat(process.exitValue())
                .as("%s%n%s", script, Files.readString(log))
                .isZero();
    }
}
