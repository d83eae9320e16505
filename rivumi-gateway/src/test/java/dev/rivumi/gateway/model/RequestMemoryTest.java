package dev.rivumi.gateway.model;

import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.gateway.http.AttemptId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestMemoryTest {
    private static final int MIB = 1 << 20;

    @Test
    void runsThatSitOnHalfSentBodiesLeaveOthersTheirOwnAllowance() throws IOException {
        RequestMemory memory = new RequestMemory(10 * MIB);
        List<RequestMemory.Lease> hoards = new ArrayList<>();
        for (int run = 0; run < 5; run++) {
            hoards.add(memory.lease(new AttemptId("hostile", run)));
            hoards.get(run).growTo(10 * MIB);
        }
        RequestMemory.Lease honest = memory.lease(new AttemptId("honest", 1));

        assertThatIOException()
                .isThrownBy(() -> memory.lease(new AttemptId("hostile", 0)).growTo(1));
        honest.growTo(2 * MIB);
        assertThatIOException().isThrownBy(() -> honest.growTo(3 * MIB));
        hoards.get(0).close();
        honest.growTo(10 * MIB);
    }
}
