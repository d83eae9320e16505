<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rivumi</groupId>
    <artifactId>rivumi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>rivumi-boot-applications</artifactId>
  <packaging>pom</packaging>
  <name>Rivumi in Spring Boot applications</name>
  <description>One application and its tests, which each module builds on another generation of Boot.</description>

  <modules>
    <module>boot3</module>
    <module>boot4</module>
  </modules>

  <properties>
    <unpublished>true</unpublished>
    <shared>${project.basedir}/../src</shared>
  </properties>

  <build>
    <sourceDirectory>${shared}/main/java</sourceDirectory>
    <testSourceDirectory>${shared}/test/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>${shared}/main/resources</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <parameters>true</parameters>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <MODEL_KEY>made-up-key-in-a-placeholder</MODEL_KEY>
            <SIGNING>made-up-secret-that-a-key-names-0123456789</SIGNING>
          </environmentVariables>
          <systemPropertyVariables>
            <boot.version>${boot.version}</boot.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
