package dev.rivumi.gateway.cache;

import static org.assertj.core.api.Assertions.assertThat;

import okhttp3.HttpUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseLayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            MAVEN true org/a/lib/1.2/lib-1.2.jar
            MAVEN true org/a/lib/1.2/lib-1.2.pom.sha1
            MAVEN true org/a/lib/33.0-jre/lib-33.0-jre-sources.jar.asc
            MAVEN true org/a/snapshot-tests/Hoxton.SR12/snapshot-tests-Hoxton.SR12.module
            MAVEN false org/a/lib/maven-metadata.xml
            MAVEN false org/maven/metadata/maven-metadata.xml
            MAVEN false org/a/lib/1.2/maven-metadata.xml.sha1
            MAVEN false org/a/lib/1.2/
            MAVEN false org/a/lib/1.2-SNAPSHOT/lib-1.2-SNAPSHOT.jar
            MAVEN false org/a/lib/1.2-SNAPSHOT/lib-1.2-20260101.101010-3.jar
            MAVEN false org/a/lib/1.2-%53NAPSHOT/lib-1.2-%53NAPSHOT.jar
            MAVEN false org/a/lib/RELEASE/lib-RELEASE.jar
            MAVEN false org/a/lib/1.+/lib-1.+.pom
            MAVEN false org/a/lib/maven-metadata.xml;/lib/1.2/lib-1.2.jar
            MAVEN false org/a/lib/1.2/lib-1.2.jar?properties
            NPM true left-pad/-/left-pad-1.3.0.tgz
            NPM true @types/node/-/node-20.1.0-beta.1.tgz
            NPM true @scope/a-dev/-/@scope/a-dev-1.0.0.tgz
            NPM false left-pad
            NPM false left-pad/-/left-pad-latest.tgz
            NPM false a/-/a-1.0.0-SNAPSHOT.tgz
            PYTHON true files/torch-2.1.0%2Bcpu-cp311-cp311-linux_x86_64.whl
            PYTHON true files/python-dateutil-2.8.2.tar.gz
            PYTHON false files/six-1.16.0-py3-none-any.whl.metadata
            PYTHON false files/six-1.17.dev0-py3-none-any.whl
            PYTHON false files/six-main.zip
            PYTHON false simple/six/
            PYTHON_BY_DIGEST true d9/5a/0123456789abcdef0123456789abcdef0123456789abcdef0123456789ab/a-1.tar.gz
            PYTHON_BY_DIGEST false downloads/tool-1.tar.gz
            """)
    void includeOnlyWhatIsPublishedOnce(ReleaseLayout releases, boolean included, String path) {
        assertThat(releases.matches(HttpUrl.get("https://repo.example.com/base/" + path)))
                .isEqualTo(included);
    }
}
