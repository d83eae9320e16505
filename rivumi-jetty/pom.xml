<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rivumi</groupId>
    <artifactId>rivumi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rivumi-jetty</artifactId>
  <name>Rivumi's Jetty</name>
  <description>Eclipse Jetty in a package of Rivumi's own, so that it works beside any Jetty of an application. It has no API.</description>

  <properties>
    <jetty.version>12.1.15</jetty.version>
    <relocated>${project.build.directory}/relocated-jetty.jar</relocated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <!-- Only the input of the relocation: an optional dependency reaches no application. -->
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>${jetty.version}</version>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- Jetty is relocated into target/classes before anything compiles, so `mvn test` needs no package phase. -->
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <id>check-whether-relocated</id>
            <phase>initialize</phase>
            <goals>
              <goal>uptodate-property</goal>
            </goals>
            <configuration>
              <name>jetty.upToDate</name>
              <else>false</else>
              <fileSet>
                <directory>${project.basedir}</directory>
                <includes>
                  <include>pom.xml</include>
                </includes>
                <outputDirectory>${project.build.outputDirectory}</outputDirectory>
                <mapper>
                  <!-- The licence is copied last, so its time is that of a whole relocation. -->
                  <type>glob</type>
                  <from>pom.xml*</from>
                  <to>META-INF/LICENSE*</to>
                </mapper>
              </fileSet>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>unpack-relocated</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${jetty.upToDate}</skip>
              <target>
                <delete dir="${project.build.outputDirectory}"/>
                <unzip src="${relocated}" dest="${project.build.outputDirectory}"/>
                <copy file="${project.basedir}/../LICENSE" todir="${project.build.outputDirectory}/META-INF" overwrite="true"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <id>relocate</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${jetty.upToDate}</skip>
              <outputFile>${relocated}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>dev.rivumi:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.eclipse.jetty:*</artifact>
                  <!-- META-INF/maven stays, so that a scanner for vulnerabilities sees which Jetty this is. -->
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>**/jmx/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.eclipse.jetty</pattern>
                  <shadedPattern>dev.rivumi.jetty</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j.LoggerFactory</pattern>
                  <shadedPattern>dev.rivumi.jetty.logging.DiscreetLogger</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
