<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jlnet</groupId>
    <artifactId>jlnet-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>lnet-netty</artifactId>
  <description>Netty socket channels over a node's streams</description>

  <properties>
    <java.module>io.jlnet.netty</java.module>
    <netty41.version>4.1.130.Final</netty41.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnet-core</artifactId>
    </dependency>
    <!-- The service brings its own Netty, 4.1 or 4.2. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport</artifactId>
      <version>${netty41.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
