package io.jfabric.launch;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles a source file as {@code java App.java} does: with the sources beside it that it uses.
 */
final class SourceCompiler {
  private final Path file;
  private final String text;
  private final Set<String> inputs = new TreeSet<>();
  private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
  private final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();

  SourceCompiler(Path file, String text) {
    this.file = file;
    this.text = text.replaceFirst("^\uFEFF", "");
  }

  /** The options are those of {@link JdkAccess}. */
  Compiled compile(List<Path> classPath, List<String> access) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new IOException(
          "cannot compile " + file + ": this Java has no compiler; use a JDK, or give a jar");
    }
    List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xdiags:verbose"));
    options.addAll(access);
    if (access.contains(JdkAccess.PREVIEW)) {
      options.addAll(List.of("--source", Integer.toString(Runtime.version().feature())));
    }
    List<JavaFileObject> source = List.of(source());
    try (StandardJavaFileManager files =
        javac.getStandardFileManager(diagnostics, Locale.ROOT, StandardCharsets.UTF_8)) {
      var parser =
          (JavacTask) javac.getTask(new StringWriter(), files, _ -> {}, options, null, source);
      files.setLocationFromPaths(
          StandardLocation.SOURCE_PATH, sourcePath(parser.parse().iterator().next()));
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      var task =
          (JavacTask)
              javac.getTask(
                  new StringWriter(), inMemory(files), diagnostics, options, null, source);
      CompilationUnitTree unit = task.parse().iterator().next();
      checkErrors();
      task.analyze();
      checkErrors();
      String mainClass = mainClass(task, unit);
      task.generate();
      checkErrors();
      return new Compiled(mainClass, jar(), List.copyOf(inputs));
    }
  }

  private byte[] jar() throws IOException {
    var jar = new ByteArrayOutputStream();
    try (var out = new JarOutputStream(jar)) {
      for (var compiled : classes.entrySet()) {
        out.putNextEntry(new JarEntry(compiled.getKey().replace('.', '/') + ".class"));
        compiled.getValue().writeTo(out);
      }
    }
    return jar.toByteArray();
  }

  private JavaFileObject source() {
    return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      @Override
      public String getName() {
        return file.toString();
      }

      @Override
      public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
      }
    };
  }

  /** The folder that the file's package starts in, if the file lies where its package says. */
  private List<Path> sourcePath(CompilationUnitTree unit) {
    Path root = file.toAbsolutePath().normalize().getParent();
    if (unit.getPackageName() != null) {
      for (String name : List.of(unit.getPackageName().toString().split("\\.", -1)).reversed()) {
        root = root != null && root.endsWith(name) ? root.getParent() : null;
      }
    }
    return root == null || Files.exists(root.resolve("module-info.java"))
        ? List.of()
        : List.of(root);
  }

  private JavaFileManager inMemory(StandardJavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public Iterable<JavaFileObject> list(
          Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
          throws IOException {
        if (location == StandardLocation.SOURCE_PATH || location == StandardLocation.CLASS_PATH) {
          for (Path root : files.getLocationAsPaths(location)) {
            if (!Files.isDirectory(root)) {
              inputs.add(root.toString());
            }
            if (!Files.isRegularFile(root)) {
              inputs.add(root.resolve(packageName.replace('.', '/')).toString());
            }
          }
        }
        return super.list(location, packageName, kinds, recurse);
      }

      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(file.toUri(), kind) {
          @Override
          public OutputStream openOutputStream() {
            return classes.computeIfAbsent(className, _ -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }

  /** The file's first class with a main method. */
  private String mainClass(JavacTask task, CompilationUnitTree unit) {
    Trees trees = Trees.instance(task);
    for (var declaration : unit.getTypeDecls()) {
      if (trees.getElement(TreePath.getPath(unit, declaration)) instanceof TypeElement type
          && ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
              .anyMatch(method -> method.getSimpleName().contentEquals("main"))) {
        return type.getQualifiedName().toString();
      }
    }
    throw new IllegalArgumentException(file + " has no class with a main method");
  }

  private void checkErrors() throws IOException {
    List<String> errors =
        diagnostics.getDiagnostics().stream()
            .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
            .map(Object::toString)
            .toList();
    if (!errors.isEmpty()) {
      throw new IOException(file + " does not compile:\n" + String.join("\n", errors));
    }
  }
}
