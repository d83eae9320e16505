package dev.rivumi.gateway.egress;

import static dev.rivumi.gateway.egress.EgressFuzzer.inRecordsOf;
import static dev.rivumi.gateway.egress.EgressFuzzer.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import okio.Buffer;
import org.junit.jupiter.api.Test;

class ClientHelloTest {
    @Test
    void findsTheNameHoweverTheHelloIsCutIntoRecords() {
        byte[] hello = hello(extension(10, new byte[9]), names("repo.test"));
        for (int size = 1; size <= hello.length; size++) {
            assertThat(read(inRecordsOf(size, hello))).contains(new ClientHello(Optional.of("repo.test"), false));
        }
    }

    @Test
    void refusesAHelloThatAServerCouldReadAnotherWay() {
        assertThat(read(inRecordsOf(999, hello(names("repo.test"), names("other.test")))))
                .isEmpty();
        assertThat(read(inRecordsOf(999, hello(names("repo.test", "other.test")))))
                .isEmpty();
        Buffer afterAlert = new Buffer().write(new byte[] {21, 3, 3, 0, 2, 1, 90});
        assertThat(read(afterAlert.write(inRecordsOf(999, hello(names("a"))).readByteArray())))
                .isEmpty();
        assertThat(read(inRecordsOf(1, hello(extension(21, new byte[20_000]))))).isEmpty();
    }

    @Test
    void noticesAnEncryptedHello() {
        assertThat(read(inRecordsOf(999, hello(names("repo.test"), extension(0xfe0d, new byte[4])))))
                .contains(new ClientHello(Optional.of("repo.test"), true));
    }

    @Test
    void survivesSeededDamage() {
        byte[] hello = hello(names("repo.test"));
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 2_000; i++) {
            byte[] damaged = hello.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            EgressFuzzer.aHelloReadsTheSameInAnyRecords(Arrays.copyOfRange(damaged, 4, damaged.length));
            refused += read(inRecordsOf(999, damaged)).isEmpty() ? 1 : 0;
        }
        assertThat(refused).isBetween(1, 1_999);
    }

    private static byte[] hello(byte[]... extensions) {
        Buffer all = new Buffer();
        for (byte[] extension : extensions) {
            all.write(extension);
        }
        Buffer body = new Buffer()
                .write(new byte[35])
                .writeShort(2)
                .writeShort(0x1301)
                .writeShort(0x0100);
        body.writeShort((int) all.size()).write(all.readByteArray());
        return new Buffer()
                .writeInt(1 << 24 | (int) body.size())
                .write(body.readByteArray())
                .readByteArray();
    }

    private static byte[] names(String... names) {
        Buffer list = new Buffer();
        for (String name : names) {
            list.writeByte(0).writeShort(name.length()).writeUtf8(name);
        }
        return extension(
                0,
                new Buffer()
                        .writeShort((int) list.size())
                        .write(list.readByteArray())
                        .readByteArray());
    }

    private static byte[] extension(int type, byte[] data) {
        return new Buffer().writeShort(type).writeShort(data.length).write(data).readByteArray();
    }
}
