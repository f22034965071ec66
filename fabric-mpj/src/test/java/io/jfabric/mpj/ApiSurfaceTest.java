package io.jfabric.mpj;

import static io.jfabric.mpj.Ranks.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mpi.*;
import org.junit.jupiter.api.Test;

/** Compares the package with the names and types of MPJ Express 0.44. */
class ApiSurfaceTest {
  @Test
  void everythingInTheTableIsThere() throws Exception {
    List<String> rows;
    try (InputStream in = getClass().getResourceAsStream("mpj-express-0.44-api.tsv")) {
      rows =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .skip(1)
              .map(row -> row.replaceAll("\\w+:", ""))
              .toList();
    }
    Set<String> actual = new HashSet<>();
    for (String row : rows) {
      describe(Class.forName("mpi." + row.substring(0, row.indexOf('\t'))), actual);
    }
    assertThat(rows).hasSizeGreaterThan(200).isSubsetOf(actual);
  }

  private static void describe(Class<?> type, Set<String> rows) {
    if (Modifier.isPublic(type.getModifiers())) {
      Class<?> parent = type.getSuperclass();
      rows.add(
          row(
              type,
              Modifier.isAbstract(type.getModifiers()) ? "abstract class" : "class",
              "",
              parent == Object.class ? "" : parent.getSimpleName(),
              ""));
    }
    for (var field : type.getFields()) {
      rows.add(
          row(
              type,
              kind(field.getModifiers(), "field"),
              field.getName(),
              field.getType().getSimpleName(),
              ""));
    }
    for (var constructor : type.getConstructors()) {
      rows.add(row(type, "constructor", "", "", parameters(constructor)));
    }
    for (var method : type.getMethods()) {
      rows.add(
          row(
              type,
              kind(method.getModifiers(), "method"),
              method.getName(),
              method.getReturnType().getSimpleName(),
              parameters(method)));
    }
  }

  private static String kind(int modifiers, String member) {
    return Modifier.isStatic(modifiers) ? "static " + member : member;
  }

  private static String parameters(Executable code) {
    return Arrays.stream(code.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(Collectors.joining(" "));
  }

  private static String row(Class<?> type, String... cells) {
    return type.getSimpleName() + "\t" + String.join("\t", cells);
  }

  @Test
  void theConstantsThatCompilersCopyHaveTheirValues() {
    assertThat(ints(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL, MPI.CONGRUENT, Group.EMPTY))
        .containsExactly(0, 1, 2, 3, 3);
  }
}
