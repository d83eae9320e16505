/** The operator's settings as plain values, which the command line and the Spring Boot starter share. */
module dev.rivumi.config {
    requires static org.jspecify;
    requires transitive dev.rivumi.agent;

    exports dev.rivumi.config to
            dev.rivumi.spring;

    // Boot's binder fills the records by reflection.
    opens dev.rivumi.config;
}
