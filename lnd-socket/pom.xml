<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jlnet</groupId>
    <artifactId>jlnet-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lnd-socket</artifactId>
  <description>The tcp driver</description>

  <properties>
    <java.module>io.jlnet.socket</java.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnet-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jlnet</groupId>
      <artifactId>lnet-core</artifactId>
      <type>${test.jar.type}</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/FakeListeningSocket*</include>
                <include>**/FakeStream*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
