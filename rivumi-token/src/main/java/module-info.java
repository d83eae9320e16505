/** Mints and verifies run tokens: compact JWTs, signed with HS256. */
module dev.rivumi.token {
    requires com.fasterxml.jackson.core;
    requires org.bouncycastle.provider;
    requires static org.jspecify;

    exports dev.rivumi.token;
}
