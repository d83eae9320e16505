package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DoctorCommandTest {
    @Test
    void listsTheProtectionsOfAUsableBackend() {
        Cli doctor = Cli.run("doctor", "--backend", "local");

        assertThat(doctor.status()).isZero();
        assertThat(doctor.out())
                .contains("local: usable", "egress_denied", "models: m")
                .doesNotContain("made-up");
    }

    @Test
    void givesTheCauseAndTheRemedyForAnUnusableOne() {
        Cli doctor = Cli.run("doctor", "--backend", "local", "--set", "bwrap=/usr/bin/no-such-bwrap");

        assertThat(doctor.status()).isOne();
        assertThat(doctor.out()).contains("local: not usable", "reason:", "no-such-bwrap", "remedy:");
    }
}
