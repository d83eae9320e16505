<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it pins Rivumi's versions and nobody else's. -->
  <groupId>dev.rivumi</groupId>
  <artifactId>rivumi-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Rivumi bill of materials</name>
  <description>One version for all of Rivumi's modules.</description>
  <url>https://example.com/rivumi</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The Rivumi maintainers</name>
    </developer>
  </developers>

  <scm>
    <connection>scm:git:https://example.com/rivumi.git</connection>
    <url>https://example.com/rivumi</url>
  </scm>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sse</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-token</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-spi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-guest</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-local</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-docker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-kubernetes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-microvm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-sandbox-cloudflare</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-jetty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-gateway</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-git</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rivumi</groupId>
        <artifactId>rivumi-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <!-- So that `mvn spotless:apply` works from the root. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
