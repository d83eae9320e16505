package dev.rivumi.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class QuotaTest {
    @Test
    void onlyTheOldestHolderMayPassTheTotal() {
        Quota quota = new Quota("bytes", 10, 1);
        Quota.Share oldest = quota.share("a");
        Quota.Share later = quota.share("a");
        oldest.growTo(4);
        later.growTo(6);

        assertThatThrownBy(() -> later.growTo(7)).hasMessageStartingWith("server_busy");
        assertThatThrownBy(() -> later.growTo(7, 1_000_000)).hasMessageStartingWith("server_busy");
        oldest.growTo(100);
        oldest.close();
        quota.share("a").growTo(4);
        assertThatThrownBy(() -> quota.share("a").growTo(1)).hasMessageStartingWith("server_busy");
    }

    @Test
    void oneOfSeveralOwnersGetsHalf() {
        Quota quota = new Quota("bytes", 10, 2);
        quota.share("a").growTo(5);

        assertThatThrownBy(() -> quota.share("a").growTo(1)).hasMessageStartingWith("server_busy");
        quota.share("b").growTo(5);
    }
}
