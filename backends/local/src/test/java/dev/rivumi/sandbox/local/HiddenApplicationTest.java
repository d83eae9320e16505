package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G6. Each application is installed in private overlays on /usr and /etc, with a canary in every file that must not show. */
class HiddenApplicationTest {
    private static final String TOOLS_WORK = "python3 -c 'print(1)' && git --version >/dev/null && cc -E -xc /dev/null"
            + " >/dev/null && ls /usr/local/bin /usr/sbin/nologin >/dev/null";

    @TempDir
    static Path folder;

    private static String classPath;

    @BeforeAll
    static void copyTheCode() throws Exception {
        assumeTrue(LocalSandboxes.ROOT, "needs a mount namespace, and two users");
        classPath = OrdinaryUser.classPath(folder, HostApplication.CODE);
        Files.createDirectory(folder.resolve("overlay"));
    }

    @ParameterizedTest(name = "as root: {0}")
    @ValueSource(booleans = {true, false})
    void neitherTheApplicationNorAToolsSettingsShow(boolean root) throws Exception {
        List<String> secrets = List.of(
                "/usr/src/app/.env",
                "/usr/src/other/key",
                "/usr/local/etc/npmrc",
                "/usr/etc/npmrc",
                "/usr/share/people/me/.netrc",
                "/usr/share/service/conf/application.yml",
                "/usr/share/modules/module.txt",
                "/usr/share/scratch/upload",
                "/usr/lib/records/rivumi.db",
                "/usr/share/java/application.jar",
                "/usr/pip.conf",
                "/usr/local/lib/node_modules/npm/npmrc",
                "/usr/local/maven/conf/settings.xml",
                "/usr/local/gradle/init.d/repository.gradle",
                "/usr/local/gradle/gradle.properties",
                "/usr/local/conda/.condarc",
                "/usr/local/conda/.curlrc",
                "/usr/local/share/.yarnrc",
                "/usr/local/bundle/config",
                "/usr/local/cargo/config",
                "/usr/lib/R/etc/Rprofile.site",
                "/etc/java-service/application.yml",
                "/usr/local/git/etc/gitconfig",
                "/usr/local/share/nvm/versions/node/v20/etc/npmrc",
                "/usr/lib/jvm/other/conf/management/jmxremote.password",
                "/usr/lib/jvm/other/conf/net.properties",
                "/usr/lib/jvm/other/lib/security/server.p12");
        String install = """
                mkdir -p /usr/local/maven/bin /usr/local/gradle/bin /usr/local/conda/bin /usr/local/git/bin \\
                  /usr/local/lib/node_modules/npm/bin /usr/local/share/nvm/versions/node/v20/bin \\
                  /usr/lib/jvm/other/bin /usr/lib/R/bin /usr/share/service/lib /usr/src/app/tools
                ln -s /usr/share/java/application.jar /usr/share/service/lib/service.jar
                echo given >/usr/src/app/tools/file
                echo shown >/usr/local/maven/conf/toolchains.xml
                chown -R $USER_ID /usr/src/app /usr/share/scratch
                chmod 600 /usr/src/app/.env
                ln -s /usr/lib/records records
                ln -s /usr/share/people/me home
                OPTIONS="-Duser.home=$PWD/home -Dhide=$PWD/records -Djava.io.tmpdir=/usr/share/scratch"
                OPTIONS="$OPTIONS -Dmount=/usr/src/app/tools -p /usr/share/modules"
                CODE=/usr/share/service/lib/service.jar
                cd /usr/src/app
                """;
        String read = "cat " + String.join(" ", secrets) + " 2>/dev/null | grep -c canary";

        assertThat(run(
                        root,
                        plant(secrets) + install,
                        "host:" + read,
                        read,
                        "cat /usr/src/app/tools/file /usr/local/maven/conf/*.xml; " + TOOLS_WORK))
                .isEqualTo(secrets.size() + "\n0\nEXITED\ngiven\n<settings/>\nshown\n1\nEXITED\n");
    }

    @ParameterizedTest(name = "in {0}, as root: {1}")
    @CsvSource({"/,false", "/usr,true", "/usr,false", "/usr/local,true", "/usr/bin,false", "/usr/lib,true"})
    void aSystemFolderKeepsItsToolchainsAndLosesTheApplicationsFiles(String workingFolder, boolean root)
            throws Exception {
        String own = workingFolder.equals("/") ? "/usr/sbin" : workingFolder;
        List<String> secrets = List.of(own + "/.env", own + "/application.properties", own + "/config/keys");
        String read = "cat " + String.join(" ", secrets) + " " + own + "/.later 2>/dev/null | grep -c canary";
        String install = "chown $USER_ID " + own + "; OPTIONS=-Duser.home=/usr/sbin; cd " + workingFolder;

        assertThat(run(
                        root,
                        plant(secrets) + install,
                        TOOLS_WORK,
                        "host:echo canary >" + own + "/.later; " + read,
                        read))
                .isEqualTo("1\nEXITED\n4\n0\nEXITED\n");
    }

    @ParameterizedTest(name = "as root: {0}")
    @ValueSource(booleans = {true, false})
    void aToolchainSurvivesBeingOnTheClassPathOrInsideTheApplication(boolean root) throws Exception {
        String install = """
                mkdir -p /usr/local/app/ant/bin /usr/local/app/ant/lib /usr/share/java
                echo library >/usr/share/java/used-by-ant.jar
                ln -s /usr/share/java/used-by-ant.jar /usr/local/app/ant/lib/
                echo 'cat /usr/local/app/ant/lib/*' >/usr/local/app/ant/bin/ant
                ln -sf /usr/local/app/ant/bin/ant /usr/local/bin/ant
                CODE=/usr/share/java/used-by-ant.jar
                cd /usr/local/app
                """;

        assertThat(run(
                        root,
                        plant(List.of("/usr/local/app/.env")) + install,
                        "sh /usr/local/bin/ant; ls -A /usr/local/app"))
                .isEqualTo("library\nant\nEXITED\n");
    }

    @ParameterizedTest(name = "as root: {0}")
    @ValueSource(booleans = {true, false})
    void aHomeThatIsMadeLaterIsHiddenToo(boolean root) throws Exception {
        String install = "install -d -o $USER_ID /usr/share/people; OPTIONS=-Duser.home=/usr/share/people/me";
        String read = "cat /usr/share/people/me/key 2>/dev/null | grep -c canary";

        assertThat(run(root, install, "true", "host:" + plant(List.of("/usr/share/people/me/key")) + read, read))
                .isEqualTo("EXITED\n1\n0\nEXITED\n");
    }

    private static String plant(List<String> files) {
        return files.stream()
                .map(file -> "mkdir -p $(dirname %1$s); rm -f %1$s; echo password=canary >%1$s\n".formatted(file))
                .collect(Collectors.joining());
    }

    /** Runs the application after a script that may set OPTIONS for the JVM, and more CODE. */
    private static String run(boolean root, String install, String... scripts) throws Exception {
        String start = """
                set -e
                umask 022
                mount -t tmpfs -o mode=755 tmpfs .
                cd "$PWD"
                for name in usr etc; do
                  mkdir $name $name.work
                  mount -t overlay -o lowerdir=/$name,upperdir=$name,workdir=$name.work overlay /$name
                done
                USER_ID=%d
                %s
                exec %s %s/bin/java -XX:TieredStopAtLevel=1 -XX:-UsePerfData $OPTIONS -cp %s${CODE:+:$CODE} %s "$@"
                """.formatted(
                        root ? 0 : OrdinaryUser.ID,
                        install,
                        root ? "" : String.join(" ", OrdinaryUser.BECOME),
                        System.getProperty("java.home"),
                        classPath,
                        HostApplication.class.getName());
        List<String> line = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", start, "sh"));
        line.addAll(List.of(scripts));
        Process application = new ProcessBuilder(line)
                .directory(folder.resolve("overlay").toFile())
                .redirectErrorStream(true)
                .start();
        return new String(application.getInputStream().readAllBytes(), UTF_8);
    }
}
