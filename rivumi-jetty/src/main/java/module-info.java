/** Eclipse Jetty in a package of Rivumi's own, so that it works beside any Jetty of an application. It has no API. */
module dev.rivumi.jetty {
    requires java.naming;
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.rivumi.jetty.http to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.io to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.server to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.server.handler to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.util to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.util.component to
            dev.rivumi.gateway,
            dev.rivumi.server;
    exports dev.rivumi.jetty.util.thread to
            dev.rivumi.gateway,
            dev.rivumi.server;

    uses dev.rivumi.jetty.http.HttpFieldPreEncoder;
    uses dev.rivumi.jetty.util.security.CredentialProvider;

    provides dev.rivumi.jetty.http.HttpFieldPreEncoder with
            dev.rivumi.jetty.http.Http10FieldPreEncoder,
            dev.rivumi.jetty.http.Http11FieldPreEncoder;
}
