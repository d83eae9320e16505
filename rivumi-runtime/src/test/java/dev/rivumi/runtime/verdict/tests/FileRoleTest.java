package dev.rivumi.runtime.verdict.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileRoleTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            TEST,  test_calc.py calc_test.py app/tests.py tests/data/in.json json_testcases/gcd.json pkg/testdata/a
            TEST,  src/test/java/A.java a/src/integrationTest/resources/b.sql src/test/resources/p/src/main/B.java
            TEST,  src/a.test.ts src/a.spec.jsx src/__snapshots__/a.snap __mocks__/fs.js test.js a_test.go lib/CartTest.kt
            TEST,  src/test/resources/pom.xml
            HOOK,  conftest.py a/conftest.py pytest.ini pytest.py unittest/__init__.py src/sitecustomize.py tox.ini
            HOOK,  jest.config.js vitest.config.mts jest.setup.ts src/setupTests.js .mvn/maven.config
            HOOK,  src/main/resources/junit-platform.properties x.dist-info/entry_points.txt
            HOOK,  src/main/resources/META-INF/services/org.junit.jupiter.api.extension.Extension
            BUILD, pom.xml integration-tests/pom.xml build.gradle.kts package.json pyproject.toml Makefile tests/Makefile
            OTHER, src/calc.py latest/contest.py attest.js lib/pytest.py spec/openapi.yaml app.spec.yaml docs/testing.md
            OTHER, src/main/java/shop/test/Fake.java tests/src/main/java/LoadTest.java testkit/Fake.java models/big.pth
            """)
    void aPathHasARole(FileRole role, String paths) {
        assertThat(paths.split(" "))
                .allSatisfy(path -> assertThat(FileRole.of(path)).isEqualTo(role));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            src/test/**,         src/test/java/ATest.java,   true
            **/src/test/,        a/src/test/java/ATest.java, true
            **/*.test.ts,        src/a.test.ts,              true
            **/*.spec.*,         src/a.spec.ts,              true
            **/*Test.java,       src/test/java/ATest.java,   true
            **/test_*.py,        tests/test_a.py,            true
            tests/**,            tests/conftest.py,          true
            pytest.ini,          pytest.ini,                 true
            qa/sums.py,          qa/sums.py,                 true
            **,                  tests/test_a.py,            false
            src/**,              src/test/java/ATest.java,   false
            **/*.py,             tests/test_a.py,            false
            *,                   test_a.py,                  false
            t*/**,               tests/test_a.py,            false
            ** tests/unit/**,    tests/e2e/test_a.py,        false
            ** **/*.test.ts,     jest.config.js,             false
            tests/** !tests/a/,  tests/a/test_a.py,          false
            """)
    void anAllowedPathCoversOnlyTheTestsThatItNames(String patterns, String path, boolean covered) {
        assertThat(new TestPermission(false, List.of(patterns.split(" "))).covers(path))
                .isEqualTo(covered);
    }
}
