<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jfabric</groupId>
    <artifactId>fabric-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>fabric-cli</artifactId>
  <description>The fabric command</description>

  <dependencies>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-gni-sim</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-transports</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-launch</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-mpi</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The examples are compiled with the tests, so that they pass the same checks. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../examples</root>
              </compileSourceRoots>
              <testIncludes>
                <include>io/**/*.java</include>
                <include>*.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
