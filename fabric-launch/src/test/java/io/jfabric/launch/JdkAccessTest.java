package io.jfabric.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdkAccessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -Xmx1g --enable-preview -ea                   | --enable-preview
          --add-modules jdk.incubator.vector            | --add-modules=jdk.incubator.vector
          --add-modules=my.app,java.sql,ALL-MODULE-PATH | --add-modules=java.sql
          --add-opens=java.base/java.nio=my.app         | --add-opens=java.base/java.nio=ALL-UNNAMED
          --add-exports java.base/sun.nio.ch=a,b        | --add-exports=java.base/sun.nio.ch=ALL-UNNAMED
          --add-opens my.app/app=ALL-UNNAMED            | ''
          --add-modules                                 | ''
          """)
  void keepsWhatConcernsTheJdk(String given, String kept) {
    assertThat(String.join(" ", JdkAccess.among(List.of(given.split(" "))))).isEqualTo(kept);
  }
}
