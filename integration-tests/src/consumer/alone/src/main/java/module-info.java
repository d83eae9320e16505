module com.example.app {
    requires dev.rivumi.agent;
    requires dev.rivumi.testkit;
}
