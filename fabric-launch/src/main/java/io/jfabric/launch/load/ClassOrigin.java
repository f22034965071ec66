package io.jfabric.launch.load;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The jar or folder that classes come from, which programs ask for their place and version. */
record ClassOrigin(ProtectionDomain domain, @Nullable Manifest manifest) {
  private static final String VERSIONS = "META-INF/versions/";

  /** The origin of a class file, whose {@link #rootOf root} is given. */
  static ClassOrigin of(URL classFile, String root) throws IOException {
    // Only its own loader can read the URLs of a class that "java App.java" has compiled.
    URL location =
        root.matches("(jar|file):.*")
            ? URI.create(root.replaceFirst("^jar:(.*)!/$", "$1")).toURL()
            : null;
    return new ClassOrigin(
        new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null),
        classFile.openConnection() instanceof JarURLConnection jar ? jar.getManifest() : null);
  }

  /** Counts the folders, since the URL spells the class's name in its own way. */
  static String rootOf(URL classFile, String className) {
    String text = classFile.toString();
    int end = text.length();
    for (int folders = className.split("\\.", -1).length; folders > 0 && end > 0; folders--) {
      end = text.lastIndexOf('/', end - 1);
    }
    String root = text.substring(0, end + 1);
    int versions = root.startsWith("jar:") ? root.lastIndexOf(VERSIONS) : -1;
    return versions < 0 ? root : root.substring(0, versions);
  }

  /** What the manifest says of a package, or else of the whole jar. */
  @Nullable String attribute(String packageName, Attributes.Name name) {
    if (manifest == null) {
      return null;
    }
    Attributes section = manifest.getAttributes(packageName.replace('.', '/').concat("/"));
    String value = section == null ? null : section.getValue(name);
    return value != null ? value : manifest.getMainAttributes().getValue(name);
  }
}
