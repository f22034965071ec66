<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would pass to whoever imports it. -->
  <groupId>io.jfabric</groupId>
  <artifactId>fabric-bom</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>

  <description>The versions of jfabric's libraries, for a dependencyManagement section to import</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-gni-sim</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-transports</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-launch</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-tools</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-mpi-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-mpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-mpj</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jfabric</groupId>
        <artifactId>fabric-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Only so that "mvn spotless:apply" finds it for the whole build. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
