package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A later route serves only the packages that the earlier ones of its kind lack. */
class RouteOrderTest extends EgressFixture {
    private StubServer later;

    @BeforeEach
    void openTwoOfEachKind() throws IOException {
        later = closing(new StubServer());
        open(Egress.none()
                .withRoute(Route.pip("own", server.url() + "/simple").withBearerToken(() -> "own-credential"))
                .withRoute(Route.maven("libs", server.url() + "/maven"))
                .withRoute(Route.pip("public", later.url()))
                .withRoute(Route.maven("central", later.url())));
    }

    @Test
    void theVersionsOfAPackageComeFromTheFirstRouteThatHasIt() throws IOException {
        server.answer = (request, wire) -> wire.reply(200, "<a href='a-1.whl'> <versioning>");

        assertThat(get("/routes/public/a/").status()).isEqualTo(404);
        assertThat(server.last().target()).isEqualTo("/simple/a/");
        assertThat(server.last().headers()).containsEntry("Authorization", "Bearer own-credential");
        assertThat(get("/routes/central/g/a/maven-metadata.xml").status()).isEqualTo(404);
        assertThat(later.requests).isEmpty();
        assertThat(get("/routes/own/a/").status()).isEqualTo(200);
    }

    @Test
    void aLaterRouteServesWhatTheFirstLacksInWhateverWayItSaysSo() throws IOException {
        for (StubServer.Answer lacks : new StubServer.Answer[] {
            (request, wire) -> wire.reply(404, ""),
            (request, wire) -> wire.reply(200, "<html><h1>Links for a</h1></html>"),
            (request, wire) -> wire.reply(303, "", "Location: " + later.url() + "/a/")
        }) {
            server.answer = lacks;
            assertThat(get("/routes/public/a/").body()).isEqualTo("ok");
            assertThat(get("/routes/central/g/a/maven-metadata.xml").body()).isEqualTo("ok");
            assertThat(later.last().headers()).doesNotContainKey("Authorization");
        }
    }

    @Test
    void aLaterRouteDoesNotWinWhileTheFirstFails() throws IOException {
        for (StubServer.Answer fails : new StubServer.Answer[] {
            (request, wire) -> wire.reply(503, ""),
            (request, wire) -> wire.reply(403, ""),
            (request, wire) -> wire.close()
        }) {
            server.answer = fails;
            assertThat(get("/routes/public/a/").body()).contains("serves only packages that own lacks");
        }
        assertThat(later.requests).isEmpty();
    }
}
