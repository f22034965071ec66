package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.launch.CompilerOptions;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM passes over a name that matches nothing, so a renaming would only make jobs slower. */
class CompilerOptionsTest {
  static Stream<String> patterns() {
    return CompilerOptions.ofRank().stream()
        .filter(option -> option.contains(","))
        .map(option -> option.substring(option.indexOf(',') + 1));
  }

  @ParameterizedTest
  @MethodSource("patterns")
  void eachNamesSomethingThatExists(String pattern) throws Exception {
    String type = pattern.substring(0, pattern.indexOf('.'));
    String method = pattern.substring(pattern.indexOf('.') + 1).replace("*", ".*");
    if (type.endsWith("/*")) {
      assertThat(ClassLoader.getSystemResource(type.replace("*", "package-info.class")))
          .isNotNull();
    } else {
      assertThat(Class.forName(type.replace('/', '.')).getDeclaredMethods())
          .extracting(Method::getName)
          .anyMatch(name -> name.matches(method));
    }
  }
}
