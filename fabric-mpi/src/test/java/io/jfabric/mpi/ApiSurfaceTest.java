package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Compares the package with the names and types of Open MPI 5.0's Java bindings. */
class ApiSurfaceTest {
  private static final Set<String> CALLED_BY_THE_LIBRARY = Set.of("newData", "toString");

  @Test
  void everythingInTheTableIsThere() throws Exception {
    List<String> expected = new ArrayList<>();
    for (String[] row : table()) {
      expected.add(
          String.join(
              "|", row[0], row[1], row[2], row[3], row[4].replaceAll("[\\w$]+:", ""), row[5]));
    }

    Set<String> actual = new HashSet<>();
    for (Class<?> type : publicClasses()) {
      describe(type, actual);
    }
    assertThat(expected).hasSizeGreaterThan(650).allMatch(actual::contains);
  }

  @Test
  void noClassIsPublicBeyondTheTable() throws Exception {
    Set<String> listed = table().stream().map(row -> row[0]).collect(Collectors.toSet());
    assertThat(publicClasses()).allMatch(type -> listed.contains(nameOf(type)));
  }

  /** A form on {@link Buffer} only calls its twin on {@code Object}, so the two count as one. */
  @Test
  void someTestCallsEveryPublicMethod() throws Exception {
    Set<String> called = new HashSet<>();
    for (Path file : classFiles(ApiSurfaceTest.class)) {
      for (var entry : ClassFile.of().parse(file).constantPool()) {
        if (entry instanceof MemberRefEntry member && member.type().stringValue().startsWith("(")) {
          Class<?> owner = classOrObject(member.owner().asInternalName().replace('/', '.'));
          for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            String call =
                nameOf(type)
                    + "."
                    + member.name()
                    + member.type().stringValue().replaceAll("\\).*", ")");
            called.add(twinOf(call));
          }
        }
      }
    }
    List<String> missed = new ArrayList<>();
    for (Class<?> type : publicClasses()) {
      for (Method method : type.getDeclaredMethods()) {
        String parameters =
            MethodType.methodType(void.class, method.getParameterTypes())
                .descriptorString()
                .replace(")V", ")");
        String call = nameOf(type) + "." + method.getName() + parameters;
        if (isVisible(method)
            && !Modifier.isAbstract(method.getModifiers())
            && !CALLED_BY_THE_LIBRARY.contains(method.getName())) {
          missed.add(twinOf(call));
        }
      }
    }
    missed.removeAll(called);
    assertThat(missed).isEmpty();
  }

  private static String twinOf(String call) {
    return call.replace("java/nio/Buffer", "java/lang/Object").replaceAll("(?<=[;I])J", "I");
  }

  private static void describe(Class<?> type, Set<String> rows) {
    String name = nameOf(type);
    String kind =
        type.isInterface()
            ? "interface"
            : Modifier.isAbstract(type.getModifiers()) ? "abstract class" : "class";
    Stream<Class<?>> parents =
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()));
    rows.add(
        String.join(
            "|", name, kind, "", names(parents.filter(parent -> parent != Object.class)), "", ""));
    for (Field field : type.getFields()) {
      if (Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers())) {
        rows.add(
            String.join("|", name, "constant", field.getName(), nameOf(field.getType()), "", ""));
      }
    }
    for (Executable constructor : type.getConstructors()) {
      rows.add(String.join("|", name, "constructor", "", "", signature(constructor)));
    }
    for (Method method : type.getDeclaredMethods()) {
      if (isVisible(method)) {
        String modifiers =
            Modifier.toString(
                method.getModifiers() & (Modifier.PROTECTED | Modifier.ABSTRACT | Modifier.STATIC));
        rows.add(
            String.join(
                "|",
                name,
                (modifiers + " method").strip(),
                method.getName(),
                nameOf(method.getReturnType()),
                signature(method)));
      }
    }
  }

  private static boolean isVisible(Method method) {
    return !method.isSynthetic()
        && (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static String signature(Executable code) {
    return names(Arrays.stream(code.getParameterTypes()))
        + "|"
        + (List.of(code.getExceptionTypes()).contains(MPIException.class) ? "yes" : "");
  }

  private static String names(Stream<Class<?>> types) {
    return types.map(ApiSurfaceTest::nameOf).collect(Collectors.joining(" "));
  }

  private static String nameOf(Class<?> type) {
    return type.getTypeName().replaceAll(".*\\.", "").replace('$', '.');
  }

  private static List<String[]> table() throws IOException {
    try (InputStream in = ApiSurfaceTest.class.getResourceAsStream("open-mpi-5.0-java-api.tsv")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .skip(1)
          .map(line -> line.split("\t", -1))
          .toList();
    }
  }

  private static List<Class<?>> publicClasses() throws Exception {
    return classFiles(MPI.class).stream()
        .<Class<?>>map(
            file -> classOrObject("mpi." + file.getFileName().toString().replace(".class", "")))
        .filter(type -> Modifier.isPublic(type.getModifiers()))
        .toList();
  }

  private static List<Path> classFiles(Class<?> neighbour) throws Exception {
    Path root = Path.of(neighbour.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Stream<Path> files =
        Files.list(root.resolve(neighbour.getPackageName().replace('.', '/')))) {
      return files.filter(file -> file.toString().endsWith(".class")).toList();
    }
  }

  private static Class<?> classOrObject(String name) {
    try {
      return Class.forName(name, false, ApiSurfaceTest.class.getClassLoader());
    } catch (ClassNotFoundException anArrayType) {
      return Object.class;
    }
  }
}
