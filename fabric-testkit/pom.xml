<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jfabric</groupId>
    <artifactId>fabric-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>fabric-testkit</artifactId>
  <description>Many-rank tests and the conformance runner</description>

  <properties>
    <!-- For OtherLibrariesTest, whose ranks must get it too. -->
    <argLine>--add-opens java.base/java.util.zip=ALL-UNNAMED</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-gni-sim</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-launch</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-transports</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-mpi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
