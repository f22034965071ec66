package io.jfabric.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** The files that a compilation depended on, other than the named source, as a text to compare. */
final class SourceInputs {
  private final StringBuilder text = new StringBuilder();
  private long latestChangeMillis;

  /**
   * Looks at jars whole, and at the sources and classes in each folder. A folder counts even if it
   * is absent, since a class that appears there later may hide one that was used.
   */
  SourceInputs(Collection<String> jarsAndFolders, Path source) throws IOException {
    for (String place : jarsAndFolders) {
      File file = new File(place);
      String[] names = file.list();
      if (file.isFile()) {
        add(file.toPath());
      } else if (names != null) {
        Arrays.sort(names);
        for (String name : names) {
          Path child = file.toPath().resolve(name);
          if ((name.endsWith(".java") || name.endsWith(".class"))
              && !child.equals(source)
              && Files.exists(child)) {
            add(child);
          }
        }
      }
    }
  }

  String text() {
    return text.toString();
  }

  long latestChangeMillis() {
    return latestChangeMillis;
  }

  /**
   * The time of the last change of status, where there is one, since copying can keep the other.
   */
  private void add(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    FileTime changed =
        file.getFileSystem().supportedFileAttributeViews().contains("unix")
            ? (FileTime) Files.getAttribute(file, "unix:ctime")
            : attributes.lastModifiedTime();
    latestChangeMillis = Math.max(latestChangeMillis, changed.toMillis());
    text.append(file)
        .append(' ')
        .append(attributes.size())
        .append(' ')
        .append(changed.to(TimeUnit.NANOSECONDS))
        .append('\n');
  }
}
