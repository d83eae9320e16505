<?xml version="1.0" encoding="UTF-8"?>
<!-- Replaces the sample's, to add a plugin that needs a configuration file and one that needs classes. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>com.example</groupId>
    <artifactId>shop</artifactId>
    <version>1.0-SNAPSHOT</version>
  </parent>
  <artifactId>money</artifactId>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <phase>validate</phase>
            <goals><goal>check</goal></goals>
            <configuration><configLocation>${project.basedir}/../config/checkstyle.xml</configLocation></configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.github.wvengen</groupId>
        <artifactId>proguard-maven-plugin</artifactId>
        <version>2.7.0</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals><goal>proguard</goal></goals>
            <configuration>
              <injar>classes</injar>
              <outjar>shrunk</outjar>
              <options>
                <option>-keep class com.example.money.Cents { *; }</option>
                <option>-dontwarn</option>
                <option>-dontoptimize</option>
              </options>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
