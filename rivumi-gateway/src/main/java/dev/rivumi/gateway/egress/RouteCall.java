package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.Route;
import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.cache.PendingDownload;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLException;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** One request on a named route: adds the credential on the way out, and keeps it from coming back. */
final class RouteCall {
    /** No Range, which could fetch an echoed credential in pieces; and nothing that overrides a method or a path. */
    private static final Set<String> REQUEST_HEADERS = Set.of(
            "accept",
            "cache-control",
            "content-encoding",
            "content-type",
            "git-protocol",
            "if-match",
            "if-modified-since",
            "if-none-match",
            "user-agent");

    private static final List<String> REPLY_HEADERS = List.of(
            "Cache-Control",
            "Content-Disposition",
            "Content-Encoding",
            "Content-Type",
            "ETag",
            "Last-Modified",
            "Retry-After",
            "X-Checksum-Md5",
            "X-Checksum-Sha1",
            "X-Checksum-Sha256");
    private static final int MAX_REDIRECTS = 5;
    private static final int MAX_ERROR_BYTES = 64 << 10;

    /** What every call shares. */
    record Services(OkHttpClient client, RouteUrls urls, HostProxy hosts) {}

    private final ClientExchange exchange;
    private final SandboxEgress sandbox;
    private final RouteTarget route;
    private final Services services;
    private final EgressTransfer transfer;
    private CredentialFilter secrets = CredentialFilter.NONE;

    RouteCall(ClientExchange exchange, SandboxEgress sandbox, RouteTarget route, Services services) {
        this.exchange = exchange;
        this.sandbox = sandbox;
        this.route = route;
        this.services = services;
        this.transfer = new EgressTransfer(exchange, sandbox.meter());
    }

    void serve(String relativePath) throws IOException {
        try {
            forward(relativePath);
        } catch (Refusal refusal) {
            throw refusal;
        } catch (IOException e) {
            throw secrets.isEmpty() || isAboutTheConnection(e)
                    ? e
                    : new IOException("the server's answer is malformed or cut short.");
        }
    }

    /** Any other failure may quote what the server sent. */
    private static boolean isAboutTheConnection(IOException failure) {
        return failure instanceof SocketException
                || failure instanceof UnknownHostException
                || failure instanceof SSLException
                || failure instanceof InterruptedIOException;
    }

    private void forward(String relativePath) throws IOException {
        HttpUrl url = services.urls().toUpstream(route, relativePath, exchange.query());
        checkMethod(url);
        Headers asked = requestHeaders(url);
        if (isShadowed(relativePath)) {
            exchange.send(404, ClientExchange.TEXT, "An earlier route has this package.\n");
            return;
        }
        Optional<RouteCredential> credential = credentialOf(route);
        credential.ifPresent(used -> secrets = CredentialFilter.of(route, url, used));
        Optional<DownloadCache.Slot> slot = sandbox.cache()
                .filter(cache -> transfer.isRead())
                .flatMap(cache -> cache.slot(route, url, asked, credential));
        Optional<Response> kept = slot.flatMap(DownloadCache.Slot::find);
        if (kept.isPresent()) {
            relayKept(kept.get());
            return;
        }
        if (slot.filter(DownloadCache.Slot::wasMissingLately).isPresent()
                && sandbox.cache().orElseThrow().hasRelease(sandbox.rules(), route, url)) {
            exchange.send(404, ClientExchange.TEXT, "The server behind route " + route.name() + " answered 404.\n");
            return;
        }
        Headers anonymous = slot.isPresent() ? RouteCache.REQUEST_HEADERS : asked;
        Response response = transfer.send(services.client(), url, anonymous, credential);
        for (int hops = 0; response.isRedirect(); hops++) {
            response.close();
            HttpUrl target = redirectTarget(response, hops);
            Optional<String> onGateway = services.urls().toGateway(route, sandbox.rules(), target);
            if (onGateway.isPresent()) {
                exchange.replyHeaders().put("Location", secrets.inText(onGateway.get()));
                exchange.beginWithoutBody(response.code(), 0);
                return;
            }
            response = transfer.send(clientForRedirect(target), target, anonymous, Optional.empty());
        }
        try (Response last = response) {
            if (last.code() == 404
                    && slot.isPresent()
                    && RouteCache.mayBeHarmlesslyMissing(sandbox.rules(), route, url)) {
                slot.get().noteMissing(url);
            }
            relay(last, slot);
        }
    }

    private void checkMethod(HttpUrl url) throws Refusal {
        boolean git = route.kind() == Route.Kind.GIT;
        boolean fetch = git
                && exchange.method().equals("POST")
                && url.query() == null
                && url.encodedPath().matches("[^;%]*/git-upload-pack");
        boolean push = git && "git-receive-pack".equals(url.queryParameter("service"));
        if (exchange.method().toUpperCase(Locale.ROOT).startsWith("TRAC")) {
            throw new Refusal(403, "method_not_allowed", "TRACE would echo the credential, and is never allowed.");
        }
        if (!route.isWritable() && (push || !(transfer.isRead() || fetch))) {
            throw new Refusal(
                    403,
                    "route_read_only",
                    "The route " + route.name()
                            + " is read-only. The operator can change that with Route.allowingWrites().");
        }
    }

    private Headers requestHeaders(HttpUrl url) throws Refusal {
        Headers.Builder headers = transfer.headers(REQUEST_HEADERS::contains);
        if (!mayBeIndex(url)) {
            headers.set("Accept-Encoding", "identity"); // A package must arrive as it is stored, for its checksum.
        }
        return headers.build();
    }

    private boolean isShadowed(String relativePath) throws IOException {
        EarlierRoutes.Asker asker = (earlier, headers) -> transfer.send(
                services.client(),
                services.urls().toUpstream(earlier, relativePath, null),
                headers,
                credentialOf(earlier));
        return exchange.method().equals("GET") && new EarlierRoutes(route, sandbox.rules()).have(relativePath, asker);
    }

    private static Optional<RouteCredential> credentialOf(RouteTarget route) throws Refusal {
        try {
            return route.currentCredential();
        } catch (IllegalArgumentException e) {
            throw new Refusal(503, "credential_unavailable", String.valueOf(e.getMessage()));
        }
    }

    private HttpUrl redirectTarget(Response response, int hops) throws Refusal {
        String location = response.header("Location");
        HttpUrl target = location == null ? null : response.request().url().resolve(location);
        if (target == null || hops == MAX_REDIRECTS) {
            throw new Refusal(502, "bad_redirect", "The route " + route.name() + " redirects to no end.");
        }
        return target;
    }

    /** Repositories hand downloads to object stores. Such a host must be allowed like any other, and gets no credential. */
    private OkHttpClient clientForRedirect(HttpUrl target) throws Refusal {
        String redirects = "The route " + route.name() + " redirects";
        if (!transfer.isRead() || RouteUrls.sameOrigin(route.base(), target)) {
            throw new Refusal(
                    403,
                    "path_not_allowed",
                    redirects + " out of its base URL. The operator can give the route a wider one.");
        }
        try {
            return services.hosts().clientFor(target, sandbox);
        } catch (Refusal refusal) {
            throw new Refusal(refusal.status(), refusal.code(), redirects + ". " + secrets.inText(refusal.text()));
        }
    }

    /** What a redirect brought is only for a sandbox that may follow that redirect. */
    private void relayKept(Response kept) throws IOException {
        try (kept) {
            if (!RouteUrls.sameOrigin(route.base(), kept.request().url())) {
                clientForRedirect(kept.request().url());
            }
            passHeaders(kept);
            transfer.relay(kept, secrets, null);
        }
    }

    private void relay(Response response, Optional<DownloadCache.Slot> slot) throws IOException {
        int status = response.code();
        if (status == 401 || status == 403 || status == 407) {
            throw new Refusal(
                    403,
                    "credential_refused",
                    "The server behind route " + route.name() + " answered " + status
                            + ". The operator should check the route's credential.");
        }
        if (status >= 400) {
            // Masking would not do: in an echo of the sandbox's own path, it shows which guesses are in the credential.
            String body = secrets.isEmpty() && response.header("Content-Encoding") == null
                    ? response.peekBody(MAX_ERROR_BYTES).string()
                    : "The server behind route " + route.name() + " answered " + status + ".\n";
            sandbox.meter().count(body.length());
            exchange.send(status, ClientExchange.TEXT, body);
            return;
        }
        Headers headers = passHeaders(response);
        String type = Objects.requireNonNullElse(response.header("Content-Type"), "");
        boolean hasLinks = type.contains("json") || (type.contains("html") && route.kind() == Route.Kind.PIP);
        boolean download = status == 200 && exchange.method().equals("GET");
        if (download && hasLinks && mayBeIndex(response.request().url())) {
            relayIndex(response, type.contains("json"));
        } else {
            try (PendingDownload copy =
                    download && slot.isPresent() ? slot.get().draft(response, headers) : null) {
                transfer.relay(response, secrets, copy);
            }
        }
    }

    /** Sets the headers that the sandbox may see, and returns them. */
    private Headers passHeaders(Response response) {
        Headers.Builder passed = new Headers.Builder();
        for (String name : REPLY_HEADERS) {
            String value = response.header(name);
            if (value != null) {
                String masked = secrets.inText(value);
                exchange.replyHeaders().put(name, masked);
                passed.addUnsafeNonAscii(name, masked);
            }
        }
        return passed.build();
    }

    private boolean mayBeIndex(HttpUrl url) {
        String path = url.encodedPath();
        return switch (route.kind()) {
            case NPM -> !path.endsWith(".tgz");
            case PIP -> path.endsWith("/") || path.endsWith(".html");
            case MAVEN, GIT, GENERIC -> false;
        };
    }

    private void relayIndex(Response response, boolean json) throws IOException {
        String origin = "http://" + exchange.authority();
        UnaryOperator<String> change = link -> {
            HttpUrl url = response.request().url().resolve(link);
            return url == null
                    ? link
                    : services.urls()
                            .toGateway(route, sandbox.rules(), url)
                            .map(path -> origin + path)
                            .orElseGet(() ->
                                    url.newBuilder().username("").password("").toString());
        };
        if (route.kind() == Route.Kind.PIP) {
            // Its signed links end with this gateway, and pip's cache, in a set-up's result, can outlive that.
            exchange.replyHeaders().put("Cache-Control", "no-store");
        }
        EgressTransfer.Download download = transfer.begin(200, -1, secrets);
        if (json) {
            String key = route.kind() == Route.Kind.NPM ? "tarball" : "url";
            JsonLinks.copy(response.body().source(), download, key, change);
        } else {
            HtmlLinks.copy(response.body().source(), download, change);
        }
        download.finish();
    }
}
