package dev.rivumi.gateway.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.http.Refusal;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Address rules, on the matcher and a stub resolver. Nothing here opens a connection. */
class AllowedHostTest {
    private static final Egress REPO = Egress.none().withHost("repo.test:443");
    private static final String PUBLIC = "11.22.33.44";

    private final List<String> lookups = new ArrayList<>();
    private List<InetAddress> answer = List.of();
    private Proxy proxy = Proxy.NO_PROXY;

    @ParameterizedTest
    @CsvSource({
        "repo.test:443, REPO.test.:443, true",
        "repo.test:443, repo.test:22, false",
        "repo.test:443, xrepo.test:443, false",
        "repo.test:443, a.repo.test:443, false",
        "repo.test:443, repo.test.other.test:443, false",
        "Repo.Test., repo.test:443, true",
        "repo.test, repo.test:80, false",
        "*.repo.test, a.b.repo.test:443, true",
        "*.repo.test, repo.test:443, false",
        "*.repo.test, xrepo.test:443, false",
        "*.repo.test:8443, a.repo.test:443, false",
        "[fd00::1]:443, [FD00:0:0::1]:443, true",
        "10.0.0.5:443, [::ffff:10.0.0.5]:443, true",
        "10.0.0.5:443, 10.0.0.6:443, false"
    })
    void aRuleMatchesItsHostAndPortOnly(String rule, String target, boolean allowed) {
        assertThat(rulesOf(Egress.none().withHost(rule)).allows(destination(target)))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "*",
                "*.",
                "a.*.test",
                "*.10.0.0.5",
                "https://repo.test",
                "repo.test/x",
                "user:pw@repo.test",
                "repo.test:0",
                "repo.test:65536",
                "repo.test:",
                "repo..test",
                "::1",
                "[::1%lo]:1",
                "[repo.test]",
                "2130706433",
                "0x7f.1",
                "127.1",
                "010.0.0.1",
                "bücher.test",
                "\u212Aey.test",
                "repo.test\0.other.test"
            })
    void aMalformedOrAmbiguousHostIsNeitherARuleNorADestination(String text) {
        assertThat(Destination.parse(text, 443)).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Egress.none().withHost(text))
                .withMessageContaining("like repo.example.com:443")
                .withMessageNotContaining("pw");
    }

    @Test
    void aDeniedNameIsRefusedWithTheRemedyAndNeverResolved() {
        for (Egress egress : List.of(Egress.none(), REPO)) {
            assertThatIOException()
                    .isThrownBy(() -> clear(egress, "other.test:443"))
                    .withMessageContaining("Egress.withHost(\"other.test:443\")");
        }
        assertThat(lookups).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.1.2.3",
                "100.64.0.1",
                "100.127.255.255",
                "127.0.0.2",
                "169.254.1.1",
                "172.16.0.1",
                "172.31.255.255",
                "192.0.0.8",
                "192.168.1.1",
                "198.19.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "fe80::1",
                "fec0::1",
                "fd00::1",
                "ff02::1",
                "::ffff:10.0.0.1",
                "::10.0.0.1",
                "::ffff:0:10.0.0.1",
                "64:ff9b::7f00:1",
                "64:ff9b::169.254.1.1",
                "64:ff9b:1::1",
                "2002:a00:1::1",
                "2001::1"
            })
    void anAllowedNameWithAClosedAddressIsRefusedUnlessThatHasARuleToo(String address) throws Refusal {
        resolveTo(address);
        assertThatIOException().isThrownBy(() -> clear(REPO, "repo.test")).withMessageContaining("private");

        String host = address.contains(":") ? "[" + address + "]" : address;
        assertThatIOException().isThrownBy(() -> clear(REPO.withHost(host + ":80"), "repo.test"));
        assertThat(clear(REPO.withHost(host), "repo.test").addresses()).isEqualTo(answer);
    }

    @Test
    void aMappedAddressThatTheJdkLeavesAsIpv6IsClosed() throws UnknownHostException {
        byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 127, 0, 0, 1};
        assertThat(IpAddresses.isPublic(Inet6Address.getByAddress(null, mapped, 0)))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {PUBLIC, "100.128.0.1", "172.15.255.255", "172.32.0.1", "2a00::1", "64:ff9b::11.22.33.44"})
    void aPublicAddressIsCleared(String address) throws Refusal {
        resolveTo(address);
        assertThat(clear(REPO, "repo.test").addresses()).isEqualTo(answer);
    }

    @Test
    void onlyTheCheckedAddressesAreUsedWhateverTheResolverSaysLater() throws Exception {
        resolveTo("127.0.0.1", PUBLIC);
        AllowedHost host = clear(REPO, "repo.test");
        resolveTo("127.0.0.1");

        assertThat(host.pin(client()).dns().lookup("repo.test"))
                .extracting(InetAddress::getHostAddress)
                .containsExactly(PUBLIC);
        assertThat(lookups).hasSize(1);
    }

    @Test
    void behindAProxyANameNeedNotResolveButMustNotResolveInward() throws Refusal {
        assertThatIOException().isThrownBy(() -> clear(REPO, "repo.test")).withMessageContaining("does not resolve");
        proxy = new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved("proxy.test", 3128));
        assertThat(clear(REPO, "repo.test").proxy()).isEqualTo(proxy);

        resolveTo(PUBLIC, "10.0.0.1");
        assertThatIOException().isThrownBy(() -> clear(REPO, "repo.test")).withMessageContaining("private");
    }

    private void resolveTo(String... addresses) {
        answer = Stream.of(addresses)
                .map(text -> IpAddresses.literal(text).orElseThrow())
                .toList();
    }

    private AllowedHost clear(Egress egress, String target) throws Refusal {
        return AllowedHost.of(destination(target), true, rulesOf(egress), client());
    }

    private OkHttpClient client() {
        return new OkHttpClient.Builder()
                .proxy(proxy)
                .dns(name -> {
                    lookups.add(name);
                    return answer;
                })
                .build();
    }

    private static Destination destination(String text) {
        return Destination.parse(text, 443).orElseThrow();
    }

    private static EgressRules rulesOf(Egress egress) {
        return new EgressRules(egress.hosts().stream().map(HostRule::parse).toList(), List.of(), 1, 1);
    }
}
