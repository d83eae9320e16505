<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rivumi</groupId>
    <artifactId>rivumi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rivumi-example-backend</artifactId>
  <name>Rivumi example backend</name>
  <description>Two third-party sandbox backends, built on the guest.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-sandbox-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-sandbox-guest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
