<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would be forced on whoever imports it. -->
  <groupId>io.jlnet</groupId>
  <artifactId>jlnet-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of jlnet's libraries</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnet-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnd-socket</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnd-o2ib</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnd-o2ib-shim</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnet-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.jlnet</groupId>
        <artifactId>lnet-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <maven.deploy.skip>false</maven.deploy.skip>
      </properties>
    </profile>
  </profiles>
</project>
