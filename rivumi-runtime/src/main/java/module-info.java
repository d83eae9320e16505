/** The control plane: the lifecycle of a run, the store, patches and clean-up. */
module dev.rivumi.runtime {
    requires dev.rivumi.git;
    requires java.xml;
    requires org.slf4j;
    requires org.xerial.sqlitejdbc;
    requires transitive dev.rivumi.core;
    requires transitive dev.rivumi.gateway;
    requires transitive dev.rivumi.sandbox;
    requires transitive java.sql;
    requires static org.jspecify;

    exports dev.rivumi.runtime;
    exports dev.rivumi.runtime.policy to
            dev.rivumi.config;
}
