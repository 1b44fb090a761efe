<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jlnet</groupId>
    <artifactId>jlnet</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>jlnetctl and the stand-alone node</description>

  <dependencies>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnet-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnd-socket</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnd-o2ib</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>
</project>
