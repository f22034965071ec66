<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jfabric</groupId>
    <artifactId>fabric-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>fabric-mpj</artifactId>
  <description>MPI, with the API of MPJ Express</description>

  <dependencies>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-mpi-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jfabric</groupId>
      <artifactId>fabric-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
