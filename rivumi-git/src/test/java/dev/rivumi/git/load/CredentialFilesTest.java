package dev.rivumi.git.load;

import static dev.rivumi.git.load.Loads.pathsOf;
import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialFilesTest {
    // In two parts, so that no scanner takes this file for a key.
    private static final String KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nmade-up\n";

    @TempDir
    Path folder;

    @Test
    void anUntrackedKeyIsLeftOutAndNamedUntilItIsAskedFor() throws Exception {
        Loads loads = Loads.withHome(folder);
        write(folder, "deploy/id_rsa", KEY);
        write(folder, "deploy/id_rsa.pub", "ssh-rsa made-up");

        Loaded outsideRepository = loads.folder(folder);
        assertThat(pathsOf(outsideRepository)).containsExactly("deploy/id_rsa.pub");
        assertThat(outsideRepository.warnings()).singleElement().asString().contains("'deploy/id_rsa'", "git add");
        assertThat(loads.paths(folder, "!*")).hasSize(1);
        assertThat(loads.paths(folder, "!deploy/id_rsa")).hasSize(2);

        git(folder, "init", "-q");
        assertThat(loads.folder(folder).warnings()).isEqualTo(outsideRepository.warnings());
        git(folder, "add", ".");
        assertThat(loads.paths(folder)).hasSize(2);
        assertThat(loads.folder(folder).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | deploy_key           | KEY
            true  | both.pem             | -----BEGIN CERTIFICATE-----~x~KEY
            true  | server.key           | subject=x~KEY
            true  | a.ppk                | PuTTY-User-Key-File-3: ssh-rsa
            true  | ID_ED25519           | x
            true  | home/.netrc          | machine example.com
            true  | .aws/credentials     | [default]
            true  | credentials          | aws_secret_access_key = made-up
            true  | client.p12           | x
            true  | sa.json              | {"type": "service_account", "private_key": "KEY"}
            true  | .docker/config.json  | {"auths": {"example.com": {"auth": "x"}}}
            true  | .npmrc               | //example.com/:_authToken=made-up
            true  | .env                 | PORT=80~export API_KEY="made-up"
            true  | .env.production      | AWS_SECRET_ACCESS_KEY=made-up
            true  | prod.env             | DATABASE_URL=postgres://me:made-up@example.com/db
            false | .env                 | PORT=80~API_KEY=~TOKEN=""~PASSWORD=${OUTER}~MAX_TOKENS=5
            false | .env.example         | API_KEY=made-up
            false | .npmrc               | //example.com/:_authToken=${NPM_TOKEN}
            false | id_rsa.pub           | ssh-rsa made-up
            false | public.pem           | -----BEGIN PUBLIC KEY-----
            false | truststore.jks       | x
            false | keys.py              | HEADER = \"""~KEY
            false | package.json         | {"private": true}
            """)
    void tellsCredentialsFromWhatLooksLikeThem(boolean credential, String path, String text) {
        String content = text.replace("KEY\"}", KEY + "\"}")
                .replaceFirst("(^|~)KEY$", "$1" + KEY)
                .replace("~", "\r\n");

        assertThat(CredentialFiles.isPlainlyOne(path, content.getBytes(UTF_8))).isEqualTo(credential);
        assertThat(CredentialFiles.isPlainlyOne(path, ("\uFEFF" + content).getBytes(UTF_8)))
                .isEqualTo(credential);
    }
}
