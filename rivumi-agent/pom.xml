<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rivumi</groupId>
    <artifactId>rivumi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rivumi-agent</artifactId>
  <name>Rivumi agents</name>
  <description>The bundled agent, and presets for agent command-line tools.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-sse</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.squareup.okio</groupId>
      <artifactId>okio-jvm</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rivumi</groupId>
      <artifactId>rivumi-sandbox-local</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.openai</groupId>
      <artifactId>openai-java-core</artifactId>
      <version>4.109.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Linking string concatenation at run time is a sixth of the agent's start. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <!-- Packs what enters the sandbox. It is named .zip because a new .jar makes every dependent module recompile. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>pack-inside</id>
            <phase>compile</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="inside" value="${project.build.directory}/inside"/>
                <property name="packed" value="${project.build.outputDirectory}/dev/rivumi/agent/bundled/inside.zip"/>
                <delete dir="${inside}" quiet="true"/>
                <delete file="${packed}" quiet="true"/>
                <!-- The matcher of allowed paths and the decoder of events. Within one build a module may be a folder or a jar. -->
                <patternset id="matcher"
                            includes="**/AllowedPaths*.class **/Glob*.class **/PathPatterns*.class **/PathRules*.class **/Texts*.class"/>
                <patternset id="decoder"
                            includes="**/SseDecoder*.class **/SseEvent*.class **/SseException*.class **/SseOptions*.class **/EventParser*.class **/LineBuffer*.class **/Utf8*.class"/>
                <copy todir="${inside}/dev" includeEmptyDirs="false" quiet="true">
                  <fileset dir="${dev.rivumi:rivumi-core:jar}/dev" erroronmissingdir="false">
                    <patternset refid="matcher"/>
                  </fileset>
                  <fileset dir="${dev.rivumi:rivumi-sse:jar}/dev" erroronmissingdir="false">
                    <patternset refid="decoder"/>
                  </fileset>
                  <fileset dir="${project.build.outputDirectory}/dev"
                           includes="**/inside/*.class **/json/*.class **/loop/*.class **/model/*.class **/tool/*.class"/>
                </copy>
                <unzip dest="${inside}">
                  <fileset file="${dev.rivumi:rivumi-core:jar}"/>
                  <patternset refid="matcher"/>
                </unzip>
                <unzip dest="${inside}">
                  <fileset file="${dev.rivumi:rivumi-sse:jar}"/>
                  <patternset refid="decoder"/>
                </unzip>
                <jar destfile="${packed}" filesonly="true" modificationtime="2000-01-01T00:00:00">
                  <manifest>
                    <attribute name="Main-Class" value="dev.rivumi.agent.inside.Main"/>
                    <attribute name="Created-By" value="Rivumi"/>
                  </manifest>
                  <fileset dir="${inside}"/>
                  <zipfileset src="${com.fasterxml.jackson.core:jackson-core:jar}"
                              includes="com/**/*.class META-INF/*LICENSE META-INF/NOTICE"/>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
